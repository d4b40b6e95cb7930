"""Replacing one part of a goal by a bound on it, from a rule tagged `bound` or a reason.

The part may lie under sums, means and monotone functions. The rules tagged `monotone` carry the bound out.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from stabcheck.kernel.rules import Theorem, algebra, congruence, discharge, generalise
from stabcheck.prove import linear
from stabcheck.prove.chains import joined
from stabcheck.prove.clauses import Clause
from stabcheck.prove.conditions import has_conditions_on, where_sure
from stabcheck.prove.context import Context
from stabcheck.prove.derived import Change, after, backward, conjuncts, detach
from stabcheck.prove.descent import monotone_instances
from stabcheck.prove.effort import DIRECT, FULL, LONGEST_CHAIN, MATCH_WORK, WIDE
from stabcheck.prove.forward import with_other_triggers
from stabcheck.prove.matching import is_pattern
from stabcheck.prove.problem import Problem
from stabcheck.prove.relevance import latest_clauses
from stabcheck.prove.rewrite import canonical
from stabcheck.prove.rules import Rule
from stabcheck.prove.shapes import BINDERS, RELATIONS, domain, flatten, head, is_atom, operators, parts
from stabcheck.prove.signs import signed
from stabcheck.terms.build import TRUE, forall, implies, le, mul
from stabcheck.terms.term import Term, apply, lam, op
from stabcheck.terms.types import REAL

_Prove = Callable[[], Theorem | None]
_Feature = tuple[object, object]  # a function, and one that it is applied to

_ELEMENTARY = frozenset({"le", "lt", "apply", "var", "num", "real", "add", "mul", "inv", "pow", "exp", "log"})
_ALMOST_SURELY = "almost_surely_keeps_order"
_FOR_A_QUANTIFIER = 3  # in an event, which little but a union bound gets rid of
_ARITHMETIC = RELATIONS | {"add", "mul", "inv", "real", "lam", "and", "not", "implies"}
_SLACK = 1  # the first bound may leave the sides a little less alike


class Bound(NamedTuple):
    old: Term
    new: Term
    is_upper: bool
    prove: _Prove  # put off, since most bounds are never tried

    @property
    def formula(self) -> Term:
        return _ordered(self.old, self.new, self.is_upper)


def _ordered(old: Term, new: Term, is_upper: bool) -> Term:
    return le(old, new) if is_upper else le(new, old)


def by_fitting_bound(problem: Problem) -> Theorem | None:
    """At first only a bound that leaves the two sides of one shape, and then any that leaves an easy goal."""
    return _by_bounding(problem, DIRECT, must_fit=problem.level == DIRECT)


def by_bounding(problem: Problem) -> Theorem | None:
    return _by_bounding(problem, problem.level, must_fit=False)


def by_close_bounds(problem: Problem) -> Theorem | None:
    """A goal in `exp`, `log` and arithmetic alone has few other ways, so it gets the widest rules early."""
    session, found = problem.session, operators(problem.goal)
    has_powers = any(each.op == "pow" and is_atom(each) for each in parts(problem.goal))
    if problem.level != WIDE or has_powers or not found <= _ELEMENTARY:
        return None
    session.is_approximating = True
    try:
        return by_bounding(problem)
    finally:
        session.is_approximating = False


def _by_bounding(problem: Problem, level: int, *, must_fit: bool) -> Theorem | None:
    session, goal = problem.session, problem.goal
    if goal.op not in ("le", "lt") or goal.args[0].type is not REAL or session.bounds_used >= LONGEST_CHAIN:
        return None
    general = [] if must_fit else [each.body for each in latest_clauses(problem) if each.variables]
    known = frozenset().union(*[_features(each) for each in (*problem.written, *general)])
    start = _unlikeness(problem.target, known)
    most = min(0, start - 1) if must_fit else start + problem.level + _SLACK - 2 * session.bounds_used
    if most < 0 or (must_fit and _has_loose_ends(problem, known)):
        return None
    options: dict[Term, _Option] = {}
    for option in _options(problem, must_fit):
        options.setdefault(session.normal.form(option.rest), option)
    ranked = sorted(options, key=lambda form: _unlikeness(form, known))
    alike = [each for each in ranked if _unlikeness(each, known) <= most][: problem.effort.bounds_tested]
    likely = (each for each in alike if not session.looks_false(options[each].rest, problem.context))
    for form in islice(likely, problem.effort.bounds):
        bound, rest, view, change = options[form]
        if problem.first_time("bound", form, level) and (link := bound.prove()):
            with session.one_rule_deeper():
                proved = session.prove(rest, problem.context, level)
            if proved:
                return backward(change, joined([link, proved] if bound.is_upper else [proved, link], view))
    return None


def _has_loose_ends(problem: Problem, known: frozenset[_Feature]) -> bool:
    """Does one side hold a function that the other has nowhere? No bound from a rule would mend that."""
    left, right = (
        {own for _, own in _features(side) if isinstance(own, Term)} for side in problem.target.args
    )
    return bool((left ^ right) - {own for _, own in known})


class _Option(NamedTuple):
    bound: Bound
    rest: Term  # what is left to prove
    view: Term  # the goal, as it was spelt for the bound to be found
    change: Change


def _options(problem: Problem, is_quick: bool) -> Iterator[_Option]:
    goal, context = problem.goal, problem.context
    rewritten = [] if is_quick else [canonical(problem.session, goal, context, problem.level + 1)]
    for view, change in {after(goal, each): each for each in (None, problem.to_target, *rewritten)}.items():
        for position, side in enumerate(view.args):
            for bound in (
                each for each in _bounds(problem, side, context) if each.is_upper == (position == 0)
            ):
                sides = [bound.new if k == position else each for k, each in enumerate(view.args)]
                yield _Option(bound, op(goal.op, *sides), view, change)


def _unlikeness(relation: Term, known: frozenset[_Feature]) -> int:
    """How many ways of nesting one function in another occur on one side only, and in no fact."""
    left, right = map(_features, relation.args)
    quantifiers = abs(_quantifiers(relation.args[0]) - _quantifiers(relation.args[1]))
    return len((left ^ right) - known) + _FOR_A_QUANTIFIER * quantifiers


@cache
def _quantifiers(term: Term) -> int:
    """How deep they nest in its events."""
    inside = term.args[-1:] if term.op in BINDERS else term.args
    return (term.op == "forall") + max(map(_quantifiers, inside), default=0)


@cache
def _features(term: Term, outer: object = None) -> frozenset[_Feature]:
    if not term.args or term.op in _ARITHMETIC:
        return frozenset().union(*[_features(each, outer) for each in term.args])
    own = head(term) if is_atom(term) or term.op != "pow" else "square"
    inside = term.args[-1:] if term.op in BINDERS else term.args
    return frozenset([(outer, own)]).union(*[_features(each, own) for each in inside])


def _cited(problem: Problem) -> list[Clause]:
    """The step's reasons that may bound the body of a sum or a mean, or with none given, the latest facts."""
    facts = problem.context.reasons.clauses or (latest_clauses(problem) if problem.level >= WIDE else ())
    return [
        each
        for fact in facts
        for each in fact.parts
        if each.variables and each.body.op == "le" and not fact.is_theorem
    ]


def _bounds(problem: Problem, term: Term, context: Context) -> Iterator[Bound]:
    """Bounds on the term as a whole, and then those that come from a bound on one of its parts."""
    session = problem.session
    level = FULL if session.is_approximating else problem.level
    if not term.args or not term.free:
        return
    rules = session.rules.find_at(term, "bound", operators(term) | problem.operators, level)
    session.spend(MATCH_WORK)
    yield from _from_facts(problem, term, context)
    yield from _from_rules(problem, term, rules, context)
    if term.op in BINDERS and term.type is REAL:
        yield from _under_binder(problem, term, context)
    elif term.type is REAL and term.op not in ("apply", "abs"):
        yield from _in_arguments(problem, term, context)


def _from_facts(problem: Problem, term: Term, context: Context) -> Iterator[Bound]:
    session = problem.session
    # Outside a binder the solver has the facts already, but may not see through a compound term.
    is_inside = context is not problem.context
    for clause in _cited(problem) if is_inside or (problem.level >= WIDE and term.op != "apply") else ():
        for side in (each for each in clause.body.args if is_pattern(each) and each.op != "var"):
            for values in session.matcher.matches(side, term)[:1] if is_inside or side.op == term.op else ():
                if not (instance := clause.at(values)).without_idle_variables().variables:
                    part = session.matcher.fill(side, values)
                    yield from (
                        _respelt(problem, term, each) for each in _stated(problem, instance, part, context)
                    )


def _from_rules(problem: Problem, term: Term, rules: list[Rule], context: Context) -> Iterator[Bound]:
    session = problem.session
    for match in (each for rule in rules for each in rule.matches(session.matcher, term)):
        for extended, _ in with_other_triggers(problem, match, (term,)):
            for whole in session.settled(extended, context):
                part = session.matcher.fill(whole.pattern.triggers[0], whole.values)
                for bound in _stated(problem, whole.instance(), part, context):
                    scaled = (
                        _in_arithmetic(problem, mul(part, *match.rest), 0, bound, context)
                        if match.rest
                        else bound
                    )
                    yield from [_respelt(problem, term, scaled)] if scaled else []


def _under_binder(problem: Problem, term: Term, context: Context) -> Iterator[Bound]:
    variable = problem.session.fresh(term.args[-1].type.parameters[0], context, term)
    guard = domain(term, variable)
    for inner in _bounds(
        problem, apply(term.args[-1], variable), context if guard is TRUE else context.assuming(guard)
    ):
        new = op(term.op, *term.args[:-1], lam([variable], inner.new))
        premise = forall(variable, implies(guard, inner.formula))
        pointwise = cache(inner.prove)  # each enclosing mean may ask for it twice
        prove = partial(_everywhere, pointwise, variable, guard)
        for bound in _in_function(problem, term, new, premise, prove, context):
            surely = partial(_but_for_a_null_set, problem, bound, pointwise, variable)
            yield bound._replace(prove=surely) if term.op == "expect" else bound


def _but_for_a_null_set(problem: Problem, mean: Bound, inner: _Prove, variable: Term) -> Theorem | None:
    """The means that a bound on the body needs have to exist only almost surely."""
    law, pointwise = problem.session.law, inner()
    if not (pointwise and has_conditions_on(variable, pointwise) and law.has(_ALMOST_SURELY)):
        return pointwise and mean.prove()
    (source, low), (_, high) = (each.args for each in mean.formula.args)
    possible = [domain(mean.old, variable)]
    return where_sure(
        variable, pointwise, lambda sure: law(_ALMOST_SURELY, source, sure, low, high), possible
    )


def _in_arguments(problem: Problem, term: Term, context: Context) -> Iterator[Bound]:
    for k, arg in enumerate(term.args):
        for inner in _bounds(problem, arg, context) if arg.type is REAL else ():
            if term.op in ("add", "mul"):
                yield from filter(None, [_in_arithmetic(problem, term, k, inner, context)])
            else:
                new = op(term.op, *term.args[:k], inner.new, *term.args[k + 1 :])
                yield from _in_function(problem, term, new, inner.formula, inner.prove, context)


def _stated(problem: Problem, instance: Clause, part: Term, context: Context) -> Iterator[Bound]:
    """The bounds that an instance of a rule claims for its trigger."""

    def prove(formula: Term) -> Theorem | None:
        attempts = (
            problem.session.met(instance.theorem, context.for_side_goals(), level, len(instance.guards))
            for level in range(DIRECT, min(problem.level, WIDE) + 1)
        )
        met = next(filter(None, attempts), None)
        return met and next(each for each in conjuncts(met) if each.conclusion is formula)

    for formula in flatten("and", instance.body):
        if formula.op == "le" and formula.args.count(part) == 1:
            is_upper = formula.args[0] is part
            yield Bound(part, formula.args[is_upper], is_upper, partial(prove, formula))


def _respelt(problem: Problem, term: Term, bound: Bound) -> Bound:
    def prove() -> Theorem | None:
        proved = bound.prove()
        same = proved and problem.session.restated(term, algebra(bound.old, bound.old))
        if not proved or not same:
            return None
        return backward(congruence("le", [same, bound.new] if bound.is_upper else [bound.new, same]), proved)

    return bound if bound.old is term else Bound(term, bound.new, bound.is_upper, prove)


def _everywhere(inner: _Prove, variable: Term, guard: Term) -> Theorem | None:
    proved = inner()
    return proved and generalise(variable, discharge(guard, proved))


def _in_arithmetic(problem: Problem, term: Term, k: int, inner: Bound, context: Context) -> Bound | None:
    new, others = (
        op(term.op, *term.args[:k], inner.new, *term.args[k + 1 :]),
        term.args[:k] + term.args[k + 1 :],
    )
    scale = signed(problem.session, mul(*others), context) if term.op == "mul" else None
    if term.op == "mul" and not scale:
        return None
    is_upper = inner.is_upper == (not scale or scale[1])

    def prove() -> Theorem | None:
        if not (proved := inner.prove()):
            return None
        gap = linear.as_sign(proved)
        return linear.from_signs(_ordered(term, new, is_upper), linear.times(scale[0], gap) if scale else gap)

    return Bound(term, new, is_upper, prove)


def _in_function(
    problem: Problem,
    old: Term,
    new: Term,
    premise: Term,
    prove: _Prove,
    context: Context,
) -> Iterator[Bound]:
    """`premise` compares the arguments. A monotone rule that asks for it compares the results."""
    session = problem.session

    def carried_out(instance: Clause) -> Theorem | None:
        theorem = instance.theorem
        for guard in instance.guards:
            if not (
                proved := prove()
                if guard is premise
                else session.prove(guard, context.for_side_goals(), DIRECT)
            ):
                return None
            theorem = detach(theorem, proved)
        return theorem

    for is_upper in (True, False):
        for instance in monotone_instances(session, _ordered(old, new, is_upper), problem.level):
            # A premise that is about neither argument, such as an exponent's sign, tells the direction.
            apart = [
                each
                for each in instance.guards
                if each.op in ("le", "lt") and not set(each.args) & set(premise.args)
            ]
            if (
                premise in instance.guards
                and instance.body is _ordered(old, new, is_upper)
                and all(session.plain(each, context) for each in apart)
            ):
                yield Bound(old, new, is_upper, partial(carried_out, instance))
                return
