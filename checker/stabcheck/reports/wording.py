"""The words that every format uses for steps and verdicts."""

import re
from collections import Counter
from collections.abc import Iterable

from stabcheck.results import StepResult, TheoremResult
from stabcheck.runs.keys import split_key

_SHORT = 12  # symbols
_MENDED = "and the rest of the proof then goes through"
_NOT_MENDED = "but the rest of the proof was not shown to go through with it"


def choices(result: TheoremResult) -> str:
    return ", ".join(choice for _, choice in sorted(result.conventions.items()))


def under(result: TheoremResult) -> str:
    return f" under {choices(result)}" if result.conventions else ""


def theorem_name(key: str) -> str:
    return split_key(key)[1]


def overrides(result: TheoremResult) -> dict[str, str]:
    """Each constant whose definition `--set` changed, with its value as an equation."""
    variant = split_key(result.key)[2].split()
    return {name: f"{name} = {x}" for name, x in result.constants.items() if f"{name}={x}" in variant}


def step_name(step: StepResult) -> str:
    unlabelled = step.kind in ("link", "qed", "definedness") or step.label == step.kind
    return f"{step.label} line {step.line}" if unlabelled else step.label


def facts_used(step: StepResult) -> list[str]:
    return list(dict.fromkeys([*step.used, *map(theorem_name, step.theorems)]))


def is_break(step: StepResult) -> bool:
    """Whether the proof breaks at this very step."""
    return step.verdict not in ("proved", "conditional")


def reduction(step: StepResult) -> str | None:
    """What it reduces to, unless that only reorders what was written, after any `forall` or `=>`.

    Of a step that fails, it is worth reading only if it is clearly shorter.
    """
    if step.reduced is None:
        return None
    comparison = re.split(r"\. |=> ", step.text)[-1]
    if is_break(step) and len(_symbols(step.reduced)) > max(_SHORT, 0.75 * len(_symbols(comparison))):
        return None
    return None if _symbols(step.reduced) in map(_symbols, (step.text, comparison)) else step.reduced


def _symbols(formula: str) -> list[str]:
    return sorted(re.findall(r"\w+|[^\s*]", formula.replace(">", "<")))


def step_findings(step: StepResult) -> list[str]:
    """What is known about a step that did not go through."""
    findings = [f"left to show: {goal}" for goal in step.remaining if goal != step.text]
    if reduced := reduction(step):
        findings.append(f"reduces to: {reduced}")
    return findings + step_advice(step)


def step_advice(step: StepResult) -> list[str]:
    """The findings that are sentences, and not formulas."""
    advice = []
    if step.repair:
        rest = _MENDED if step.repair["rest_goes_through"] else _NOT_MENDED
        advice.append(f"{step.repair['sentence']}, {rest}")
    if step.tested and not step.counterexample:
        advice.append(f"no counterexample in {step.tested:,} model{'s' * (step.tested > 1)}")
    return advice + step.advice


def rate(step: StepResult) -> str:
    """What follows the verdict of a step that states a rate."""
    return f" with {', '.join(step.rate_constants)}" if step.rate_constants else ""


def provisos(result: TheoremResult) -> list[str]:
    return [f"provided that {proviso}" for proviso in result.provided]


def tally(results: Iterable[TheoremResult]) -> str:
    """How many there are of each verdict, such as `3 proved, 1 refuted`."""
    counts = Counter(result.verdict_in_words for result in results)
    separator = "; " if any("," in words for words in counts) else ", "
    return separator.join(f"{count} {words}" for words, count in counts.most_common())


def verdict_text(result: TheoremResult) -> str:
    text = result.verdict_in_words
    if result.cites and _holds(result):
        text += f", citing {', '.join(result.cites)}"
    if result.internal_error:
        return f"{text} (internal error)"
    if result.timed_out:
        return f"{text} (cut short)"
    if result.citation_refused or result.refused:
        return f"{text} (not allowed)"
    if result.expected in ("proved", "cited"):
        return text
    return f"{text} (expected)" if result.as_expected else f"{text} (expected {result.expected})"


def _holds(result: TheoremResult) -> bool:
    return result.verdict in ("proved", "cited")


def model_found(result: TheoremResult) -> str:
    return {True: "model found", False: "contradictory", None: "no model found"}[result.satisfiable]
