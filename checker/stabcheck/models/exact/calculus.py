"""Derivatives of numbers in a variable, and the maximum of a concave function of one variable."""

from fractions import Fraction

from stabcheck.models.exact.arithmetic import (
    combination,
    factors,
    log,
    minus,
    plus,
    power,
    terms,
    tidy,
    times,
    times_all,
    wrapped,
)
from stabcheck.models.exact.logic import (
    all_of,
    compare,
    conjuncts,
    for_all,
    holds_at,
    implies,
    negation,
    substitute,
)
from stabcheck.models.exact.nodes import HOLE, Node, Number, Rational, Truth, node
from stabcheck.models.exact.work import Undecided

_REACH = 7  # a stationary point is looked for between the powers of two up to this one


def derivative(x: Number, variable: Node) -> tuple[Number, Truth]:
    """The derivative, and a condition under which the number is smooth near the variable's value."""
    smooth: list[Truth] = []
    done: dict[Node, Number] = {variable: 1}

    def slope(part: Node) -> Number:
        if part not in done:
            done[part] = rule(part) if variable in part.free else 0
        return done[part]

    def rule(part: Node) -> Number:
        inner = part.args[0]
        match part.op:
            case "sum":
                return combination(zip(map(slope, part.args), part.data[1:], strict=True))
            case "product":
                powers = factors(part)
                smooth.extend(
                    negation(compare("eq", f, 0)) for f, k in powers if k < 0 and variable in f.free
                )
                return plus(
                    *[
                        times_all([k, slope(f), *[power(g, j - (g is f)) for g, j in powers]])
                        for f, k in powers
                        if variable in f.free
                    ]
                )
            case "exp":
                return times(part, slope(inner))
            case "log" | "root":
                smooth.append(compare("lt", 0, inner))
                outer = 1 if part.op == "log" else times(1 / Fraction(part.data[0]), part)
                return times_all([outer, slope(inner), power(inner, -1)])
        raise Undecided("a function may have no derivative")

    return slope(x) if isinstance(x, Node) else 0, all_of(smooth)


def as_line(x: Number, variable: Node) -> tuple[Number, Number] | None:
    """The slope of a number, and its value at 0, if it is an affine function of the variable."""
    try:
        slope, smooth = derivative(x, variable)
    except Undecided:
        return None
    if smooth is not True or (isinstance(slope, Node) and variable in slope.free):
        return None
    return slope, minus(x, times(slope, variable))


def concave_maximum(height: Number, variable: Node, allowed: Truth) -> Number | None:
    """The greatest height on an interval, if it is concave there and is stationary at some point of it."""
    ends = conjuncts(allowed) if isinstance(allowed, Node) else ()
    if allowed is False or not isinstance(height, Node) or any(x.free != {variable} for x in (height, *ends)):
        return None
    if not all(each.op in ("le", "lt") and as_line(each.args[0], variable) for each in ends):
        return None
    slope, first = derivative(height, variable)
    bend, second = derivative(slope, variable)
    if for_all([variable], implies(allowed, all_of([first, second, compare("le", bend, 0)]))) is not True:
        return None
    sizes = [Fraction(2) ** k for k in range(-_REACH, _REACH)]
    rising = None
    for x in map(tidy, sorted([*[-each for each in sizes], Fraction(0), *sizes])):
        if holds_at(allowed, {variable: x}) is True:
            here = substitute(slope, {variable: x})
            if compare("lt", 0, here) is True:
                rising = x
            elif compare("eq", here, 0) is True:
                return substitute(height, {variable: x})
            elif rising is not None:
                summit = node("zero", (wrapped(substitute(slope, {variable: HOLE})),), (rising, x))
                return substitute(height, {variable: summit})
    return None


def is_never_true(formula: Truth, variable: Node) -> bool:
    """Can A > B be ruled out on an interval because log(A/B) is concave, and at its maximum is at most 0?

    So it often is where B bounds a generating function A. If A is its logarithm, A - B itself may be concave.
    False means only that this does not show it.
    """
    parts = conjuncts(formula) if isinstance(formula, Node) else ()
    ends = [x.args[0] for x in parts if x.op in ("le", "lt") and as_line(x.args[0], variable)]
    for gap in (x.args[0].args[0] for x in parts if x.op == "not" and x.args[0].op == "le"):
        constant, monomials = terms(gap)
        signed: list[tuple[Number, Rational]] = [(1, constant), *monomials]
        sides = [combination((x, c * side) for x, c in signed if c * side > 0) for side in (1, -1)]
        are_positive = all(compare("lt", 0, each) is True for each in sides)
        closed = all_of(compare("le", each, 0) for each in ends)
        greatest = concave_maximum(minus(*map(log, sides)) if are_positive else gap, variable, closed)
        if greatest is not None and compare("le", greatest, 0) is True:
            return True
    return False
