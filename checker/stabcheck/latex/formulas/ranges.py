"""The limits of a sum and its like: which variables they bind, over what, and under which conditions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from stabcheck.errors import Span
from stabcheck.latex.formulas import build, sets
from stabcheck.latex.formulas.atoms import Atom, Row, ambiguous, everything, extent, has, split, unread
from stabcheck.latex.formulas.indices import INDEX_LETTERS
from stabcheck.latex.formulas.names import declared_name
from stabcheck.syntax import tree
from stabcheck.syntax.tree import Expression

if TYPE_CHECKING:
    from stabcheck.latex.formulas.reader import Reader

_COUNTED = ("sum", "prod")


class _Group(NamedTuple):
    """Some variables, with the range of each or else the item that speaks of them together."""

    letters: Sequence[Atom]
    range: sets.Range = sets.Range(None)
    condition: Row = ()
    is_guessed: bool = False  # nothing but its letters says that the range holds integers


def ranging(
    reader: Reader, kind: str, items: Sequence[Row], above: Row, span: Span, body: Callable[[], Expression]
) -> tree.Binding:
    """An operator with its variables and the conditions on them. `body` is read with those bound."""
    heads, conditions = _heads_and_conditions(list(items))
    if not all([*heads, *conditions]):
        raise unread(f"`{kind}` with no variable", span)
    vocabulary = reader.vocabulary
    binders: list[tree.Binder] = []
    guessed: list[tree.Binder] = []
    borrowed: list[tuple[tree.Binder, list[Expression]]] = []  # each with the set that it is said to lie in
    guards: list[Expression] = []
    with ExitStack() as scopes:
        while heads:
            group = _next_group(reader, kind, heads, () if binders else above)
            conditions = [group.condition, *conditions] if group.condition else conditions
            for letter in group.letters:
                if not letter.is_name:
                    raise unread("this range", letter.span)
                variable = vocabulary.variable(letter)
                domain = group.range.domain or vocabulary.unranged(kind, variable, conditions)
                binders.append(sets.binder(variable, domain))
                if isinstance(domain, tree.Interval) and (group.is_guessed or not group.range.domain):
                    guessed.append(binders[-1])
                scopes.enter_context(vocabulary.binding(binders[-1:]))
                guards += (own := group.range.conditions(variable))
                if isinstance(domain, tree.Interval) and not group.range.domain:
                    borrowed.append((binders[-1], own))
            if heads and not _binds_anew(heads[0], binders):
                heads, conditions = [], heads + conditions
        guards += [_condition(reader, each, span) for each in conditions]
        for binder, own in borrowed:
            vocabulary.check_borrowed_range(binder, own, guards)
        operator = build.binding(kind, binders, guards, body(), span)
    if len(items) == 1 and [each.kind for each in items[0]] == ["letter", "relation", "letter"] and not above:
        _refuse_pairs(reader, operator, items[0])
    for binder in guessed if kind not in _COUNTED else ():
        vocabulary.check_guessed_range(operator, binder)
    return operator


def _refuse_pairs(reader: Reader, operator: tree.Binding, condition: Row) -> None:
    """Under `i ≠ j` an operator was read as over i alone. That is sure only of a term in i and not in j."""
    first, relation, second = (each.text for each in condition)
    is_usual = (relation == "!=" and first < second) or (relation[0] in "<>" and first + second == "ij")
    other = reader.vocabulary.free_name(condition[2]) if is_usual and condition[2].is_bare else None
    names = build.free_names(operator.body)
    if other and (other in names or operator.binders[0].names[0].text not in names):
        hint = f"write `{first} : {first} … {second}` for a fixed `{second}`, or an operator for each letter"
        raise ambiguous(f"whether this runs over `{second}` too", extent(condition), hint)


def _condition(reader: Reader, row: Row, span: Span) -> Expression:
    """Here `i ∼ j` says that they are neighbours, and draws nothing."""
    if [each.text for each in row if each.kind == "relation"] != ["~"]:
        return reader.expression(row, span)
    sides = [reader.expression(each, span) for each in split(row, "relation")]
    return reader.vocabulary.special("adjacent", "`∼` in a range", sides, span)


def _heads_and_conditions(items: list[Row]) -> tuple[list[Row], list[Row]]:
    for position, item in enumerate(items):
        if has(item, "mid"):
            head, *conditions = split(item, "mid")
            return [*items[:position], head], [*conditions, *items[position + 1 :]]
    return items, []


def _binds_anew(item: Row, binders: Sequence[tree.Binder]) -> bool:
    """Does an item after the first bring another variable, or is it a condition on those before it?"""
    if not item[0].is_name or (item[1:] and item[1].kind != "relation"):
        return False
    bound = {each.names[0].text for each in binders}
    mentioned = [item[0]] if _gives_range(item) else [each for each in everything(item) if each.is_name]
    return not any(declared_name(each) in bound or each.text in bound for each in mentioned)


def _gives_range(item: Row) -> bool:
    return len(item) > 2 and item[0].is_name and item[0].is_bare and item[1].is_a("relation", "in", "=")


def _next_group(reader: Reader, kind: str, heads: list[Row], above: Row) -> _Group:
    """Take the next variables off `heads`."""
    letters: list[Atom] = []
    while heads and (len(heads[0]) == 1 or all(each.kind == "letter" for each in heads[0])):
        letters += heads.pop(0)
    head = heads.pop(0) if heads and (not letters or _gives_range(heads[0])) else []
    span = extent([*letters, *head])
    parts, relations = split(head, "relation"), [each.text for each in head if each.kind == "relation"]
    if relations == ["="] and len(parts[0]) == 1:
        return _Group([*letters, *parts[0]], sets.Range(_interval(reader, parts[1], heads, above, span)))
    if above and not head:
        last = reader.expression(above, span)
        return _Group(letters, sets.Range(None, lambda index: [build.comparison([index, last], ["<="])]))
    if above:
        raise unread("this range", span)
    if not head:
        return _Group(letters)
    if len(relations) > 1:
        return _between(reader, kind, head, parts, relations)
    if not relations or len(parts[0]) != 1:
        raise unread("this range", span)
    if relations == ["in"] and parts[0][0].is_a("fence", "()", "{}"):
        return _Group([each for each in parts[0][0].parts[0] if each.kind != "comma"], condition=head)
    if relations == ["in"]:
        return _Group([*letters, *parts[0]], sets.range_of(reader, parts[1], span, kind in _COUNTED))
    if parts[0][0].is_a("fence", "‖‖", "||") and len(inside := parts[0][0].parts[0]) == 1:
        return _Group(inside, condition=head)
    is_pair = relations == ["~"] and len(parts[1]) == 1
    return _Group([*parts[0], *parts[1]] if is_pair else parts[0], condition=head)


def _between(reader: Reader, kind: str, head: Row, parts: Sequence[Row], relations: Sequence[str]) -> _Group:
    """`1 ≤ i ≤ n`, or `1 ≤ i < j ≤ n`."""
    span = extent(head)
    if not set(relations) <= {"<", "<="} or any(len(each) != 1 for each in parts[1:-1]):
        raise unread("this range", span)
    letters = [each[0] for each in parts[1:-1]]
    if kind not in _COUNTED and not all(each.text in INDEX_LETTERS for each in letters):
        return _Group(letters, condition=head)

    def end(row: Row, relation: str, step: str) -> Expression:
        value = reader.expression(row, span)
        return value if relation == "<=" else build.total([value, build.number(1, span)], ["+", step], span)

    interval = build.interval(end(parts[0], relations[0], "+"), end(parts[-1], relations[-1], "-"), span)
    among = head[len(parts[0]) + 1 : -len(parts[-1]) - 1] if letters[1:] else ()
    return _Group(letters, sets.Range(interval), among, is_guessed=True)


def _interval(reader: Reader, low: Row, heads: list[Row], above: Row, span: Span) -> Expression:
    """`i = a` with `b` above it, or `i = a, …, b`."""
    if above:
        return build.interval(reader.expression(low, span), reader.expression(above, span), span)
    length = next((k + 2 for k, each in enumerate(heads[:2]) if has(each, "dots")), 0)
    if listed := sets.listed_range(reader, [low, *heads[:length]], span):
        del heads[:length]
        return listed
    raise unread("a range with no upper limit", span)
