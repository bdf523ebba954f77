"""What a likelihood ratio says in words, and what it leaves unsaid."""

from collections.abc import Iterable
from math import floor, isclose, log10
from typing import Literal

from core.evidence.finding import Finding
from core.evidence.limits import Limit, suggested_level
from workbench.charts.svg import number

# Who else the second proposition has in mind. Empty where the case does not say.
Alternative = Literal["", "unrelated", "imitator", "relative"]
ALTERNATIVES: dict[Alternative, str] = {
    "unrelated": "an unrelated writer",
    "imitator": "an imitator",
    "relative": "a relative",
}
BOUND_WORDS = {1: "at least", -1: "at most", 0: ""}
SIGNATURE_QUESTION = "A signature's likelihood ratio weighs the known signer against an imitator."
EARLIER_METHOD = "This result is from the earlier method of release 0.1."


def is_earlier(finding: Finding) -> bool:
    """Release 0.1 stored no population, and folded its policies into the ratio."""
    return not finding.population


def population_of(finding: Finding) -> str:
    return finding.population or "the writers that its model was fitted on"


def bound_side(log10_lr: float | None, bounds: tuple[float, float] | None) -> int:
    """1 at the upper bound, -1 at the lower, and otherwise 0."""
    if log10_lr is None or bounds is None:
        return 0
    at_lower, at_upper = (isclose(log10_lr, bound, abs_tol=1e-6) for bound in bounds)
    return at_upper - at_lower


def level_within(log10_lr: float, finding: Finding) -> int:
    """The level that this ratio would get under the finding's bounds and limits."""
    lower, upper = finding.bounds
    return suggested_level(min(max(log10_lr, lower), upper), finding.limits)


def reach(finding: Finding) -> tuple[int, int]:
    """The lowest and the highest level that this comparison could have been given."""
    lower, upper = finding.bounds
    return level_within(lower, finding), level_within(upper, finding)


def holding(log10_lr: float, level: int, limits: Iterable[Limit]) -> list[Limit]:
    """Those of the limits that keep the level short of what the ratio alone would give."""
    free = int(log10_lr)
    return [
        limit for limit in limits if limit.highest == level < free or limit.lowest == level > free
    ]


def held_by(finding: Finding) -> list[Limit]:
    return holding(finding.log10_lr, finding.level, finding.limits)


def limit_names(limits: Iterable[Limit]) -> str:
    return "; ".join(limit.name for limit in limits)


def held_sentence(finding: Finding) -> str:
    """Why the level is short of the ratio; empty where it is not."""
    if not (limits := held_by(finding)):
        return ""
    names = " and ".join(f"“{limit.name}”" for limit in limits)
    return (
        f"The suggested level is held at {number(finding.level, '+d')}, short of the ratio, by "
        f"the limit{'s' * (len(limits) > 1)} {names}. {' '.join(each.reason for each in limits)}"
    )


def sentence(finding: Finding) -> str:
    """The result in plain words."""
    if finding.abstention:
        return f"No conclusion can be offered. {finding.abstention}"
    if finding.signature:
        return _of_a_signature(finding.log10_lr, finding.bounds, "an imitator")
    same, population = "the same writer", population_of(finding)
    times = _two_figures(10 ** abs(finding.log10_lr))
    if times < 2:
        return (
            f"The findings are about as likely if the questioned writing is by {same} as if it is "
            f"by an unrelated one from {population}. They help neither proposition."
        )
    favoured, other = same, f"an unrelated one from {population}"
    if finding.log10_lr < 0:
        favoured, other = f"an unrelated writer from {population}", same
    outermost = bound_side(finding.log10_lr, finding.bounds) * finding.log10_lr > 0
    said = (
        f"The findings are {'at least' if outermost else 'about'} {times:,} times more likely if "
        f"the questioned writing is by {favoured} than if it is by {other}."
    )
    return said + " That is too little for a conclusion." * (abs(finding.log10_lr) < 1)


def unrelated_sentence(finding: Finding) -> str:
    """A signature's second ratio in plain words; empty for any other finding."""
    if finding.abstention or not (evidence := finding.signature):
        return ""
    other = "an unrelated person, who made no attempt to imitate"
    said = _of_a_signature(evidence.log10_lr_unrelated, evidence.bounds_unrelated, other)
    if finding.log10_lr < 0 < evidence.log10_lr_unrelated:
        said += (
            " That is no conflict: an imitation is more like the signature than a stranger's is."
        )
    return said


def _of_a_signature(log10_lr: float, bounds: tuple[float, float], other: str) -> str:
    own, times = "the known signer, signing as usual", _two_figures(10 ** abs(log10_lr))
    if times < 2:
        return (
            f"The findings are about as likely if the signature is by {own}, as if it is by "
            f"{other}. They help neither proposition."
        )
    first, second = (f"{own},", other) if log10_lr > 0 else (other + "," * ("," in other), own)
    outermost = bound_side(log10_lr, bounds) * log10_lr > 0
    said = (
        f"The findings are {'at least' if outermost else 'about'} {times:,} times more likely if "
        f"the signature is by {first} than if it is by {second}."
    )
    return said + " That is too little for a conclusion." * (abs(log10_lr) < 1)


def questions(findings: Iterable[Finding | None]) -> str:
    """To stand beside a table of figures. Empty if none of the findings has any."""
    weighed = [each for finding in findings if finding for each in _with_ratio(finding)]
    populations = dict.fromkeys(population_of(each) for each in weighed if not each.signature)
    asked = [question(", or from ".join(populations))] if populations else []
    return " ".join(asked + [SIGNATURE_QUESTION] * any(each.signature for each in weighed))


def question(population: str) -> str:
    return f"A likelihood ratio weighs the same writer against an unrelated one from {population}."


def addressed(finding: Finding) -> set[Alternative]:
    """The alternatives to one writer that the finding weighs."""
    return {"unrelated", "imitator"} if finding.signature else {"unrelated"}


def unaddressed(finding: Finding, alternative: Alternative) -> str:
    """A warning where the ratio does not answer the case's own question; otherwise empty.

    An alternative that is not known to be addressed is taken not to be.
    """
    if alternative in addressed(finding) or not _with_ratio(finding):
        return ""
    if alternative:
        return (
            f"The alternative in this case is {ALTERNATIVES[alternative]}. The software's "
            "likelihood ratio does not address that, and gives no support against it."
        )
    return (
        "The case does not say whether its second proposition means an unrelated writer. If it "
        f"means {_others(finding)}, the software's likelihood ratio does not address it."
    )


def scope(finding: Finding, alternative: Alternative) -> str:
    """What the ratio leaves out, in the case's own terms where it has to be a warning."""
    if not _with_ratio(finding):
        return ""
    return (
        unaddressed(finding, alternative)
        or f"The likelihood ratio does not address {_others(finding)}."
    )


def _with_ratio(finding: Finding) -> list[Finding]:
    return [each for each in (finding, *(p.finding for p in finding.parts)) if not each.abstention]


def _others(finding: Finding) -> str:
    return " or ".join(
        words for each, words in ALTERNATIVES.items() if each not in addressed(finding)
    )


def _two_figures(times: float) -> int:
    """Cut, not rounded, so that the words never claim the next step of the scale."""
    times = round(times, 5)
    step = 10 ** max(0, floor(log10(times)) - 1)
    return int(times // step * step)
