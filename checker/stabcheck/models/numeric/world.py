"""A model in floating point. Its free numbers are cells, each drawn at random when it is first read.

Prop      a bool          a set    an int, counted from 0
Int       an int          a space  a float or a Vector
Real      a float         Sample   a tuple
function  a callable      Dist     a tuple of points, each with its positive weight
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import inf
from random import Random
from typing import Any, NamedTuple

from stabcheck.models.exact.equations import Equation
from stabcheck.models.exact.symmetry import Learners
from stabcheck.models.exact.work import spend
from stabcheck.models.numeric import curves
from stabcheck.models.numeric.vectors import axes, vector
from stabcheck.models.search.families import ELEMENT
from stabcheck.terms.term import Term
from stabcheck.terms.types import INT, REAL, Type, type_variables

Value = Any
Key = tuple[Value, ...] | None
Family = tuple[Term, str]  # a function, and the family that it is taken from
Path = tuple[int | str, ...]

# A table has entries for the integers from FIRST_KEY to LAST_KEY, and one value for all the others.
FIRST_KEY, LAST_KEY = -1, 4
LENGTH, WEIGHT = "length", "weight"

_TINY = 0.01
_APART = 0.8  # the chance that the slope or the centre of a loss is drawn away from that of the last
_PLAIN = (1.0, 1.0, 1.0, 0.0, 0.0, 2.0, -1.0, -1.0, 0.5)
_VARIED = (
    *_PLAIN,
    3.0,
    -2.0,
    4.0,
    0.25,
    -0.5,
    0.1,
    1.5,
    0.75,
    0.9,
    10.0,
    -3.0,
    0.01,
    5.0,
    0.5,
    0.25,
    0.4,
    0.8,
)
_BY_ROLE = {
    curves.SCALE: (1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 0.5, 3.0, 0.5, 1.0, -1.0),
    curves.SLOPE: (1.0, -1.0, 1.0, -1.0, 2.0, -2.0, 0.5),
    curves.CENTRE: (0.0, 0.0, 0.0, 1.0, -1.0, 2.0),
    curves.LEVEL: (0.0, 0.0, 1.0, -1.0),
    curves.COUPLING: (1.0, 1.0, 0.0, -1.0),
    curves.RADIUS.name: (1.0, 1.0, 2.0, 0.5),
}
_WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 3.0, 3.0, 0.0, 9.0, 9.0)
_KEYED_WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 3.0, 0.0, 9.0, 49.0, 49.0)  # laws that are far apart
_STEPS = (0.5, 0.5, 1.0)
_SMALL = (1, 1, 2, 2, 2, 3, 0)
_WIDER = (*_SMALL, 3, 4, -1)


class Range(NamedTuple):
    low: float = -inf
    high: float = inf
    open_ends: frozenset[float] = frozenset()

    def holds(self, x: float) -> bool:
        return self.low <= x <= self.high and x not in self.open_ends


_ANY, _NOT_NEGATIVE, _NOT_ZERO = Range(), Range(0), Range(open_ends=frozenset([0]))


class Cell(NamedTuple):
    variable: Term
    key: Key  # the arguments, in a table; None for its value at all others
    path: Path  # where it lies in a vector, a sample or a distribution
    type: Type


class World:
    def __init__(
        self, random: Random, ranges: Mapping[str, Range], boldness: float, failures: Mapping[Family, int]
    ) -> None:
        """`failures` says how much more often each family has failed than served, in earlier worlds."""
        self.random, self._ranges, self.boldness = random, ranges, boldness
        self._failures = failures
        self.families: tuple[Family, ...] = ()
        self.sizes: dict[Type, int] = {}
        self.rules: dict[Term, Term] = {}
        self.equations: Mapping[Term, Equation] = {}
        self.learners: Learners = ()  # functions of a sample, as the equations give them
        self.cells: dict[Cell, Value] = {}
        self.memo: dict[object, Value] = {}  # values computed since `forget`
        self.read: dict[Cell, None] = {}  # the cells that they came from
        self.costly: frozenset[Cell] = frozenset()  # changing one of these takes long to check
        self.bounds: Sequence[Cell] = ()  # numbers that only bound something from above
        self.fitted: Collection[Term] = ()  # functions to which a parabola is fitted, to find a point
        self.schedules: Collection[Term] = ()  # tables of step sizes, which are quick to test if few differ
        self.goal_cells: Sequence[Cell] = ()  # those that the goal read when it was last tested
        self.suspects: Mapping[Type, Sequence[Value]] = {}  # further points at which to try a quantifier
        self.blind = False  # has a formula been passed over, because it has no value in floating point?
        self.sampled = False  # has a few points stood for infinitely many since then?
        self.met: dict[Term, Mapping[Cell, None]] = {}  # formulas seen to hold, and the cells that they read

    def copy(self, random: Random) -> World:
        twin = World.__new__(World)  # `copy.copy` takes four times as long
        twin.__dict__ = self.__dict__.copy()
        twin.random, twin.sizes, twin.rules = random, dict(self.sizes), dict(self.rules)
        twin.cells, twin.met = dict(self.cells), dict(self.met)
        twin.forget()
        spend(4 + len(self.cells) // 8)
        return twin

    @property
    def fingerprint(self) -> int:
        """The same in every process. Python would hash -1 and -2 alike."""
        return hash(
            (*[x + 0.25 for x in self.cells.values()], *[each.digest for each in self.rules.values()])
        )

    def forget(self) -> None:
        self.memo, self.read, self.sampled = {}, {}, False

    def put(self, cell: Cell, value: Value) -> None:
        self.cells[cell] = value
        self.met = {formula: read for formula, read in self.met.items() if cell not in read}
        self.forget()

    def tighten(self, bounds: Sequence[Cell]) -> None:
        """Make some bounds tiny, so that a repair raises them no further than it has to."""
        for cell in bounds:
            if self.range(cell).holds(_TINY):
                self.put(cell, _TINY)

    def loosen(self, bound: Cell, factor: float) -> None:
        """Raise a bound. What it bounds directly need not be checked again."""
        direct = {
            formula: read
            for formula, read in self.met.items()
            if bound.variable in formula.free and formula.free.isdisjoint(self.equations)
        }
        if self.cells.get(bound, 0) > 0 and self.range(bound).holds(value := self.cells[bound] * factor):
            self.put(bound, value)
            self.met |= direct

    def size(self, type_: Type) -> int:
        """The dimension of a space, the size of a set, or the points of a distribution on another type."""
        if type_ not in self.sizes:
            usual, bold = (1, (1, 1, 2, 2, 2, 3)) if type_.kind == "space" else (2, (1, 2, 2, 3, 3, 3, 4))
            self.sizes[type_] = self.random.choice(bold) if self.random.random() < self.boldness else usual
        return self.sizes[type_]

    def zero(self, type_: Type) -> Value:
        return 0.0 if type_ is REAL else vector([0.0] * self.size(type_))

    def family(self, function: Term) -> str:
        kinds = curves.kinds(function.type)
        chances = [0.3 ** min(max(0, self._failures.get((function, kind), 0)), 3) for kind in kinds]
        if function in self.fitted and function.type.result is REAL:
            chances = [
                x * (1 if kind in curves.SMOOTH else 0.1) for x, kind in zip(chances, kinds, strict=True)
            ]
        (kind,) = self.random.choices(kinds, chances)
        self.families += ((function, kind),)
        return kind

    def rule(self, function: Term) -> Term | None:
        """The rule of a given. A function that cannot be a table gets one from a family."""
        type_ = function.type
        if function not in self.rules and type_.kind == "function" and not _is_table(type_):
            sizes = tuple([(each, self.size(each)) for each in dict.fromkeys(type_variables(type_))])
            self.rules[function] = curves.member(function, self.family(function), sizes)
        return self.rules.get(function)

    def entry(self, table: Term, args: tuple[Value, ...]) -> Value:
        key: Key = args
        for x in args:
            if type(x) is int and not FIRST_KEY <= x <= LAST_KEY:
                key = None
        for learner, _ in self.learners:
            if table is learner:
                key = None
        return self.stored(table, key, table.type.result)

    def stored(self, variable: Term, key: Key, type_: Type, path: Path = ()) -> Value:
        """A value put together from its cells."""
        if type_.args or type_.kind == "space" or variable.name == ELEMENT:
            return self._composed(variable, key, type_, path)
        spend(2)
        cell = tuple.__new__(Cell, (variable, key, path, type_))  # the constructor takes twice as long
        self.read[cell] = None
        if (value := self.cells.get(cell)) is None:
            value = self.cells[cell] = self.draw(cell)
        return value

    def _composed(self, variable: Term, key: Key, type_: Type, path: Path) -> Value:
        def part(step: int | str, own: Type) -> Value:
            return self.stored(variable, key, own, (*path, step))

        if variable.name == ELEMENT:
            unit = [float(k == variable.index) for k in range(self.size(type_))]
            return vector(unit) if type_.kind == "space" else variable.index
        match type_.kind:
            case "space":
                return vector([part(k, REAL) for k in range(self.size(type_))])
            case "Sample":
                return tuple([part(k, type_.element) for k in range(part(LENGTH, INT))])
            case "Dist":
                places = range(self.size(type_.element if type_.element.kind == "set" else type_))
                weights = [self.stored(variable, key, REAL, (*path, k, WEIGHT)) for k in places]
                points = places if type_.element.kind == "set" else [part(k, type_.element) for k in places]
                return normalised(list(zip(points, weights, strict=True)))
            case "Pair":
                return part(0, type_.args[0]), part(1, type_.args[1])
        raise Unsupported

    def store(self, variable: Term, key: Key, type_: Type, value: Value, path: Path = ()) -> None:
        """Take a value apart into cells."""
        if type_.kind in ("Dist", "function"):
            raise Unsupported
        if type_.kind == "Sample":
            self.put(Cell(variable, key, (*path, LENGTH), INT), len(value))
        if not (type_.args or type_.kind == "space"):
            self.put(Cell(variable, key, path, type_), value)
            return
        for k, part in enumerate(value if type_.args else axes(value)):
            own = type_.args[k if type_.kind == "Pair" else 0] if type_.args else REAL
            self.store(variable, key, own, part, (*path, k))

    def range(self, cell: Cell) -> Range:
        if (cell.path and cell.path[-1] in (LENGTH, WEIGHT)) or cell.variable is curves.RADIUS:
            return _NOT_NEGATIVE
        return self._ranges.get(
            cell.variable.name, _NOT_ZERO if cell.variable.name.startswith(curves.SCALE) else _ANY
        )

    def draw(self, cell: Cell) -> Value:
        """A simple value for a cell, within its range."""
        spend(6)
        random = self.random
        if not cell.type.is_number:
            return (
                random.randrange(self.size(cell.type)) if cell.type.kind == "set" else random.random() < 0.5
            )
        bold, allowed = random.random() < self.boldness, self.range(cell)
        options: Sequence[float]
        if cell.type is INT:
            options = _WIDER if bold else _SMALL
        elif cell.path[-1:] == (WEIGHT,):
            options = (_KEYED_WEIGHTS if cell.key else _WEIGHTS) if bold else (1.0,)
        elif cell.variable in self.schedules:
            options = _STEPS
        else:
            options = _BY_ROLE.get(cell.variable.name.partition(" ")[0]) or (_VARIED if bold else _PLAIN)
        if cell.key and type(cell.key[-1]) is int and cell not in self.cells:
            options = self._apart(cell, (*cell.key[:-1], cell.key[-1] - 1), options)
        if allowed is not _ANY:
            low, high = allowed.low, allowed.high
            edges = [low, high, low + 1, high - 1, (low + high) / 2]
            near = [x for x in edges if abs(x) < inf and (cell.type is REAL or x == int(x))]
            options = [x for x in options if allowed.holds(x)] or [x for x in near if allowed.holds(x)] or [0]
        return (int if cell.type is INT else float)(random.choice(options))

    def _apart(self, cell: Cell, previous: Key, options: Sequence[float]) -> Sequence[float]:
        """Losses that pull the same way leave no noise, so each mostly begins unlike the one before it."""
        if not cell.variable.name.startswith((curves.SLOPE, curves.CENTRE)):
            return options
        other = self.cells.get(cell._replace(key=previous))
        if other is None or self.random.random() > _APART:
            return options
        return [x for x in options if x != other and x * other <= 0]


class Unsupported(Exception):
    """A term has no value in floating point. The symbolic search may still deal with it."""


def is_landmark(cell: Cell) -> bool:
    """Does it say where a function bends? It then keeps to the values that are drawn, which are probed."""
    return cell.variable.name.startswith((curves.CENTRE, curves.RADIUS.name))


def normalised(outcomes: Sequence[tuple[Value, float]]) -> Value:
    whole = sum([weight for _, weight in outcomes])
    if whole <= 0 or any(weight < 0 for _, weight in outcomes):
        raise ValueError("these are not weights")
    return tuple([(point, weight / whole) for point, weight in outcomes if weight])


@cache
def _is_table(function: Type) -> bool:
    return function.result.kind != "function" and all(map(curves.is_discrete, function.parameters))
