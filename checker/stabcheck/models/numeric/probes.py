"""The values at which a quantifier is tried: all of them if they are few, and else some telling ones."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from math import ceil, floor

from stabcheck.models.exact.equations import conjuncts
from stabcheck.models.exact.quantifiers import limits, opened
from stabcheck.models.exact.symmetry import is_orderless, repeated, tallies
from stabcheck.models.exact.work import spend
from stabcheck.models.numeric.operations import UNDEFINED, unordered_draws
from stabcheck.models.numeric.vectors import axes, moved, vector
from stabcheck.models.numeric.world import FIRST_KEY, LAST_KEY, Unsupported, Value, World, normalised
from stabcheck.terms.build import integer, le
from stabcheck.terms.term import Term, apply, lam, op, subterms
from stabcheck.terms.types import INT, PROP, REAL, Type

Env = tuple[Value, ...]  # the values of the bound variables, innermost last
Code = Callable[[World, Env], Value]
Compiler = Callable[[Term], Code]

FAR = 256.0
_NEAR = 1 / 256
# These include each place at which a function of a family may bend.
_ALONE, _ANCHORED = (0.0, 1.0, -1.0, 0.5, 2.0, FAR), (0.5, -1.0, -2.0, -FAR)
_NEAR_ZERO = (1 / 16, -1 / 16)
_MAX_ANCHORS = 2
_MAX_ROWS = 256
_FEW = 8


def law_for(compiled: Compiler, law: Term, sample: Term, body: Term) -> Code:
    """The code of a law, which leaves out the order of independent draws if the body does not see it."""
    ordered = compiled(law)
    if law.op != "iid":
        return ordered
    one, count = map(compiled, law.args)

    def run(world: World, env: Env) -> Value:
        if is_orderless(sample, law.args[1], body, world.learners):
            return unordered_draws(one(world, env), count(world, env))
        return ordered(world, env)

    return run


@cache
def candidates(compiled: Compiler, binder: Term) -> Code:
    """The code that lists the values to try for the variable of a `forall` or a `sup`."""
    (variable,), first = opened(binder.args[0])
    whole = (
        first if binder.op == "forall" else op("and", first, op("eq", *[apply(binder.args[1], variable)] * 2))
    )
    type_ = variable.type
    known = limits(variable, first if binder.op == "forall" else op("not", first))
    for kind, limit in known:
        if kind == "support":
            law = law_for(compiled, limit, variable, whole)
            return lambda world, env: [point for point, _ in law(world, env)]
        code = compiled(limit)
        if kind == "eq":
            return lambda world, env: [code(world, env)]
        if kind == "length":
            return lambda world, env: _samples(
                world, type_.element, code(world, env), is_orderless(variable, limit, whole, world.learners)
            )
    if type_ is INT:
        lows, highs = ([compiled(x) for kind, x in known if kind == end] for end in ("low", "high"))
        entries = [compiled(lam([variable], each).args[0]) for each in schedules(binder)]

        def integers(world: World, env: Env) -> Sequence[int]:
            found = _integers(world, [f(world, env) for f in lows], [f(world, env) for f in highs])
            if entries:
                spend(2 * len(found))
                with suppress(*UNDEFINED):
                    return list({tuple([f(world, (*env, k)) for f in entries]): k for k in found}.values())
            return found

        return integers
    if type_.is_space:
        anchors = [compiled(each) for each in _anchors(variable, whole)[:_MAX_ANCHORS]]
        # A bound on a generating function is tight at 0.
        grows = type_ is REAL and any(each.op == "exp" for each in subterms(whole))
        ends = [compiled(each) for each in _ends(variable, first) if grows and binder.op == "forall"]
        return lambda world, env: [
            *_points(world, env, type_, anchors),
            *_NEAR_ZERO * grows,
            *[sign * end(world, env) for end in ends for sign in (1, -1)],
        ]
    return lambda world, _: some_values(world, type_)


def schedules(formula: Term) -> list[Term]:
    """Calls such as a step size α(t), if a statement about all vectors reads the time only through them.

    It is slow to test, and need not be tested twice for the same values.
    """
    if formula.op != "forall" or formula.args[0].type.parameters != (INT,):
        return []
    (time,), body = opened(formula.args[0])
    if body.op != "implies" or body.args[0] is not le(integer(0), time):
        return []
    parts = list(subterms(body.args[1]))
    calls = [x for x in parts if x.op == "apply" and x.args[1:] == (time,) and x.args[0].op == "var"]
    slow = any(x.op == "forall" and x.args[0].type.parameters[0].is_space for x in parts)
    plain = all(x in calls and x.type is REAL for x in parts if time in x.args)
    return calls if slow and plain else []


def _integers(world: World, lows: list[float], highs: list[float]) -> Sequence[int]:
    if lows and highs:
        return range(ceil(max(lows)), floor(min(highs)) + 1)
    world.sampled = True
    low = ceil(max(lows)) if lows else floor(min([*highs, FIRST_KEY + 1])) - 2
    return range(low, floor(min([*highs, max(LAST_KEY, low + 1) + 1])) + 1)


def _ends(variable: Term, formula: Term) -> list[Term]:
    """The limits that a premise sets on a real, as in `|λ| <= 1 / b`. The usual points may all lie beyond."""
    guards = conjuncts(formula.args[0]) if formula.op == "implies" else ()
    limited = [x.args for x in guards if x.op == "le" and x.args[0] in (variable, op("abs", variable))]
    return [end for _, end in limited if end.free and variable not in end.free]


def _anchors(variable: Term, body: Term) -> list[Term]:
    """The other points at which the body applies a function that it also applies to the variable.

    A comparison of the two is at its tightest when they are close.
    """
    calls: list[Term] = []
    inner: set[Term] = {variable}
    pending, seen = [body], set()
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            if term.op == "lam":
                inner.update(opened(term)[0])
            calls += [term] * (term.op == "apply")
            pending += [opened(term)[1]] if term.op == "lam" else term.args
    places = {(call.args[0], k) for call in calls for k, arg in enumerate(call.args) if variable in arg.free}
    found = [
        arg
        for call in calls
        for k, arg in enumerate(call.args)
        if (call.args[0], k) in places and arg.type is variable.type and arg.free.isdisjoint(inner)
    ]
    return list(dict.fromkeys(found))


def _points(world: World, env: Env, type_: Type, anchors: Sequence[Code]) -> list[Value]:
    world.sampled = True
    # The coordinates of a family do not interact, so the diagonal serves for all of them at once.
    diagonal: Value = 1.0 if type_ is REAL else vector([1.0] * world.size(type_))
    points = [step * diagonal for step in (_ANCHORED if anchors else _ALONE)]
    points += moved(0.0 * diagonal, [FAR]) if len(axes(diagonal)) > 1 and not anchors else []
    points += world.suspects.get(type_, ())
    for anchor in anchors:
        with suppress(*UNDEFINED):
            points += moved(anchor(world, env), (_NEAR, -_NEAR))
    return points


def _samples(world: World, element: Type, count: int, orderless: bool = False) -> list[Value]:
    entries = some_values(world, element)
    if count < 0:
        return []
    if orderless:
        return [repeated(entries, shares) for shares, _ in tallies(len(entries), count)]
    if len(entries) ** min(count, 64) <= _MAX_ROWS and (element.kind == "set" or count < 2):
        return list(product(entries, repeat=count))
    world.sampled = True
    spend(_FEW * count)
    return [tuple([entries[hash((row, k)) % len(entries)] for k in range(count)]) for row in range(_FEW)]


def some_values(world: World, type_: Type) -> Sequence[Value]:
    if type_.kind == "set":
        return range(world.size(type_))
    if type_ is PROP:
        return False, True
    if (
        type_.kind == "function"
        and type_.result is PROP
        and [each.kind for each in type_.parameters] == ["set"]
    ):
        return [row.__getitem__ for row in product((False, True), repeat=world.size(type_.parameters[0]))]
    world.sampled = True
    match type_.kind:
        case "Int":
            return 0, 1, 2
        case "Real":
            return 0.0, 1.0, -2.0
        case "space":
            return [vector([x, *[abs(x)] * (world.size(type_) - 1)]) for x in (0.0, 1.0, -2.0)]
        case "Pair":
            return list(product(*[some_values(world, each) for each in type_.args]))
        case "Sample":
            return [each for count in range(4) for each in _samples(world, type_.element, count)]
        case "Dist":
            points = some_values(world, type_.element)
            return [normalised([(x, 1.0) for x in points]), *[((x, 1.0),) for x in points]]
        case "function":
            results = some_values(world, type_.result)
            return [_scrambled(results, seed) for seed in range(_FEW)]
    raise Unsupported


def _scrambled(results: Sequence[Value], seed: int) -> Value:
    """A function with no pattern to it. Python hashes numbers alike in every process."""

    def call(*args: Value) -> Value:
        if any(map(callable, args)):
            raise Unsupported
        return results[hash((seed, args)) // 7 % len(results)]

    return call
