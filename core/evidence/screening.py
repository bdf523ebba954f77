"""Style evidence for many pairs at once: the LR, whether one can be given, and what to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evidence import limits
from core.evidence.calibration import Calibrator, calibrator_of
from core.evidence.conditions import (
    A_LINE,
    ACROSS_SCRIPTS,
    COMPARISONS,
    FEW_WORDS,
    IN_CAPITALS,
    IN_DIGITS,
    LEAST_AMOUNT,
    MIXED,
    comparison_of,
    stratum_of,
)
from core.evidence.copies import SAME_FINGERPRINT
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.population import WRITINGS
from core.evidence.style import UNLIKE_SHARES, Profiles
from core.evidence.style_terms import style_terms
from core.features.scripts import ARABIC, OTHER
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
    UNKNOWN_SCRIPT = auto()
    SCRIPTS = auto()
    DIGITS = auto()
    CAPITALS = auto()
    NO_POPULATION = auto()
    NOT_VALIDATED = auto()
    HIDDEN_BY_DAMAGE = auto()


REASONS = (
    "",
    "An exhibit holds machine print, and little or no handwriting.",
    "An exhibit holds scribble, and little or no writing.",
    "No writing was found on an exhibit.",
    "There is too little writing: each side needs at least one word of ordinary length.",
    "The two sides share one piece of writing, seen twice, copied or traced.",
    "The ink lies alike on the two sides. The word tests will tell whether it is one writing.",
    "The questioned writing seems to be in several hands, and each is weighed apart.",
    "The references do not seem to be all by one writer.",
    "The copy is too poor to weigh. Ask for the original, or a better copy.",
    "An exhibit seems to lie sideways, upside down or mirrored. Set it upright and compare again.",
    "The writing is not clearly in one script on which the model was validated.",
    "The two sides are in different scripts, which cannot be compared.",
    "One side is mostly digits and the other is not, and only like can be compared with like.",
    "One side is in capitals and the other is not, and only like can be compared with like.",
    "The reference population has too little writing of this kind.",
    "The model was not validated for this kind of comparison with such writing.",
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
    set_aside_from: Floats  # the least tolerated miss rate that sets the pair aside, or inf


def screen(
    a: Profiles, b: Profiles, model: Model, miss_rate: float = DEFAULT_MISS_RATE
) -> Screened:
    """Each of `a` against each of `b`, on style alone."""
    calibrator, kind, stratum = calibrator_of(model), comparison_of(a, b), stratum_of(a, b)
    score = calibrator.style(style_terms(a, b))
    log10_lr, reason = bounded(score, reasons(a, b), calibrator.bounds_of(kind, stratum))
    least = np.where(reason == 0, calibrator.least_miss_rates(score, kind, stratum), np.inf)
    level = log10_lr.astype(np.int8)
    for limit, applies in limits_on(a, b, calibrator).items():
        np.clip(level, limit.lowest, limit.highest, out=level, where=applies)
    return Screened(log10_lr, score, miss_rate < least, reason, level, least)


def bounded(score: Floats, reason: Ints, bounds: Floats) -> tuple[Floats, Ints]:
    """The log10 LRs to report, and the reasons to abstain that still stand."""
    # Damage to one side can hide agreement, but it cannot make any.
    reason = np.where((reason == Reason.HIDDEN_BY_DAMAGE) & (score >= PLAINLY_ALIKE), 0, reason)
    reason = np.where((reason == 0) & np.isnan(bounds[0]), np.int8(Reason.NOT_VALIDATED), reason)
    return np.where(reason == 0, np.clip(score, *bounds), 0), reason


def limits_on(a: Profiles, b: Profiles, calibrator: Calibrator) -> dict[limits.Limit, Any]:
    """Whether each limit on the level applies, to each of `a` against each of `b`."""
    kind, stratum = comparison_of(a, b), stratum_of(a, b)
    tried = np.zeros((len(COMPARISONS), len(WRITINGS)), bool)
    for number, comparison in enumerate(calibrator.comparisons):
        tried[number, list(comparison.writings if comparison else ())] = True
    little = np.isin(stratum, (FEW_WORDS, IN_CAPITALS, IN_DIGITS))
    return {
        limits.ENDS: True,
        limits.SIMULATED_DISGUISE: not calibrator.real_disguise,
        limits.STAND_INS: (kind == MIXED) & (not calibrator.real_paper_and_pen),
        limits.LITTLE_WRITING: little,
        limits.TWO_SCRIPTS: stratum == ACROSS_SCRIPTS,
        limits.UNTRIED_MEDIUM: ~(tried[kind, a.writing[:, None]] & tried[kind, b.writing] | little),
    }


def reasons(a: Profiles, b: Profiles, closer_look: Mapping[Reason, Any] | None = None) -> Ints:
    """(len(a), len(b)): the Reason to abstain on each pair.

    `closer_look` has the verdicts that need the ink itself, which replace the fingerprints'.
    """
    of_a, of_b = unsuitable(a), unsuitable(b)
    holds = {reason: of_a[reason][:, None] | of_b[reason] for reason in of_a}
    # Latin and Greek share letters, and the same people were seen to write both.
    apart_a, apart_b = (np.isin(side.writing, (ARABIC, OTHER)) * side.writing for side in (a, b))
    holds[Reason.SCRIPTS] = apart_a[:, None] != apart_b
    holds[Reason.DIGITS] = np.abs(a.digits[:, None] - b.digits) > UNLIKE_SHARES
    holds[Reason.CAPITALS] = np.abs(a.capitals[:, None] - b.capitals) > UNLIKE_SHARES
    holds[Reason.HIDDEN_BY_DAMAGE] = a.poor_copy[:, None] | b.poor_copy
    # Two copies that are damaged alike look alike, and damage passes for another kind of letter.
    unlike = holds[Reason.SCRIPTS] | holds[Reason.DIGITS] | holds[Reason.CAPITALS]
    holds[Reason.POOR_COPY] |= a.poor_copy[:, None] & b.poor_copy
    holds[Reason.POOR_COPY] |= holds[Reason.HIDDEN_BY_DAMAGE] & unlike
    if closer_look is None:
        closer_look = {Reason.SAME_LAYOUT: a.fingerprint @ b.fingerprint.T > SAME_FINGERPRINT}
    holds |= {reason: np.broadcast_to(v, unlike.shape) for reason, v in closer_look.items()}
    order = sorted(holds)
    return np.select([holds[reason] for reason in order], order).astype(np.int8)


def unsuitable(side: Profiles) -> dict[Reason, Bools]:
    """The reasons that one side gives on its own."""
    alone = np.isnan(side.centre[np.arange(len(side)), side.writing])
    unknown = alone & (side.writing == OTHER)
    return {
        Reason.PRINT: (side.printed > side.amount)
        & (side.amount < np.maximum(A_LINE, side.printed / 20)),
        # What is left of a page of scribble is more of the same, and reads as no script.
        Reason.SCRIBBLE: side.scribbled > side.amount * np.where(unknown, 1 / 3, 1),
        Reason.BLANK: side.amount == 0,
        Reason.TOO_LITTLE: side.amount < LEAST_AMOUNT,
        Reason.POOR_COPY: side.poor_copy & (unknown | ~side.upright),
        Reason.NOT_UPRIGHT: ~side.upright,
        Reason.UNKNOWN_SCRIPT: unknown,
        Reason.NO_POPULATION: alone,
    }
