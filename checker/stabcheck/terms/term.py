"""Terms: immutable, typed, shared and beta-normal.

Bound variables have no names, so renaming is equality and substitution cannot capture. Two terms
are equal exactly when they are the same object. Sets of terms iterate in an order that changes from
run to run: sort by `digest` wherever the order could show.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from zlib import crc32

from stabcheck.errors import StabcheckError
from stabcheck.terms.signatures import BINDER_POSITIONS, result_type
from stabcheck.terms.types import INT, REAL, Type, function_type, substitute_type


class TermError(StabcheckError):
    """An attempt to build an ill-typed term."""


class Term:
    """`op` is var, bound, num, lam, apply, or an operator of `signatures.py`."""

    __slots__ = ("args", "depth", "digest", "free", "index", "loose", "name", "op", "size", "type", "value")

    op: str
    args: tuple[Term, ...]  # of a lam, its body; of an apply, the function and then its arguments
    type: Type
    name: str  # of a var
    index: int  # of a bound, how many parameters lie between it and its own; of a var, a serial
    value: Fraction  # of a num
    free: frozenset[Term]  # the vars in it
    loose: int  # how many enclosing parameters it reaches; 0 for a term that stands alone
    size: int  # written out as a tree
    depth: int
    digest: int  # the same in every process, unlike hash()

    def __reduce__(self) -> tuple[object, ...]:
        return _share, (self.op, self.args, self.type, self.name, self.index, self.value)

    def __repr__(self) -> str:
        if self.args:
            return f"{self.op}({', '.join(map(repr, self.args))})"
        leaves = {"var": self.name, "bound": f"#{self.index}", "num": str(self.value)}
        return leaves.get(self.op, self.op)


_ZERO = Fraction(0)
_NO_VARIABLES: frozenset[Term] = frozenset()
_REWRITTEN = frozenset({"apply", "first", "second", "real"})  # by `op`, depending on more than types
_leaves: dict[object, Term] = {}
_compounds: dict[str | Type, dict[tuple[Term, ...], Term]] = defaultdict(dict)
_result_type = cache(result_type)


@cache
def _text_digest(text: str) -> int:
    return crc32(text.encode())


def _share(
    op: str, args: tuple[Term, ...], type_: Type, name: str = "", index: int = 0, value: Fraction = _ZERO
) -> Term:
    if args:
        # The arguments fix the type, except that of a `lam`.
        table = _compounds[type_ if op == "lam" else op]
        return table.get(args) or table.setdefault(args, _compound(op, args, type_))
    leaf_key = (op, type_, name, index, value.numerator, value.denominator)
    if known := _leaves.get(leaf_key):
        return known
    new = Term()
    new.op, new.args, new.type, new.name, new.index, new.value = op, args, type_, name, index, value
    new.free = frozenset([new]) if op == "var" else _NO_VARIABLES
    new.loose, new.size, new.depth = index + 1 if op == "bound" else 0, 1, 1
    parts = (index, abs(value.numerator), value.denominator, value < 0, index < 0)
    new.digest = hash((_text_digest(op + name), type_.digest, *parts))
    return _leaves.setdefault(leaf_key, new)


def _compound(op: str, args: tuple[Term, ...], type_: Type) -> Term:
    new = Term()
    new.op, new.args, new.type, new.name, new.index, new.value = op, args, type_, "", 0, _ZERO
    free, loose, size, depth = args[0].free, 0, 1, 0
    digests = [_text_digest(op), type_.digest]
    for arg in args:
        if arg.free is not free and not arg.free <= free:
            free = arg.free if free <= arg.free else _united(free, arg.free)
        if arg.loose > loose:
            loose = arg.loose
        if arg.depth > depth:
            depth = arg.depth
        size += arg.size
        digests.append(arg.digest)
    if op == "lam":
        loose = max(0, loose - len(type_.parameters))
    new.free, new.loose, new.size, new.depth = free, loose, size, depth + 1
    new.digest = hash(tuple(digests))
    return new


@cache
def _united(first: frozenset[Term], second: frozenset[Term]) -> frozenset[Term]:
    """Many terms have the same variables, and a set takes more room than all the rest of a term."""
    return first | second


@cache
def var(name: str, type_: Type, serial: int = 0) -> Term:
    """A free variable. The serial tells apart variables that share a name."""
    return _share("var", (), type_, name, serial)


def num(value: Fraction | int, type_: Type = REAL) -> Term:
    """An exact numeral. The only one in a space is 0."""
    if not isinstance(value, Fraction | int):
        raise TermError(f"{value!r} is not an exact number")
    if not (type_ is REAL or (type_ is INT and value.denominator == 1) or (type_.is_space and value == 0)):
        raise TermError(f"{value} is not of type {type_}")
    return _share("num", (), type_, value=value if isinstance(value, Fraction) else Fraction(value))


def op(name: str, *args: Term) -> Term:
    """An operator or `apply` at these arguments.

    Five rewrites keep one spelling for each meaning: a function that is applied is unfolded, a pair
    that is taken apart gives its part, `real` moves down to the leaves, the inner product of reals is
    their product, and a binder takes a `lam`.
    """
    if known := _compounds[name].get(args):
        return known
    type_ = _result_type(name, tuple([arg.type for arg in args]))
    if type_ is None:
        raise TermError(f"{name} does not take ({', '.join(str(arg.type) for arg in args)})")
    if name == "apply" and args[0].op == "lam":
        return _fill(args[0].args[0], args[1:])
    if name in ("first", "second") and args[0].op == "pair":
        return args[0].args[name == "second"]
    if name == "real":
        return _real(args[0])
    if name == "inner" and args[0].type is REAL:
        name = "mul"
    elif name in BINDER_POSITIONS:
        args = tuple([_as_lam(arg) if k in BINDER_POSITIONS[name] else arg for k, arg in enumerate(args)])
    return _share(name, args, type_)


def _with_args(term: Term, args: tuple[Term, ...]) -> Term:
    """The same operator, at arguments of the same types."""
    return op(term.op, *args) if term.op in _REWRITTEN else _share(term.op, args, term.type)


def apply(function: Term, *args: Term) -> Term:
    return op("apply", function, *args)


def lam(parameters: Sequence[Term], body: Term) -> Term:
    """The function that takes these variables to `body`."""
    count = len(parameters)
    if body.loose or not count or len(set(parameters)) < count or any(p.op != "var" for p in parameters):
        raise TermError("a function needs distinct variables and a body that stands alone")
    inside = _abstracted(body, tuple(parameters), 0)
    return _share("lam", (inside,), function_type([p.type for p in parameters], body.type))


@cache
def _abstracted(term: Term, parameters: tuple[Term, ...], depth: int) -> Term:
    if term.free.isdisjoint(parameters):
        return term
    if term.op == "var":
        return _share("bound", (), term.type, index=depth + len(parameters) - 1 - parameters.index(term))
    inner = _inner(term, depth)
    args = [
        arg if arg.free.isdisjoint(parameters) else _abstracted(arg, parameters, inner) for arg in term.args
    ]
    return _with_args(term, tuple(args))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once."""
    for variable, value in values.items():
        if variable.op != "var" or variable.type is not value.type or value.loose:
            raise TermError(f"{value} cannot stand for {variable}")
    variables = frozenset(values)
    if term.free.isdisjoint(variables):
        return term
    return values.get(term) or _substituted(term, variables, dict(values))


def _substituted(term: Term, variables: frozenset[Term], done: dict[Term, Term]) -> Term:
    """The values stand alone, so the depth of a binder does not matter."""
    args = []
    for arg in term.args:
        args.append(
            arg if variables.isdisjoint(arg.free) else done.get(arg) or _substituted(arg, variables, done)
        )
    result = done[term] = _with_args(term, tuple(args))
    return result


def replace_terms(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace whole subterms that stand alone, outermost first."""
    done = dict(values)

    def walk(part: Term) -> Term:
        if part not in done and part.args:
            args = [walk(arg) for arg in part.args]
            done[part] = _with_args(part, (args[0],)) if part.op == "lam" else op(part.op, *args)
        return done.get(part, part)

    return walk(term)


def substitute_types(term: Term, types: Mapping[Type, Type]) -> Term:
    """Replace sets and spaces, all at once."""
    done: dict[Term, Term] = {}

    def walk(part: Term) -> Term:
        if part not in done:
            type_, args = substitute_type(part.type, types), tuple([walk(arg) for arg in part.args])
            if part.op == "num":
                done[part] = num(part.value, type_)
            elif part.op in ("var", "bound", "lam"):
                done[part] = _share(part.op, args, type_, part.name, part.index)
            else:
                done[part] = op(part.op, *args)
        return done[part]

    return walk(term) if types else term


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, outermost and leftmost first, those under binders included."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            pending += term.args[::-1]


@cache
def _shift(term: Term, by: int, depth: int = 0) -> Term:
    """The same term, moved under `by` more parameters. `depth` of its own parameters are around it."""
    if not by or term.loose <= depth:
        return term
    if term.op == "bound":
        return _share("bound", (), term.type, index=term.index + by)
    return _with_args(term, tuple([_shift(arg, by, _inner(term, depth)) for arg in term.args]))


@cache
def _fill(term: Term, values: tuple[Term, ...], depth: int = 0) -> Term:
    """The body of a function, with values in place of its parameters."""
    if term.loose <= depth:
        return term
    if term.op == "bound":
        if term.index - depth < len(values):
            return _shift(values[-1 - (term.index - depth)], depth)
        return _share("bound", (), term.type, index=term.index - len(values))
    inner = _inner(term, depth)
    return _with_args(
        term, tuple([arg if arg.loose <= inner else _fill(arg, values, inner) for arg in term.args])
    )


def _inner(term: Term, depth: int) -> int:
    """How many parameters are around the arguments of a term, if this many are around it."""
    return depth + len(term.type.args) - 1 if term.op == "lam" else depth


def _as_lam(function: Term) -> Term:
    if function.op == "lam":
        return function
    types = function.type.parameters
    parameters = [_share("bound", (), type_, index=len(types) - 1 - k) for k, type_ in enumerate(types)]
    return _share("lam", (apply(_shift(function, len(types)), *parameters),), function.type)


@cache
def _real(integer: Term) -> Term:
    if integer.op == "num":
        return num(integer.value)
    if integer.op in ("add", "mul", "abs", "min", "max"):
        return op(integer.op, *map(_real, integer.args))
    if integer.op == "ite":
        return op("ite", integer.args[0], *map(_real, integer.args[1:]))
    return _share("real", (integer,), REAL)
