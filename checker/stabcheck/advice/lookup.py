"""Finding a theorem of the bundled library that closes a step.

Elaborating the library takes seconds, so the theorems are first sifted by how their claims are written.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from stabcheck.advice.scene import Scene
from stabcheck.elaborate.layout import library_files, locate
from stabcheck.elaborate.project import Loader, Module
from stabcheck.elaborate.statements import Statement, UseTheorem
from stabcheck.prove.clauses import theorem_label
from stabcheck.prove.effort import DIRECT
from stabcheck.prove.reasons import reasons_for
from stabcheck.prove.search import Search
from stabcheck.syntax import tree
from stabcheck.terms.term import Term

_MOST_TRIED = 3
_BUDGET_SHARE = 5
_LARGEST_GOAL = 1500

# The operators that tell one kind of claim from another, by the words and the nodes that stand for them.
_BY_WORD = {
    **{each: (each,) for each in ("exp", "log", "sqrt", "sum", "prod")},
    **dict.fromkeys(("replace", "remove"), ("replace",)),  # a convention may choose between them
    **dict.fromkeys(("sup", "inf", "max", "min"), ("sup",)),
    "E": ("expect",),
    "Pr": ("expect", "ite"),
}
_BY_NODE: Mapping[type, str] = {tree.Norm: "abs", tree.Inner: "inner", tree.Conditional: "ite"}
_TELLING = {*_BY_NODE.values(), *(each for operators in _BY_WORD.values() for each in operators)}


class _Entry(NamedTuple):
    load: Callable[[], Module]
    name: str
    features: Counter[str]


def closing_theorem(search: Search, scene: Scene) -> str | None:
    """Advice to cite such a theorem."""
    goal, context, user = scene.demand.goal, scene.context, scene.statement
    if user.module.startswith("library/") or goal.size > _LARGEST_GOAL:
        return None
    for module, statement in islice(_candidates(Counter(_operators(goal)), user), _MOST_TRIED):
        reasons = reasons_for([UseTheorem(statement, {}, {}, (), user.span)], goal, context)
        theorem = search.attempt(goal, context.because(reasons), DIRECT, _BUDGET_SHARE)
        if theorem and theorem_label(statement.key) in theorem.labels:
            return f"`by {statement.name}`, with `import {module}`, would close this step"
    return None


def _candidates(wanted: Counter[str], user: Statement) -> Iterator[tuple[str, Statement]]:
    """The theorems whose claims are built much as the goal is, the most alike first."""

    def unlikeness(entry: _Entry) -> tuple[int, int]:
        features = entry.features
        return len(features.keys() ^ wanted.keys()), ((features - wanted) + (wanted - features)).total()

    for entry in sorted(_library(), key=unlikeness) if wanted else ():
        if unlikeness(entry)[0] >= len(entry.features.keys() & wanted.keys()):
            continue
        module = entry.load()
        for task in module.tasks_of(entry.name):
            conventions = task.statement.conventions.items()
            agrees = all(user.conventions.get(axis, choice) == choice for axis, choice in conventions)
            if agrees and task.expected == "proved":
                yield module.path.stem, task.statement
                break


def _operators(term: Term) -> Iterator[str]:
    if (name := "replace" if term.op == "remove" else term.op) in _TELLING:
        yield name
    for arg in term.args:
        yield from _operators(arg)


@cache
def _library() -> list[_Entry]:
    loader = Loader()
    paths = {path.stem: path for path in library_files()}
    items = {name: loader.read(locate(path)) for name, path in paths.items()}
    for name, path in paths.items():
        loader.provide(path, items[name])

    @cache
    def bodies(module: str) -> dict[str, tree.Expression]:
        """Of the definitions that it makes or imports."""
        found: dict[str, tree.Expression] = {}
        for node in tree.walk(items.get(module, ())):
            if isinstance(node, tree.Import):
                found |= {name: body for each in node.names for name, body in bodies(each.text).items()}
            elif isinstance(node, tree.Def):
                found[node.name.text] = node.body
        return found

    return [
        _Entry(partial(loader.load, path), item.name.text, Counter(_written(item.claim, bodies(name))))
        for name, path in paths.items()
        for item in items[name]
        if isinstance(item, tree.Theorem)
    ]


def _written(expression: tree.Expression, bodies: Mapping[str, tree.Expression]) -> Iterator[str]:
    """The operators that an expression will have, near enough: a name is taken for its last definition."""
    for node in tree.walk(expression):
        if type(node) in _BY_NODE:
            yield _BY_NODE[type(node)]
        elif isinstance(node, tree.Binding | tree.Random):
            draws = sum(len(each.names) for each in node.binders) if isinstance(node, tree.Binding) else 1
            outer, *inner = _BY_WORD.get(node.kind, ("",))
            yield from filter(None, [*[outer] * draws, *inner])
        elif isinstance(node, tree.Name) and node.text in bodies:
            yield from _written(bodies[node.text], {k: body for k, body in bodies.items() if k != node.text})
        elif isinstance(node, tree.Name) and node.text not in ("max", "min", "E"):
            yield from _BY_WORD.get(node.text, ())
