"""What a reader of a result must know in order not to over-read it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.damage import CUT_OFF
from core.document import Document, PageAnalysis
from core.evidence.calibration import Calibrator
from core.evidence.conditions import BAND_EDGES, MIXED, comparison_of
from core.evidence.distance_tests import FEWEST_DISTANCES
from core.evidence.finding import DistanceTests
from core.evidence.screening import REASONS, Reason, unsuitable
from core.evidence.style import Profiles

SIDES = "questioned", "reference"
OVERRULED = {
    Reason.SEEN_TWICE: "The two sides seemed to share one piece of writing. The examiner ruled "
    "that they are separate writings, and the result rests on that.",
    Reason.SEVERAL_HANDS: "The questioned writing seemed to be in several hands. The examiner "
    "ruled that it is in one, and the result rests on that.",
    Reason.MIXED_REFERENCES: "The references did not seem to be all by one writer. The examiner "
    "ruled that they are, and the result rests on that.",
}


@dataclass(frozen=True, eq=False)
class Circumstances:
    documents: Sequence[Document]  # the questioned one first
    questioned: Profiles
    reference: Profiles
    reason: Reason
    tests: DistanceTests | None
    fused: float | None  # log10 LRs, before bounding
    style: float | None
    bounds: tuple[float, float]
    repeats: bool
    overruled: Sequence[Reason]  # by the examiner


def limitations(
    case: Circumstances, calibrator: Calibrator, reference_hands: Sequence[str] = ()
) -> tuple[str, ...]:
    """Sentences, led by any reason to abstain. `reference_hands` names references that disagree."""
    return (
        *_of_abstention(case, reference_hands),
        *_of_exhibits(case),
        *_of_tests(case),
        *_of_model(case, calibrator),
    )


def listed(items: Sequence[str]) -> str:
    """In a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _of_abstention(case: Circumstances, reference_hands: Sequence[str]) -> Iterator[str]:
    if case.reason:
        yield REASONS[case.reason]
        sides = zip(SIDES, (case.questioned, case.reference), strict=True)
        at_fault = [n for n, side in sides if np.any(unsuitable(side).get(case.reason))]
        if at_fault and case.reason != Reason.POOR_COPY:
            yield f"This concerns the {' and the '.join(at_fault)} writing."
    if reference_hands:
        yield f"The hands among the references are those of: {'; '.join(reference_hands)}."
    yield from (OVERRULED[reason] for reason in case.overruled)


def _of_exhibits(case: Circumstances) -> Iterator[str]:
    sides = zip(SIDES, (case.questioned, case.reference), strict=True)
    for (name, side), documents in zip(
        sides, (case.documents[:1], case.documents[1:]), strict=True
    ):
        pages = [page for document in documents for page in document.pages]
        if not case.reason and side.amount.item() < BAND_EDGES[-1]:
            yield (
                f"The {name} writing is short, with about as much ink as "
                f"{side.amount.item():.2g} average words. The result allows for this."
            )
        if printed := sum(word.excluded == "print" for page in pages for word in page.words):
            words = "1 word was" if printed == 1 else f"{printed} words were"
            yield f"In the {name} writing, {words} taken for machine print and left out."
        if marks := sorted({marks.reason for page in pages for marks in page.left_out}):
            yield f"What was taken for {listed(marks)} was left out of the {name} writing."
        if any(word.excluded == CUT_OFF for page in pages for word in page.words):
            yield f"A line of the {name} writing is cut through by the edge, and was left out."
        if damage := sorted({fault for page in pages for fault in page.damage}):
            yield f"The {name} writing is a poor copy: {listed(damage)}."
        if any(_was_turned(page) for page in pages if page.words):
            yield f"The {name} writing was turned or flipped to set it upright."
    if case.repeats:
        yield "A page that was loaded more than once was counted once."


def _was_turned(page: PageAnalysis) -> bool:
    (a, b), (c, d) = page.ink.to_level[:2, :2] / page.ink.to_level[2, 2]
    return bool(a < abs(b) or d < abs(c))


def _of_tests(case: Circumstances) -> Iterator[str]:
    if case.tests is None:
        yield (
            f"KS and KL could not be computed: they need {FEWEST_DISTANCES} distances within the "
            f"documents and {FEWEST_DISTANCES} between them."
        )
    elif case.tests.unit == "pieces":
        yield (
            "Whole words recur too rarely, so KS and KL were run on recurring letters. "
            "The tests on words need two or more copies of the questioned text among the "
            "references."
        )
    if case.tests and case.tests.ks_signed < 0 and case.tests.ks_p_value <= 0.01:
        yield (
            "The two sides are more alike than each is within itself. "
            "Examine whether one was traced or copied from the other."
        )


def _of_model(case: Circumstances, calibrator: Calibrator) -> Iterator[str]:
    if case.fused is None:
        return
    if not case.bounds[0] < case.fused < case.bounds[1]:
        yield "The likelihood ratio is held at the limit that the validation data can support."
    mixed = comparison_of(case.questioned, case.reference).item() == MIXED
    if mixed and not calibrator.real_paper_and_pen:
        yield (
            "Scan against pen was calibrated on stand-ins: pen data rendered as scans, and real "
            "scans against the centre lines of other scans."
        )
    if case.fused < 0 and not calibrator.real_disguise:
        yield (
            "The model was validated on simulated disguise only. "
            "A writer who changed their letter forms could give this result."
        )
