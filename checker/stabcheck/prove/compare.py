"""Comparing like terms: two sums over one range, or one function at two arguments."""

from collections.abc import Iterator
from itertools import combinations

from stabcheck.kernel.polynomial import expand
from stabcheck.kernel.rules import Theorem, congruence
from stabcheck.prove.problem import FACT, GOAL, REASON, Problem
from stabcheck.prove.session import DIRECT, FULL, WIDE
from stabcheck.prove.shapes import (
    BINDERS,
    LINEAR_BINDERS,
    difference,
    has_binder,
    head,
    is_atom,
    offset,
)
from stabcheck.terms.build import eq, le, neg
from stabcheck.terms.term import Term, op
from stabcheck.terms.types import PROP, REAL

_MOST_PAIRS = {DIRECT: 3, WIDE: 8, FULL: 14}
_MOST_TERMS = 200  # pairing them takes time that no budget counts
_INCREASING = frozenset({"exp", "log", "sqrt"})
_MONOTONE = _INCREASING | {"inv", "pow"}
_COMPARED = BINDERS | _MONOTONE | {"abs", "apply", "ite", "floor", "min", "max"}


def by_comparison(problem: Problem) -> Theorem | None:
    found = False
    for first, second in list(_pairs(problem))[: _MOST_PAIRS[problem.level]]:
        for lemma in _compare(problem, first, second):
            problem.add(lemma, FACT)
            found = True
    return problem.solve_again() if found else None


def _pairs(problem: Problem) -> Iterator[tuple[Term, Term]]:
    normal, distance = problem.session.normal.form, problem.terms.distance
    reach = GOAL if problem.level == DIRECT else FACT
    terms = [
        each
        for each in distance
        if each.op in _COMPARED
        and distance[each] <= max(reach, REASON * (each.op == "sup"))
        and each.type is not PROP
    ]
    seen: set[frozenset[Term]] = set()
    pairs = [
        pair
        for pair in combinations(terms[:_MOST_TERMS], 2)
        if head(pair[0]) == head(pair[1]) and _comparable(problem, *pair)
    ]
    for first, second in sorted(pairs, key=lambda pair: distance[pair[0]] + distance[pair[1]]):
        forms = frozenset([normal(first), normal(second)])
        if len(forms) == 2 and forms not in seen and min(distance[first], distance[second]) < FACT:
            seen.add(forms)
            yield first, second


def _comparable(problem: Problem, first: Term, second: Term) -> bool:
    normal = problem.session.normal.form
    if first.type is not second.type or [a.type for a in first.args] != [b.type for b in second.args]:
        return False
    if first.op in BINDERS:
        same_domain = all(
            normal(a) is normal(b) for a, b in zip(first.args[:-1], second.args[:-1], strict=True)
        )
        return same_domain and (first.op not in LINEAR_BINDERS or problem.level >= WIDE)
    different = [(a, b) for a, b in zip(first.args, second.args, strict=True) if normal(a) is not normal(b)]
    if not is_atom(first) or any(a.op == "lam" or (a.type.is_number and offset(a, b)) for a, b in different):
        return False
    if any(has_binder(a) or has_binder(b) for a, b in different):
        functions = [{each for each in term.free if each.type.kind == "function"} for term in (first, second)]
        return problem.level >= WIDE or functions[0] == functions[1]
    # With no sum inside, a separate proof helps only where the arguments differ by algebra.
    return problem.level >= WIDE and all(
        a.type.is_space and "mul" in (a.op, b.op, *[x.op for x in a.args + b.args]) for a, b in different
    )


def _compare(problem: Problem, first: Term, second: Term) -> Iterator[Theorem]:
    session, context = problem.session, problem.context
    level = max(DIRECT, problem.level - (first.op in LINEAR_BINDERS))
    if first.op in LINEAR_BINDERS:
        yield from _ordered(problem, first, second, level)
    elif first.op in BINDERS:
        if same := session.met(
            session.law(f"{first.op}_congruent", *first.args, second.args[-1]), context, level
        ):
            yield same
        elif first.op == "prod":
            for low, high in ((first, second), (second, first)):
                if below := session.met(
                    session.law("prod_monotone", *low.args, high.args[-1]), context, level
                ):
                    yield below
    elif first.op in _INCREASING and (order := _wanted_order(problem, first, second)):
        if below := session.prove(order, context, level):
            yield below
    else:
        equal: list[Theorem | Term] = []
        for a, b in zip(first.args, second.args, strict=True):
            if not (argument := a if a is b else session.prove(eq(a, b), context, level)):
                if first.op == "abs" and (opposite := session.prove(eq(a, neg(b)), context, level)):
                    yield congruence("abs", [opposite])
                elif first.op in _MONOTONE and problem.level >= WIDE:
                    yield from _ordered(problem, a, b, level, try_equal=False)
                return
            equal.append(argument)
        yield congruence(first.op, equal)


def _wanted_order(problem: Problem, first: Term, second: Term) -> Term | None:
    """The order of the arguments that the goal needs, if it holds the two with opposite signs."""
    if problem.goal.op not in ("le", "lt"):
        return None
    terms = expand(difference(problem.goal))
    signs = [
        {value > 0 for monomial, value in terms.items() if (each, 1) in monomial} for each in (first, second)
    ]
    if sorted(map(list, signs)) != [[False], [True]]:
        return None
    low, high = (second, first) if True in signs[0] else (first, second)
    return op(problem.goal.op, low.args[0], high.args[0])


def _ordered(
    problem: Problem, first: Term, second: Term, level: int, *, try_equal: bool = True
) -> Iterator[Theorem]:
    goals = [le(first, second), le(second, first)] if first.type is REAL else [eq(first, second)] * try_equal
    yield from filter(None, (problem.session.prove(goal, problem.context, level) for goal in goals))
