"""Style evidence for many pairs at once: the LR, whether one can be given, and what to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evidence.calibration import (
    COMPARISONS,
    LEAST_AMOUNT,
    MIXED,
    PENS,
    SCANS,
    SCRIPTS,
    Calibrator,
    calibrator_of,
)
from core.evidence.copies import SAME_FINGERPRINT
from core.evidence.limits import ENDS
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.style import PEN, SCAN, UNLIKE_SHARES, Profiles
from core.evidence.style_terms import style_terms
from core.model import Model

PLAINLY_ALIKE = 1.0  # log10 LR: agreement that shows through a poor copy


class Reason(IntEnum):
    """Why no LR is given. Where several hold, the first is the one to state."""

    NONE = 0
    PRINT = auto()
    SCRIBBLE = auto()
    BLANK = auto()
    TOO_LITTLE = auto()
    SEEN_TWICE = auto()
    SAME_LAYOUT = auto()
    SEVERAL_HANDS = auto()
    MIXED_REFERENCES = auto()
    POOR_COPY = auto()
    NOT_UPRIGHT = auto()
    SCRIPTS = auto()
    CAPITALS = auto()
    UNFAMILIAR = auto()
    NOT_VALIDATED = auto()
    HIDDEN_BY_DAMAGE = auto()


REASONS = (
    "",
    "An exhibit holds machine print, and little or no handwriting.",
    "An exhibit holds scribble, and little or no writing.",
    "No writing was found on an exhibit.",
    "There is too little writing: each side needs at least one full line.",
    "The two sides share one piece of writing, seen twice, copied or traced.",
    "The ink lies alike on the two sides. The word tests will tell whether it is one writing.",
    "The questioned writing seems to be in several hands, and each is weighed apart.",
    "The references do not seem to be all by one writer.",
    "The copy is too poor to weigh. Ask for the original, or a better copy.",
    "An exhibit seems to lie sideways, upside down or mirrored. Set it upright and compare again.",
    "The two sides are in different scripts, which cannot be compared.",
    "One side is in capitals and the other is not, and only like can be compared with like.",
    "The writing is unlike any on which the model was validated.",
    "The model was not validated for this kind of comparison with this amount of writing.",
    "The copy is poor enough to make one hand look like two, and no clear agreement shows "
    "through it. Ask for the original, or a better copy.",
)


@dataclass(frozen=True, eq=False)
class Screened:
    """Each array is (len(a), len(b))."""

    log10_lr: Floats  # bounded; 0 where there is a reason to abstain
    score: Floats  # the log10 LR before bounding, which still ranks pairs that are at a bound
    refer: Bools
    reason: Ints  # into REASONS
    level: Ints  # suggested; see core.evidence.limits


def screen(
    a: Profiles, b: Profiles, model: Model, miss_rate: float = DEFAULT_MISS_RATE
) -> Screened:
    """Each of `a` against each of `b`, on style alone."""
    calibrator, kind = calibrator_of(model), comparison_of(a, b)
    score = calibrator.style(kind, style_terms(a, b))
    limits = calibrator.limits(kind, lesser_amount(a, b), both_unusual(a, b, calibrator), miss_rate)
    return decide(score, reasons(a, b, calibrator), limits, calibrator)


def decide(
    score: Floats, reason: Ints, limits: tuple[Floats, Floats, Floats], calibrator: Calibrator
) -> Screened:
    """Bound each score, and refer the pair or set it aside. See `Calibrator.limits`."""
    lower, upper, threshold = limits
    # Damage to one side can hide agreement, but it cannot make any.
    reason = np.where((reason == Reason.HIDDEN_BY_DAMAGE) & (score >= PLAINLY_ALIKE), 0, reason)
    reason = np.where((reason == 0) & np.isnan(lower), np.int8(Reason.NOT_VALIDATED), reason)
    log10_lr = np.where(reason == 0, calibrator.reported(score, lower, upper), 0)
    level = np.clip(log10_lr.astype(np.int8), ENDS.lowest, ENDS.highest)
    return Screened(log10_lr, score, (reason != 0) | (score >= threshold), reason, level)


def comparison_of(a: Profiles, b: Profiles) -> Ints:
    """(len(a), len(b)): each pair's index into COMPARISONS."""
    kinds = a.kinds[:, None] | b.kinds
    return np.select([kinds == SCAN, kinds == PEN], [SCANS, PENS], MIXED)


def lesser_amount(a: Profiles, b: Profiles) -> Floats:
    """(len(a), len(b)): the writing on the shorter side of each pair, in average words."""
    return np.minimum(a.amount[:, None], b.amount)


def both_unusual(a: Profiles, b: Profiles, calibrator: Calibrator) -> Bools:
    """To a model, writing of a kind that it has hardly seen all looks alike."""
    strange = np.minimum(a.atypicality[:, None], b.atypicality) > calibrator.unusual
    # A script may have been validated on paper and never from a pen, or the other way round.
    untried = np.zeros((len(COMPARISONS), len(SCRIPTS)), bool)
    for kind, comparison in enumerate(calibrator.comparisons):
        untried[kind] = [bool(comparison and s not in comparison.scripts) for s in SCRIPTS]
    return strange | untried[comparison_of(a, b), a.in_arabic[:, None].astype(int)]


def reasons(
    a: Profiles,
    b: Profiles,
    calibrator: Calibrator,
    closer_look: Mapping[Reason, Any] | None = None,
) -> Ints:
    """(len(a), len(b)): the Reason to abstain on each pair.

    `closer_look` has the verdicts that need the ink itself, which replace the fingerprints'.
    """
    of_a, of_b = unsuitable(a, calibrator), unsuitable(b, calibrator)
    holds = {reason: of_a[reason][:, None] | of_b[reason] for reason in of_a}
    holds[Reason.SCRIPTS] = a.in_arabic[:, None] != b.in_arabic
    holds[Reason.CAPITALS] = np.abs(a.capitals[:, None] - b.capitals) > UNLIKE_SHARES
    holds[Reason.HIDDEN_BY_DAMAGE] = a.poor_copy[:, None] | b.poor_copy
    # Two copies that are damaged alike look alike, and damage passes for another kind of letter.
    unlike = holds[Reason.SCRIPTS] | holds[Reason.CAPITALS]
    holds[Reason.POOR_COPY] |= a.poor_copy[:, None] & b.poor_copy
    holds[Reason.POOR_COPY] |= holds[Reason.HIDDEN_BY_DAMAGE] & unlike
    if closer_look is None:
        closer_look = {Reason.SAME_LAYOUT: a.fingerprint @ b.fingerprint.T > SAME_FINGERPRINT}
    holds |= {reason: np.broadcast_to(v, unlike.shape) for reason, v in closer_look.items()}
    order = sorted(holds)
    return np.select([holds[reason] for reason in order], order).astype(np.int8)


def unsuitable(side: Profiles, calibrator: Calibrator) -> dict[Reason, Bools]:
    """The reasons that one side gives on its own."""
    script = np.take(SCRIPTS, side.in_arabic)
    strange = side.atypicality > calibrator.unfamiliar
    unfamiliar = strange | ~np.isin(script, calibrator.scripts)
    return {
        Reason.PRINT: (side.printed > side.amount)
        & (side.amount < np.maximum(LEAST_AMOUNT, side.printed / 20)),
        # What is left of a page of scribble is more of the same.
        Reason.SCRIBBLE: side.scribbled > side.amount / 3,
        Reason.BLANK: side.amount == 0,
        Reason.TOO_LITTLE: side.amount < LEAST_AMOUNT,
        Reason.POOR_COPY: side.poor_copy & (unfamiliar | ~side.upright),
        Reason.NOT_UPRIGHT: ~side.upright,
        Reason.UNFAMILIAR: unfamiliar,
    }
