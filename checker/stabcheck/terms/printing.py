"""Terms as text, in the syntax and the names that the user wrote.

The text is for reading: nothing is ever proved from it. `real` is hidden, the forms that `build.py`
spells out are put back together, and what exceeds the limits below is replaced by `…`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from fractions import Fraction
from itertools import chain, count, groupby
from types import MappingProxyType
from typing import Any, NamedTuple

from stabcheck.terms.build import ONE, TRUE, ZERO, conjunction, exists, forall, implies, le, mul, neg, real
from stabcheck.terms.folding import Abbreviation, Folder
from stabcheck.terms.layout import ELLIPSIS, Level, Piece, joined, negative, numeral
from stabcheck.terms.term import Term, apply, num, op, var
from stabcheck.terms.types import INT, PROP, REAL, Type

MAX_NODES = 400
MAX_DEPTH = 50

_RELATIONS = {"eq": "=", "le": "<=", "lt": "<"}
_USUAL_NAMES = {
    "Int": "ijk",
    "Real": "xy",
    "Prop": "PQ",
    "space": "uvw",
    "Sample": "S",
    "Dist": "Q",
    "function": "fg",
}
# Of the variables that stand for bound ones while a body is printed. No other variable has it.
_BOUND_SERIAL = -(1 << 62)

_Call = tuple[str, tuple[Term, ...]]  # of a definition: its name and arguments


class Printer:
    """Prints terms, folding these definitions and giving bound variables these names."""

    def __init__(
        self,
        definitions: Iterable[Abbreviation] = (),
        bound_names: Mapping[Type, Sequence[str]] = MappingProxyType({}),
    ) -> None:
        definitions = list(definitions)
        self._folder = Folder(definitions)
        self._defined = {definition.name for definition in definitions}
        self._bound_names = bound_names
        self._is_usable: Callable[[Any], bool] = lambda _: True

    def only(self, is_usable: Callable[[Any], bool]) -> "Printer":
        """One that folds just some of the definitions."""
        other = copy(self)
        other._is_usable = is_usable
        return other

    def show(self, term: Term) -> str:
        return self.show_all([term])[0]

    def show_all(self, terms: Sequence[Term]) -> list[str]:
        """Terms that will be read side by side: a free variable has the same name in all."""
        return [piece.text for piece in self._pieces(terms)]

    def show_operands(self, terms: Sequence[Term]) -> list[str]:
        """The same, with the brackets that each would need in any sum, product or power."""
        return [piece.inner(Level.ATOM) for piece in self._pieces(terms)]

    def folds(self, term: Term) -> bool:
        """Whether it is a call of one of the definitions."""
        return self._fold(term) is not None

    def _fold(self, term: Term) -> _Call | None:
        return self._folder.fold(term, self._is_usable)

    def _pieces(self, terms: Sequence[Term]) -> list[Piece]:
        names = _name_apart({variable for term in terms for variable in term.free})
        taken = self._defined.union(names.values())
        return [_Writer(self._fold, self._bound_names, names, taken).write(term) for term in terms]


def _variants(name: str) -> Iterator[str]:
    stem = name.rstrip("'")
    return chain([name + "'", name + "''"], (f"{stem}{k}" for k in count(3)))


def _name_apart(variables: set[Term]) -> dict[Term, str]:
    """Of the variables that share a name, the one with the serial nearest 0 keeps it."""
    own_names = {variable.name for variable in variables}
    taken: set[str] = set()
    names = {}
    for variable in sorted(variables, key=lambda each: (abs(each.index), each.digest)):
        others = (name for name in _variants(variable.name) if name not in own_names)
        names[variable] = next(name for name in chain([variable.name], others) if name not in taken)
        taken.add(names[variable])
    return names


class _Binder(NamedTuple):
    name: str
    domain: str  # ": Z", " in 1..n" or " ~ D"


def _binders(binders: list[_Binder]) -> str:
    runs = groupby(binders, key=lambda binder: binder.domain)
    return ", ".join(", ".join(binder.name for binder in run) + domain for domain, run in runs)


def _unnegated(term: Term) -> Term | None:
    """The term that `neg` turns into this one."""
    if term.op == "num":
        return neg(term)
    return term.args[1] if term.op == "mul" and term is neg(term.args[1]) else None


def _existential(term: Term) -> Term | None:
    """Of `exists x. P`, the function that takes x to `not P`."""
    if term.op == "not" and term.args[0].op == "forall" and term.args[0].args[0].args[0].op == "not":
        return term.args[0].args[0]
    return None


def _is_order(term: Term) -> bool:
    return term.op in ("le", "lt")


class _Writer:
    """The printing of one term."""

    def __init__(
        self,
        as_call: Callable[[Term], _Call | None],
        bound_names: Mapping[Type, Sequence[str]],
        names: Mapping[Term, str],
        taken: set[str],
    ) -> None:
        self.as_call = as_call
        self.bound_names = bound_names
        self.names = names
        self.taken = taken
        self.in_scope: list[str] = []
        self.nodes_left = MAX_NODES
        self.depth = 0

    def write(self, term: Term) -> Piece:
        self.nodes_left -= 1
        if term.args and (self.nodes_left < 0 or self.depth >= MAX_DEPTH):
            return ELLIPSIS
        with self.nested():
            if folded := self.fold(term):
                return self.call(*folded)
            return self.leaf(term) if not term.args else self.operator(term)

    def fold(self, term: Term) -> _Call | None:
        """A definition is not used where a variable has its name."""
        folded = self.as_call(term)
        return folded if folded and folded[0] not in self.names.values() else None

    @contextmanager
    def nested(self) -> Iterator[None]:
        """One level down. The names that are bound there are free again afterwards."""
        outer = len(self.in_scope)
        self.depth += 1
        yield
        self.depth -= 1
        del self.in_scope[outer:]

    def each(self, terms: Sequence[Term], write: Callable[[Term], Piece] | None = None) -> list[Piece]:
        pieces: list[Piece] = []
        for term in terms:
            if self.nodes_left < 0 and len(pieces) > 1:
                return [*pieces, ELLIPSIS]
            pieces.append((write or self.write)(term))
        return pieces

    def number(self, term: Term) -> str:
        return self.write(term).inner(Level.SUM)

    def call(self, name: str, args: Sequence[Term]) -> Piece:
        return Piece(f"{name}({', '.join(piece.text for piece in self.each(args))})" if args else name)

    def leaf(self, term: Term) -> Piece:
        if term.op == "num":
            return numeral(term.value)
        return Piece(self.names.get(term, term.name) if term.op == "var" else repr(term))

    def operator(self, term: Term) -> Piece:
        first, *rest = term.args
        match term.op:
            case "real":
                return self.write(first)
            case "not" | "and" | "or" | "implies" | "eq" | "le" | "lt" | "ite":
                return self.logic(term)
            case "add":
                return self.addition(term.args)
            case "mul":
                return self.negated_form(term) or self.product(term.args)
            case "inv":
                return self.product([term])
            case "pow" | "iid":
                base, exponent = self.each(term.args)
                return Piece(f"{base.inner(Level.ATOM)}^{exponent.inner(Level.POWER)}", Level.POWER)
            case "abs":
                bar = "|" if first.type.is_number else "‖"
                return Piece(bar + self.number(first) + bar)
            case "inner":
                return Piece(f"⟨{self.number(first)}, {self.number(rest[0])}⟩")
            case "apply":
                return self.call(self.write(first).inner(Level.ATOM), rest)
            case "at":
                return Piece(f"{self.write(first).inner(Level.ATOM)}[{self.write(rest[0]).text}]")
            case "uniform":
                return Piece(f"uniform({self.range(*term.args)})")
            case "support":
                return Piece(f"{self.number(rest[0])} in support({self.write(first).text})", Level.COMPARISON)
            case "lam":
                variables = [self.bind(type_) for type_ in term.type.parameters]
                binders = [_Binder(each.name, f": {each.type}") for each in variables]
                return self.open_form("fun", binders, apply(term, *variables))
            case "forall":
                return self.universal(term)
            case "sum" | "prod" | "weighted":
                return self.over_range(term)
            case "expect" | "law":
                return self.over_draws(term)
            case "sup":
                return self.extremum(term, upper=True)
            case "bounded" if not term.loose:
                return self.write(_having_a_bound(first, rest[0]))
        return self.call(term.op, term.args)

    # Logic

    def logic(self, term: Term) -> Piece:
        first, *rest = term.args
        match term.op:
            case "not" if _existential(term):
                return self.existential(term)
            case "not" if first.op == "eq" and first.args[0].type is not PROP:
                return joined(self.each(first.args), " != ", Level.COMPARISON, Level.IF)
            case "not":
                operand = self.write(first).last(Level.NOT)
                return Piece(f"not {operand.text}", Level.NOT, operand.reaches_right)
            case "and":
                return self.conjunction(term.args)
            case "or":
                return joined(self.each(term.args), " or ", Level.OR, Level.OR)
            case "implies":
                premise, conclusion = self.write(first), self.write(rest[0]).last(Level.IMPLIES)
                text = f"{premise.inner(Level.OR)} => {conclusion.text}"
                return Piece(text, Level.IMPLIES, conclusion.reaches_right)
            case "ite":
                condition, then, otherwise = (self.write(arg).text for arg in term.args)
                return Piece(f"if {condition} then {then} else {otherwise}", Level.IF, True)
            case "eq" if first.type is PROP:
                return joined(self.each(term.args), " <=> ", Level.IFF, Level.IMPLIES)
        relation, sides = _RELATIONS[term.op], term.args
        if _is_order(term) and first.op == "num" and rest[0].op != "num":
            relation, sides = relation.replace("<", ">"), sides[::-1]
        return joined(self.each(sides), f" {relation} ", Level.COMPARISON, Level.IF)

    def conjunction(self, parts: Sequence[Term]) -> Piece:
        """With `a <= x and x <= b` written as one chain."""
        chains: list[list[Term]] = []
        for part in parts:
            previous = chains[-1][-1] if chains else TRUE
            if _is_order(previous) and _is_order(part) and _links(previous.args[1], part.args[0]):
                chains[-1].append(part)
            else:
                chains.append([part])
        if len(chains) == 1:
            return self.chain(parts)
        pieces = self.each([conjunction(*links) for links in chains])
        return joined(pieces, " and ", Level.AND, Level.AND)

    def chain(self, links: Sequence[Term]) -> Piece:
        start = self.number(links[0].args[0])
        ends = self.each([link.args[1] for link in links])
        rest = (
            f" {_RELATIONS[link.op]} {end.inner(Level.SUM)}" for link, end in zip(links, ends, strict=False)
        )
        return Piece(start + "".join(rest), Level.COMPARISON)

    # Arithmetic

    def addition(self, terms: Sequence[Term]) -> Piece:
        first, *rest = (piece.inner(Level.SUM) for piece in self.each(terms))
        signed = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in rest)
        return Piece(first + "".join(signed), Level.SUM)

    def negated_form(self, term: Term) -> Piece | None:
        """`ceil` and `inf`, which are written with two negations."""
        inner = _unnegated(term)
        if inner and inner.op == "real":
            inner = inner.args[0]
        if inner and inner.op == "floor" and (argument := _unnegated(inner.args[0])):
            return self.call("ceil", [argument])
        if inner and inner.op == "sup" and _unnegated(inner.args[1].args[0]):
            return self.extremum(inner, upper=False)
        return None

    def product(self, factors: Sequence[Term]) -> Piece:
        first, *rest = factors
        if first.op == "num" and abs(first.value) == 1 and rest:
            unsigned = self.write(rest[0]) if len(rest) == 1 else self.product(rest)
            return unsigned if first.value > 0 else negative(unsigned)
        if first.op == "num" and first.value.denominator > 1 and any(each.op == "inv" for each in rest):
            return self.product(_over_one_bar(first.value, rest))
        if first.op == "inv":
            divisors = [factor for factor in factors if factor.op == "inv"]
            first, *rest = [*([factor for factor in factors if factor.op != "inv"] or [ONE]), *divisors]
        text = self.write(first).inner(Level.NEGATIVE)
        pieces = self.each(rest, lambda factor: self.write(factor.args[0] if factor.op == "inv" else factor))
        for factor, piece in zip(rest, pieces, strict=False):
            if factor.op == "inv":
                text += f" / {piece.inner(Level.POWER)}"
            elif text.lstrip("-").isdecimal() and _takes_coefficient(factor, piece):
                text += piece.text
            else:
                text += f" * {piece.inner(Level.PRODUCT)}"
        return Piece(text, Level.NEGATIVE if text.startswith("-") else Level.PRODUCT)

    # Binders

    def bind(self, type_: Type) -> Term:
        """A variable whose name hides no other."""
        usual = _USUAL_NAMES.get(type_.kind) or type_.name[:1].lower() or "x"
        liked = self.bound_names.get(type_) or usual
        names = chain(liked, usual if type_ is INT else (), _variants(liked[0]))
        name = next(name for name in names if name not in self.taken and name not in self.in_scope)
        self.in_scope.append(name)
        return var(name, type_, _BOUND_SERIAL)

    def enter(self, function: Term) -> tuple[Term, Term]:
        """A new variable, and the function's value at it."""
        self.nodes_left -= 1
        variable = self.bind(function.type.parameters[0])
        return variable, apply(function, variable)

    def merges(self, body: Term, binders: list[_Binder]) -> bool:
        """Whether the binder that starts this body may share the brackets of those before it."""
        return not binders or (self.nodes_left > 0 and not self.fold(body))

    def range(self, low: Term, high: Term) -> str:
        return f"{self.number(low)}..{self.number(high)}"

    def restricted(self, variable: Term, guard: Term) -> _Binder | None:
        """The binder that says this guard, if there is one."""

        def other_side(relation: Term, name: str, position: int, own: Term = variable) -> Term | None:
            if relation.op != name or relation.args[position] is not own:
                return None
            other = relation.args[1 - position]
            return None if variable in other.free else other

        if variable.type is INT and guard.op == "and" and len(guard.args) == 2:
            low, high = other_side(guard.args[0], "le", 1), other_side(guard.args[1], "le", 0)
            return _Binder(variable.name, f" in {self.range(low, high)}") if low and high else None
        if variable.type is INT and (low := other_side(guard, "le", 1)) and real(low) is ZERO:
            return _Binder(variable.name, ": Nat")
        if law := other_side(guard, "support", 1):
            return _Binder(variable.name, f" in support({self.write(law).text})")
        measured = guard.args[0] if guard.op == "eq" else guard
        if measured.op == "len" and measured.args[0] is variable:
            length = other_side(guard, "eq", 0, measured)
            if length and variable.type.element.kind != "function":
                return _Binder(variable.name, f" in {variable.type.element}^{self.exponent(length)}")
        return None

    def exponent(self, term: Term) -> str:
        return self.write(term).inner(Level.POWER)

    def split_guard(self, variable: Term, body: Term, connective: str) -> tuple[_Binder, Term]:
        """The variable's binder, and what is left of `guard => P` or `guard and P`."""
        if body.op == connective and (binder := self.restricted(variable, body.args[0])):
            return binder, conjunction(*body.args[1:])
        return _Binder(variable.name, f": {variable.type}"), body

    def open_form(self, keyword: str, binders: list[_Binder], body: Term) -> Piece:
        return Piece(f"{keyword} {_binders(binders)}. {self.write(body).text}", Level.NOT, True)

    def universal(self, body: Term) -> Piece:
        binders: list[_Binder] = []
        while body.op == "forall" and self.merges(body, binders):
            binder, body = self.split_guard(*self.enter(body.args[0]), "implies")
            binders.append(binder)
        return self.open_form("forall", binders, body)

    def existential(self, body: Term) -> Piece:
        binders: list[_Binder] = []
        while (function := _existential(body)) and self.merges(body, binders):
            variable, denial = self.enter(function)
            binder, body = self.split_guard(variable, denial.args[0], "and")
            binders.append(binder)
        return self.open_form("exists", binders, body)

    def over(self, keyword: str, scope: str, body: Term, condition: Term = TRUE) -> Piece:
        where = "" if condition is TRUE else f" where {self.write(condition).inner(Level.IFF)}"
        return Piece(f"{keyword}[{scope}{where}]({self.write(body).text})")

    def over_range(self, term: Term) -> Piece:
        limits = self.range(*term.args[:2])
        index, body = self.enter(term.args[2])
        condition = TRUE
        if body.op == "ite" and body.args[2].op == "num" and body.args[2].value == (term.op == "prod"):
            condition, body, _ = body.args
        return self.over(term.op, f"{index.name} in {limits}", body, condition)

    def over_draws(self, term: Term) -> Piece:
        binders: list[_Binder] = []
        body = term
        while not binders or (term.op == body.op == "expect" and self.merges(body, binders)):
            law = self.number(body.args[0])
            variable, body = self.enter(body.args[1])
            binders.append(_Binder(variable.name, f" ~ {law}"))
        if term.op == "expect" and body.op == "ite" and body.args[1:] == (ONE, ZERO):
            return self.over("Pr", _binders(binders), body.args[0])
        return self.over("E" if term.op == "expect" else "law", _binders(binders), body)

    def extremum(self, supremum: Term, upper: bool) -> Piece:
        variable, guard = self.enter(supremum.args[0])
        body = apply(supremum.args[1], variable)
        binder, condition = self.restricted(variable, guard), TRUE
        if binder is None:
            binder, condition = self.split_guard(variable, guard, "and")
        finite = variable.type is INT and ".." in binder.domain
        keyword = ("max" if finite else "sup") if upper else ("min" if finite else "inf")
        return self.over(
            keyword, _binders([binder]), body if upper else _unnegated(body) or neg(body), condition
        )


def _links(end: Term, start: Term) -> bool:
    return real(end) is real(start) and end.op != "num"


def _over_one_bar(coefficient: Fraction, factors: Sequence[Term]) -> list[Term]:
    """The factors of `3/2 / n * x` as those of `3x / (2n)`."""
    above = [factor for factor in factors if factor.op != "inv"]
    below = [factor.args[0] for factor in factors if factor.op == "inv"]
    return [num(coefficient.numerator), *above, op("inv", mul(num(coefficient.denominator), *below))]


def _takes_coefficient(factor: Term, piece: Piece) -> bool:
    """Whether `2x` may stand for `2 * x`. Before an `e` the 2 would read as part of `2e-1`."""
    base = factor.args[0] if factor.op == "pow" else factor
    name = piece.text.partition("^")[0].rstrip("'")
    return base.op in ("var", "real") and name.isidentifier() and name[0] not in "_eE"


def _having_a_bound(guard: Term, function: Term) -> Term:
    """`bounded`, which has no syntax of its own, spelt out."""
    bound, point = var("", REAL, _BOUND_SERIAL), var("", guard.type.parameters[0], _BOUND_SERIAL + 1)
    inside, below = apply(guard, point), le(apply(function, point), bound)
    return exists(bound, forall(point, below if inside is TRUE else implies(inside, below)))
