"""The axioms and the prelude, each read only when it is first used.

A prelude lemma is admitted like an axiom, so that a small file does not pay for its proof.
`check --library` and the tests prove each one, from the axioms and the lemmas before it.
"""

import re
from functools import cache
from typing import NamedTuple

from stabcheck.elaborate.project import elaborate_theory
from stabcheck.elaborate.statements import Statement, Task
from stabcheck.theory.files import FOUNDATIONS, PRELUDE, source

_HEADING = re.compile(r"^(?:axiom|theorem) (\w+)", re.MULTILINE)
_PROOF = re.compile(r"^proof\b", re.MULTILINE)


class _Entry(NamedTuple):
    position: int
    file: str
    line: int
    text: str


@cache
def _entries() -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    for file in (FOUNDATIONS, PRELUDE):
        text = source(file)
        headings = list(_HEADING.finditer(text))
        line, counted = 1, 0
        for heading, end in zip(headings, [each.start() for each in headings[1:]] + [len(text)], strict=True):
            line, counted = line + text.count("\n", counted, heading.start()), heading.start()
            stated = _PROOF.split(text[heading.start() : end], maxsplit=1)[0]
            entries[heading[1]] = _Entry(len(entries), file, line, stated)
    return entries


def position(name: str) -> int | None:
    """Where a law stands among all of them, or None if there is no such law."""
    entry = _entries().get(name)
    return entry.position if entry else None


@cache
def law(name: str) -> Statement:
    entry = _entries()[name]
    return elaborate_theory(entry.text, entry.file, entry.line)[0].statement


def axioms() -> list[Statement]:
    return [law(name) for name, entry in _entries().items() if entry.file == FOUNDATIONS]


def is_theory(statement: Statement) -> bool:
    """Is this an axiom or a prelude lemma, and not a user's theorem that shares its name?"""
    return statement.module in (FOUNDATIONS, PRELUDE)


def prelude_tasks() -> list[Task]:
    foundations = source(FOUNDATIONS)
    tasks = elaborate_theory(foundations + source(PRELUDE), PRELUDE, 1 - foundations.count("\n"))
    return [task for task in tasks if not task.statement.cited]
