"""The values of a model as text."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from stabcheck.models.exact import intervals
from stabcheck.models.exact.arithmetic import argument, factors, minus, plus, terms, tidy, times
from stabcheck.models.exact.logic import compare
from stabcheck.models.exact.nodes import PI, Node, Number, Rational
from stabcheck.models.exact.values import Table, Value
from stabcheck.models.exact.work import Undecided
from stabcheck.terms.types import Type

_RELATIONS = {"le": ("<=", ">"), "lt": ("<", ">="), "eq": ("=", "!=")}
_MAX_EXACT = 48  # characters; a longer number is shown by its decimals alone


class Notation:
    def __init__(self, elements: Mapping[Type, Sequence[str]]) -> None:
        self._elements = elements

    def carrier(self, type_: Type) -> str:
        return "{" + ", ".join(self._elements[type_]) + "}"

    def value(self, value: Value, type_: Type, names: Mapping[Node, str] | None = None) -> str:
        match type_.kind:
            case "set" if isinstance(value, int):
                return self._elements[type_][value]
            case "space":
                parts = [expression(x, names or {}) for x in value]
                return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
            case "Sample":
                return f"({', '.join(self.value(x, type_.element) for x in value)})"
            case "Pair":
                return f"({', '.join(map(self.value, value, type_.args))})"
            case "Dist":
                masses: dict[str, Number] = {}
                for point, weight in value.outcomes:
                    text = self.value(point, type_.element)
                    masses[text] = plus(masses.get(text, 0), weight)
                if len(masses) == 1:
                    return f"always {next(iter(masses))}"
                if len(set(masses.values())) == 1:
                    return "uniform on {" + ", ".join(masses) + "}"
                return "{" + ", ".join(f"{point}: {number(weight)}" for point, weight in masses.items()) + "}"
            case "function" if isinstance(value, Table):
                keys = "{}" if len(type_.parameters) == 1 else "({})"
                rows = [
                    f"{keys.format(self.arguments(key, type_))} ↦ {self.value(x, type_.result)}"
                    for key, x in value.entries.items()
                    if x != value.default
                ]
                if not rows:
                    return f"always {self.value(value.default, type_.result)}"
                return "{" + ", ".join([*rows, f"else {self.value(value.default, type_.result)}"]) + "}"
            case "function":
                return "a function"
        return expression(value, names) if names else number(value)

    def arguments(self, key: tuple[Value, ...], function: Type) -> str:
        return ", ".join(self.value(*each) for each in zip(key, function.parameters, strict=True))


def number(x: Number) -> str:
    """Exactly, and with its decimals if it is irrational or long."""
    text = expression(x, {})
    if not isinstance(x, Node):
        return text if len(text) <= _MAX_EXACT else f"≈ {_decimals(Fraction(x))}"
    ends = intervals.bounds(x, intervals.PRECISIONS[1])
    if ends is None:
        return text
    with suppress(Undecided):
        if compare("eq", x, near := tidy(ends[0].limit_denominator(1000))) is True:
            return str(near)
    return (
        f"{text} ≈ {_decimals(ends[0])}"
        if len(text) <= 2 * _MAX_EXACT and "?" not in text
        else f"≈ {_decimals(ends[0])}"
    )


def _decimals(x: Fraction) -> str:
    from decimal import Context

    return f"{Context(prec=6).divide(x.numerator, x.denominator):g}"


def expression(x: Number, names: Mapping[Node, str]) -> str:
    if not isinstance(x, Node):
        return str(x).lower()
    constant, monomials = terms(x)
    if x.op not in ("sum", "product") and not (x.op == "root" and x.args[0].op == "exp"):
        return _atom(x, names)
    written = [_monomial(max(c, -c), monomial, names) for monomial, c in monomials]
    signed = sorted(
        zip([c < 0 for _, c in monomials], written, strict=True),
        key=lambda each: (each[0], -len(each[1]), each[1]),
    )
    if constant:
        signed.insert(0 if signed[0][0] and constant > 0 else len(signed), (constant < 0, str(abs(constant))))
    text = " ".join(f"{'-' if negative else '+'} {part}" for negative, part in signed)
    return text[2:] if text[0] == "+" else "-" + text[2:]


def _monomial(scale: Rational, monomial: Node, names: Mapping[Node, str]) -> str:
    top, bottom = ([str(part)] * (part != 1) for part in (scale.numerator, scale.denominator))
    powers = []
    exponents: list[Number] = []
    for factor, exponent in factors(monomial):
        inner = factor.args[0] if factor.op == "root" else factor
        if inner.op == "exp":
            exponents.append(times(Fraction(exponent, *map(int, factor.data)), argument(inner)))
        else:
            powers.append((_bracketed(factor, names), exponent))
    if exponents:
        powers.append((f"exp({expression(plus(*exponents), names)})", 1))
    for text, exponent in sorted(powers):
        power = text if abs(exponent) == 1 else f"{text}^{abs(exponent)}"
        (top if exponent > 0 else bottom).append(power)
    under = f"({' * '.join(bottom)})" if len(bottom) > 1 else "".join(bottom)
    return (" * ".join(top) or "1") + (f"/{under}" if under else "")


def _bracketed(x: Number, names: Mapping[Node, str]) -> str:
    compound = isinstance(x, Node) and x.op in ("sum", "product", "ite", "algebraic") and not _extremum(x)
    return f"({expression(x, names)})" if compound else expression(x, names)


def _atom(x: Node, names: Mapping[Node, str]) -> str:
    if x.op in ("integral", "zero") or not (x.args or x.op == "algebraic"):
        return "pi" if x is PI else names.get(x, "?")
    args = [expression(argument(x, k), names) for k in range(len(x.args))]
    match x.op:
        case "abs":
            return f"|{args[0]}|"
        case "root":
            return (
                f"sqrt({args[0]})" if x.data[0] == 2 else f"{_bracketed(argument(x), names)}^(1/{x.data[0]})"
            )
        case "ite" if extremum := _extremum(x):
            return f"{extremum}({', '.join(sorted(args[1:], key=len))})"
        case "ite":
            yes = f"({args[1]})" if x.args[1].op == "ite" else args[1]
            return f"if {args[0]} then {yes} else {args[2]}"
        case "and":
            return f"({' and '.join(args)})"
        case "not" if x.args[0].op in _RELATIONS:
            return _comparison(x.args[0], True, names)
        case "le" | "lt" | "eq":
            return _comparison(x, False, names)
        case "algebraic":
            powers = ["", "x", *[f"x^{k}" for k in range(2, len(x.data))]]
            parts = [(c, power) for c, power in zip(x.data[1:], powers, strict=False) if c]
            text = " ".join(
                f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and p else abs(c)}{p}"
                for c, p in reversed(parts)
            )
            return f"the root of {text.removeprefix('+ ')}"
    return f"{x.op}({', '.join(args)})"


def _extremum(choice: Node) -> str | None:
    """`min` or `max`, if it chooses between two numbers by comparing them."""
    if choice.op != "ite":
        return None
    condition, yes, no = choice.args[0], argument(choice, 1), argument(choice, 2)
    gap = argument(condition) if condition.op in ("le", "lt") else None
    return "min" if gap == minus(yes, no) else "max" if gap == minus(no, yes) else None


def _comparison(x: Node, negated: bool, names: Mapping[Node, str]) -> str:
    constant, monomials = terms(x.args[0])
    left = plus(max(constant, 0), *[times(c, monomial) for monomial, c in monomials if c > 0])
    right = plus(max(-constant, 0), *[times(-c, monomial) for monomial, c in monomials if c < 0])
    return f"{expression(left, names)} {_RELATIONS[x.op][negated]} {expression(right, names)}"
