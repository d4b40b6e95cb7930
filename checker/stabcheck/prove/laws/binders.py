"""Lemmas about whole sums, products, expectations and suprema, each proved from a pointwise one."""

from collections.abc import Iterator
from itertools import combinations, product

from stabcheck.kernel.polynomial import expand
from stabcheck.kernel.rules import Theorem, congruence, discharge, generalise
from stabcheck.prove.clauses import clauses
from stabcheck.prove.context import Context
from stabcheck.prove.derived import conjuncts, detach, right_of
from stabcheck.prove.exchange import exchanged
from stabcheck.prove.instances import Pool
from stabcheck.prove.problem import FACT, GOAL, REASON, Problem
from stabcheck.prove.relevance import available_clauses, chosen_instances
from stabcheck.prove.session import DIRECT, FULL, WIDE
from stabcheck.prove.shapes import (
    LINEAR_BINDERS,
    RELATIONS,
    atoms,
    difference,
    is_indicator,
    parts,
    product_term,
    without,
)
from stabcheck.prove.simplify import NAMED_DISTRIBUTIONS, Simplifier, domain
from stabcheck.prove.tidy import cancelling
from stabcheck.terms.build import ONE, ZERO, le, lt, mul, neg, real
from stabcheck.terms.term import Term, apply, lam, op, subterms
from stabcheck.terms.types import REAL

_MOST_SIGNED = 8
_SIGN_SHARE = 3
_MOST_LIFTED = 16
_DEEPEST_LIFT = 3


def other_forms(problem: Problem) -> None:
    """Equate each binder with what the context and the step's reasons let it be rewritten to."""
    session, context = problem.session, problem.context
    outermost = [each for name in ("sum", "prod", "expect", "sup") for each in problem.near(name, 10, FACT)]
    simplifier = Simplifier(session)
    for binder in outermost:
        if not problem.first_time("other forms", binder):
            continue
        cancels = any(map(cancelling, subterms(binder)))
        wanted = problem.level >= WIDE or binder.args[0].op in NAMED_DISTRIBUTIONS or cancels
        if wanted and (change := simplifier.change(binder, context)):
            problem.add(change, FACT)
        if context.reasons.exchangeability and problem.level >= DIRECT:
            around = [problem.target, *(each for each in problem.lemmas if problem.distances[each] <= REASON)]
            for change in exchanged(session, binder, around, context):
                problem.add(change, FACT)
                problem.done.update(
                    ("other forms", each) for each in parts(session.normal.form(right_of(change)))
                )


def supremum_laws(problem: Problem) -> None:
    session = problem.session
    written = {session.normal.form(each): each for each in reversed(problem.as_written("sup"))}
    for atom in problem.near("sup", 6):
        if not problem.first_time("sup", atom):
            continue
        supremum = written.get(atom, atom)
        context = problem.context.for_side_goals()
        if bounded := session.prove(op("bounded", *supremum.args), context, max(problem.level, DIRECT)):
            problem.clauses += clauses(detach(session.law("sup_upper", *supremum.args), bounded))
        if problem.level >= WIDE and (limits := finite_range(supremum.args[0])):
            problem.use_if_met("sup_attained", *limits, *supremum.args, level=DIRECT)


def finite_range(guard: Term) -> tuple[Term, Term] | None:
    """The limits of a guard that starts with a range of integers."""
    condition = guard.args[0]
    while condition.op == "and" and condition.args[0].op == "and":
        condition = condition.args[0]
    if condition.op == "and" and condition.args[0].op == condition.args[1].op == "le":
        low, high = condition.args[0].args[0], condition.args[1].args[1]
        if not low.loose and not high.loose and low.type.kind == "Int":
            return low, high
    return None


def sign_laws(problem: Problem) -> None:
    with problem.session.on_the_side(_SIGN_SHARE):
        _signs(problem)


def _signs(problem: Problem) -> None:
    session = problem.session
    binders = [
        each for name in ("sum", "expect", "prod") for each in problem.as_written(name) if each.type is REAL
    ]
    binders += [each for name in ("sum", "prod") for each in problem.near(name) if each.type is REAL]
    context = problem.context.for_side_goals()
    # Gathering will reach a binder that stands at the top of a comparison, and no other.
    hidden = set(parts(problem.goal))
    if problem.goal.op in RELATIONS and problem.goal.args[0].type is REAL:
        hidden -= set(atoms(difference(problem.goal)))
    for binder in list(dict.fromkeys(binders))[: _MOST_SIGNED * max(1, problem.level)]:
        if not problem.first_time("sign", binder):
            continue
        if binder.op == "expect" and is_indicator(binder.args[1].args[0]):
            variable = session.fresh(binder.args[0].type.element, context, binder)
            problem.use(
                "probability_bounds", binder.args[0], lam([variable], apply(binder.args[1], variable).args[0])
            )
        elif problem.level == DIRECT and binder in hidden and _looks_nonnegative(binder):
            if sign := session.prove(le(ZERO, binder), context, DIRECT):
                problem.add(sign)
        elif problem.level >= WIDE and (sign := session.prove(le(ZERO, binder), context, DIRECT)):
            problem.add(sign)
            if binder.op == "prod":
                problem.use_if_met("prod_below_exp", *binder.args, level=DIRECT)
            wanted = [lt(ZERO, binder)] if _may_need_to_be_positive(problem, binder) else []
            for further in (*wanted, *([le(binder, ONE)] if binder.op != "sum" else [])):
                if proved := session.prove(further, context, DIRECT):
                    problem.add(proved)


def _may_need_to_be_positive(problem: Problem, binder: Term) -> bool:
    """That is slow to decide, and matters little to a weak inequality that does not divide by it."""
    if problem.level >= FULL or problem.target.op not in ("le", "eq"):
        return True
    own = atoms(problem.session.normal.form(binder))
    guarded = [each for name in ("inv", "log", "sqrt", "pow") for each in problem.near(name)]
    return any(atom in parts(each) for each in guarded for atom in own)


def _looks_nonnegative(term: Term) -> bool:
    if term.op == "num":
        return term.value >= 0
    if term.op == "pow":
        return _looks_nonnegative(term.args[0]) or (term.args[1].op == "num" and term.args[1].value % 2 == 0)
    if term.op in ("sum", "expect", "prod", "lam"):
        return _looks_nonnegative(term.args[-1])
    if term.op in ("add", "mul", "inv", "ite"):
        return all(map(_looks_nonnegative, term.args[term.op == "ite" :]))
    return term.op in ("abs", "exp", "sqrt")


def markov_laws(problem: Problem) -> None:
    """Where the chance that a quantity is large occurs beside its mean."""
    session, means = problem.session, problem.as_written("expect", 8)
    for chance in [each for each in means if is_indicator(each.args[1].args[0])]:
        variable = session.fresh(chance.args[0].type.element, problem.context, chance)
        event = apply(chance.args[1], variable).args[0]
        if (
            event.op not in ("le", "lt")
            or variable in event.args[0].free
            or not problem.first_time("markov", chance)
        ):
            continue
        threshold, size = map(real, event.args)
        mean = op("expect", chance.args[0], lam([variable], size))
        if session.normal.form(mean) in map(session.normal.form, means):
            bound = session.prove(le(mul(threshold, chance), mean), problem.context.for_side_goals(), DIRECT)
            if bound:
                problem.add(bound)


def cauchy_schwarz_laws(problem: Problem) -> None:
    session = problem.session
    for name in sorted(LINEAR_BINDERS):
        binders = [each for each in problem.as_written(name, 10) if each.type is REAL]
        squares = [(each, root) for each in binders if (root := _square_root(problem, each))]
        squares += [
            (each, lam([session.fresh(root.type.parameters[0], problem.context)], ONE))
            for each, root in squares[:1]
        ]
        for (first, f), (second, g) in combinations(squares, 2):
            if first.args[:-1] == second.args[:-1]:
                _cauchy_schwarz(problem, first, f, g)


def _cauchy_schwarz(problem: Problem, model: Term, f: Term, g: Term) -> None:
    session, domain = problem.session, model.args[:-1]
    variable = session.fresh(f.type.parameters[0], problem.context, model, f, g)
    for x, y in product(*[[apply(each, variable), op("abs", apply(each, variable))] for each in (f, g)]):
        cross = session.normal.form(op(model.op, *domain, lam([variable], mul(x, y))))
        inside = [each for each in atoms(cross) if each.op == model.op]
        if inside and all(each in problem.atoms.distance for each in inside):
            ending = (
                "_roots" if problem.near("sqrt") and session.law.has("expect_cauchy_schwarz_roots") else ""
            )
            problem.use(f"{model.op}_cauchy_schwarz{ending}", *domain, lam([variable], x), lam([variable], y))


def _square_root(problem: Problem, binder: Term) -> Term | None:
    variable = problem.session.fresh(binder.args[-1].type.parameters[0], problem.context, binder)
    body = apply(binder.args[-1], variable)
    if body.op == "pow" and body.args[1].op == "num" and body.args[1].value == 2:
        return lam([variable], body.args[0])
    if len(expand(body)) == 1:
        ((monomial, coefficient),) = expand(body).items()
        if monomial and coefficient == 1 and all(power % 2 == 0 for _, power in monomial):
            return lam([variable], product_term(frozenset((atom, power // 2) for atom, power in monomial)))
    return None


def lifted_facts(problem: Problem) -> None:
    """Sum, or average, each fact that holds at every point of a binder."""
    terms = [
        each
        for name in sorted(LINEAR_BINDERS)
        for each in problem.as_written(name, 10) + problem.near(name, 10)
    ]
    # Gathering does better, unless the goal holds sums over several ranges.
    if problem.level == DIRECT and len({each.args[:2] for each in problem.near("sum", within=GOAL)}) < 2:
        return
    for theorem in _lifted(problem, list(dict.fromkeys(terms)), problem.context, _DEEPEST_LIFT):
        problem.add(theorem, FACT)


def _lifted(problem: Problem, binders: list[Term], context: Context, depth: int) -> Iterator[Theorem]:
    session = problem.session
    groups: dict[object, list[Term]] = {}
    for binder in binders:
        groups.setdefault((binder.op, *map(session.normal.form, binder.args[:-1])), []).append(binder)
    for group in groups.values():
        model = group[0]
        if not problem.first_time("lifted", context, *group):
            continue
        variable = session.fresh(model.args[-1].type.parameters[0], context, *group)
        inside = context.assuming(domain(model, variable))
        bodies = [apply(each.args[-1], variable) for each in group]
        pool = Pool()
        for body in bodies:
            pool.add(body, GOAL)
            pool.add(session.normal.form(body), GOAL)
        found = list(_pointwise_facts(problem, pool, variable, inside))
        nested = [each for each in pool.distance if each.op in LINEAR_BINDERS and variable in each.free]
        if depth > 1 and nested:
            found += _lifted(problem, nested, inside, depth - 1)
        for theorem in found[:_MOST_LIFTED]:
            for relation in _relations(problem, theorem, inside):
                for scaled in _multiples(problem, relation, bodies, variable, inside):
                    yield _lift(problem, model, variable, scaled)


def _pointwise_facts(problem: Problem, pool: Pool, variable: Term, context: Context) -> Iterator[Theorem]:
    reasons = problem.context.reasons.clauses
    others = [] if problem.reasons_only else available_clauses(problem)
    for clause in dict.fromkeys([*reasons, *others]):
        for instance in (
            chosen_instances(problem, clause, pool, is_reason=clause in reasons) if clause.variables else ()
        ):
            if variable in instance.body.free:
                plain = context.for_side_goals()
                level = DIRECT if clause in reasons else -1
                if met := problem.session.met(instance.theorem, plain, level, len(instance.guards)):
                    yield met


def _relations(problem: Problem, theorem: Theorem, context: Context) -> Iterator[Theorem]:
    """The theorem as equations and weak inequalities between reals or vectors."""
    for part in conjuncts(theorem):
        relation = part.conclusion
        if relation.op not in RELATIONS or not (
            relation.args[0].type.is_space or relation.args[0].type.is_number
        ):
            continue
        left, right = map(real, relation.args)
        wanted = [op("eq" if relation.op == "eq" else "le", left, right)]
        if relation.op != "eq" and left.op == "abs" and left.args[0].type is REAL:
            wanted += [le(left.args[0], right), le(neg(left.args[0]), right)]
        for formula in wanted:
            if proved := part if formula is relation else problem.session.follows(formula, context, [part]):
                yield proved


def _multiples(
    problem: Problem, relation: Theorem, bodies: list[Term], variable: Term, context: Context
) -> Iterator[Theorem]:
    """The relation, and its product with whatever multiplies one of its atoms in the bodies."""
    session, formula = problem.session, relation.conclusion
    yield relation
    own = [each for each in atoms(session.normal.form(difference(formula))) if variable in each.free]
    weights = [
        product_term(frozenset(each for each in without(monomial, atom) if variable in each[0].free))
        for body in bodies
        for monomial in sorted(expand(session.normal.form(body)), key=lambda m: product_term(m).digest)
        for atom in own
        if atom in dict(monomial)
    ]
    for weight in [each for each in dict.fromkeys(weights) if each is not ONE and each.type is REAL][:2]:
        if formula.op == "eq":
            yield congruence("mul", [weight, relation])
        elif sign := session.holds(le(ZERO, weight), context):
            yield detach(session.law("times_nonnegative", weight, *formula.args), sign, relation)


def _lift(problem: Problem, model: Term, variable: Term, relation: Theorem) -> Theorem:
    sides = [lam([variable], side) for side in relation.conclusion.args]
    kind = "congruent" if relation.conclusion.op == "eq" else "monotone"
    everywhere = generalise(variable, discharge(domain(model, variable), relation))
    return detach(problem.session.law(f"{model.op}_{kind}", *model.args[:-1], *sides), everywhere)
