"""Scripts and brackets as the arguments of a symbol."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stabcheck.latex.formulas.atoms import Atom, Row, extent, has
from stabcheck.syntax.tree import Expression

if TYPE_CHECKING:
    from stabcheck.latex.formulas.reader import Reader

INDEX_LETTERS = frozenset("ijklmnstKNT")


def indices(reader: Reader, script: Row, may_split: bool = True) -> list[Expression]:
    """`t, i` is two indices, and so is `ij` if it may be split."""
    if not script:
        return []
    if is_bracketed(script):
        script = script[0].parts[0] or script
    are_letters = all(each.kind == "letter" or each.is_a("number", "1") for each in script)
    if may_split and are_letters and len(script) > 1:
        return [reader.expression([each], each.span) for each in script]
    return reader.arguments(script, extent(script))


def is_bracketed(script: Row) -> bool:
    return len(script) == 1 and script[0].is_a("fence", "()") and script[0].is_bare


def is_rank(below: Row) -> bool:
    """`x_{(1)}` is often the least of the `x_i`, whereas `x_{(i, j)}` only has a pair for its index."""
    return is_bracketed(below) and not has(below[0].parts[0], "comma")


def is_barred(below: Row) -> bool:
    """`x_{1:t}` and `x_{t|s}` have two indices, and are not `x_{1,t}` and `x_{t,s}`."""
    return has(below[0].parts[0] if is_bracketed(below) else below, "mid")


def is_index(above: Row) -> bool:
    """`x^{(k)}` is no power, though `x^{(k - 1)}` may be one."""
    return is_bracketed(above) and not has(above[0].parts[0], "sign", "over", "fraction")


def is_transposition(above: Row) -> bool:
    return len(above) == 1 and (
        above[0].is_a("mark", "⊤") or (above[0].is_a("letter", "T") and bool(above[0].font))
    )


def bracket_after(run: Row, position: int = 1) -> Atom | None:
    return run[position] if len(run) > position and run[position].is_a("fence", "()", "[]") else None


def holds_arguments(bracket: Atom) -> bool:
    """Nobody brackets a lone symbol, or a list, in order to multiply by it."""
    (inside,) = bracket.parts
    if has(inside, "comma", "mid", "relation"):
        return True
    is_lone = len(inside) == 1 or (
        len(inside) == 2
        and inside[0].is_name
        and inside[1].kind == "fence"
        and not has(inside[1].parts[0], "sign")
    )
    return (
        is_lone
        and inside[0].kind in ("letter", "word", "number")
        and (not bracket.above or is_transposition(bracket.above))
    )
