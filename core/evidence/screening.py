"""Style evidence for many pairs at once: the LR, whether one can be given, and what to do."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evidence.calibration import (
    COMPARISONS,
    LEAST_AMOUNT,
    MISS_RATES,
    MIXED,
    PENS,
    SCANS,
    SCRIPTS,
    Calibrator,
    calibrator_of,
)
from core.evidence.copies import SAME_FINGERPRINT
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.style import PEN, SCAN, Profiles
from core.evidence.style_terms import style_terms
from core.model import Model

PLAINLY_ALIKE = 3.5  # a style score that no page reaches against one that lies another way
UNLIKE_SHARES = 0.45  # of capitals, between the two sides


class Reason(IntEnum):
    """Why no LR is given. Where several hold, the first is the one to state."""

    NONE = 0
    PRINT = 1
    BLANK = 2
    TOO_LITTLE = 3
    COPY = 4
    NOT_UPRIGHT = 5
    SCRIPTS = 6
    CAPITALS = 7
    UNFAMILIAR = 8
    NOT_VALIDATED = 9


REASONS = (
    "",
    "An exhibit holds machine print, and little or no handwriting.",
    "No writing was found on an exhibit.",
    "There is too little writing: each side needs at least one full line.",
    "The two sides are one piece of writing, loaded twice, copied or traced.",
    "An exhibit seems to lie sideways, upside down or mirrored. Set it upright and compare again.",
    "The two sides are in different scripts, which cannot be compared.",
    "One side is in capitals and the other is not, and only like can be compared with like.",
    "The writing is unlike any on which the model was validated.",
    "The model was not validated for this kind of comparison with this amount of writing.",
)


@dataclass(frozen=True, eq=False)
class Screened:
    """Each array is (len(a), len(b))."""

    log10_lr: Floats  # bounded; 0 where there is a reason to abstain
    score: Floats  # the log10 LR before bounding, which still ranks pairs that are at a bound
    refer: Bools
    reason: Ints  # into REASONS


def screen(
    a: Profiles,
    b: Profiles,
    model: Model,
    miss_rate: float = DEFAULT_MISS_RATE,
    copies: bool | None = None,
) -> Screened:
    """`copies` is the verdict of a closer look, in place of the fingerprints'."""
    calibrator = calibrator_of(model)
    kind, terms = comparison_of(a, b), style_terms(a, b)
    score = calibrator.style(kind, terms)
    limits = calibrator.limits(kind, lesser_amount(a, b), both_unusual(a, b, calibrator), miss_rate)
    return decide(score, reasons(a, b, terms.score, calibrator, copies), limits, calibrator)


def decide(
    score: Floats, reason: Ints, limits: tuple[Floats, Floats, Floats], calibrator: Calibrator
) -> Screened:
    lower, upper, threshold = limits
    reason = np.where((reason == 0) & np.isnan(lower), np.int8(Reason.NOT_VALIDATED), reason)
    log10_lr = np.where(reason == 0, calibrator.reported(score, lower, upper), 0)
    return Screened(log10_lr, score, (reason != 0) | (score >= threshold), reason)


def operating_points(model: Model, kinds: str) -> tuple[Floats, Floats]:
    """Miss rates, and the share of different-writer pages set aside at each in validation."""
    comparison = calibrator_of(model).comparisons[COMPARISONS.index(kinds)]
    bands = [band for band in comparison.bands if band] if comparison else []
    return np.array(MISS_RATES), np.array(bands[-1].set_aside if bands else [0] * len(MISS_RATES))


def comparison_of(a: Profiles, b: Profiles) -> Ints:
    kinds = a.kinds[:, None] | b.kinds
    return np.select([kinds == SCAN, kinds == PEN], [SCANS, PENS], MIXED)


def lesser_amount(a: Profiles, b: Profiles) -> Floats:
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
    a: Profiles, b: Profiles, likeness: Floats, calibrator: Calibrator, copies: bool | None = None
) -> Ints:
    of_a, of_b = unsuitable(a, calibrator), unsuitable(b, calibrator)
    holds = {reason: of_a[reason][:, None] | of_b[reason] for reason in of_a}
    alike = a.fingerprint @ b.fingerprint.T > SAME_FINGERPRINT
    holds[Reason.COPY] = alike if copies is None else np.full_like(alike, copies)
    holds[Reason.NOT_UPRIGHT] &= likeness < PLAINLY_ALIKE
    holds[Reason.SCRIPTS] = a.in_arabic[:, None] != b.in_arabic
    holds[Reason.CAPITALS] = np.abs(a.capitals[:, None] - b.capitals) > UNLIKE_SHARES
    order = sorted(holds)
    return np.select([holds[reason] for reason in order], order).astype(np.int8)


def unsuitable(side: Profiles, calibrator: Calibrator) -> dict[Reason, Bools]:
    """The reasons that one side gives on its own."""
    script = np.take(SCRIPTS, side.in_arabic)
    strange = side.atypicality > calibrator.unfamiliar
    return {
        Reason.PRINT: (side.printed > side.amount)
        & (side.amount < np.maximum(LEAST_AMOUNT, side.printed / 8)),
        Reason.BLANK: side.amount == 0,
        Reason.TOO_LITTLE: side.amount < LEAST_AMOUNT,
        Reason.NOT_UPRIGHT: ~side.upright,
        Reason.UNFAMILIAR: strange | ~np.isin(script, calibrator.scripts),
    }
