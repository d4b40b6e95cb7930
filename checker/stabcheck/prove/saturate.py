"""Filling a problem: facts and instances in a few rounds, then the laws of its functions."""

from collections.abc import Callable
from contextlib import suppress

from stabcheck.prove import relevance
from stabcheck.prove.laws import (
    binders,
    elementary,
    exponential,
    integers,
    numerals,
    ranges,
    samples,
    vectors,
)
from stabcheck.prove.library import UnavailableError
from stabcheck.prove.problem import Problem
from stabcheck.prove.session import DIRECT, FULL, GLANCE, WIDE

_ROUNDS = {GLANCE: 2, DIRECT: 2, WIDE: 3, FULL: 3}

# Each with the least level at which it runs. The first list may bring in terms that facts speak of.
_STRUCTURAL: list[tuple[int, Callable[[Problem], None]]] = [
    (DIRECT, samples.iterate_laws),
    (DIRECT, samples.choice_laws),
    (DIRECT, binders.other_forms),
    (DIRECT, samples.edited_sum_laws),
    (DIRECT, samples.edited_entry_instances),
    (GLANCE, ranges.range_laws),
    (GLANCE, samples.sample_laws),
    (DIRECT, binders.supremum_laws),
]
_ANALYTIC: list[tuple[int, Callable[[Problem], None]]] = [
    (GLANCE, vectors.vector_laws),
    (DIRECT, binders.lifted_facts),
    (WIDE, binders.cauchy_schwarz_laws),
    (WIDE, binders.markov_laws),
    (GLANCE, binders.sign_laws),
    (GLANCE, elementary.power_laws),
    (FULL, exponential.anchor_laws),
    (GLANCE, exponential.logarithm_laws),
    (GLANCE, exponential.exponential_laws),
    (WIDE, numerals.numeral_laws),
]
# These also serve the terms that the laws above brought in.
_CLOSING: list[tuple[int, Callable[[Problem], None]]] = [
    (GLANCE, ranges.range_laws),
    (GLANCE, samples.sample_laws),
    (GLANCE, integers.floor_laws),
    (FULL, integers.gap_laws),
    (GLANCE, elementary.elementary_laws),
]


def saturate(problem: Problem, *, reasons_only: bool = False) -> None:
    facts = relevance.available(problem)
    problem.reasons_only = reasons_only
    if problem.level >= DIRECT and problem.near("recurse"):
        # Facts speak of one step of an iteration, so that step is spelt out before they are matched.
        _apply(problem, [(DIRECT, samples.iterate_laws), (DIRECT, vectors.eliminate_vectors)])
    for _ in range(_ROUNDS[problem.level]):
        count = len(problem.terms.distance)
        relevance.add_reasons(problem)
        relevance.add_plain_facts(problem, facts)
        _apply(problem, _STRUCTURAL)
        relevance.add_instances(problem, [] if reasons_only else facts)
        if problem.level >= DIRECT:
            vectors.eliminate_vectors(problem)
        if count == len(problem.terms.distance):
            break
    _apply(problem, _ANALYTIC)
    relevance.add_plain_facts(problem, facts)
    _apply(problem, _CLOSING)


def _apply(problem: Problem, producers: list[tuple[int, Callable[[Problem], None]]]) -> None:
    for level, produce in producers:
        if problem.level >= level:
            with suppress(UnavailableError):
                produce(problem)
