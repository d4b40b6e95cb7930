"""Goals that ask for something: a witness for an `exists`, or a bound for a `sup`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, product

from stabcheck.kernel.polynomial import expand, whole_power
from stabcheck.kernel.rules import (
    Theorem,
    algebra,
    assume,
    congruence,
    discharge,
    generalise,
    modus_ponens,
    specialise,
)
from stabcheck.prove.clauses import Clause, clauses
from stabcheck.prove.context import Context, Fact
from stabcheck.prove.derived import detach, forget_witness, witnessed
from stabcheck.prove.instances import Instance, Pool
from stabcheck.prove.laws.binders import finite_range
from stabcheck.prove.problem import GOAL, Problem
from stabcheck.prove.relevance import available_clauses
from stabcheck.prove.session import DIRECT, WIDE
from stabcheck.prove.shapes import (
    LINEAR_BINDERS,
    RELATIONS,
    as_integer,
    difference,
    flatten,
    parts,
    sum_term,
    vertex,
    without,
)
from stabcheck.prove.simplify import domain
from stabcheck.terms.build import ONE, ZERO, add, div, integer, le, neg, real
from stabcheck.terms.term import Term, apply, lam, num, op, substitute, var
from stabcheck.terms.types import REAL, Type

_MOST_GUESSES = {DIRECT: 3, WIDE: 10, 2: 20}
_MOST_MEANS = 2
_MOST_NAMED = 4


def is_existential(goal: Term) -> bool:
    return goal.op == "not" and goal.args[0].op == "forall" and goal.args[0].args[0].args[0].op == "not"


def by_witness(problem: Problem) -> Theorem | None:
    goal, session, context = problem.goal, problem.session, problem.context
    if not is_existential(goal):
        return None
    universal = goal.args[0]
    type_ = universal.args[0].type.parameters[0]
    offered = context.reasons.witnesses
    if offered and (given := real(offered[0]) if type_ is REAL else offered[0]).type is type_:
        candidates = [given]
        context = context.because(replace(context.reasons, witnesses=offered[1:]))
    else:
        candidates = list(islice(dict.fromkeys(_guesses(problem, universal)), _MOST_GUESSES[problem.level]))
    variable = session.fresh(type_, context, goal)

    def by_any_of(existences: Iterator[Theorem]) -> Theorem | None:
        """Some elements are known to exist although no term names them."""
        for known in existences:
            inside = context.knowing(Fact(witnessed(known, variable), is_local=True))
            if theorem := _by_candidates(problem, [variable], inside, min(problem.level, WIDE)):
                return forget_witness(known.conclusion.args[0], variable, theorem)
        return None

    return (
        (None if offered else by_any_of(_points_at_the_mean(problem, variable)))
        or _by_candidates(
            problem, candidates, context, problem.level if offered else min(problem.level, WIDE)
        )
        or by_any_of(_known_elements(problem, apply(universal.args[0], variable), variable))
    )


def _points_at_the_mean(problem: Problem, variable: Term) -> Iterator[Theorem]:
    """The probabilistic method: some point has at most the mean value, and some at least it."""
    shared = {each for each in problem.goal.free if each.type.kind == "function"}
    means = [
        each
        for each in problem.as_written("expect")
        if each.type is REAL and each.args[0].type.element is variable.type and each.args[1].free & shared
    ]
    for source, function in (each.args for each in means[:_MOST_MEANS]):
        yield problem.session.law("mean_is_reached", source, function)
        yield problem.session.law("mean_is_reached", source, lam([variable], neg(apply(function, variable))))


def _known_elements(problem: Problem, formula: Term, variable: Term) -> Iterator[Theorem]:
    session, other = problem.session, var("any", variable.type, -1)
    if variable.type.kind == "space":
        yield session.law("unit_vector_exists", other)
    for part in parts(formula) if variable.type.kind == "Sample" else ():
        if part.op == "eq" and part.args[0] is op("len", variable) and variable not in part.args[1].free:
            yield from filter(
                None, [session.met(session.law("samples_exist", other, part.args[1]), problem.context)]
            )


def _by_candidates(problem: Problem, candidates: list[Term], context: Context, level: int) -> Theorem | None:
    session, goal = problem.session, problem.goal
    universal = goal.args[0]
    for candidate in candidates:
        denial = specialise(assume(universal), candidate)
        if proved := session.prove(denial.conclusion.args[0], context, level):
            return session.ground([proved, discharge(universal, denial)], goal, 100_000)[0]
    return None


def _guesses(problem: Problem, universal: Term) -> Iterator[Term]:
    type_ = universal.args[0].type.parameters[0]
    (clause, *_) = clauses(assume(universal))
    unknown = clause.variables[0]
    for instance in problem.session.instantiator.instances(clause, problem.terms)[:2]:
        if unknown in instance.values and instance.values[unknown].name != "some":
            yield instance.values[unknown]
    if problem.level >= WIDE and not type_.is_number:
        yield from islice(_named_by_facts(problem, type_), _MOST_NAMED)
    if type_.is_number:
        edges = list(dict.fromkeys(_edges(apply(universal.args[0], unknown), unknown)))
        for edge in edges:
            whole = edge if type_ is REAL else as_integer(edge) or op("floor", edge)
            yield from (add(whole, num(step, type_)) if step else whole for step in (0, 1, -1))
        for first, second in combinations(edges, 2):
            top = op("max", first, second)
            yield from (
                [div(add(first, second), num(2)), add(top, ONE)]
                if type_ is REAL
                else [add(op("floor", top), integer(1))]
            )
        yield from (num(value, type_) for value in (0, 1, 2, -1))
    elif type_.is_space:
        yield num(0, type_)
    yield from (
        each
        for each in problem.terms.distance
        if each.type is type_ and each.op == "var" and each.name != "some"
    )
    yield problem.session.fresh(type_, problem.context, universal)


def _named_by_facts(problem: Problem, type_: Type) -> Iterator[Term]:
    """What a fact about all values speaks of, such as `fit(k)`, at the goal's own variables."""
    variables = sorted(problem.goal.free, key=lambda each: (-each.index, each.digest))
    for clause in available_clauses(problem):
        for call in (each for each in parts(clause.body) if each.op == "apply" and each.type is type_):
            holes = [each for each in clause.variables if each in call.free]
            options = [[each for each in variables if each.type is hole.type] for hole in holes]
            yield from (
                substitute(call, dict(zip(holes, values, strict=True))) for values in product(*options)
            )


def _edges(formula: Term, unknown: Term) -> Iterator[Term]:
    """The values at which a comparison that is linear in the unknown turns."""
    atom = real(unknown)
    for relation in parts(formula):
        if relation.op in RELATIONS and relation.args[0].type.is_number:
            terms = expand(difference(relation)).items()
            slope = sum_term((without(m, atom), c) for m, c in terms if atom in dict(m))
            edge = div(neg(sum_term((m, c) for m, c in terms if atom not in dict(m))), slope)
            if slope is not ZERO and unknown not in edge.free:
                yield sum_term(expand(edge).items())


def by_finite_range(problem: Problem) -> Theorem | None:
    """No fact is needed for this bound, and facts about other maxima would ask for theirs without end."""
    goal, session = problem.goal, problem.session
    if goal.op != "bounded" or not (limits := finite_range(goal.args[0])):
        return None
    return session.met(session.law("bounded_on_range", *limits, *goal.args), problem.context, DIRECT)


def by_bound(problem: Problem) -> Theorem | None:
    goal, session, context = problem.goal, problem.session, problem.context
    if goal.op != "bounded":
        return None
    guard, function = goal.args
    variable = session.fresh(guard.type.parameters[0], context, goal)
    body, condition = apply(function, variable), apply(guard, variable)
    for bound in _stated_bounds(problem, body, variable):
        if proved := session.met(session.law("bounded_by", guard, function, bound), context, DIRECT):
            return proved
    if size := _size(problem, body, frozenset([variable]), context.assuming(condition)):
        law = session.law("bounded_in_size", guard, function, size.conclusion.args[1])
        return detach(law, generalise(variable, discharge(condition, size)))
    stated = [
        each
        for each in (*_sides_near(problem, body, context), *parts(condition))
        if each.type is REAL and variable not in each.free
    ]
    for bound in dict.fromkeys([*stated[:4], *_peaks(body, variable), ZERO, ONE]):
        if proved := session.met(session.law("bounded_by", guard, function, bound), context, problem.level):
            return proved
    return None


def _stated_bounds(problem: Problem, body: Term, variable: Term) -> Iterator[Term]:
    """Each bound that one fact gives on the whole body."""
    session, pool = problem.session, Pool()
    pool.add(body, GOAL)
    for clause in [each for each in available_clauses(problem) if each.variables]:
        for instance in _apart(problem, clause, pool):
            for relation in flatten("and", clause.at(instance.values).body):
                if relation.op in ("le", "lt") and relation.args[0].type is REAL:
                    bound = session.normal.form(add(body, difference(relation)))
                    yield from [] if variable in bound.free else [bound]


def _peaks(body: Term, variable: Term) -> list[Term]:
    """The value at the vertex of a parabola."""
    peak = vertex(body, variable) if variable.type is REAL else None
    return [substitute(body, {variable: peak})] if peak else []


def _size(problem: Problem, term: Term, varying: frozenset[Term], context: Context) -> Theorem | None:
    """⊢ |term| <= bound, for some bound that mentions none of the varying variables."""
    session = problem.session
    if term.free.isdisjoint(varying):
        return session.law("size_itself", term)
    if term.op in LINEAR_BINDERS and (
        term.op == "expect" or all(each.free.isdisjoint(varying) for each in term.args[:2])
    ):
        variable = session.fresh(term.args[-1].type.parameters[0], context, term, *varying)
        where = domain(term, variable)
        inside = _size(problem, apply(term.args[-1], variable), varying | {variable}, context.assuming(where))
        if inside is None:
            return None
        law = session.law(f"size_{term.op}", *term.args, inside.conclusion.args[1])
        return detach(law, generalise(variable, discharge(where, inside)))
    name, operands = term.op, list(term.args[term.op == "ite" :])
    if name == "pow" and (power := whole_power(term)):
        name, operands = "mul", [term.args[0], op("pow", term.args[0], num(power - 1)) if power > 1 else ONE]
    elif name in ("add", "mul") and len(operands) > 2:
        operands = [operands[0], op(name, *operands[1:])]
    if (
        session.law.has(f"size_{name}")
        and name not in LINEAR_BINDERS
        and all(each.type.is_space for each in operands)
    ):
        sizes = list(filter(None, (_size(problem, each, varying, context) for each in operands)))
        if len(sizes) == len(operands):
            given = term.args if name == "ite" else operands
            size = detach(
                session.law(f"size_{name}", *given, *[each.conclusion.args[1] for each in sizes]), *sizes
            )
            spelling = congruence("abs", [algebra(size.conclusion.args[0].args[0], term)])
            return modus_ponens(congruence("le", [spelling, size.conclusion.args[1]]), size)
    sides = [
        op("abs", real(each)) for each in _sides_near(problem, term, context) if each.free.isdisjoint(varying)
    ]
    return session.prove(le(op("abs", term), add(*dict.fromkeys(sides or [ONE]))), context, DIRECT)


def _apart(problem: Problem, clause: Clause, pool: Pool) -> list[Instance]:
    """The best instance, and those that keep one variable and take any value for the others."""
    found = problem.session.instantiator.instances(clause, pool)[:1]
    if not found or len(set(found[0].values.values())) == len(found[0].values):
        return found
    values = found[0].values
    return [
        found[0]._replace(
            values={
                each: value if each is kept else var("any", value.type, -1) for each, value in values.items()
            }
        )
        for kept in values
    ]


def _sides_near(problem: Problem, term: Term, context: Context) -> list[Term]:
    """The sides of the inequalities that the facts give about a term."""
    pool = Pool()
    pool.add(term, GOAL)
    premises = [
        each for fact in context.facts if fact.is_local for each in flatten("and", fact.theorem.conclusion)
    ]
    sides = [
        side for each in premises if each.op in ("le", "lt") and term in parts(each) for side in each.args
    ]
    for clause in [each for each in available_clauses(problem) if each.variables]:
        for instance in _apart(problem, clause, pool):
            relations = flatten("and", clause.at(instance.values).body)
            for relation in relations:
                if relation.op in ("le", "lt") and term in parts(relation):
                    sides += relation.args
    return sides
