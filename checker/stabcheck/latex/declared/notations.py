"""`notation $…$ means TERM`: finding the uses of a pattern in a formula."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stabcheck.errors import Span
from stabcheck.latex.formulas.atoms import OPERANDS, Atom, Row, extent, has
from stabcheck.latex.formulas.names import name_of
from stabcheck.latex.formulas.symbols import TELLING_FONTS
from stabcheck.syntax import tree

_Match = dict[str, Row]


class Notation(NamedTuple):
    pattern: Row
    parameters: Sequence[str]
    term: tree.Expression
    formulas: dict[Span, Row]  # the `$…$` of the term
    shared: Sequence[tree.Binder]  # the term's binders that the pattern names, so that its arguments may too


def rewritten(row: Row, notations: Sequence[Notation]) -> Row:
    """Each use becomes an atom whose text is the position of the notation, and whose parts are the arguments.

    The longest pattern wins, and of two as long the later. Scripts that it does not mention stay on the atom.
    """
    by_length = sorted(enumerate(notations), key=lambda each: (len(each[1].pattern), each[0]), reverse=True)
    found: list[Atom] = []
    position = 0
    while position < len(row):
        atom, length = row[position], 1
        for number, notation in by_length:
            pattern, atoms = notation.pattern, row[position : position + len(notation.pattern)]
            if len(atoms) == len(pattern) and (use := _use(notation, atoms)):
                atom, length = replace(use, text=str(number)), len(pattern)
                break
        found.append(atom)
        position += length
    return found


def _use(notation: Notation, atoms: Row) -> Atom | None:
    pattern, last = notation.pattern, atoms[-1]
    extra_below, extra_above = (
        (() if pattern[-1].below else last.below),
        (() if pattern[-1].above else last.above),
    )
    if _parameter(pattern[-1], notation):
        extra_below = extra_above = ()
    trimmed = replace(last, below=() if extra_below else last.below, above=() if extra_above else last.above)
    match: _Match = {}
    if not all(
        _atom_matches(*pair, notation, match) for pair in zip(pattern, [*atoms[:-1], trimmed], strict=True)
    ):
        return None
    parts = tuple(tuple(match[name]) for name in notation.parameters)
    return Atom("notation", "", extent(atoms), parts, extra_below, extra_above, space=atoms[0].space)


def _parameter(atom: Atom, notation: Notation) -> str | None:
    return (
        name
        if atom.kind == "letter" and (name := name_of(atom, stem=atom.text)) in notation.parameters
        else None
    )


def _atom_matches(pattern: Atom, atom: Atom, notation: Notation, match: _Match) -> bool:
    if name := _parameter(pattern, notation):
        base = replace(
            atom, below=() if pattern.below else atom.below, above=() if pattern.above else atom.above
        )
        scripts = [
            (mine, theirs)
            for mine, theirs in ((pattern.below, atom.below), (pattern.above, atom.above))
            if mine
        ]
        is_bound = atom.kind in OPERANDS and _binds(name, [base], match)
        return is_bound and all(_row_matches(*pair, notation, match) for pair in scripts)
    fonts = {pattern.font, atom.font}
    telling = {"script", "blackboard", *(TELLING_FONTS if atom.kind == "letter" else ())}
    is_alike = (pattern.kind, pattern.text, pattern.marks) == (atom.kind, atom.text, atom.marks)
    if not is_alike or len(pattern.parts) != len(atom.parts) or (len(fonts) > 1 and fonts & telling):
        return False
    # The `t` of `E_t` does not stand for a draw or a range.
    if has(atom.below, "relation") != has(pattern.below, "relation"):
        return False
    return all(_row_matches(*pair, notation, match) for pair in zip(pattern.rows, atom.rows, strict=True))


def _row_matches(pattern: Row, row: Row, notation: Notation, match: _Match) -> bool:
    """A bare parameter takes all up to the next atom of the pattern, but never a list."""
    if not pattern or not row:
        return not pattern and not row
    first, rest = pattern[0], pattern[1:]
    name = _parameter(first, notation) if first.is_bare else None
    if name is None or (rest and rest[0].kind in OPERANDS):
        return _atom_matches(first, row[0], notation, match) and _row_matches(rest, row[1:], notation, match)
    ends = (
        [k for k, each in enumerate(row) if k and (each.kind, each.text) == (rest[0].kind, rest[0].text)]
        if rest
        else [len(row)]
    )
    if not ends or has(row[: ends[0]], "comma", "mid"):
        return False
    return _binds(name, row[: ends[0]], match) and _row_matches(rest, row[ends[0] :], notation, match)


def _binds(name: str, row: Row, match: _Match) -> bool:
    return tuple(match.setdefault(name, row)) == tuple(row)
