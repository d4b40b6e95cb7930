"""Laws of `exp` and `log`, for the arguments that occur."""

from bisect import bisect_left
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations
from math import gcd, lcm

from stabcheck.kernel.polynomial import Monomial, expand
from stabcheck.prove.derived import after
from stabcheck.prove.problem import FACT, GOAL, Problem
from stabcheck.prove.session import DIRECT, FULL, WIDE
from stabcheck.prove.shapes import (
    RELATIONS,
    atoms,
    difference,
    factors,
    monomials,
    product_term,
    sum_term,
)
from stabcheck.prove.tidy import tidy
from stabcheck.terms.build import ZERO, add, le, mul
from stabcheck.terms.term import Term, num
from stabcheck.terms.types import REAL

_MOST_COMPARED = {DIRECT: 6, WIDE: 8, FULL: 10}
_HIGHEST_MULTIPLE = 8


def logarithm_laws(problem: Problem) -> None:
    if problem.level >= DIRECT:
        for written in problem.as_written("log", 8):
            _log_of_product(problem, written.args[0])
    if problem.level >= FULL and len(problem.near("log", within=GOAL)) == 1:
        for written in problem.as_written("log", 1):
            _log_of_sum(problem, written.args[0])
    logs = [each.args[0] for each in problem.near("log", 10)]
    for argument in logs:
        problem.use("log_signs", argument)
    if problem.level < DIRECT or not logs:
        return
    for argument in logs:
        problem.use("log_below_line", argument)
        if problem.level >= WIDE and argument.op != "num":
            problem.use("log_above_curve", argument)
        if problem.near("exp") or problem.level >= FULL:
            problem.use("exp_log", argument)
    if problem.level >= WIDE:
        _exponentiate(problem)
    for first, second in combinations(logs[: _MOST_COMPARED[problem.level]], 2):
        problem.use("log_monotone", first, second)
    for first, second in combinations_with_replacement(logs[:6], 2):
        if _product(problem, first, second) in logs:
            problem.use("log_mul", first, second)
    if problem.level >= FULL and len(logs) <= 4:
        for first, second in permutations(logs, 2):
            problem.use("log_below_tangent", first, second)
        for first, second in combinations(logs, 2):
            problem.use("log_mul", first, second)
            for third in logs:
                problem.use("log_monotone", mul(first, second), third)


def _product(problem: Problem, first: Term, second: Term) -> Term:
    """In normal form, and at the wider levels with its fractions cancelled."""
    product = mul(first, second)
    if problem.level < WIDE:
        return problem.session.normal.form(product)
    return after(product, tidy(problem.session, product, problem.context))


def _exponentiate(problem: Problem) -> None:
    """Where the goal bounds one logarithm, compare the exponentials instead."""
    target = problem.target
    if target.op not in RELATIONS or target.args[0].type is not REAL:
        return
    terms = expand(difference(target))
    logs = [each for each in atoms(difference(target)) if each.op == "log"]
    if len(logs) == 1 and (scale := terms.get(alone := frozenset([(logs[0], 1)]))):
        bound = sum_term((m, -c / scale) for m, c in terms.items() if m != alone)
        if logs[0] not in atoms(bound) and (problem.near("exp") or problem.level >= FULL):
            problem.use("exp_log", logs[0].args[0])
            problem.use("exp_monotone", logs[0], bound)


def anchor_laws(problem: Problem) -> None:
    """Compare `exp` and `log` with their values at the nearest whole bounds of their arguments."""
    for name, points in (("exp", range(-12, 13)), ("log", [Fraction(1, 2), *range(1, 13)])):
        for atom in [each for each in problem.near(name, 2, GOAL) if each.free]:
            (argument,), numerals = atom.args, [num(each) for each in points]

            def fails(bound: Term) -> bool:
                return not problem.session.holds(bound, problem.context)

            below = bisect_left(numerals, True, key=lambda each: fails(le(each, argument)))
            above = bisect_left(numerals, True, key=lambda each: not fails(le(argument, each)))
            for point in [*numerals[max(0, below - 1) : below], *numerals[above : above + 1]]:
                problem.use(f"{name}_monotone", point, argument)


def _log_of_product(problem: Problem, argument: Term) -> None:
    if not problem.first_time("log", argument):
        return
    pieces: tuple[Term, ...] = ()
    if argument.op == "mul":
        pieces = argument.args[0], mul(*argument.args[1:])
        problem.use("log_mul", *pieces)
    elif argument.op in ("inv", "sqrt", "pow"):
        pieces = argument.args[:1]
        problem.use(f"log_{argument.op}", *argument.args)
    elif argument.op == "prod":
        problem.use_if_met("log_prod", *argument.args, level=DIRECT)
    elif argument.op == "num" and argument.value > 0:
        pieces = numeral_factors(argument.value)
        if pieces:
            problem.use("log_mul", *pieces)
            if pieces[1].value < 1:
                problem.use("log_inv", num(1 / pieces[1].value))
                pieces = pieces[0], num(1 / pieces[1].value)
    for piece in pieces:
        _log_of_product(problem, piece)


def _log_of_sum(problem: Problem, argument: Term) -> None:
    """The logarithm of one summand may be all that is known of it."""
    for summand in argument.args if argument.op == "add" and len(argument.args) <= 3 else ():
        if summand.op != "num":
            problem.use("log_monotone", summand, argument)
            _log_of_product(problem, summand)


def numeral_factors(value: Fraction) -> tuple[Term, ...]:
    if value.denominator > 1:
        return num(value.numerator), num(Fraction(1, value.denominator))
    divisor = next((k for k in (2, 3, 5, 7) if value % k == 0 and value > k), None)
    return (num(divisor), num(value / divisor)) if divisor and value < 10**7 else ()


def exponential_laws(problem: Problem) -> None:
    if not problem.near("exp"):
        return
    if problem.level >= DIRECT:
        _merge_products(problem)
        _sums(problem)
    if problem.level >= WIDE:
        _split_arguments(problem)
    exponents = [each.args[0] for each in problem.near("exp")]
    for exponent in exponents:
        problem.use("exp_signs", exponent)
        if problem.level >= DIRECT:
            problem.use("exp_above_line", exponent)
    if problem.level < DIRECT:
        return
    for first, second in combinations(exponents[: _MOST_COMPARED[problem.level]], 2):
        problem.use("exp_monotone", first, second)
    own = [each.args[0] for each in problem.near("exp", 4, FACT)]
    if problem.level >= WIDE:
        for first, second in permutations([ZERO, *own] if len(own) <= 2 or problem.level >= FULL else [], 2):
            problem.use("exp_above_tangent", first, second)


def _merge_products(problem: Problem) -> None:
    for product in problem.near("mul", within=FACT) + problem.near("pow", within=FACT):
        for monomial in expand(product) if len(expand(product)) == 1 else ():
            exponents = [
                atom.args[0] for atom, power in factors(monomial) if atom.op == "exp" for _ in range(power)
            ]
            for k in range(1, min(len(exponents), _HIGHEST_MULTIPLE)):
                problem.use("exp_add", add(*exponents[:k]), exponents[k])


def _sums(problem: Problem) -> None:
    normal = problem.session.normal.form
    exponents = [each.args[0] for each in problem.near("exp", 10)]
    # With few of them, the solver may find that one exponent is the sum of two others.
    speculative = problem.level >= WIDE and len(exponents) == 3 and problem.first_time("exp sums")
    for first, second in combinations_with_replacement(exponents, 2):
        if normal(add(first, second)) in (ZERO, *exponents) or (speculative and first is not second):
            problem.use("exp_add", first, second)


def _split_arguments(problem: Problem) -> None:
    """Write each exponential by those of single terms, and these as powers of a common one."""
    multiples: dict[Monomial, set[Fraction]] = {}
    for atom in problem.near("exp", 8):
        terms = monomials(expand(atom.args[0]))
        for monomial, coefficient in terms:
            multiples.setdefault(monomial, set()).add(coefficient)
    for atom in problem.near("exp", 8):
        terms = monomials(expand(atom.args[0]))
        if len(terms) <= 4:
            for k in range(1, len(terms)):
                problem.use("exp_add", sum_term(terms[:k]), sum_term(terms[k : k + 1]))
    for monomial, coefficients in multiples.items():
        has_log = len(monomial) == 1 and factors(monomial)[0][0].op == "log"
        with_unit = has_log or (problem.level >= FULL and bool(monomial))
        values = sorted(coefficients | {Fraction(1)} if with_unit else coefficients)
        unit = Fraction(
            gcd(*[each.numerator for each in values]), lcm(*[each.denominator for each in values])
        )
        highest = int(max(map(abs, values)) / unit)
        if len(values) > 1 and highest <= _HIGHEST_MULTIPLE:
            for k in range(1, highest):
                problem.use("exp_add", product_term(monomial, k * unit), product_term(monomial, unit))
            for value in values:
                if value < 0:
                    problem.use("exp_add", product_term(monomial, value), product_term(monomial, -value))
