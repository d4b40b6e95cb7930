"""Giving types, from use, to the parameters of a displayed definition and to variables with no range."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

from stabcheck.elaborate.sorts import Sort
from stabcheck.errors import InputError, Span
from stabcheck.latex.declared.vocabulary import WHOLE_LETTERS, Declared
from stabcheck.latex.formulas.atoms import Atom, Row, ambiguous, extent, hull
from stabcheck.latex.formulas.build import compound_type, name_in
from stabcheck.latex.formulas.indices import INDEX_LETTERS, bracket_after, is_bracketed
from stabcheck.latex.formulas.names import declared_name
from stabcheck.latex.formulas.reader import Reader
from stabcheck.latex.formulas.spelling import prepared
from stabcheck.latex.formulas.symbols import UPRIGHT_FONTS
from stabcheck.latex.formulas.vocabulary import ANY_SPACE, ANY_TYPE
from stabcheck.latex.kinds import Inference, Kind
from stabcheck.latex.writing import names_in, nodes_in, rebuilt
from stabcheck.syntax import tree


def typed(
    expression: tree.Expression, vocabulary: Declared, indices: Set[str] = frozenset()
) -> tree.Expression:
    """`indices` are natural numbers if they are numbers at all."""
    if not names_in(expression) & {ANY_TYPE, ANY_SPACE}:
        return expression
    inference = Inference(vocabulary.named_sort)
    inference.expression(expression)
    inference.finish()
    bindings = [each for each in nodes_in(expression) if isinstance(each, tree.Binding)]
    ranging = {id(binder) for each in bindings if each.kind != "fun" for binder in each.binders}

    def visit(node: Any) -> Any:
        if not (isinstance(node, tree.Binder) and name_in(node.domain) in (ANY_TYPE, ANY_SPACE)):
            return rebuilt(node, visit)
        (name,) = node.names
        symbol, own = inference.bound[id(name)], vocabulary.named_sort(name.text)
        kind = symbol.kind.root
        if kind.is_finite and kind.tag == "number":
            raise InputError(f"the range of `{name.text}` is not known", name.span, "write its limits")
        if own and not kind.tag:
            return node._replace(domain=type_tree(own, name.span))
        if kind.tag == "number" and (symbol.is_whole or name.text in indices):
            return node._replace(domain=tree.Name("Nat", name.span))
        domain = _type(kind, name, vocabulary)
        may_be_whole = own.is_integer if own else name.text in WHOLE_LETTERS
        if name_in(domain) == "Real" and id(node) in ranging and may_be_whole:
            hint = f"write `{name.text} \\in \\mathbb{{N}}` or `{name.text} \\in \\mathbb{{R}}`"
            raise ambiguous(f"whether `{name.text}` runs over integers or real numbers", name.span, hint)
        if isinstance(domain, tree.Arrow) and all(
            inference.is_whole(each) for call in symbol.calls for each in call
        ):
            domain = domain._replace(parameters=tuple(tree.Name("Nat", name.span) for _ in domain.parameters))
        return node._replace(domain=domain)

    result: tree.Expression = visit(expression)
    return result


def _type(kind: Kind, name: tree.Name, vocabulary: Declared) -> tree.Expression:
    kind, span = kind.root, name.span
    spaces = [each for each in vocabulary.types() if each.kind == "space"]
    if kind.tag == "number" or (kind.is_linear and not kind.tag):
        return tree.Name("Real", span)
    if sort := kind.declared or (spaces[0] if kind.tag == "vector" and len(spaces) == 1 else None):
        return type_tree(sort, span)
    if not kind.parts and kind.tag != "Prop":
        hint = "declare a given of that name, or write the formula in an annotation"
        raise InputError(f"the type of `{name.text}` does not follow from its use", span, hint)
    return compound_type(kind.tag, [_type(each, name, vocabulary) for each in kind.parts], span)


def type_tree(sort: Sort, span: Span) -> tree.Expression:
    return compound_type(
        sort.kind if sort.args else str(sort), [type_tree(each, span) for each in sort.args], span
    )


def definition(reader: Reader, vocabulary: Declared, left: Row, right: Row, relation: Span) -> tree.Def:
    """A letter in the subscript or the brackets of the left side is a parameter."""
    left = prepared(left, vocabulary)
    head, bracket = left[0], bracket_after(left)
    if not head.is_name or len(left) != 1 + bool(bracket) or (bracket and not bracket.is_bare):
        raise InputError("this is not a name with its parameters, so it cannot be defined", extent(left))
    below, above = _letters(head.below), _letters(head.above)
    listed = _letters(bracket.parts[0]) if bracket else []
    name = declared_name(replace(head, below=() if below else head.below, above=() if above else head.above))
    if name is None or (bracket and not listed):
        raise InputError("the parameters of a definition must be letters", extent(left))
    binders = []
    for variable in map(vocabulary.variable, [*below, *above, *listed]):
        sort = vocabulary.named_sort(variable.text)
        domain = type_tree(sort, variable.span) if sort else tree.Name(ANY_TYPE, variable.span)
        binders.append(tree.Binder((variable,), ":", domain, variable.span))
    with vocabulary.binding(binders):
        body = reader.expression(right, relation)
    span = hull([extent(left), extent(right)])
    whole = typed(
        tree.Binding("fun", tuple(binders), None, body, span),
        vocabulary,
        {each.text for each in below} & INDEX_LETTERS,
    )
    assert isinstance(whole, tree.Binding)
    return tree.Def("def", tree.Name(name, head.span), whole.binders, None, (), whole.body, span)


def _letters(row: Row) -> list[Atom]:
    """The letters of a list that holds nothing else."""
    inside = row[0].parts[0] if is_bracketed(row) else row
    found = [each for each in inside if each.kind not in ("comma", "mid")]
    are_letters = all(
        each.kind == "letter" and each.font not in UPRIGHT_FONTS and not each.above for each in found
    )
    return found if are_letters else []
