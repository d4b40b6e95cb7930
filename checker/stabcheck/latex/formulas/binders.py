"""The operators that bind variables: sums, extremes, integrals, quantifiers and expectations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from stabcheck.errors import Span
from stabcheck.latex.formulas import build, sets, words
from stabcheck.latex.formulas.asides import shared_limits
from stabcheck.latex.formulas.atoms import Atom, Row, ambiguous, everything, extent, has, hull, split, unread
from stabcheck.latex.formulas.names import joint_label, name_of
from stabcheck.latex.formulas.ranges import ranging
from stabcheck.latex.formulas.shapes import Infix, Listing, Series, Shape, Term, atoms_of, lone_atom
from stabcheck.latex.formulas.spelling import chance_operator, is_bracket
from stabcheck.latex.formulas.vocabulary import ANY_TYPE, Factor
from stabcheck.syntax import tree
from stabcheck.syntax.tree import Expression

if TYPE_CHECKING:
    from stabcheck.latex.formulas.reader import Reader

_LAWS = {
    **dict.fromkeys(["N", "Normal"], "normal"),
    **dict.fromkeys(["Lap", "Laplace"], "laplace"),
    **dict.fromkeys(["Ber", "Bern", "Bernoulli"], "bernoulli"),
    **dict.fromkeys(["U", "Unif", "Uniform", "unif"], "uniform"),
}


def series(reader: Reader, found: Series) -> Expression:
    operator = found.operator
    kind, span = operator.text, hull([operator.span, extent([*atoms_of(found.body)])])

    def body() -> Expression:
        if kind in ("exists", "forall"):
            return _event(reader, found.body)
        value = reader.meaning(found.body)
        return build.negative(value, value.span) if found.is_negated else value

    if kind in words.LIMITS or kind == "list" or _is_infinite(operator):
        return _unknown_operator(reader, operator, body, span)
    if kind != "E":
        whole = ranging(reader, kind, split(operator.below, "comma"), operator.above, operator.span, body)
        if kind == "prod" and found.body.runs and not lone_atom(found.body):
            _refuse_unrelated_last_factor(whole, found.body)
        if kind in words.EXTREMES and found.body.runs:
            _refuse_signed_last_factor(reader, whole, found.body)
        return whole._replace(span=span)
    if (
        any(each.text == "E" and each.font == operator.font for each in [*atoms_of(found.body)][1:])
        and found.body.runs
    ):
        raise ambiguous("how far this expectation reaches", span)
    with _drawing(reader, operator) as draws:
        return build.binding("E", draws, [], body(), span) if draws else tree.Random("E", body(), (), span)


def _refuse_unrelated_last_factor(product: tree.Binding, body: Term) -> None:
    """In `∏_i a_i x` and `∏_i a_i ∏_j b_j` the last factor may be meant once, and not once for each i."""
    if not isinstance(product.body, tree.Product):
        return
    names, last = build.free_names(product.body.factors[-1]), body.runs[-1][-1]
    if last.kind == "fraction" and not body.series:  # one factor on the page, and several in the tree
        names |= {name_of(each) for each in everything([last]) if each.is_name}
    if names.isdisjoint(name.text for each in product.binders for name in each.names):
        raise ambiguous("how far this product reaches", product.span)


def _refuse_signed_last_factor(reader: Reader, extreme: tree.Binding, body: Term) -> None:
    """In `max_i a_i · c` and `max_i a_i ∑_j b_j` the last factor may stand outside, which matters below 0."""
    is_set_apart = has(body.operators[-1:], "times") or (body.series and not body.operators)
    if not (is_set_apart and isinstance(extreme.body, tree.Product)):
        return
    own = {name.text for each in extreme.binders for name in each.names}
    last = [*takewhile(lambda each: own.isdisjoint(build.free_names(each)), reversed(extreme.body.factors))]
    if not all(_is_never_negative(reader, each) for each in last):
        raise ambiguous(f"how far this `{extreme.kind}` reaches", extreme.span)


def _is_never_negative(reader: Reader, node: Expression) -> bool:
    """By its form, and what is declared of its symbols."""
    node = tree.unbracketed(node)
    if isinstance(node, tree.Number | tree.Norm) or build.is_call(node, "sqrt", "exp", "ind"):
        return True
    if build.is_call(node, "log"):
        return reader.vocabulary.numbers_of(node.arguments[0]) == "Nat"
    if isinstance(node, tree.Power):
        is_even = isinstance(node.exponent, tree.Number) and node.exponent.value % 2 == 0
        return is_even or _is_never_negative(reader, node.base)
    if isinstance(node, tree.Binding | tree.Random):
        return node.kind in ("Pr", "Var", "count") or _is_never_negative(reader, node.body)
    if isinstance(node, tree.Product) or (isinstance(node, tree.Sum) and "-" not in node.signs):
        parts = node.factors if isinstance(node, tree.Product) else node.terms
        return all(_is_never_negative(reader, each) for each in parts)
    return reader.vocabulary.is_never_negative(node)


def _is_infinite(operator: Atom) -> bool:
    is_endless = any(each.is_a("mark", "∞") for each in operator.above)
    is_over_numbers = any(each.font == "blackboard" and each.text in "NZ" for each in operator.below[2:3])
    return operator.text in ("sum", "prod") and (is_endless or is_over_numbers)


def _unknown_operator(
    reader: Reader, operator: Atom, body: Callable[[], Expression], span: Span
) -> Expression:
    """One that the language lacks, as a function of its limits and of its term as a function."""
    kind, below, vocabulary = operator.text, operator.below, reader.vocabulary
    what = {"list": "an ellipsis", "sum": "an infinite sum", "prod": "an infinite product"}.get(
        kind, f"`{kind}`"
    )
    if not below or not below[0].is_name or has(below, "comma", "mid") or len(below) == 2:
        raise unread(what, span)
    name, limits = kind, []
    for row in filter(None, (below[2:], operator.above)):
        is_fixed = all(each.kind in ("mark", "sign", "number") or each.font == "blackboard" for each in row)
        if is_fixed and (label := joint_label([replace(each, above=()) for each in row], row[-1].above)):
            name += f"_{label}"
        else:
            limits.append(reader.expression(row, span))
    if below[1:] and below[1].text not in ("=", "in", "→"):
        raise unread(what, span)
    variable = vocabulary.variable(below[0])
    binder = sets.binder(variable, tree.Name(ANY_TYPE, span))
    with vocabulary.binding([binder]):
        function = build.binding("fun", [binder], [], body(), span)
    return vocabulary.special(name, what, [*limits, function], span)


def reaching_right(term: Expression) -> list[tree.Name]:
    """The variables of the operators that end a term."""
    if isinstance(term, tree.Product):
        return reaching_right(term.factors[-1])
    if isinstance(term, tree.Call):
        return reaching_right(term.arguments[-1])
    if isinstance(term, tree.Binding):
        return [name for each in term.binders for name in each.names] + reaching_right(term.body)
    return []


def quantified(reader: Reader, listing: Listing) -> Expression:
    (quantifier, items), *others = listing.quantifiers
    rows, rest, span = (
        [[*atoms_of(each)] for each in items],
        listing._replace(quantifiers=others),
        quantifier.span,
    )
    whole = ranging(reader, quantifier.text, rows, (), span, lambda: event(reader, rest, span))
    return whole._replace(span=hull([span, whole.body.span]))


def over_set(reader: Reader, kind: str, listing: Listing, span: Span) -> Expression:
    """`max{e : x ∈ S, P}`, or `max{x ∈ S : P}`."""
    first, *others = [[*atoms_of(each)] for each in listing.items]
    items = [[*atoms_of(each)] for each in listing.qualifiers]
    if others:
        raise unread(f"`{kind}` of this set", span)
    if len(first) == 1 or has(first, "relation"):
        first, items = first[:1], [[*first, replace(first[0], kind="mid"), *items[0]], *items[1:]]
    return ranging(reader, kind, items, (), span, lambda: reader.expression(first, span))


def integral(reader: Reader, atom: Atom) -> Expression:
    (body, (letter,)), span = atom.parts, atom.span
    if not (atom.below and atom.above and letter.is_bare):
        raise unread("an integral that is not over an interval", span)
    low = atom.below[2:] if atom.below[:2] == (letter, Atom("relation", "=", span)) else atom.below
    ends = build.interval(reader.expression(low, span), reader.expression(atom.above, span), span)
    binder = tree.Binder((reader.vocabulary.variable(letter),), "from", ends, span)
    with reader.vocabulary.binding([binder._replace(relation=":", domain=tree.Name("Real", span))]):
        return build.binding("integral", [binder], [], reader.expression(body, span), span)


def chance(reader: Reader, kind: str, run: Row) -> Factor:
    """E, Pr or Var before a bracket."""
    operator = run[0]
    if len(run) == 1 or not is_bracket(run[1]):
        raise unread(f"`{kind}` with no bracket after it", operator.span)
    fence, span = run[1], extent(run[:2])
    if fence.below or (kind == "E" and fence.above):
        raise ambiguous("a script after the bracket of an expectation", span)
    if kind == "E" and fence.text == "()" and run[2:] and _may_go_on(reader, fence, run[2:]):
        raise ambiguous("how far this expectation reaches", span)
    with _drawing(reader, operator) as draws:
        listing = reader.listing(fence.parts[0], span)
        inside = listing._replace(qualifiers=(), separator=None)
        if (kind != "Pr" and inside.only is None) or (listing.separator and listing.separator.text != "|"):
            raise unread(f"a list inside `{kind}`", span)
        body = reader.meaning(inside.only) if kind != "Pr" and inside.only else event(reader, inside, span)
        given = [_event(reader, each) for each in listing.qualifiers]

    def over(kind: str, body: Expression) -> Expression:
        return (
            build.binding(kind, draws, [], body, span)
            if draws
            else tree.Random(kind, tree.unbracketed(body), (), span)
        )

    if not given:
        return Factor(over(kind, body), 2, fence.above)
    are_events = [
        isinstance(each, tree.Comparison | tree.Connective) or reader.vocabulary.is_event(each)
        for each in given
    ]
    if not any(are_events) and not draws:
        return Factor(tree.Random(kind, tree.unbracketed(body), tuple(given), span), 2, fence.above)
    if not all(are_events) or kind == "Var":
        raise unread("this conditioning", span)
    condition = build.connective("and", given)
    if kind == "Pr":
        both = build.connective("and", [body, condition])
    else:
        both = build.product([build.call("ind", [condition], span), body], "**", span)
    return Factor(
        tree.Bracket(build.quotient(over(kind, both), over("Pr", condition), span), span), 2, fence.above
    )


def _may_go_on(reader: Reader, bracket: Atom, rest: Row) -> bool:
    """In `𝔼 (X - m) Y` the brackets may only hold the difference together."""
    is_sum = has(bracket.parts[0], "sign") and not has(bracket.parts[0], "mid")
    return rest[0].kind == "fence" or (is_sum and not chance_operator(rest, reader.vocabulary))


def event(reader: Reader, listing: Listing, span: Span) -> Expression:
    """A proposition, or several that commas join."""
    if listing.quantifiers:
        return quantified(reader, listing)
    if listing.separator:
        raise unread(f"`{listing.separator.text}` in this place", span)
    for error in shared_limits([[*atoms_of(each)] for each in listing.items]):
        raise error
    return build.connective("and", [_event(reader, each) for each in listing.items])


def _event(reader: Reader, found: Shape) -> Expression:
    """Where an event is due, the operations on sets are those of logic."""
    texts = {each.text for each in found.operators} if isinstance(found, Infix) else set()
    if isinstance(found, Infix) and (texts <= {"∩", "and"} or texts <= {"∪", "or"}):
        parts = [_event(reader, each) for each in found.operands]
        return build.connective("and" if texts <= {"∩", "and"} else "or", parts)
    atom = lone_atom(found)
    if atom and [each.text for each in atom.above] == ["c"]:
        return build.connective(
            "not", [event(reader, reader.listing([replace(atom, above=())], atom.span), atom.span)]
        )
    if atom and is_bracket(atom) and atom.is_bare and (atom.text == "{}" or not has(atom.parts[0], "comma")):
        return event(reader, reader.listing(atom.parts[0], atom.span), atom.span)
    return reader.meaning(found)


@contextmanager
def _drawing(reader: Reader, operator: Atom) -> Iterator[list[tree.Binder]]:
    """Bind what the subscript of an E or a Pr draws."""
    span, vocabulary = operator.span, reader.vocabulary
    if operator.above or not any(each.is_a("relation", "~") for each in operator.below):
        vocabulary.check_measure(operator)
        yield []
        return
    draws: list[tree.Binder] = []
    waiting: list[Atom] = []
    with ExitStack() as scopes:
        for item in split(operator.below, "comma"):
            head, *law = split(item, "relation")
            is_pattern = len(head) == 1 and head[0].is_a("fence", "()")
            waiting += [each for each in head[0].parts[0] if each.kind != "comma"] if is_pattern else head
            if (
                len(head) != 1
                or len(law) > 1
                or not all(each.is_name for each in waiting)
                or (law and item[1].text != "~")
            ):
                raise unread("this draw", span)
            if law:
                names = tuple(map(vocabulary.variable, waiting))
                draws.append(tree.Binder(names, "~", distribution(reader, law[0], span), span, is_pattern))
                scopes.enter_context(vocabulary.binding(draws[-1:]))
                waiting = []
        if waiting:
            raise unread("a variable with no distribution", waiting[0].span)
        yield draws


def distribution(reader: Reader, row: Row, span: Span) -> Expression:
    """What follows `~`."""
    if len(row) == 1 and row[0].is_a("fence", "[]", "{}") and row[0].is_bare:
        return _uniform(reader, row[0])
    return (
        law.expression
        if (law := named_law(reader, row)) and law.length == len(row)
        else reader.expression(row, span)
    )


def named_law(reader: Reader, run: Row) -> Factor | None:
    if len(run) < 2 or run[0].text not in _LAWS or not run[0].is_bare or run[1].kind != "fence":
        return None
    if reader.vocabulary.owns(run[0]) or not run[1].is_bare:
        return None
    name, span = _LAWS[run[0].text], extent(run[:2])
    if name == "uniform":
        return Factor(_uniform(reader, run[1]), 2)
    arguments = reader.arguments(run[1].parts[0], span)
    if name == "laplace" and len(arguments) == 1:
        arguments.insert(0, build.number(0, span))
    return Factor(build.call(name, arguments, span), 2)


def _uniform(reader: Reader, fence: Atom) -> Expression:
    (inside,), span = fence.parts, fence.span
    if fence.text != "{}" and len(split(inside, "comma")) == 2:
        return build.call("uniform", reader.arguments(inside, span), span)
    if fence.text == "()" and len(inside) == 1 and inside[0].kind == "fence":
        return _uniform(reader, inside[0])
    domain, conditions = sets.range_of(reader, inside if fence.text == "()" else [fence], span)
    if domain is None or conditions(tree.Name("member", span)):
        raise unread("the uniform distribution on this set", span)
    return build.call("uniform", [domain], span)
