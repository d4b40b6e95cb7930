"""The text of the axioms and of the prelude."""

import os

FOUNDATIONS = "foundations.stab"
PRELUDE = "prelude.stab"


def source(file: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), file), encoding="utf-8") as opened:
        return opened.read()
