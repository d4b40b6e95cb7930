"""Cutting a display into its formulas, their remarks and their conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from stabcheck.latex.formulas import words
from stabcheck.latex.formulas.asides import SAY_IT, Asides
from stabcheck.latex.formulas.atoms import OPERANDS, Atom, Row, everything, extent, has, unread

_OPERATORS = ("relation", "sign", "times", "over", "connective")
_ONE_LINE = ("equation", "displaymath", "multline", "dmath", "")
_SPACES_THAT_SEPARATE = 4
_LOOKAHEAD = 8  # pieces, for the end of a list of variables

_Marked = list[tuple[Atom, bool]]  # each atom is marked if it stands outside all brackets
_Mode = Literal["formula", "prefix", "range", "condition", "remark", "interrupted"]


class _Piece(NamedTuple):
    """A stretch of a row that nothing sets apart."""

    atoms: _Marked
    column: int
    is_aligned: bool  # a later row that starts with a relation would stand under it
    separator: Atom | None  # what ends it


@dataclass
class Chain:
    """Sides joined by relations. The link at position k lies between the sides k and k + 1."""

    sides: list[list[Atom]] = field(default_factory=lambda: [[]])
    relations: list[Atom] = field(default_factory=list)
    references: list[list[str]] = field(default_factory=list)  # of each link
    labels: list[str] = field(default_factory=list)
    joint: str = ""  # to the chain before it: "or", or an arrow
    lead: str = ""  # the word before it, such as "and" or "where", or `&` if its row starts with that
    companions: list[Row] = field(default_factory=list)  # the `a` of `a, b > 0`
    rows: set[int] = field(default_factory=set)  # in which it stands


@dataclass
class Cut:
    chains: list[Chain] = field(default_factory=list)
    conditions: list[Row] = field(default_factory=list)  # formulas after "if" or "when"
    ranges: list[Row] = field(default_factory=list)  # after "for" or ∀
    is_qualified: bool = False  # by words that may restrict it: "with high probability", "s.t.", ∃
    asides: Asides = field(default_factory=Asides)  # the same row by row, for a declared display


def cut(atoms: Row, environment: str) -> Cut:
    cutter = _Cutter(environment)
    for row in _rows(atoms):
        cutter.add_row(row)
    found = cutter.found
    taken = {id(row) for each in found.chains if each.relations for row in each.companions}
    for side in (each.sides[0] for each in found.chains if not each.relations):
        if side and id(side) not in taken and not _is_label(side[0]):
            found.asides.doubt(unread("a term with no relation", extent(side), SAY_IT))
    found.chains = [each for each in found.chains if each.relations]
    for chain in (each for each in found.chains if each.companions and each.sides[0]):
        first = chain.sides[0][0]
        if first.kind == chain.companions[-1][-1].kind == "number":
            chain.sides[0].insert(0, Atom("unknown", "a comma between numerals", first.span))
    return found


def _is_label(first: Atom) -> bool:
    return first.font == "text" or first.is_a("open", "(", "[")


def _rows(atoms: Row) -> Iterator[_Marked]:
    """A bracket may hold several rows together. One that is never closed holds nothing."""
    opened: list[int] = []
    change = [0] * (len(atoms) + 1)
    for position, atom in enumerate(atoms):
        if atom.kind == "open":
            opened.append(position)
        elif atom.kind == "close" and opened:
            change[opened.pop() + 1] += 1
            change[position + 1] -= 1
        elif atom.kind == "relation" and [each.kind for each in atoms[position - 2 : position]] == [
            "row",
            "cell",
        ]:
            opened.clear()  # aligned at the start of its row, it is a link whatever was left open
    row: _Marked = []
    depth = 0
    for atom, step in zip(atoms, change, strict=False):
        depth += step
        if atom.kind != "row":
            row.append((atom, not depth))
        elif not depth:
            yield row
            row = []
    yield row


class _Cutter:
    def __init__(self, environment: str) -> None:
        self.found = Cut()
        self._asides = self.found.asides
        self._is_one_line = environment in _ONE_LINE
        self._has_three_columns = environment.endswith("eqnarray")
        self._chain: Chain | None = None
        self._is_ended = False  # by punctuation, though a relation may still take it up
        self._joint = self._word = ""
        self._heirs: dict[int, Chain] = {}  # by the column where it began: what a later row goes on with
        # Of the row in hand:
        self._mode: _Mode = "formula"
        self._is_first = True  # no piece of a formula has been seen
        self._lead: list[str] = []  # the cells and gaps before that piece
        self._is_apart = False  # something other than words has come since the last piece
        self._has_bound = False  # the quantifier at its start has had its range
        self._column = 0  # of the last piece
        self._aligned: set[int] = set()  # the columns that have had their aligned piece

    def add_row(self, row: _Marked) -> None:
        chains, first = self.found.chains, len(self.found.chains)
        earlier = {id(each): (each, len(each.relations)) for each in (*self._heirs.values(), *chains[-1:])}
        self._mode, self._is_first, self._lead, self._aligned = "formula", True, [], set()
        self._asides.begin_row()
        pieces = [*_pieces(row, self._has_three_columns)]
        for position, piece in enumerate(pieces):
            self._piece_and_separator(piece, pieces[position + 1 : position + _LOOKAHEAD])
        # A remark is for the links of its row, or for the one that the row goes on with.
        touched = [*earlier.values(), *((each, 0) for each in chains[first:])]
        in_hand = [(each, start) for each, start in touched if each is self._chain] or touched[-1:]
        touched = [(each, start) for each, start in touched if len(each.relations) > start] or in_hand
        others = everything([atom for atom, _ in row if atom.kind != "relation"])
        remarks = [each.text for each in others if each.kind == "reference"]
        labels = [atom.text for atom, _ in row if atom.kind == "label"]
        for chain, start in touched:
            for references in chain.references[min(start, len(chain.relations) - 1) :]:
                references += remarks
            chain.labels += labels
        if labels and not touched:
            chains.append(Chain(labels=labels))
            self._chain = chains[-1]

    def _piece_and_separator(self, piece: _Piece, later: Sequence[_Piece]) -> None:
        self._piece(piece)
        if self._mode == "prefix" and piece.atoms:
            self._has_bound = not _lists_more(piece, later)
        if self._mode != "remark":
            self._asides.listed([atom for atom, _ in piece.atoms], piece.separator)
        if piece.separator:
            self._separator(piece.separator)

    def _separator(self, atom: Atom) -> None:
        if atom.kind == "gap":
            self._asides.gap()
        elif atom.kind == "implies" and self._mode in ("condition", "range"):
            self._asides.doubt(
                unread("an arrow in a condition", atom.span, SAY_IT), self._mode == "condition"
            )
        elif atom.kind == "quantifier" and self._mode == "remark":
            self._asides.passed_over([atom])
        if atom.kind == "break":
            self._chain, self._heirs = None, {}
        elif self._is_first and atom.kind in ("cell", "gap"):
            self._lead.append(atom.kind)
        elif atom.kind == "implies" and self._mode == "formula":
            self._joint, self._is_ended = atom.text, True
        elif atom.kind == "quantifier" and self._mode != "remark":
            self.found.is_qualified |= atom.text == "exists"
            self._asides.quantifier(atom, self._is_first)
            self._mode, self._has_bound = "prefix" if self._is_first else "range", False
        elif atom.kind == "text":
            self._prose(atom)
        elif atom.kind in ("comma", "stop", "mid"):
            self._is_ended = True
        if atom.kind != "text":
            self._is_apart = True
            self._mode = "formula" if self._mode == "prefix" and self._has_bound else self._mode

    def _prose(self, atom: Atom) -> None:
        text, asides = atom.text, self._asides
        said = text.strip(",.: ").lower()
        if not (any(map(str.isalpha, text)) or text.startswith("(")):
            return
        if self._mode == "remark":
            asides.passed_over([atom])
        elif said in words.JOINTS and self._mode == "formula":
            self._joint, self._is_ended = words.JOINTS[said], True
        elif words.JOINING.fullmatch(said):
            asides.joining(atom, said)
            self._word = said if self._mode == "formula" else ""
            self._is_ended = self._is_apart = True
            self._mode = "formula" if said == "then" else self._mode
        elif words.CONDITIONAL.fullmatch(said):
            asides.qualifying(atom, said, self._is_first)
            self._mode = "condition"
            self.found.is_qualified |= " " in said or said == "unless"
        elif words.RANGING.fullmatch(said):
            asides.qualifying(atom, said, self._is_first)
            self._mode, self._has_bound = "prefix" if self._is_first else "range", False
            self.found.is_qualified |= not words.FOR_ALL.fullmatch(said)
        else:
            asides.passed_over([atom])
            if not self._is_first:
                self._mode = "remark" if self._is_apart else "interrupted"
                self._cut_short(text)

    def _cut_short(self, text: str) -> None:
        """Words that stand where an operand is due are part of the formula, and not a remark."""
        side = self._chain.sides[-1] if self._chain else None
        if self._chain and side is not None and (not side or side[-1].kind in _OPERATORS):
            place = (side or self._chain.relations)[-1].span
            side.append(Atom("unknown", f"the text `{text}`", place))

    def _piece(self, whole: _Piece) -> None:
        piece = whole.atoms
        atoms = [atom for atom, _ in piece]
        if not atoms:
            return
        has_link = any(is_outside and atom.kind == "relation" for atom, is_outside in piece)
        self._is_apart = False
        if self._mode == "interrupted" and self._chain:
            # Words in the middle of a side: `a = b \text{ times } c`.
            if not has_link:
                self._chain.sides[-1].append(Atom("unknown", "text inside a formula", atoms[0].span))
            self._mode = "remark"
        if self._mode != "formula":
            if self._mode == "remark":
                self._asides.passed_over(atoms)
            else:
                self._asides.item(atoms)
                (self.found.conditions if self._mode == "condition" else self.found.ranges).append(atoms)
            return
        self._asides.formula()
        self._take_up(whole)
        if self._is_first and self._repeats(atoms[0]) and len(piece) > 1:
            piece, atoms = piece[1:], atoms[1:]
        relation = self._relation_to_chain(atoms, has_link)
        if relation == "remark":
            self._mode = "remark"
            self._asides.passed_over(atoms)
            return
        if relation == "doubtful" and self._chain:
            doubt = Atom("unknown", "a part that may or may not go on from the one before", atoms[0].span)
            self._chain.sides[-1].append(doubt)
        if relation == "new" or self._chain is None:
            self._start(whole.column)
        assert self._chain
        self._chain.rows.add(self._asides.row)
        self._column = whole.column
        self._aligned |= {whole.column} if whole.is_aligned else set()
        for atom, is_outside in piece:
            if is_outside and atom.kind == "relation":
                self._chain.relations.append(atom)
                self._chain.references.append([each.text for each in atom.below if each.kind == "reference"])
                self._chain.sides.append([])
            else:
                self._chain.sides[-1].append(atom)
        self._is_first = self._is_ended = False
        self._word = ""

    def _take_up(self, piece: _Piece) -> None:
        """A relation or a sign goes on from the formula above it, and not from one beside that."""
        side = self._chain.sides[-1] if self._chain else []
        if not side or side[-1].kind in _OPERATORS or piece.atoms[0][0].kind not in _OPERATORS:
            return
        above = [each for each in self._heirs if each <= piece.column]
        if above and (self._is_first or max(above) > self._column):
            self._chain = self._heirs[max(above)]

    def _repeats(self, first: Atom) -> bool:
        """Some authors write an operator at the end of a row and again at the start of the next."""
        chain = self._chain
        last = (chain.sides[-1] or chain.relations)[-1:] if chain else []
        return first.kind in _OPERATORS and first.text != "-" and last == [first]

    def _start(self, column: int) -> None:
        before = self._chain
        chain = self._chain = Chain(joint=self._joint, lead=self._word)
        if self._is_first and "cell" in self._lead:
            chain.lead = chain.lead or "&"
        if before and not before.relations:
            chain.labels, chain.lead = before.labels, chain.lead or before.lead
            if before.sides[0] and self._is_ended and not self._is_first and not self._joint:
                chain.companions, chain.joint = [*before.companions, before.sides[0]], before.joint
        if self._joint or column not in self._aligned:
            self._heirs = {k: each for k, each in self._heirs.items() if k < column} | {column: chain}
        self._joint = ""
        self.found.chains.append(chain)

    def _relation_to_chain(self, atoms: Row, has_link: bool) -> str:
        """Is a piece `more` of the chain, a `new` one, a `remark`, or `doubtful`?"""
        chain, first = self._chain, atoms[0]
        if chain is None or self._joint:
            return "new"
        side = chain.sides[-1]
        if first.kind == "relation":
            return "more"
        if not side or side[-1].kind in _OPERATORS:
            return "doubtful" if self._is_ended else "more"
        if first.kind in _OPERATORS and not (first.is_a("sign", "-") and has_link):
            return "doubtful" if self._is_ended else "more"
        if not self._is_first:
            if has_link or not chain.relations:
                return "new"
            if _is_label(first):
                return "remark"
            # In `n = 1,000` and `i = 1, 2, …` the comma ends nothing.
            return "new" if self._is_ended and first.is_name else "doubtful"
        if self._is_ended or (has_link and not first.is_a("sign", "-")) or first.kind == "dots":
            return "new"
        if first.is_a("sign", "-"):
            if "gap" in self._lead or not chain.relations or self._lead.count("cell") > 1:
                return "more"
            return "doubtful" if self._lead or self._is_one_line else "new"
        return "doubtful"


def _lists_more(piece: _Piece, later: Sequence[_Piece]) -> bool:
    """After `∀ x,` does another variable follow, as in `∀ x, y > 0: …`, and not yet the formula?"""
    if not (piece.atoms and piece.separator and piece.separator.kind == "comma" and later):
        return False
    following = [atom for atom, _ in later[0].atoms]
    if not (following and following[0].is_name and (len(following) == 1 or following[1].kind == "relation")):
        return False
    if any(each.separator and each.separator.is_a("mid", ":") for each in later):
        return True
    is_another = len(piece.atoms) == 1 and piece.atoms[0][0] != following[0] and following[0].is_bare
    is_last = not any(each.atoms for each in later[1:])
    return is_another and not is_last and has([later[0].separator or following[0]], "comma", "gap", "cell")


def _are_factors(before: _Marked, after: _Marked) -> bool:
    """Some authors write a product as `a.b`."""
    if not (before and after):
        return False
    left, right = before[0][0], after[0][0]
    is_joined = right.space < 2 and "text" not in (left.font, right.font)
    return (
        is_joined
        and has([left], *OPERANDS, "close", "bar")
        and has([right], *OPERANDS, "open", "bar", "series")
    )


def _pieces(row: _Marked, has_three_columns: bool) -> Iterator[_Piece]:
    piece: _Marked = []
    cells, cells_before, is_quantified = 0, 0, False

    def ended(separator: Atom | None) -> _Piece:
        column = int(cells_before > 2) if has_three_columns else cells_before // 2
        holds_cell = cells - has([separator] if separator else [], "cell") > cells_before
        follows_cell = bool(cells_before and piece) and piece[0][0].kind in _OPERATORS
        return _Piece(piece, column, holds_cell or follows_cell, separator)

    for position, (atom, is_outside) in enumerate(row):
        if atom.kind in ("label", "reference"):
            continue
        if atom.is_a("stop", ".") and not is_quantified and _are_factors(piece[-1:], row[position + 1 :][:1]):
            atom = replace(atom, kind="unknown", text="a full stop between two terms")
        if not is_outside:
            piece.append((atom, False))
            continue
        cells += atom.kind == "cell"
        is_quantified |= atom.kind == "quantifier"
        ends_column = cells > 2 if has_three_columns else cells % 2 == 0
        is_apart = atom.kind in ("gap", "comma", "stop", "text", "implies", "quantifier", "break")
        is_apart |= atom.kind == "cell" and (ends_column or not piece)
        is_apart |= is_quantified and (atom.is_a("mid", ":") or atom.kind == "cell")
        if is_apart:
            yield ended(atom)
            piece, cells_before = [], cells
        elif atom.kind != "cell":
            if (
                atom.space >= _SPACES_THAT_SEPARATE
                and piece
                and atom.kind in OPERANDS
                and piece[-1][0].kind in (*OPERANDS, "close")
            ):
                yield ended(replace(atom, kind="gap"))
                piece, cells_before = [], cells
            piece.append((atom, True))
    yield ended(None)
