"""The normal form of a sum or an expectation: a combination of binders over single monomials.

Whatever does not mention the bound variable moves out. Independent binders nest in one fixed order:
sums, then draws from a finite range, then samples, then other draws.
"""

from collections.abc import Callable
from functools import cache
from zlib import crc32

from stabcheck.kernel.polynomial import Monomial, expand
from stabcheck.kernel.rules import (
    Theorem,
    abstraction,
    algebra,
    congruence,
    instantiate,
    modus_ponens,
)
from stabcheck.prove.conditions import after_premise, everywhere, has_conditions_on, where_sure
from stabcheck.prove.derived import (
    Change,
    after,
    bound_variables,
    chain,
    flipped,
    in_branches,
    in_parts,
    left_of,
    right_of,
    starting_at,
    symmetric,
    tautology,
    then,
)
from stabcheck.prove.library import Library, UnavailableError
from stabcheck.prove.shapes import (
    LINEAR_BINDERS,
    atoms,
    factors,
    is_indicator,
    monomials,
    offset,
    product_term,
    sum_term,
    without,
)
from stabcheck.terms.build import ONE, ZERO, add, mul, within
from stabcheck.terms.term import Term, apply, lam, var
from stabcheck.terms.types import REAL

_LONGEST_WRITTEN_OUT = 3
_MOST_NESTED_FACTORS = 3
_DRAW_RANK = {"uniform": 1, "bernoulli": 1, "weighted": 1, "iid": 2}


def under(binder: Term, variable: Term, pointwise: Theorem) -> Theorem:
    """Change the body of a binder by an equation that holds for every value of its variable."""
    return congruence(binder.op, [*binder.args[:-1], abstraction([variable], pointwise)])


def rank(binder: Term) -> int:
    return 0 if binder.op == "sum" else _DRAW_RANK.get(binder.args[0].op, 3)


class BinderForms:
    def __init__(self, law: Library) -> None:
        self.law = law

    def step(self, term: Term) -> Change:
        """One step towards the normal form, for a term whose parts are normal."""
        if term.op == "inner":
            return self._pushed_in(term)
        if term.op not in LINEAR_BINDERS and term.op != "prod":
            return None
        variable = _opening(term)
        body = apply(term.args[-1], variable)
        rules = [self._short, self._product] if term.op == "prod" else [
            self._short, self._distribution, self._separate, self._linear, self._monomial, self._reorder
        ]  # fmt: skip
        for rule in rules:
            try:
                if change := rule(term, variable, body):
                    return change
            except UnavailableError:
                continue
        return None

    def in_parts(self, term: Term, convert: Callable[[Term], Change]) -> Change:
        """Convert each argument of a term. Conditions are asked for only where the argument matters."""
        if term.op == "ite" and any(each and each.conditions for each in map(convert, term.args[1:])):
            return in_branches(term, *map(convert, term.args[1:]))
        if term.op == "implies" and (change := convert(term.args[1])) and change.conditions:
            return after_premise(term.args[0], change)
        if term.op not in LINEAR_BINDERS:
            return in_parts(term, convert)
        limits = in_parts(term, lambda part: None if part.op == "lam" else convert(part))
        binder, (variable,) = after(term, limits), bound_variables(term.args[-1])
        body = convert(apply(term.args[-1], variable))
        if body and variable in binder.free:  # a limit mentions it
            body, variable = instantiate(body, {variable: _opening(term)}), _opening(term)
        return then(limits, body and self._under(binder, variable, body))

    def _under(self, binder: Term, variable: Term, pointwise: Theorem) -> Theorem:
        """As `under`, but the equation's conditions are asked for only in a sum's range, or almost surely."""
        name = "expect_almost_equal" if binder.op == "expect" else f"{binder.op}_congruent"
        if not has_conditions_on(variable, pointwise) or not self.law.has(name):
            return under(binder, variable, pointwise)
        *domain, before = binder.args
        changed = lam([variable], right_of(pointwise))
        if binder.op == "expect":
            return where_sure(
                variable, pointwise, lambda sure: self.law(name, *domain, sure, before, changed)
            )
        in_range = everywhere(variable, pointwise, [within(variable, *domain)])
        return modus_ponens(self.law(name, *domain, before, changed), in_range)

    def _pushed_in(self, term: Term) -> Change:
        """With two inner products in a summand, neither vector has the better claim to stand outside."""
        for binder, partner in (term.args, term.args[::-1]):
            inside = atoms(apply(binder.args[-1], _opening(binder))) if binder.op in LINEAR_BINDERS else []
            if any(each.op == "inner" for each in inside):
                law = self.law(f"{binder.op}_inner", *binder.args[:-1], partner, binder.args[-1])
                return starting_at(term, symmetric(law))
        return None

    def _short(self, term: Term, variable: Term, body: Term) -> Change:
        """Write out a sum or a product of a few terms."""
        length = None if term.op == "expect" else offset(term.args[1], term.args[0])
        if length is None or length >= _LONGEST_WRITTEN_OUT:
            return None
        law = self.law(f"{term.op}_{'empty' if length < 0 else 'last'}", *term.args)
        return modus_ponens(law, tautology(law.conclusion.args[0]))

    def _product(self, term: Term, variable: Term, body: Term) -> Change:
        if body.op == "exp":
            return self.law("prod_exp", *term.args[:2], lam([variable], body.args[0]))
        return None

    def _distribution(self, term: Term, variable: Term, body: Term) -> Change:
        source, function = term.args[0], term.args[-1]
        if term.op == "expect" and variable not in body.free:
            return self.law("expect_constant", source, body)
        if term.op == "expect" and source.op == "law":
            return self.law("law_mean", *source.args, function)
        if term.op == "expect" and source.op == "joint":
            return self.law("joint_mean", *source.args, function)
        if term.op == "expect" and source.op == "ite":
            return self.law("expect_choice", *source.args, function)
        return None

    def _separate(self, term: Term, variable: Term, body: Term) -> Change:
        """Open up an atom that hides something free of the variable, or a combination of events."""
        for monomial, _ in monomials(expand(body)):
            for atom, power in factors(monomial):
                if variable in atom.free and (equation := self._opened(atom, power, variable)):
                    return self._under(term, variable, _replace_factor(body, equation))
        return None

    def _opened(self, atom: Term, power: int, variable: Term) -> Change:
        if atom.op == "exp":
            terms = expand(atom.args[0]).items()
            fixed = sum_term(each for each in terms if not _mentions(each[0], variable))
            varying = sum_term(each for each in terms if _mentions(each[0], variable))
            if fixed is not ZERO:
                regrouped = congruence("exp", [algebra(atom.args[0], add(fixed, varying))])
                return chain(regrouped, self.law("exp_add", fixed, varying))
        if atom.op != "ite":
            return None
        event = atom.args[0]
        if not is_indicator(atom):
            return self.law("choice_by_indicator", *atom.args)
        match event.op:
            case "not":
                return self.law("indicator_not", event.args[0])
            case "lt" if event.args[0].type is REAL:
                return self.law("indicator_less", *event.args)
            case "and" | "or" if len(event.args) == 2:
                return self.law(f"indicator_{event.op}", *event.args)
            case "eq" if _side_order(event.args[0]) > _side_order(event.args[1]):
                return congruence("ite", [flipped(event), ONE, ZERO])
        return self.law("indicator_squared", event) if power > 1 else None

    def _linear(self, term: Term, variable: Term, body: Term) -> Change:
        domain, terms = term.args[:-1], monomials(expand(body))
        if not terms:
            return self._from(term, variable, self.law("sum_zero", *domain, body))
        if len(terms) > 1:
            half = len(terms) // 2
            first, second = (
                lam([variable], sum_term(each, body.type)) for each in (terms[:half], terms[half:])
            )
            return self._from(term, variable, self.law(f"{term.op}_add", *domain, first, second))
        monomial, coefficient = terms[0]
        varying = frozenset(
            each for each in monomial if variable in each[0].free or not each[0].type.is_number
        )
        scale = product_term(monomial - varying, coefficient)
        if scale is ONE:
            return None
        function = lam([variable], product_term(varying))
        return self._from(term, variable, self.law(f"{term.op}_scale", *domain, scale, function))

    def _monomial(self, term: Term, variable: Term, body: Term) -> Change:
        """Move out a fixed vector, be it a factor or one side of an inner product."""
        if len(expand(body)) != 1:
            return None
        ((monomial, coefficient),) = expand(body).items()
        for atom, power in factors(monomial):
            rest = product_term(without(monomial, atom), coefficient)
            if not atom.type.is_number and variable not in atom.free:
                law = self.law(f"{term.op}_along", *term.args[:-1], lam([variable], rest), atom)
                return self._from(term, variable, law)
            if atom.op == "inner" and power == 1 and body.type is REAL:
                fixed, varying = sorted(atom.args, key=lambda each: variable in each.free)
                if variable not in fixed.free and not any(
                    a.op == "inner" for a, _ in without(monomial, atom)
                ):
                    function = lam([variable], mul(rest, varying))
                    return self._from(
                        term, variable, self.law(f"{term.op}_inner", *term.args[:-1], fixed, function)
                    )
        return None

    def _reorder(self, term: Term, variable: Term, body: Term) -> Change:
        monomial = next(iter(expand(body)), frozenset())
        nested = [
            (atom, side)
            for atom, power in factors(monomial)
            for side in (atom.args if atom.op == "inner" else [atom]) * power
            if side.op in LINEAR_BINDERS and variable in side.free
        ]
        movable = [
            (atom, side)
            for atom, side in nested
            if atom.type is body.type and not any(variable in arg.free for arg in side.args[:-1])
        ]
        if not movable or len(nested) > _MOST_NESTED_FACTORS:
            return None
        atom, inner = min(movable, key=lambda each: _order(each[1]))
        if _order(inner) >= _order(term):
            return None
        rest, other = product_term(without(monomial, atom)), _opening(inner, variable)
        if atom is inner:
            inside = self.law(f"{inner.op}_scale", *inner.args[:-1], rest, inner.args[-1])
        else:
            partner = mul(rest, atom.args[atom.args[0] is inner])
            inside = self.law(f"{inner.op}_inner", *inner.args[:-1], partner, inner.args[-1])
        function = lam([variable, other], apply(left_of(inside).args[-1], other))
        name = f"{term.op}_swap" if term.op == inner.op else "expect_sum"
        swap = self.law(name, *term.args[:-1], *inner.args[:-1], function)
        return chain(self._under(term, variable, starting_at(body, symmetric(inside))), swap)

    def _from(self, term: Term, variable: Term, equation: Theorem) -> Theorem:
        """Use an equation whose left side is the term, but for the spelling of its body."""
        bodies = [apply(each.args[-1], variable) for each in (term, left_of(equation))]
        return chain(self._under(term, variable, algebra(*bodies)), equation)


def _opening(binder: Term, *others: Term) -> Term:
    level = max((each.index for each in (*binder.free, *others) if each.name == "%"), default=0)
    return var("%", binder.args[-1].type.parameters[0], level + 1)


def _mentions(monomial: Monomial, variable: Term) -> bool:
    return any(variable in atom.free for atom, _ in monomial)


def _side_order(side: Term) -> tuple[bool, bool, int]:
    return side.op == "num", not any(each.name == "%" for each in side.free), side.digest


def _replace_factor(body: Term, equation: Theorem) -> Theorem:
    """Rewrite each term of the body that the left side of the equation divides."""
    ((factor, _),) = expand(left_of(equation)).items()
    removed = [atom for atom, power in factor for _ in range(power)]
    divisible = {m: c for m, c in expand(body).items() if all(dict(m).get(a, 0) >= k for a, k in factor)}
    rest = sum_term(((m, c) for m, c in expand(body).items() if m not in divisible), body.type)
    quotient = [(without(m, *removed), c) for m, c in divisible.items()]
    if left_of(equation).type is REAL:
        product = congruence("mul", [equation, sum_term(quotient, body.type)])
    else:
        product = congruence("mul", [sum_term(quotient), equation])
    return starting_at(body, congruence("add", [product, rest]))


def _order(binder: Term) -> tuple[int, list[int], int]:
    variable = _opening(binder)
    places = _places(apply(binder.args[-1], variable), variable)
    return rank(binder), [arg.digest for arg in binder.args[:-1]], hash(tuple(sorted(places)))


@cache
def _places(term: Term, variable: Term, signed: bool = True) -> frozenset[int]:
    """Where a variable occurs, told in a way that reordering binders and factors does not change."""
    if term is variable:
        return frozenset([1])
    if variable not in term.free:
        return frozenset()
    inside = [_places(arg, variable, signed and term.op != "abs") for arg in term.args]
    if term.op in ("lam", "mul", "pow", "sum", "expect"):
        return frozenset().union(*inside)
    symbol = crc32((term.args[0].name if term.op == "apply" else term.op).encode())
    if term.op == "add":
        scales = [arg.args[0] if arg.op == "mul" and arg.args[0].op == "num" else ONE for arg in term.args]
        marks = [each.digest if signed else 0 for each in scales]
    else:
        marks = [0 if term.op in ("inner", "eq") else position for position in range(len(inside))]
    return frozenset(
        hash((symbol, mark, place)) for mark, places in zip(marks, inside, strict=True) for place in places
    )
