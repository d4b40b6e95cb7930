"""Bringing in a law or a theorem, whose conditions of integrability then ride along."""

from collections.abc import Callable, Collection, Sequence

from stabcheck.elaborate import existence
from stabcheck.elaborate.statements import Statement
from stabcheck.kernel.rules import Theorem, admit, assume, cut, defer, discharge, instantiate, modus_ponens
from stabcheck.prove.derived import closed, detach, tautology
from stabcheck.terms.build import conjunction, eq, implications, implies
from stabcheck.terms.term import Term, lam, var
from stabcheck.terms.types import PROP


def admitted(statement: Statement, conclusion: Term | None = None) -> Theorem:
    """That its premises give its claim, or else one of the obligations of its claim."""
    formula = implications(existence.premises(statement), conclusion or statement.claim.formula)
    return admit(statement.key, formula, existence.conditions(statement))


def is_put_off(implication: Term, variables: Collection[Term]) -> bool:
    """Is the premise of a quantified fact that the mean of one of its functions exists?"""
    premise = implication.args[0]
    functions = [each for each in variables if existence.holds_functions(each.type)]
    return existence.is_condition(premise) and not premise.free.isdisjoint(functions)


def after_premise(premise: Term, equation: Theorem) -> Theorem:
    """From Q = R, (P ⇒ Q) = (P ⇒ R), on conditions that need hold only if P does."""
    p, q, r = (var("p", PROP, k) for k in range(3))
    schema = tautology(implies(implies(p, eq(q, r)), eq(implies(p, q), implies(p, r))))
    values = dict(zip((p, q, r), (premise, *equation.conclusion.args), strict=True))
    return modus_ponens(instantiate(schema, values), discharge(premise, equation))


def has_conditions_on(variable: Term, theorem: Theorem) -> bool:
    return any(variable in each.free for each in theorem.conditions)


def everywhere(variable: Term, pointwise: Theorem, premises: Sequence[Term]) -> Theorem:
    """For each value that meets the premises. A condition that does not mention it gains no premise."""
    fixed = [each for each in pointwise.conditions if variable not in each.free]
    return cut(closed(cut(pointwise, *map(assume, fixed)), premises, [variable]), *map(defer, fixed))


def where_sure(
    variable: Term, pointwise: Theorem, rule: Callable[[Term], Theorem], premises: Sequence[Term] = ()
) -> Theorem:
    """A rule's conclusion, on the condition that those of a pointwise theorem hold almost surely.

    `rule` is given that event. It assumes that the event is sure, and then the theorem at each point
    where the premises and the event hold.
    """
    varying = sorted((each for each in pointwise.conditions if variable in each.free), key=lambda x: x.digest)
    event = nested(varying)
    in_the_event = cut(pointwise, *taken_apart(assume(event), varying))
    law = rule(lam([variable], event))
    return detach(law, defer(law.conclusion.args[0]), everywhere(variable, in_the_event, [*premises, event]))


def nested(conditions: Sequence[Term]) -> Term:
    """Their conjunction, two at a time, so that a few tautologies serve for any number."""
    half = len(conditions) // 2
    return conjunction(nested(conditions[:half]), nested(conditions[half:])) if half else conditions[0]


def taken_apart(theorem: Theorem, conditions: Collection[Term]) -> list[Theorem]:
    """Each condition, from the theorem of their `nested` conjunction."""
    if theorem.conclusion in conditions:
        return [theorem]
    letters = [var("p", PROP, k) for k in range(2)]
    values = dict(zip(letters, theorem.conclusion.args, strict=True))
    rules = [instantiate(tautology(implies(conjunction(*letters), each)), values) for each in letters]
    return [part for rule in rules for part in taken_apart(modus_ponens(rule, theorem), conditions)]
