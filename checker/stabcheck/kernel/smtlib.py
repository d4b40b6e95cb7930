"""What the solver is asked: the premises and the negated goal, as quantifier-free SMT-LIB.

The connectives, comparisons, `+`, `*`, small whole powers, `if`, `min`, `max` and the absolute
value of a number keep their meaning. Any other term, or a huge product, becomes an unknown
function, chosen by the term's shape and applied to its largest parts that are free of bound
variables. So equal parts give equal sums, and the solver knows nothing else about a sum.

With `reals_only`, such a term is one unknown real, and so is an integer or an element of a set.
Either way every true interpretation is among those that the solver considers, so `unsat` is safe.

Only generated names and exact numerals are written: never the user's text, `^`, or a division by
anything but a numeral.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from stabcheck.kernel.polynomial import is_too_large, whole_power
from stabcheck.terms.term import Term, op, subterms
from stabcheck.terms.types import INT, PROP, REAL, Type

_LOGIC = {"true": "true", "false": "false", "not": "not", "and": "and", "or": "or", "implies": "=>"}
_COMPARISONS = {"eq": "=", "le": "<=", "lt": "<"}
_INTERPRETED = {**_LOGIC, **_COMPARISONS, "ite": "ite", "add": "+", "mul": "*"}
_LONGEST_REPEATED_TEXT = 60


class Query(NamedTuple):
    premises: tuple[Term, ...]
    goal: Term
    reals_only: bool

    def commands(self) -> tuple[str, str]:
        """The logic's name, and the declarations and assertions. Premise k is named pk."""
        writer = _Writer(self.reals_only)
        for position, premise in enumerate(self.premises):
            writer.lines.append(f"(assert (! {writer.write(premise)} :named p{position}))")
        writer.lines.append(f"(assert (not {writer.write(self.goal)}))")
        logic = "QF_NRA" if self.reals_only else "QF_UFNIRA" if INT in writer.sorts else "QF_UFNRA"
        return logic, "\n".join(writer.lines)

    def narrowed(self, core: Sequence[int]) -> "Query":
        """For the record: with only these premises, and all that the solver was told of integers."""
        kept = [self.premises[position] for position in core]
        parts = (part for each in self.premises if each not in kept for part in subterms(each))
        gaps = (
            dict.fromkeys(each for each in parts if _has_gap(each) and not each.loose)
            if self.reals_only
            else {}
        )
        return self._replace(premises=(*kept, *(op("or", each, op("not", each)) for each in gaps)))

    def script(self) -> str:
        """The query for any solver. It is valid if the answer is `unsat`."""
        logic, commands = self.commands()
        return f"(set-logic {logic})\n{commands}\n(check-sat)\n"


def _has_gap(term: Term) -> bool:
    return term.op in _COMPARISONS and term.args[0].type is INT


class _Writer:
    def __init__(self, reals_only: bool) -> None:
        self.reals_only = reals_only
        self.lines: list[str] = []
        self.sorts: dict[Type, str] = {}
        self._texts: dict[Term, str] = {}
        self._functions: dict[object, str] = {}

    def write(self, term: Term) -> str:
        text = self._texts.get(term)
        if text is None:
            text = self._interpreted(term) or self._unknown(term)
            if len(text) > _LONGEST_REPEATED_TEXT:
                name, sort = f"t{len(self._texts)}", self._sort(term.type)
                self.lines.append(f"(define-fun {name} () {sort} {text})")
                text = name
            self._texts[term] = text
        return text

    def _interpreted(self, term: Term) -> str | None:
        name = term.op
        if (name in ("num", "add", "mul") and not term.type.is_number) or is_too_large(term):
            return None
        if name == "num":
            return self._numeral(term.value, term.type)
        if name in _INTERPRETED:
            args = [self.write(arg) for arg in term.args]
            if self.reals_only and _has_gap(term):
                # What is kept of the integers: two of them are equal, or at least 1 apart.
                a, b = args
                self.lines.append(f"(assert (or (= {a} {b}) (<= (+ {a} 1.0) {b}) (<= (+ {b} 1.0) {a})))")
            return f"({_INTERPRETED[name]} {' '.join(args)})" if args else _INTERPRETED[name]
        if name == "real":
            integer = self.write(term.args[0])
            return integer if self.reals_only else f"(to_real {integer})"
        if name in ("min", "max"):
            a, b = map(self.write, term.args)
            return f"(ite ({'<=' if name == 'min' else '>='} {a} {b}) {a} {b})"
        if name == "abs" and term.args[0].type.is_number:
            a = self.write(term.args[0])
            return f"(ite (>= {a} {self._numeral(Fraction(0), term.type)}) {a} (- {a}))"
        if name == "pow" and (power := whole_power(term)) is not None:
            base = self.write(term.args[0])
            return f"(*{f' {base}' * power})" if power > 1 else base if power else "1.0"
        return None

    def _unknown(self, term: Term) -> str:
        shape, parts = (term, ()) if self.reals_only else _skeleton(term)
        args = [self.write(part) for part in parts]
        name = self._functions.get(shape)
        if name is None:
            name = self._functions[shape] = f"f{len(self._functions)}"
            domain, result = " ".join([self._sort(part.type) for part in parts]), self._sort(term.type)
            self.lines.append(f"(declare-fun {name} ({domain}) {result})")
        return f"({name} {' '.join(args)})" if args else name

    def _sort(self, type_: Type) -> str:
        if type_ is PROP:
            return "Bool"
        if type_ is REAL or self.reals_only:
            return "Real"
        if type_ not in self.sorts:
            self.sorts[type_] = "Int" if type_ is INT else f"S{len(self.sorts)}"
            if type_ is not INT:
                self.lines.append(f"(declare-sort {self.sorts[type_]} 0)")
        return self.sorts[type_]

    def _numeral(self, value: Fraction, type_: Type) -> str:
        text = str(abs(value.numerator))
        if self._sort(type_) == "Real":
            text = f"{text}.0" if value.denominator == 1 else f"(/ {text}.0 {value.denominator}.0)"
        return f"(- {text})" if value < 0 else text


_shapes: dict[object, int] = {}


@cache
def _skeleton(term: Term) -> tuple[int, tuple[Term, ...]]:
    """A number for the term's shape, and the parts that fill its holes. The two determine the term."""
    shape: list[object] = [term.op, term.type] if term.args else [term]
    parts: list[Term] = []
    for position, arg in enumerate(term.args):
        if arg.loose or arg.op == "lam" or (term.op == "apply" and position == 0):
            inner_shape, inner_parts = _skeleton(arg)
            shape.append(inner_shape)
            parts += inner_parts
        else:
            shape.append(arg.type)
            parts.append(arg)
    return _shapes.setdefault(tuple(shape), len(_shapes)), tuple(parts)
