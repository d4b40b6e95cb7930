"""Making formulas hold in a world: find a comparison that fails, and solve it for a cell that it reads."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from stabcheck.models.exact.work import remaining, spend
from stabcheck.models.numeric.compiler import compiled, cost
from stabcheck.models.numeric.curves import SCALE, SLOPE
from stabcheck.models.numeric.operations import NOISE, UNDEFINED, differences
from stabcheck.models.numeric.probes import FAR, Env, candidates
from stabcheck.models.numeric.vectors import Vector, axes
from stabcheck.models.numeric.world import WEIGHT, Cell, Unsupported, Value, World, is_landmark
from stabcheck.terms.build import forall
from stabcheck.terms.term import Term, apply, op, var
from stabcheck.terms.types import INT, REAL

_CELLS_TRIED = 5
_SHAKES = 1
_CHASES = 5  # repairs of one comparison at probes; a family that needs more does not meet it anywhere near
_COSTLY = 500  # work, to check one formula
_SECANTS = 12
_LARGEST = 100  # well below the far probes, so that no constant can be raised to satisfy those
_SMALLEST = 1 / _LARGEST  # nor lowered
_LARGEST_INTEGER = 40
_MAX_DENOMINATOR = 5_000
_GRIDS = (1, 2, 4, 10, 100, 1000)


class _Stuck(Exception):
    pass


def truth(world: World, formula: Term, env: Env = ()) -> bool | None:
    """None if the formula is undefined."""
    spend(2 + cost(formula))
    try:
        return bool(compiled(formula)(world, env))
    except UNDEFINED:
        return None


def holds(world: World, formula: Term) -> bool:
    if formula not in world.met:
        world.forget()
        before = remaining()
        try:
            if not truth(world, formula):
                return False
        except Unsupported:  # the exact evaluator will see to it
            world.blind = True
        if before - remaining() > _COSTLY:
            world.costly |= frozenset(world.read)
        world.met[formula] = world.read
        world.forget()
    return True


def repaired(world: World, formulas: Sequence[Term], kept: Sequence[Cell] = (), sweeps: int = 5) -> bool:
    """Change some cells, by preference not those to be `kept`. Do all the formulas then hold?"""
    repair = _Repair(world, kept)
    with suppress(_Stuck, *UNDEFINED):
        for _ in range(sweeps):
            for formula in formulas:
                if not holds(world, formula):
                    repair.enforce(formula, (), True)
            if all(holds(world, each) for each in formulas):
                return True
    return False


def _is_free(cell: Cell) -> bool:
    """May it be solved for? A curve that was scaled to fit would often be squashed flat."""
    return cell.type.is_number and not is_landmark(cell) and not cell.variable.name.startswith((SCALE, SLOPE))


def _pointwise(equation: Term) -> Term:
    """That two functions have the same values."""
    points = [var("#point", each, k) for k, each in enumerate(equation.args[0].type.parameters)]
    formula = op("eq", *[apply(side, *points) for side in equation.args])
    for point in points:
        formula = forall(point, formula)
    return formula


class _Repair:
    def __init__(self, world: World, kept: Sequence[Cell]) -> None:
        self._world, self._shakes = world, 0
        self._chased: Counter[Term] = Counter()
        self._changes = Counter(dict.fromkeys(kept, 2))

    def enforce(self, formula: Term, env: Env, wanted: bool) -> None:
        """Make one attempt to give a formula this truth value."""
        world = self._world
        if formula.op == "not":
            self.enforce(formula.args[0], env, not wanted)
        elif formula.op in ("and", "or", "implies"):
            parts = [
                (arg, wanted != (formula.op == "implies" and k == 0)) for k, arg in enumerate(formula.args)
            ]
            if (formula.op == "and") != wanted:
                parts = [parts[-1] if formula.op == "implies" else world.random.choice(parts)]
            for part, own in parts:
                if truth(world, part, env) is not own:
                    self.enforce(part, env, own)
        elif formula.op == "forall":
            body, values = formula.args[0].args[0], candidates(compiled, formula)(world, env)
            for value in values if wanted else [world.random.choice(values)]:
                with suppress(OverflowError):
                    if (wanted and body.op == "forall") or self._fails(body, (*env, value), wanted):
                        self.enforce(body, (*env, value), wanted)
        elif formula.op == "support" and wanted and formula.args[1].op == "var":
            variable = formula.args[1]
            point, _ = world.random.choice(compiled(formula.args[0])(world, env))
            world.store(variable, (), variable.type, point)
        elif formula.op == "eq" and formula.args[0].type.kind == "function" and not formula.loose:
            self.enforce(_pointwise(formula), env, wanted)
        elif formula.op == "same_law" and wanted:
            self._match(formula, env)
        else:
            self._adjust(formula, env, wanted)

    def _match(self, atom: Term, env: Env) -> None:
        """Bring two laws closer, by giving one cell after another a value that either of them draws."""
        world, distance = self._world, compiled(op("variation", *atom.args))
        world.forget()
        best = distance(world, env)
        cells = sorted(world.read, key=self._reluctance)
        points = [x for side in atom.args for x, _ in compiled(side)(world, env) if not isinstance(x, tuple)]
        for cell in cells:
            fitting = cell.type is atom.args[0].type.element and cell.path[-1:] != (WEIGHT,)
            for value in dict.fromkeys(
                points if fitting and points else [world.draw(cell), world.draw(cell)]
            ):
                old, reached = world.cells[cell], best
                world.put(cell, value)
                spend(cost(atom))
                with suppress(*UNDEFINED):
                    reached = distance(world, env)
                if reached < NOISE:
                    return
                if reached < best - NOISE:
                    best = reached
                else:
                    world.put(cell, old)

    def _fails(self, formula: Term, env: Env, wanted: bool) -> bool:
        spend(cost(formula))
        with suppress(ValueError, IndexError, ZeroDivisionError):
            return bool(compiled(formula)(self._world, env) != wanted)
        return True

    def _reluctance(self, cell: Cell) -> float:
        """A cell that little depends on is changed first, and one that gives the world its shape last."""
        readers = sum(cell in read for read in self._world.met.values())
        shaping = 2 * (cell.type is INT and cell.key == () and not cell.path) + (cell.path[-1:] == (WEIGHT,))
        shaping += is_landmark(cell) + (cell in self._world.costly)
        if cell in self._world.bounds:
            return 1.5 * self._world.random.random() - 1
        return readers / 2 + shaping + 2 * self._changes[cell] + 1.5 * self._world.random.random()

    def _adjust(self, atom: Term, env: Env, wanted: bool) -> None:
        world = self._world
        probes = [x for x in env if isinstance(x, float | Vector)]
        is_far = any(abs(x) >= FAR for each in probes for x in axes(each))
        self._chased[atom] += bool(probes)
        if self._chased[atom] > _CHASES:
            raise _Stuck
        world.forget()
        defined = truth(world, atom, env) is not None
        spend(4 * len(world.read))
        cells = sorted(world.read, key=self._reluctance)
        if all(cell.key == () and not cell.path for cell in cells) and not env:
            # A step size gives way to a bound, which would only have to be raised again.
            cells.sort(key=lambda cell: cell in world.bounds and cell in self._changes)
        solvable = defined and atom.op in ("le", "lt", "eq") and (wanted or atom.op != "eq")
        moved = False
        for cell in cells[:_CELLS_TRIED]:
            old = world.cells[cell]
            line = _Line(world, cell, atom, env) if solvable and _is_free(cell) else None
            for value in self._values(cell, line):
                if is_far and 0 < abs(value) < _SMALLEST:
                    continue
                world.put(cell, value)
                if truth(world, atom, env) is wanted or (line and line.settles_its_part()):
                    self._changes[cell] += 1
                    return
            # A cell that cannot do it alone goes as far as its range allows.
            world.put(cell, old if line is None or line.edge is None else line.edge)
            moved |= world.cells[cell] != old
        if not moved:
            self._shakes += 1
            if self._shakes > _SHAKES or not cells:
                raise _Stuck
            for cell in cells[:2]:
                world.put(cell, world.draw(cell))

    def _values(self, cell: Cell, line: "_Line | None") -> Iterator[Value]:
        world, old = self._world, self._world.cells[cell]
        draw_first = line is None or (
            line.is_inequality and world.random.random() < 0.3 and cell not in world.bounds
        )
        if line and not draw_first:
            yield from line.solutions()
        if line is None or line.is_inequality:
            yield from (x for x in dict.fromkeys(world.draw(cell) for _ in range(3)) if x != old)
        if line and draw_first:
            yield from line.solutions()


class _Line:
    """The difference of the two sides of a comparison, as one cell varies."""

    def __init__(self, world: World, cell: Cell, atom: Term, env: Env) -> None:
        self._world, self._cell, self._start = world, cell, world.cells[cell]
        self.is_inequality = atom.op != "eq"
        self.edge: Value = None  # the end of the cell's range, if the solution lies beyond it
        left, right = map(compiled, atom.args)

        def gaps() -> list[float]:
            spend(4 + cost(atom))
            return differences(atom.args[0].type, left(world, env), right(world, env))

        self._gaps: Callable[[], list[float]] = gaps
        first = gaps()
        self._part = next((k for k, x in enumerate(first) if x), 0)
        self._first = first[self._part]

    def settles_its_part(self) -> bool:
        """Of an equation between vectors or laws, one coordinate is solved at a time."""
        with suppress(*UNDEFINED):
            return not self.is_inequality and self._gaps()[self._part] == 0
        return False

    def _root(self) -> float | None:
        """By secants. A step out of the cell's range is halved, unless the line seems straight."""
        allowed, whole = self._world.range(self._cell), self._cell.type is INT
        x, height, slope = self._start, self._first, math.nan
        after = x + 1 if whole or allowed.holds(x + 1) else x / 2 or 0.5
        for _ in range(_SECANTS):
            self._world.put(self._cell, after)
            try:
                reached = self._gaps()[self._part]
            except UNDEFINED:
                if whole:
                    return None
                after = (x + after) / 2
                continue
            if reached == height or after == x:
                return None
            last, slope = slope, (reached - height) / (after - x)
            x, height, after = after, reached, after - reached / slope
            if not reached or whole or not abs(after) < 10 * _LARGEST or math.isclose(last, slope):
                break
            if not allowed.holds(after):
                after = (x + 3 * min(max(after, allowed.low), allowed.high)) / 4
        return float(after) if math.isfinite(after) else None

    def solutions(self) -> Iterator[Value]:
        """Simple values at the point where the comparison turns, or just past it."""
        if (root := self._root()) is None:
            return
        allowed, whole = self._world.range(self._cell), self._cell.type is not REAL
        if not allowed.low <= root <= allowed.high:
            edge = min(max(root, allowed.low), allowed.high)
            self.edge = (int(edge) if whole else edge) if allowed.holds(edge) else None
            return
        spend(20)
        simple = Fraction(root).limit_denominator(100 if self.is_inequality else _MAX_DENOMINATOR)
        exact = [float(simple)] * (abs(simple - root) < 1e-9)
        outward = 1 if root >= self._start else -1
        grids = _GRIDS[: 1 if whole else None] if self.is_inequality else ()
        past = [outward * (math.floor(outward * root * grid + 1e-9) + 1) / grid for grid in grids]
        close = [x for x in past if whole or abs(x - root) <= (abs(root) or 2) / 2]
        for x in list(dict.fromkeys([*exact, *close]))[:4]:
            if allowed.holds(x) and abs(x) <= (_LARGEST_INTEGER if whole else _LARGEST):
                yield from [x] if not whole else [int(x)] * (x == int(x))
