"""Taking logarithms of comparisons between products, which makes them linear in the exponents."""

from stabcheck.kernel.rules import Theorem, algebra, congruence
from stabcheck.prove.context import Context, Fact
from stabcheck.prove.derived import Change, after, backward, chain, forward, in_parts, left_of, right_of, then
from stabcheck.prove.laws.exponential import numeral_factors
from stabcheck.prove.problem import FACT, Problem
from stabcheck.prove.relevance import available_clauses
from stabcheck.prove.session import DIRECT, WIDE, Session
from stabcheck.prove.shapes import BINDERS, RELATIONS, parts
from stabcheck.terms.build import mul
from stabcheck.terms.term import Term, num, op
from stabcheck.terms.types import REAL

_MOST_FACTS = 4


def by_logarithms(problem: Problem) -> Theorem | None:
    """Of the goal, if it has an unknown exponent or facts speak of its logarithms, and of such facts."""
    session, goal, context = problem.session, problem.goal, problem.context.for_side_goals()
    stated = [each.theorem for each in available_clauses(problem) if not each.variables]
    logged = [
        Fact(forward(change, each), is_step=True)
        for each in [each for each in stated if _has_unknown_exponent(each.conclusion)][:_MOST_FACTS]
        if (change := _of_both_sides(session, each.conclusion, context))
    ]
    has_logs = any(each.free & goal.free for each in problem.near("log", within=FACT))
    wanted = _has_unknown_exponent(goal) or has_logs or logged
    change = _of_both_sides(session, goal, context) if wanted else None
    if not change and not logged:
        return None
    context, simpler = context.knowing(*logged), after(goal, change)
    theorem = session.prove(simpler, context, DIRECT) or session.prove(simpler, context, WIDE)
    return theorem and backward(change, theorem)


def _has_unknown_exponent(formula: Term) -> bool:
    return formula.op in RELATIONS and any(each.op == "pow" and each.args[1].free for each in parts(formula))


def _of_both_sides(session: Session, formula: Term, context: Context) -> Change:
    if formula.op not in RELATIONS or not all(
        side.type is REAL and _is_product(side) for side in formula.args
    ):
        return None
    change = session.met(session.law(f"log_keeps_{formula.op}", *formula.args), context, DIRECT)
    return change and then(change, _opened(session, right_of(change), context))


def _is_product(term: Term) -> bool:
    if term.op in ("mul", "inv", "sqrt", "pow"):
        return all(map(_is_product, term.args[:1] if term.op == "pow" else term.args))
    return term.value > 0 if term.op == "num" else term.op in ("var", "real", "exp", "apply", *BINDERS)


def _opened(session: Session, term: Term, context: Context) -> Change:
    """With each logarithm of a product, a power or a numeral written by those of its factors."""
    if term.op != "log":
        is_outer = term.op in RELATIONS or term.op in ("add", "mul")
        return in_parts(term, lambda part: _opened(session, part, context)) if is_outer else None
    (inside,) = term.args
    factors: tuple[Term, ...] = ()
    if inside.op == "mul":
        factors = inside.args[0], mul(*inside.args[1:])
    elif inside.op == "num" and inside.value.denominator > 1:
        factors = num(inside.value.numerator), op("inv", num(inside.value.denominator))
    elif inside.op == "num":
        factors = numeral_factors(inside.value)
    if not factors and inside.op not in ("inv", "sqrt", "pow"):
        return None
    law = session.law("log_mul", *factors) if factors else session.law(f"log_{inside.op}", *inside.args)
    if not (split := session.met(law, context)):
        return None
    step = chain(congruence("log", [algebra(inside, left_of(split).args[0])]), split)
    return then(step, _opened(session, right_of(step), context))
