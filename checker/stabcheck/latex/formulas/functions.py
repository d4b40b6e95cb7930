"""The usual spellings of the standard functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stabcheck.errors import Span
from stabcheck.latex.formulas import binders, build, words
from stabcheck.latex.formulas.atoms import Atom, Row, ambiguous, extent, has, hull, unread
from stabcheck.latex.formulas.names import label_of
from stabcheck.latex.formulas.spelling import chance_operator, is_bracket
from stabcheck.latex.formulas.symbols import UPRIGHT_FONTS
from stabcheck.latex.formulas.vocabulary import Factor, Vocabulary
from stabcheck.syntax import tree
from stabcheck.syntax.tree import Expression

if TYPE_CHECKING:
    from stabcheck.latex.formulas.reader import Reader

_LOGARITHMS = ("log", "ln", "lg")
_DIVERGENCES = {"KL": "KL", "TV": "TV", "tv": "TV"}


def standard(reader: Reader, run: Row, divisor: Row) -> Factor | None:
    """The standard function that starts a run, if one does."""
    atom, vocabulary = run[0], reader.vocabulary
    following = run[1] if len(run) > 1 and is_bracket(run[1]) else None
    if is_indicator(run, vocabulary):
        return _indicator(reader, run)
    if kind := chance_operator(run, vocabulary):
        return binders.chance(reader, kind, run)
    is_labelled = atom.is_a("letter", "D", "d") and label_of(atom.below) in _DIVERGENCES
    if not atom.is_name or atom.marks or (vocabulary.owns(atom) and not is_labelled):
        return None
    name, span = atom.text, atom.span
    if name == "e" and not atom.below and atom.font in ("", *UPRIGHT_FONTS):
        exponent = reader.expression(atom.above, span) if atom.above else build.number(1, span)
        return Factor(build.call("exp", [exponent], span), 1)
    if name == "π" and not atom.below and not atom.font:
        return Factor(tree.Name("pi", span), 1, atom.above)
    if name in words.LIMITS:
        raise unread(f"`{name}`", span)
    if name in words.FUNCTIONS:
        return _elementary(reader, run, divisor)
    if following is None:
        if name in words.EXTREMES:
            raise unread(f"`{name}` with no range and no brackets", span)
        return None
    span = hull([span, following.span])
    if name in words.EXTREMES and atom.is_bare:
        return Factor(_extreme(reader, name, following, span), 2, following.above)
    if name in words.RATES and following.is_bare and atom.is_bare:
        size = [reader.expression(following.parts[0], span)]
        return Factor(
            build.call("O", size, span)
            if name == "O"
            else vocabulary.special(name, f"the rate `{name}`", size, span),
            2,
        )
    is_law = (atom.kind == "word" or (name, atom.font) == ("N", "script")) and has(
        following.parts[0], "comma"
    )
    if is_law and (law := binders.named_law(reader, run)):
        return law
    divergence = _DIVERGENCES.get(label_of(atom.below) or "" if name in ("D", "d") else name * atom.is_bare)
    if divergence and not atom.above:
        arguments = reader.arguments(following.parts[0], span)
        return Factor(vocabulary.special(divergence, f"`{divergence}`", arguments, span), 2, following.above)
    return None


def is_indicator(run: Row, vocabulary: Vocabulary) -> bool:
    atom, following = run[0], run[1] if len(run) > 1 and is_bracket(run[1]) else None
    if atom.text not in ("1", "I", "χ") or atom.kind not in ("number", "letter") or atom.marks:
        return False
    event = atom.below or (following.parts[0] if following else ())
    if len(event) == 1 and is_bracket(event[0]):
        event = event[0].parts[0]
    is_styled = atom.font == "blackboard" or (atom.font == "bold" and atom.text == "1" and not atom.below)
    return bool(event) and not vocabulary.owns(atom) and (is_styled or has(event, "relation"))


def _indicator(reader: Reader, run: Row) -> Factor:
    atom = run[0]
    if atom.below and run[1:] and run[1].is_a("fence", "()") and not has(atom.below, "relation", "fence"):
        raise ambiguous("an indicator with a subscript and then a bracket", atom.span)
    last = atom if atom.below else run[1]
    span = hull([atom.span, last.span])
    event = binders.event(reader, reader.listing(atom.below or last.parts[0], span), span)
    return Factor(build.call("ind", [event], span), 1 if atom.below else 2, last.above)


def _extreme(reader: Reader, name: str, fence: Atom, span: Span) -> Expression:
    listing = reader.listing(fence.parts[0], span)
    if listing.separator:
        return binders.over_set(reader, name, listing, span)
    if len(listing.items) < 2:
        raise unread(f"`{name}` of one term", span)
    return build.call(
        {"sup": "max", "inf": "min"}.get(name, name), [*map(reader.meaning, listing.items)], span
    )


def _elementary(reader: Reader, run: Row, divisor: Row) -> Factor:
    atom, name = run[0], run[0].text
    if len(run) == 1:
        raise unread(f"`{name}` before an operator or with no argument", atom.span)
    above: Row = ()
    if is_bracket(run[1]) and not run[1].below:
        argument, length, above = reader.expression(run[1].parts[0], run[1].span), 2, run[1].above
        is_plain_power = all(each.kind == "number" for each in above) and not has(
            run[1].parts[0], "sign", "fraction"
        )
        if above and name in _LOGARITHMS and not is_plain_power:
            raise ambiguous(f"a power after the bracket of `{name}`", run[1].span)
    else:
        operand = reader.operand(run[1:])
        argument, length = reader.raised(operand), operand.length + 1
        # In `log 2/x` and `log n/δ` the quotient is often meant to lie under the logarithm.
        may_hold_quotient = bool(divisor) and (run[1].kind == "number" or divisor[0].text == "δ")
        if not _starts_anew(run[length:], reader.vocabulary) if run[length:] else may_hold_quotient:
            raise ambiguous(f"how far this `{name}` reaches", extent(run))
    span = extent(run[:length])
    return Factor(applied(reader, atom, argument, span), length, above)


def applied(reader: Reader, function: Atom, argument: Expression, span: Span) -> Expression:
    """With the power that stands on the function's name, as in `log² x`."""
    if has(function.above, "sign", "fence"):
        raise unread(f"this power of `{function.text}`", function.span)
    return reader.raised(Factor(_value(reader, function, argument, span), 0, function.above))


def root(reader: Reader, radicand: Expression, degree: Expression, span: Span) -> Expression:
    """Unlike a power, a root of odd degree is defined below zero."""
    zero, one, two = (build.number(each, span) for each in range(3))
    exponent = build.quotient(one, degree, span)
    power = build.power(radicand, exponent, span)
    is_even = isinstance(degree, tree.Number) and degree.value % 2 != 1
    if (
        is_even
        or isinstance(radicand, tree.Number | tree.Norm)
        or reader.vocabulary.numbers_of(radicand) == "Nat"
    ):
        return power
    tests: list[Expression] = [build.comparison([radicand, zero], "<")]
    if not isinstance(degree, tree.Number):
        half = build.call("floor", [build.quotient(degree, two, span)], span)
        odd = build.total([build.product([two, half], "**", span), one], "++", span)
        tests.append(build.comparison([degree, odd], "="))
    mirrored = build.negative(build.power(build.negative(radicand, span), exponent, span), span)
    return tree.Bracket(tree.Conditional(build.connective("and", tests), mirrored, power, span), span)


def _starts_anew(run: Row, vocabulary: Vocabulary) -> bool:
    """No reader would take it for a part of the argument before it."""
    is_function = run[0].kind == "word" and run[0].text in words.STANDARD
    is_apart = is_function or run[0].space > 1
    return is_apart or bool(chance_operator(run, vocabulary)) or is_indicator(run, vocabulary)


def _value(reader: Reader, atom: Atom, argument: Expression, span: Span) -> Expression:
    name = atom.text
    if name in _LOGARITHMS:
        value = build.call("log", [argument], span)
        if not atom.below and name != "lg":
            return value
        base = reader.expression(atom.below, span) if atom.below else build.number(2, span)
        return tree.Bracket(build.quotient(value, build.call("log", [base], span), span), span)
    if atom.below:
        raise unread(f"`{name}` with a subscript", span)
    if name in ("exp", "sqrt"):
        return build.call(name, [argument], span)
    if name in words.SPECIAL | words.OF_MATRICES:
        return reader.vocabulary.special(name, f"`{name}`", [argument], span)
    ends = [build.call("exp", [each], span) for each in (argument, build.negative(argument, span))]
    above = build.total(ends, "++" if name == "cosh" else "+-", span)
    below = build.total(ends, "++", span) if name == "tanh" else build.number(2, span)
    return tree.Bracket(build.quotient(above, below, span), span)
