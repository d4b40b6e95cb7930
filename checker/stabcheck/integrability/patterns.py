"""Matching a rule against a goal by its shape. Only the terms of a sum or a product are regrouped."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from stabcheck.kernel.polynomial import expand
from stabcheck.kernel.rules import Theorem, abstraction, algebra, congruence, modus_ponens
from stabcheck.prove.shapes import as_integer, flatten, parts
from stabcheck.terms.build import add, mul
from stabcheck.terms.term import Term, apply, lam, replace_terms, substitute, substitute_types, var
from stabcheck.terms.types import REAL, Type, match_type

HOLE = "(given)"
_BOUND = "(bound)"
_FLEXIBLE = frozenset({"var", "bound", "apply", "real"})


class Binding(NamedTuple):
    values: Mapping[Term, Term]  # of the rule's givens, and of the variables that its binders bind
    types: Mapping[Type, Type]
    bound: frozenset[Term] = frozenset()  # by the goal's binders, so that no value may mention them
    varying: frozenset[Term] = frozenset()  # free in the goal, and what a size must not depend on

    def retyped(self, pattern: Term) -> dict[Term, Term]:
        """The values of a pattern's variables, once its types are filled in."""
        known = [each for each in pattern.free if each in self.values]
        types = tuple(self.types.items())
        return {_at_types(each, types): self.values[each] for each in known}

    def filled(self, pattern: Term) -> Term:
        return _filled(pattern, tuple(self.types.items()), frozenset(self.retyped(pattern).items()))

    def giving(self, hole: Term, value: Term) -> "Binding":
        return self._replace(values={**self.values, hole: value})

    def is_fixed(self, term: Term) -> bool:
        return term.free.isdisjoint(self.bound) and term.free.isdisjoint(self.varying)


@cache
def _at_types(pattern: Term, types: tuple[tuple[Type, Type], ...]) -> Term:
    return substitute_types(pattern, dict(types))


@cache
def _filled(
    pattern: Term, types: tuple[tuple[Type, Type], ...], values: frozenset[tuple[Term, Term]]
) -> Term:
    return substitute(_at_types(pattern, types), dict(values))


def fits(pattern: Term, term: Term, varying: frozenset[Term] = frozenset()) -> Sequence[Binding]:
    """Every match. The steps of a proof meet the same terms again and again, so these are kept."""
    return _every_match(pattern, term, varying) if may_fit(pattern, term) else ()


@cache
def _every_match(pattern: Term, term: Term, varying: frozenset[Term]) -> Sequence[Binding]:
    return tuple(matches(pattern, term, Binding({}, {}, varying=varying)))


def may_fit(pattern: Term, term: Term) -> bool:
    """Do the operators agree? That is seen without opening a binder, and rules out nearly every rule."""
    if pattern.op in _FLEXIBLE:
        return True
    if pattern.op != term.op:
        return False
    if pattern.op in ("add", "mul"):
        operands = flatten(term.op, term)
        rigid = (each for each in pattern.args if each.op != pattern.op)
        return all(any(may_fit(each, operand) for operand in operands) for each in rigid)
    return (pattern.op != "num" or pattern.value == term.value) and all(map(may_fit, pattern.args, term.args))


def matches(pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    types = dict(binding.types)
    if not match_type(pattern.type, term.type, types):
        return
    binding = binding._replace(types=types)
    if pattern.op == "var":
        if pattern in binding.values:
            yield from [binding] * (binding.values[pattern] is term)
        elif term.free.isdisjoint(binding.bound):
            yield binding.giving(pattern, term)
    elif pattern.op == "apply" and pattern.args[0] not in binding.values:
        if not binding.bound and term.op == "apply" and term.args[0] in binding.varying:
            yield from (
                _match_all(pattern.args, term.args, binding) if len(pattern.args) == len(term.args) else ()
            )
        yield from _abstracted(pattern.args[0], pattern.args[1:], (), term, binding)
    elif pattern.op == "apply":
        yield from _at_some_part(pattern, term, binding)
    elif pattern.op == "real":
        yield from matches(pattern.args[0], whole, binding) if (whole := as_integer(term)) else ()
    elif pattern.op != term.op or (pattern.op == "num" and pattern.value != term.value):
        return
    elif pattern.op == "lam":
        own, other = (_variables(each, len(binding.values)) for each in (pattern, term))
        values = {**binding.values, **dict(zip(own, other, strict=True))}
        inside = binding._replace(values=values, bound=binding.bound.union(other))
        yield from matches(apply(pattern, *own), apply(term, *other), inside)
    elif pattern.op in ("add", "mul"):
        for halves in _groupings(term, binding):
            # A rule for two factors that vary is not tried where one is fixed.
            if pattern.op == "mul" and pattern.args[0].op != "var" and binding.is_fixed(halves[0]):
                continue
            yield from _match_all(pattern.args, halves, binding)
    elif len(pattern.args) == len(term.args):
        yield from _match_all(pattern.args, term.args, binding)


def respelled(theorem: Theorem, goal: Term) -> Theorem:
    """The goal, from a theorem that differs from it only by algebra."""
    return theorem if theorem.conclusion is goal else modus_ponens(_equal(theorem.conclusion, goal), theorem)


def _equal(first: Term, second: Term) -> Theorem:
    if first is second or (first.type.is_space and expand(first) == expand(second)):
        return algebra(first, second)
    if first.op == "lam":
        taken = [each.index for each in first.free if each.name == _BOUND]
        variables = _variables(first, max(taken, default=0) + 1)
        return abstraction(variables, _equal(apply(first, *variables), apply(second, *variables)))
    return congruence(
        first.op, [a if a is b else _equal(a, b) for a, b in zip(first.args, second.args, strict=True)]
    )


def _variables(function: Term, serial: int) -> list[Term]:
    return [var(_BOUND, type_, serial + k) for k, type_ in enumerate(function.type.parameters)]


def _match_all(patterns: Sequence[Term], terms: Sequence[Term], binding: Binding) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    for extended in matches(patterns[0], terms[0], binding):
        yield from _match_all(patterns[1:], terms[1:], extended)


def _abstracted(
    function: Term, patterns: Sequence[Term], arguments: Sequence[Term], term: Term, binding: Binding
) -> Iterator[Binding]:
    """The term as a function of some of its parts, which must be all that varies in it."""
    if not patterns:
        parameters = [var("(parameter)", each.type, k) for k, each in enumerate(arguments)]
        body = replace_terms(term, dict(zip(arguments, parameters, strict=True)))
        if body.free.isdisjoint(binding.bound or binding.varying):
            yield binding.giving(function, lam(parameters, body))
    elif patterns[0].free <= binding.values.keys():
        yield from _abstracted(
            function, patterns[1:], (*arguments, binding.filled(patterns[0])), term, binding
        )
    else:
        for part in (each for each in parts(term) if not binding.is_fixed(each)):
            for extended in matches(patterns[0], part, binding):
                yield from _abstracted(function, patterns[1:], (*arguments, part), term, extended)


def _at_some_part(call: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    """The function is known, as in `D(i)` after `draws(n, D)`. An open argument is a part of the term."""
    hole = next((each for each in call.args[1:] if each.op == "var" and each not in binding.values), None)
    if hole is None:
        yield from [binding] * (binding.filled(call) is term)
        return
    for part in parts(term):
        for extended in matches(hole, part, binding):
            yield from _at_some_part(call, term, extended)


def _groupings(term: Term, binding: Binding) -> Iterator[tuple[Term, Term]]:
    """A sum or a product as one of two terms. What does not vary is set apart, or else one factor."""
    operands, combine = flatten(term.op, term), add if term.op == "add" else mul
    movable = [k for k, each in enumerate(operands) if term.op == "add" or each.type is REAL]
    fixed = [k for k in movable if binding.is_fixed(operands[k])]
    choices: list[Sequence[int]] = [[k] for k in movable]
    if 0 < len(fixed) < len(operands):
        choices = [fixed]
    elif term.op == "add":
        choices = [range(len(operands) // 2)]
    for chosen in choices:
        rest = [each for k, each in enumerate(operands) if k not in chosen]
        yield combine(*[operands[k] for k in chosen]), combine(*rest)
