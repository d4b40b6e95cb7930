"""Laws of inverses, roots and powers, for the arguments that occur."""

from itertools import combinations, combinations_with_replacement, permutations

from stabcheck.kernel.polynomial import constant, expand
from stabcheck.prove.derived import after
from stabcheck.prove.problem import Problem
from stabcheck.prove.session import DIRECT, FULL, WIDE
from stabcheck.prove.shapes import RELATIONS, as_integer, is_atom, offset
from stabcheck.prove.tidy import tidy
from stabcheck.terms.build import ONE, add, integer, mul, real
from stabcheck.terms.term import Term, num, op

_MOST_COMPARED = 6
_HIGHEST_ROOT = 12
_MOST_STEPS = 4


def elementary_laws(problem: Problem) -> None:
    roots = [each.args[0] for each in problem.near("sqrt")]
    for square in roots:
        problem.use("square_root", square)
    for pair in combinations(roots[:_MOST_COMPARED], 2) if problem.level >= WIDE else ():
        problem.use("sqrt_monotone", *pair)
    for inverse in problem.near("inv"):
        cancels = problem.level >= DIRECT and problem.session.law.has("inverse_cancels")
        met = cancels and problem.session.met(
            problem.session.law("inverse_cancels", inverse.args[0]), problem.context
        )
        law = met or problem.session.law("inverse", inverse.args[0])
        problem.add(problem.session.normal.theorem(law), verbatim=True)
        problem.use("inverse_sign", inverse.args[0])


def power_laws(problem: Problem) -> None:
    if problem.level >= FULL:
        _numeral_bases(problem)
    powers = [each for each in problem.near("pow", 8) if is_atom(each)]
    for power in powers:
        _one_power(problem, power)
    if problem.level < DIRECT:
        return
    symbolic = [each for each in problem.as_written("pow") if constant(expand(each.args[1])) is None]
    powers += [each for each in symbolic if problem.session.normal.form(each) not in powers]
    if problem.level >= WIDE:
        high = [each for each in problem.as_written("pow") if (constant(expand(each.args[1])) or 0) > 2]
        powers = list(dict.fromkeys(powers + [each for each in high if each.args[0].op == "add"]))
    for first, second in permutations(powers[:_MOST_COMPARED], 2):
        (x, a), (y, b) = first.args, second.args
        gap = offset(b, a)
        if x is y and gap is not None and gap.denominator == 1:
            for k in range(int(gap) if gap <= _MOST_STEPS else 0):
                _step(problem, x, add(a, num(k)))
        elif x is y:
            problem.use("power_by_exponent", x, a, b)
            problem.use("power_next", x, a, b)
        elif gap == 0:
            problem.use("power_by_base", x, y, a)
        elif problem.level >= WIDE and gap in (1, -1):
            problem.use("power_by_base", x, y, a if gap == 1 else b)
            problem.use("power_by_base", x, y, b if gap == 1 else a)
            _step(problem, y if gap == 1 else x, a if gap == 1 else b)
        elif problem.level >= WIDE:
            problem.use("power_by_base", x, y, a)
            problem.use("power_by_base", x, y, b)
            for base in (x, y):
                problem.use("power_by_exponent", base, a, b)
                problem.use("power_signs", base, a)
    _products(problem, [each for each in powers if is_atom(each)])


def _numeral_bases(problem: Problem) -> None:
    """Write 4^x by 2^x, and compare each such power with its values at the goal's bound."""
    powers = [each for each in problem.near("pow", 4) if is_atom(each) and each.args[0].op == "num"]
    for small, large in permutations(powers, 2):
        root, (base, exponent) = small.args[0], large.args
        for k in (k for k in range(2, _MOST_STEPS + 1) if root.value**k == base.value != root.value):
            problem.use("power_power", root, num(k), exponent)
            problem.use("power_power", root, exponent, num(k))
    sides = problem.target.args if problem.target.op in RELATIONS else ()
    if len(sides) == 2 and sides[0].type.is_number:
        for unknown, bound in permutations(map(real, sides)):
            for base in dict.fromkeys(each.args[0] for each in powers) if bound.op == "num" else ():
                problem.use("power_by_exponent", base, unknown, bound)
                problem.use("power_by_exponent", base, bound, unknown)


def _one_power(problem: Problem, power: Term) -> None:
    base, exponent = power.args
    value, whole = constant(expand(exponent)), as_integer(exponent)
    problem.use("power_signs", base, exponent)
    if value is None:
        problem.use("power_zero", base, exponent)
        problem.use("power_one", base, exponent)
    if whole is not None:
        if value is None:
            problem.use("power_whole_signs", base, whole)
        elif value < 0:
            problem.use("power_add_whole", base, whole, integer(-int(value)))
        elif value % 2 == 0:
            problem.use("power_even", base, integer(int(value) // 2))
    elif value is not None and value.denominator <= _HIGHEST_ROOT:
        problem.use("power_power", base, exponent, num(value.denominator))
        if value < 0:
            problem.use("power_add", base, num(value.numerator), num(-value.numerator))
    transcendental = problem.near("exp") or problem.near("log")
    if problem.level >= FULL or (
        problem.level >= WIDE and (transcendental or (whole is None and value is None))
    ):
        problem.use("power_of_positive", base, exponent)


def _step(problem: Problem, base: Term, exponent: Term) -> None:
    if whole := as_integer(exponent):
        problem.use("power_step", base, whole)
    else:
        problem.use("power_add", base, exponent, num(1))


def _products(problem: Problem, powers: list[Term]) -> None:
    normal = problem.session.normal.form
    for first, second in combinations_with_replacement(powers, 2):
        (x, a), (y, b) = first.args, second.args
        wholes = [as_integer(a), as_integer(b)]
        if x is y and normal(op("pow", x, add(a, b))) in powers:
            if wholes[0] and wholes[1]:
                problem.use("power_add_whole", x, wholes[0], wholes[1])
            else:
                problem.use("power_add", x, a, b)
        if a is b and (
            normal(op("pow", mul(x, y), a)) in powers
            or after(mul(x, y), tidy(problem.session, mul(x, y), problem.context)) is ONE
        ):
            problem.use("power_mul_whole" if wholes[0] else "power_mul", x, y, wholes[0] or a)
    for power in problem.as_written("pow") if problem.level >= WIDE else ():
        base, exponent = power.args
        if is_atom(power) and base.op == "mul":
            whole = as_integer(exponent)
            first, rest = base.args[0], mul(*base.args[1:])
            problem.use("power_mul_whole" if whole else "power_mul", first, rest, whole or exponent)
        elif is_atom(power) and base.op == "pow":
            problem.use("power_power", *base.args, exponent)
