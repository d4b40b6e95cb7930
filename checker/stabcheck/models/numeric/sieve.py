"""Testing many variants of one false formula. They share their worlds, and the values of common parts."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from stabcheck.elaborate.statements import Statement
from stabcheck.models.exact.work import Undecided, remaining, separately, spend
from stabcheck.models.numeric.compiler import compiled, cost
from stabcheck.models.numeric.operations import UNDEFINED
from stabcheck.models.numeric.trials import Budget, Trials
from stabcheck.models.numeric.world import Unsupported, World
from stabcheck.terms.term import Term, op

_TO_BEGIN = Budget(shared=110_000, own=30_000, worlds=24, climbs=False)
_TO_BREAK = Budget(shared=110_000, own=100_000, worlds=12, climbs=True)
_MOST_FAILURES = 8
_FOR_ONE = 10_000  # work, for one formula in one world
_FOR_ALL = 600_000


class Sieve:
    """It is floating point, and takes a few points for infinitely many, so it may lose a true variant."""

    def __init__(self, statement: Statement, context: Sequence[Term], formula: Term) -> None:
        self._statement, self._context, self._work = statement, context, _FOR_ALL
        self._false, trials = formula, Trials.of(statement, context, formula)
        failures = list(islice(trials.failures(_TO_BEGIN), _MOST_FAILURES))
        self._worlds = [each for each in (*failures, *trials.held) if not each.blind]
        self.knows_a_failure = any(not each.blind for each in failures) or self.breaks(formula)
        self._failures = self._worlds[: max(1, sum(not each.blind for each in failures))]

    @property
    def exhausted(self) -> bool:
        return self._work <= 0

    def holds(self, formula: Term) -> bool:
        """Is it defined and true in each world? One in which it is not is asked first from then on."""
        for position, world in enumerate(self._worlds):
            if not self._holds_in(world, formula):
                self._worlds.insert(0, self._worlds.pop(position))
                return False
        return True

    def is_loose(self, formula: Term) -> bool:
        """Is it an inequality with room to spare, wherever the false formula was seen to fail?"""
        if formula.op != "le" or not self.knows_a_failure:
            return False
        return all(self._holds_in(each, op("lt", *formula.args)) for each in self._failures)

    def breaks(self, formula: Term) -> bool:
        """Look for a further world in which it fails, and keep that for the later variants."""
        trials = Trials.of(self._statement, self._context, formula)
        found = [each for each in islice(trials.failures(_TO_BREAK), 1) if not each.blind]
        if formula is not self._false and trials.may_miss_an_assumption:
            found = [each for each in found if trials.confirmed(each)]
        self._worlds[:0] = found
        self._work -= _TO_BREAK.own // (4 if found else 1)
        return bool(found)

    def _holds_in(self, world: World, formula: Term) -> bool:
        holds = True
        with separately(_FOR_ONE), suppress(Undecided, Unsupported, RecursionError):
            try:
                spend(cost(formula))
                holds = bool(compiled(formula)(world, ()))
            except UNDEFINED as error:
                holds = isinstance(error, OverflowError)
            finally:
                self._work -= _FOR_ONE - remaining()
        return holds
