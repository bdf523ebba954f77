"""The two ways in which a laboratory words a conclusion: nine points, or degrees of support."""

from typing import Literal

from core.evidence.scale import MEANINGS, TERMS
from workbench.charts.svg import number

Wording = Literal["nine-point", "support"]
WORDINGS: dict[Wording, str] = {
    "nine-point": "The nine-point scale",
    "support": "Degrees of support (ENFSI style)",
}

_SUPPORT = {1: "moderate", 2: "moderately strong", 3: "strong", 4: "very strong"}
_HOW_MUCH = {1: "more", 2: "appreciably more", 3: "much more", 4: "far more"}
_CONCLUSIONS = {
    4: "{Writer} wrote {writing}.",
    3: "There is a strong probability that {writer} wrote {writing}.",
    2: "{Writer} probably wrote {writing}.",
    1: "There are indications that {writer} wrote {writing}.",
    0: "No conclusion can be reached on whether {writer} wrote {writing}.",
    -1: "There are indications that {writer} did not write {writing}.",
    -2: "{Writer} probably did not write {writing}.",
    -3: "There is a strong probability that {writer} did not write {writing}.",
    -4: "{Writer} did not write {writing}.",
}


def term(level: int, wording: Wording) -> str:
    if wording == "nine-point":
        return TERMS[level]
    if level == 0:
        return "no useful support for either"
    return f"{_SUPPORT[abs(level)]} support for {_sides(level)[0]}"


def numbered_term(level: int, wording: Wording) -> str:
    return f"{term(level, wording)} ({number(level, '+d')})"


def short_terms(wording: Wording) -> dict[int, str]:
    """By level, for a chart that itself shows which proposition is supported."""
    return {level: term(level, wording).partition(" for ")[0] for level in TERMS}


def meaning(level: int, wording: Wording) -> str:
    if wording == "nine-point":
        return MEANINGS[level]
    if level == 0:
        return "The findings are about as likely either way, or the exhibits are unsuitable."
    favoured, other = _sides(level)
    return f"The findings are {_HOW_MUCH[abs(level)]} likely with {favoured} than with {other}."


def conclusion(level: int, wording: Wording, questioned: str, references: str) -> str:
    """A sentence on two groups of exhibits, given by their labels. It names no person."""
    writer = f"the writer of {references}"
    if wording == "nine-point":
        capital = f"The writer of {references}"
        return _CONCLUSIONS[level].format(Writer=capital, writer=writer, writing=questioned)
    if level == 0:
        return f"The findings do not help to tell whether {writer} wrote {questioned}."
    favoured, other = (writer, "someone else") if level > 0 else ("someone else", writer)
    return (
        f"The findings give {_SUPPORT[abs(level)]} support for the proposition that {favoured} "
        f"wrote {questioned}, rather than that {other} did."
    )


def group_conclusion(level: int, wording: Wording, exhibits: str) -> str:
    """A sentence on whether one person wrote all of some exhibits."""
    if wording == "nine-point":
        who = "more than one person" if level < 0 else "one person"
        return _CONCLUSIONS[abs(level)].format(
            Writer=who.capitalize(), writer=who, writing=exhibits
        )
    if level == 0:
        return f"The findings do not help to tell whether one person wrote {exhibits}."
    one, several = "one person", "more than one person"
    favoured, other = (one, several) if level > 0 else (several, one)
    return (
        f"The findings give {_SUPPORT[abs(level)]} support for the proposition that {favoured} "
        f"wrote {exhibits}, rather than that {other} did."
    )


def _sides(level: int) -> tuple[str, str]:
    return ("one writer", "different writers") if level > 0 else ("different writers", "one writer")
