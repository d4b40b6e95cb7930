"""Signs and simple bounds, with no solver: from the facts, and from the rules tagged `sign`.

Most side conditions are of this kind, so they are settled, or given up, at little cost.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce

from stabcheck.kernel.polynomial import Monomial, expand, whole_power
from stabcheck.kernel.rules import Theorem, algebra, discharge, generalise, instantiate
from stabcheck.prove import linear
from stabcheck.prove.clauses import Clause
from stabcheck.prove.context import Context, Fact
from stabcheck.prove.derived import after, backward, conjoin, conjuncts, detach, one_of, tautology
from stabcheck.prove.effort import GLANCE, SIGN_WORK
from stabcheck.prove.linear import Row
from stabcheck.prove.matching import is_pattern
from stabcheck.prove.session import Session
from stabcheck.prove.shapes import (
    flatten,
    has_binder,
    head,
    is_about_integers,
    is_atom,
    operators,
    product_term,
    unknowns,
)
from stabcheck.terms.build import TRUE, ZERO, implies, le, lt, neg
from stabcheck.terms.term import Term, apply, op, var
from stabcheck.terms.types import REAL

_DEEPEST = 12


def plain(session: Session, goal: Term, context: Context) -> Theorem | None:
    """A goal, if it follows by taking formulas apart, by signs, and by adding up known comparisons."""
    if known := context.recall(goal) or context.stated(goal) or session.shown_before(goal, context):
        return known
    if goal in context.not_plain or session.sign_depth > _DEEPEST:
        return None
    session.spend(SIGN_WORK)
    context.not_plain.add(goal)  # Also stops a goal from being its own subgoal.
    session.sign_depth += 1
    try:
        theorem = _by_logic(session, goal, context)
    finally:
        session.sign_depth -= 1
    if theorem:
        context.proved[goal] = theorem
        session.side_conditions.setdefault(goal, []).append(theorem)
    return theorem


def is_decisive(goal: Term, context: Context) -> bool:
    """Would the solver have no more to go on than `plain` has? Then it need not be asked."""
    if (
        not is_about_integers(goal)
        or "len" in operators(goal)
        or not all(map(linear.gaps, flatten("and", goal)))
    ):
        return False
    facts = [each for each in context.statements if each.op not in ("forall", "and") and not has_binder(each)]
    related = [each for each in facts if not each.free.isdisjoint(goal.free)]
    return all(linear.gaps(each) and is_about_integers(each) for each in related)


def signed(session: Session, term: Term, context: Context) -> tuple[Theorem, bool] | None:
    """The sign of a real or of its opposite, strict if it can be, and whether it is the real's own."""
    for is_own in (True, False):
        side = term if is_own else neg(term)
        if weak := plain(session, le(ZERO, side), context):
            return plain(session, lt(ZERO, side), context) or weak, is_own
    return None


def signs_of_bounds(session: Session, context: Context) -> list[Theorem]:
    """Papers do not say that M is at least 0, once they have assumed that it is above every |f(x)|."""
    found: dict[Term, Theorem] = {}
    for clause in context.quantified:
        for part in flatten("and", clause.body):
            bound = part.args[1] if part.op in ("le", "lt") else ZERO
            if bound.op != "var" or bound.type is not REAL or is_pattern(bound) or bound in found:
                continue
            if plain(session, le(ZERO, bound), context):
                continue
            instance = clause.at_any(clause.variables)
            met = not instance.variables and session.met(
                instance.theorem, context, GLANCE, len(clause.guards)
            )
            if met and (sign := plain(session, le(ZERO, bound), context.knowing(Fact(met)))):
                found[bound] = sign
    return list(found.values())


def _by_logic(session: Session, goal: Term, context: Context) -> Theorem | None:
    match goal.op:
        case "true":
            return tautology(TRUE)
        case "and":
            proved: list[Theorem] = []
            while len(proved) < len(goal.args) and (part := plain(session, goal.args[len(proved)], context)):
                proved.append(part)
            return conjoin(proved) if len(proved) == len(goal.args) else None
        case "or":
            case = next(filter(None, (plain(session, each, context) for each in goal.args)), None)
            return case and one_of(goal, case)
        case "implies":
            inside = plain(session, goal.args[1], context.assuming(goal.args[0]))
            return inside and discharge(goal.args[0], inside)
        case "forall":
            variable = session.fresh(goal.args[0].type.parameters[0], context, goal)
            inside = plain(session, apply(goal.args[0], variable), context)
            return inside and generalise(variable, inside)
        case "eq" if session.normal.form(goal.args[0]) is session.normal.form(goal.args[1]):
            change = session.normal.change(goal)
            return backward(change, algebra(*after(goal, change).args))
        case "not" if goal.args[0].op == "eq" and goal.args[0].args[0].type.is_number:
            return _different(session, goal, context)
        case "support" if drawn := _drawn_given_something(goal, context):
            conditional, outcome = drawn.conclusion.args
            return detach(session.law("cond_support", *conditional.args, outcome), drawn)
    if linear.gaps(goal):
        return _by_order(session, goal, context)
    found = _consequences(session, _about(session, goal, context), lambda each: each is goal, context)
    return next(found, None)


def _drawn_given_something(goal: Term, context: Context) -> Theorem | None:
    """That the outcome is possible under a conditional law. No rule could guess the information's type."""
    for formula, fact in context.statements.items():
        is_conditional = formula.op == "support" and formula.args[0].op == "cond"
        if is_conditional and (formula.args[0].args[0], formula.args[1]) == goal.args:
            return fact
    return None


def _different(session: Session, goal: Term, context: Context) -> Theorem | None:
    left, right = goal.args[0].args
    a, b = var("a", left.type), var("b", left.type)
    for generic, stronger in (
        (lt(b, a), lt(right, left)),
        (lt(a, b), lt(left, right)),
        (op("not", op("eq", b, a)), None),
    ):
        known = (
            plain(session, stronger, context)
            if stronger
            else context.stated(op("not", op("eq", right, left)))
        )
        if known:
            schema = linear.schema(implies(generic, op("not", op("eq", a, b))))
            return detach(instantiate(schema, {a: left, b: right}), known)
    return None


def _by_order(session: Session, goal: Term, context: Context) -> Theorem | None:
    change = session.normal.change(goal)
    form = after(goal, change)
    relation = goal.args[0] if goal.op == "not" else goal
    # Multiplied out, a square or a product of sums would no longer show its sign.
    stated = [
        theorem
        for side in relation.args
        for summand in flatten("add", side)
        if summand.type is REAL and summand.args and len(expand(session.normal.form(summand))) > 1
        for theorem in _known(session, summand, lambda _: True, context)
    ]
    if outright := next((each for each in stated if each.conclusion is goal), None):
        return outright  # without the conditions on which a mean is multiplied out
    written = [row for each in stated for row in linear.rows(session.normal.theorem(each))]

    def rows_for(monomial: Monomial, is_lower: bool) -> Iterator[Row]:
        yield from (each for each in written if _has_sign(each.gap.get(monomial, 0), is_lower))
        yield from stated_rows(session, monomial, is_lower, context)

    signs: list[Theorem] = []
    for gap in linear.gaps(form, as_goal=True):
        if not (theorem := linear.combination(gap, rows_for)):
            return None
        signs.append(theorem)
    return backward(change, linear.from_signs(form, *signs))


def stated_rows(session: Session, monomial: Monomial, is_lower: bool, context: Context) -> Iterator[Row]:
    """The bounds on one side of a monomial: first the plain facts, then instances of facts and rules."""

    def is_bound(row: Row) -> bool:
        return _has_sign(row.gap.get(monomial, 0), is_lower)

    def is_wanted(formula: Term) -> bool:
        gaps = [expand(session.normal.form(each.args[1])) for each in linear.gaps(formula)]
        return any(_has_sign(each.get(monomial, 0), is_lower) for each in gaps)

    yield from filter(is_bound, context.rows(session.normal).get(monomial, ()))
    if (monomial, is_lower) not in context.derived_rows:
        known = _known(session, product_term(monomial), is_wanted, context)
        rows = [row for each in known for row in linear.rows(session.normal.theorem(each))]
        context.derived_rows[monomial, is_lower] = [*filter(is_bound, rows)]
    yield from context.derived_rows[monomial, is_lower]


def _has_sign(coefficient: Fraction | int, is_positive: bool) -> bool:
    return bool(coefficient) and (coefficient > 0) == is_positive


def _known(
    session: Session, term: Term, wanted: Callable[[Term], bool], context: Context
) -> Iterator[Theorem]:
    """Comparisons that speak of a term as a whole."""
    if term.op == "mul" or (term.op == "pow" and not is_atom(term)):
        yield from filter(None, [_product_sign(session, term, context)])
    else:
        term = term.args[0] if term.op == "real" else term
        yield from _consequences(session, _about(session, term, context), wanted, context)


def _product_sign(session: Session, product: Term, context: Context) -> Theorem | None:
    factors = flatten("mul", product)
    signs = []
    for factor in dict.fromkeys(factors):
        base, power = factor, factors.count(factor)
        if factor.op == "pow" and not is_atom(factor):
            base, power = factor.args[0], power * (whole_power(factor) or 0)
        found = signed(session, base, context)
        if not found and power % 2:
            return None
        signs += [found[0]] * power if found else [linear.square(base)] * (power // 2)
    return reduce(linear.times, signs) if signs else None


def _about(session: Session, term: Term, context: Context) -> Iterator[Theorem]:
    """The instances of facts and rules that a term calls for, premises and all."""
    if term.op in ("var", "num"):
        # All that a rule can know of a variable is where it was drawn.
        for formula in context.statements:
            yield from (
                _about(session, formula, context)
                if formula.op == "support" and formula.args[1] is term
                else ()
            )
        return
    for clause in context.quantified:
        for pattern in _bounded_terms(clause):
            if head(pattern) == head(term):
                for values in session.matcher.matches(pattern, term)[:1]:
                    if clause.theorem.conclusion.free.intersection(clause.variables) <= values.keys():
                        yield clause.at(values).theorem
    for rule in session.rules.find_at(term, "sign", operators(term), GLANCE):
        for match in rule.matches(session.matcher, term):
            yield from (each.instance().theorem for each in session.settled(match, context))


@cache
def _bounded_terms(clause: Clause) -> list[Term]:
    """The terms that a fact bounds by something that does not vary with them, or simply states."""
    found = []
    for part in flatten("and", clause.body):
        relation = part.args[0] if part.op == "not" else part
        inside = [each for each in unknowns(relation) if is_pattern(each) and each.op != "var"]
        inside = [each for each in inside if part.free.intersection(clause.variables) <= each.free]
        found += inside if len(inside) <= 2 else []
    return list(dict.fromkeys(found))


def _consequences(
    session: Session, theorems: Iterator[Theorem], wanted: Callable[[Term], bool], context: Context
) -> Iterator[Theorem]:
    for theorem in theorems:
        formula = theorem.conclusion
        if not any(map(wanted, _conclusions(formula))):
            continue
        if formula.op == "and":
            yield from _consequences(session, iter(conjuncts(theorem)), wanted, context)
        elif formula.op == "implies":
            if premise := plain(session, formula.args[0], context):
                yield from _consequences(session, iter([detach(theorem, premise)]), wanted, context)
        else:
            yield from (each for each in linear.with_both_sides(theorem) if wanted(each.conclusion))


@cache
def _conclusions(formula: Term) -> list[Term]:
    if formula.op == "and":
        return [each for part in formula.args for each in _conclusions(part)]
    return _conclusions(formula.args[1]) if formula.op == "implies" else linear.both_sides(formula)
