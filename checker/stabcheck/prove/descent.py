"""From the goal down: cancel what the two sides share, and compare what is left part by part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from stabcheck.kernel.polynomial import constant, expand
from stabcheck.kernel.rules import Theorem, algebra, congruence, discharge
from stabcheck.prove import linear
from stabcheck.prove.clauses import Clause
from stabcheck.prove.derived import backward, detach, forward, right_of
from stabcheck.prove.effort import LONGEST_CHAIN, WIDE
from stabcheck.prove.problem import Problem
from stabcheck.prove.session import Session
from stabcheck.prove.shapes import (
    BINDERS,
    LINEAR_BINDERS,
    RELATIONS,
    atoms,
    difference,
    has_binder,
    head,
    monomials,
    multiplied_out,
    operators,
    parts,
    sum_term,
    unknowns,
    without,
)
from stabcheck.terms.build import ZERO, add, eq, le, lt, mul, neg, negation
from stabcheck.terms.term import Term, num, op
from stabcheck.terms.types import REAL

_CURVED = frozenset({"exp", "log", "sqrt", "pow", "abs", "min", "max", "ite"}) | BINDERS
_MOST_SOLVED_FOR = 3


class Product(NamedTuple):
    """One summand as it was written."""

    coefficient: Fraction
    factors: tuple[Term, ...]

    def term(self) -> Term:
        scale = [num(self.coefficient)] if self.coefficient != 1 or not self.factors else []
        return mul(*scale, *self.factors)


def summands(term: Term, scale: Fraction = Fraction(1)) -> list[Product]:
    if term.op == "add":
        return [each for arg in term.args for each in summands(arg, scale)]
    factors = _factors(term)
    others = tuple(each for each in factors if constant(expand(each)) is None)
    for each in factors:
        scale *= 1 if each in others else constant(expand(each)) or 0
    if len(others) == 1 and others[0].op == "add":
        return summands(others[0], scale)
    return [Product(scale, others)] if scale else []


def _factors(term: Term) -> list[Term]:
    if term.op == "inv" and term.args[0].op == "mul":
        return [op("inv", each) for each in _factors(term.args[0])]
    return [each for arg in term.args for each in _factors(arg)] if term.op == "mul" else [term]


def _sides(session: Session, goal: Term) -> tuple[list[Product], list[Product], bool]:
    """The summands of each side, none of them subtracted, and whether some have cancelled."""
    totals: dict[frozenset[tuple[Term, int]], Product] = {}
    written = [*summands(goal.args[0], Fraction(-1)), *summands(goal.args[1])]
    for each in written:
        key = frozenset(Counter(map(session.normal.form, each.factors)).items())
        earlier = totals.get(key, each._replace(coefficient=Fraction(0)))
        totals[key] = earlier._replace(coefficient=earlier.coefficient + each.coefficient)
    left = [each._replace(coefficient=-each.coefficient) for each in totals.values() if each.coefficient < 0]
    right = [each for each in totals.values() if each.coefficient > 0]
    return left, right, any(each.factors for each in totals.values() if not each.coefficient)


def _total(products: Sequence[Product]) -> Term:
    return add(*[each.term() for each in products]) if products else ZERO


def _is_open(goal: Term) -> bool:
    """Pure arithmetic is for the solver."""
    return goal.op in RELATIONS and goal.args[0].type is REAL and not _CURVED.isdisjoint(operators(goal))


def by_cancelling(problem: Problem) -> Theorem | None:
    """Drop the summands that both sides have, and the factors of known sign that all summands have."""
    session, goal, context = problem.session, problem.goal, problem.context
    if not _is_open(goal):
        return None
    left, right, has_cancelled = _sides(session, goal)
    shared: list[Term] = []
    for factor in left[0].factors if left and right else ():
        fewer = [
            [p for each in side if (p := _less_a_factor(session, each, factor))] for side in (left, right)
        ]
        if list(map(len, fewer)) != [len(left), len(right)]:
            continue
        if goal.op == "eq" or session.holds(op(goal.op, ZERO, factor), context):
            (left, right), shared = fewer, [*shared, factor]
        elif session.holds(op(goal.op, ZERO, neg(factor)), context):
            (right, left), shared = fewer, [*shared, neg(factor)]
    if len(left) == len(right) == 1 and left[0].coefficient == right[0].coefficient != 1:
        shared.append(num(left[0].coefficient))
        left, right = ([side[0]._replace(coefficient=Fraction(1))] for side in (left, right))
    smaller = op(goal.op, _total(left), _total(right))
    if not (shared or has_cancelled) or smaller is goal:
        return None
    # Where a factor is zero there is nothing to show, so the rest may take it not to be.
    nonzero = [negation(eq(each, ZERO)) if goal.op == "eq" else lt(ZERO, each) for each in shared]
    inside = context
    for formula in nonzero:
        inside = inside if session.plain(formula, context) else inside.assuming(formula)
    if not (proved := session.prove(smaller, inside, problem.level)):
        return None
    gap: Theorem | None = forward(linear.as_gap(smaller), proved)
    for factor, formula in zip(shared, nonzero, strict=True):
        law = gap and session.law(f"factor_{goal.op}", factor, gap.conclusion.args[1])
        gap = law and gap and session.met(detach(law, discharge(formula, gap)), context)
    return gap and _with_the_gap(session, goal, gap)


def _less_a_factor(session: Session, product: Product, factor: Term) -> Product | None:
    forms = [session.normal.form(each) for each in product.factors]
    if session.normal.form(factor) not in forms:
        return None
    k = forms.index(session.normal.form(factor))
    return product._replace(factors=product.factors[:k] + product.factors[k + 1 :])


def _with_the_gap(session: Session, goal: Term, gap: Theorem) -> Theorem | None:
    """The goal, from the sign of another spelling of its right side less its left."""
    change = linear.as_gap(goal)
    same = session.restated(gap.conclusion.args[1], algebra(*[right_of(change).args[1]] * 2))
    return same and backward(change, forward(congruence(goal.op, [ZERO, same]), gap))


def by_terms(problem: Problem) -> Theorem | None:
    """A paper bounds several terms in one step, each by the one that it writes in the same place."""
    session, goal, context = problem.session, problem.goal, problem.context
    if goal.op != "le" or not _is_open(goal):
        return None
    left, right = map(summands, goal.args)
    if len(left) != len(right):
        left, right, _ = _sides(session, goal)
    right = _in_shares(right, len(left))
    if len(left) != len(right) or sum(a != b for a, b in zip(left, right, strict=True)) < 2:
        return None
    pairs = [le(a.term(), b.term()) for a, b in zip(left, right, strict=True)]
    if any(session.looks_false(each, context) for each in pairs):
        return None
    signs = []
    for pair in pairs:
        if not (proved := session.prove(pair, context, problem.level)):
            return None
        signs.append(linear.as_sign(proved))
    return _with_the_gap(session, goal, reduce(linear.plus, signs))


def _in_shares(terms: list[Product], count: int) -> list[Product]:
    """As many terms as are wanted, if `2 * b` may stand for `b + b`, and a lone term be shared equally."""
    if len(terms) == 1 and count:
        return [terms[0]._replace(coefficient=terms[0].coefficient / count)] * count
    for k, each in enumerate(terms) if len(terms) < count else ():
        if each.coefficient > 1 and each.coefficient.denominator == 1:
            shares = [each._replace(coefficient=value) for value in (Fraction(1), each.coefficient - 1)]
            return _in_shares([*terms[:k], *shares, *terms[k + 1 :]], count)
    return terms


def by_monotonicity(problem: Problem) -> Theorem | None:
    """Where each side is one function at some arguments, compare the arguments."""
    session, goal = problem.session, problem.goal
    if goal.op not in RELATIONS:
        return None
    arranged = op(goal.op, *map(_total, _sides(session, goal)[:2])) if _is_open(goal) else goal
    left, right = arranged.args
    if head(left) != head(right) or left.op in LINEAR_BINDERS or left.op in ("add", "mul", "num", "real"):
        return None
    if goal.op == "eq":
        theorem = _by_congruence(problem, left, right)
    else:
        theorem = _first_that_applies(problem, monotone_instances(session, arranged, problem.level), arranged)
    if theorem is None or arranged is goal:
        return theorem
    return _with_the_gap(session, goal, forward(linear.as_gap(arranged), theorem))


def from_the_outside(problem: Problem) -> Theorem | None:
    """Facts about a sum or a mean are wasted if it cancels, or if only what encloses it is to be compared."""
    goal = problem.goal
    if not _is_open(goal):
        return None
    if goal.op == "eq" and _are_built_alike(*goal.args):
        return _by_congruence(problem, *goal.args)
    if problem.level >= WIDE and all(map(_encloses_a_binder, goal.args)):
        return by_cancelling(problem) or by_monotonicity(problem)
    left, right, _ = _sides(problem.session, goal)
    kept = {part for each in (*left, *right) for part in parts(each.term())}
    has_lost = any(has_binder(each) and each not in kept for each in unknowns(goal))
    return by_cancelling(problem) if has_lost else None


def _are_built_alike(left: Term, right: Term) -> bool:
    """Are they one function of some sums or means, or one binder over such functions?"""
    if left.op != right.op or left.op not in _CURVED or left.op == "ite":
        return False
    if left.op in BINDERS:
        return left.args[:-1] == right.args[:-1] and _are_built_alike(
            left.args[-1].args[0], right.args[-1].args[0]
        )
    return has_binder(left) and has_binder(right) and left.args[1:] == right.args[1:]


def _encloses_a_binder(side: Term) -> bool:
    return any(each.op not in BINDERS and has_binder(each) for each in unknowns(side))


def monotone_instances(session: Session, relation: Term, level: int) -> Iterator[Clause]:
    left, right = relation.args
    for rule in session.rules.find_at(left, "monotone", operators(relation), level):
        for match in rule.matches(session.matcher, left):
            if match.pattern.clause.body.op == relation.op:
                other = session.matcher.fill(match.pattern.triggers[1], match.values)
                for values in session.matcher.matches(other, right)[:1]:
                    instance = match._replace(values={**match.values, **values}).instance()
                    yield from [instance] if not instance.variables else []


def _by_congruence(problem: Problem, left: Term, right: Term) -> Theorem | None:
    session, context = problem.session, problem.context
    if [each.type for each in left.args] != [each.type for each in right.args] or not left.args:
        return None
    if left.op in BINDERS and left.args[:-1] == right.args[:-1]:
        law = session.law(f"{left.op}_congruent", *left.args, right.args[-1])
        return session.met(law, context, problem.level)
    equal: list[Theorem | Term] = []
    for a, b in zip(left.args, right.args, strict=True):
        if not (argument := a if a is b else session.prove(eq(a, b), context, problem.level)):
            opposite = left.op == "abs" and session.prove(eq(a, neg(b)), context, problem.level)
            return (
                session.follows(eq(left, right), context, [congruence("abs", [opposite])])
                if opposite
                else None
            )
        equal.append(argument)
    return congruence(left.op, equal)


def by_backward_rule(problem: Problem) -> Theorem | None:
    """Use a rule whose claim is the goal, or the goal solved for one of its terms."""
    session, goal = problem.session, problem.goal
    if session.bounds_used >= LONGEST_CHAIN or not session.rules.find(
        "backward", operators(goal), problem.level
    ):
        return None
    with session.one_rule_deeper():
        return _by_backward_rule(problem)


def by_reaching_a_supremum(problem: Problem) -> Theorem | None:
    """A supremum is often compared with its exact value, which any bound on a part would overshoot."""
    if problem.goal.op != "le":
        return None
    left, right = problem.goal.args
    is_infimum = left.op == "mul" and left.args[-1].op == "sup" and left is neg(left.args[-1])
    return by_backward_rule(problem) if right.op == "sup" or is_infimum else None


def _by_backward_rule(problem: Problem) -> Theorem | None:
    session, goal, context = problem.session, problem.goal, problem.context
    if theorem := _first_that_applies(problem, _backward_instances(problem, goal), goal):
        return theorem
    terms = monomials(expand(difference(goal))) if _is_open(goal) and goal.op != "eq" else []
    for atom in sorted(atoms(sum_term(terms)), key=lambda each: -each.size)[:_MOST_SOLVED_FOR]:
        scale = sum_term((without(m, atom), c) for m, c in terms if atom in dict(m))
        rest = sum_term((m, c) for m, c in terms if atom not in dict(m))
        if atom.op not in _CURVED or atom in atoms(scale):
            continue
        for name, factor, other in (("above", scale, neg(rest)), ("below", neg(scale), rest)):
            factor, other = multiplied_out(factor), multiplied_out(other)
            law = session.law(f"solved_{name}_{goal.op}", factor, atom, other)
            solved = law.conclusion.args[1].args[0]
            solved = op(goal.op, *[each if each is atom else multiplied_out(each) for each in solved.args])
            instances = list(_backward_instances(problem, solved, atom)) if solved is not goal else []
            positive = session.plain(lt(ZERO, factor), context) if instances else None
            if positive and (theorem := _first_that_applies(problem, iter(instances), solved)):
                law = detach(law, positive)
                premise = session.follows(law.conclusion.args[0], context, [theorem])
                return premise and _with_the_gap(session, goal, detach(law, premise))
    return None


def _backward_instances(problem: Problem, goal: Term, about: Term | None = None) -> Iterator[Clause]:
    session = problem.session
    rules = session.rules.find_at(goal, "backward", operators(goal), problem.level)
    matches = [(rule, match) for rule in rules for match in rule.matches(session.matcher, goal)]
    # A rule that spells out more of the goal is likelier to be meant.
    for rule, match in sorted(matches, key=lambda each: -each[1].pattern.triggers[0].size):
        forms = map(session.normal.form, match.values.values())
        if about not in match.values.values() and problem.first_time(rule, "backward", *forms):
            yield from (each.instance() for each in session.settled(match, problem.context, problem.written))


def _first_that_applies(problem: Problem, instances: Iterator[Clause], goal: Term) -> Theorem | None:
    session, context = problem.session, problem.context
    for instance in instances:
        if theorem := session.met(instance.theorem, context, problem.level, len(instance.guards)):
            return theorem if theorem.conclusion is goal else session.follows(goal, context, [theorem])
    return None
