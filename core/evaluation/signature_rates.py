"""What the product reports for signature trials, and how often that is wrong."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Columns, Floats, Ints
from core.evaluation import metrics
from core.evaluation.signatures import (
    DISGUISED,
    GENUINE,
    SIMULATED,
    UNRELATED,
    SignatureTrials,
    Texts,
)
from core.evidence.error_rates import Rates
from core.evidence.limits import suggested_level
from core.signatures.calibration import SignatureCalibrator, limits_for


@dataclass(frozen=True, eq=False)
class Weighed(Columns):
    """One entry for each trial. LRs are log10 and bounded, and 0 where the product abstains."""

    collection: Texts
    signer: Texts
    truth: Texts
    size: Ints
    comparison: Texts
    log10_lr: Floats
    log10_lr_unrelated: Floats
    level: Ints
    abstained: Bools
    copied: Bools


def weigh(trials: SignatureTrials, calibrator: SignatureCalibrator) -> Weighed:
    """As `core.signatures.compare` does, one trial at a time."""
    ratios = np.zeros((2, len(trials)))
    abstained = trials.copied | (trials.discord > calibrator.most_discord)
    abstained |= ~np.isin(trials.comparison, list(calibrator.comparisons))
    for comparison, calibrated in calibrator.comparisons.items():
        rows = (trials.comparison == comparison) & ~abstained
        for values, ratio in zip(ratios, (calibrated.imitator, calibrated.unrelated), strict=True):
            found = ratio.unbounded(
                trials.terms[rows], trials.knowns[rows], trials.complexity[rows]
            )
            values[rows] = found.clip(*ratio.bounds)
    limits = map(
        limits_for, trials.knowns, trials.complexity, trials.crossed, trials.coarse, strict=True
    )
    levels = np.array(list(map(suggested_level, ratios[0], limits, strict=True)))
    whose = trials.collection, trials.signer, trials.truth, trials.size, trials.comparison
    return Weighed(*whose, ratios[0], ratios[1], levels, abstained, trials.copied)


def rates(weighed: Weighed, against: str) -> Rates | None:
    """Genuine signatures against SIMULATED or UNRELATED ones. None without both."""
    part = weighed[np.isin(weighed.truth, (GENUINE, against))]
    same = part.truth == GENUINE
    if same.all() or not same.any():
        return None
    ratios = part.log10_lr if against == SIMULATED else part.log10_lr_unrelated
    misleading = metrics.misleading(ratios, same)
    return Rates(
        writers=len(np.unique(part.signer)),
        same_pairs=int(same.sum()),
        different_pairs=int((~same).sum()),
        eer=round(metrics.eer(ratios, same), 4),
        cllr=round(metrics.cllr(ratios, same), 4),
        misleading_same=round(misleading.same, 4),
        misleading_different=round(misleading.different, 4),
        abstained=round(float(part.abstained.mean()), 4),
    )


@dataclass(frozen=True)
class Figures:
    data: str
    comparison: str
    knowns: int
    imitator: Rates | None
    unrelated: Rates | None
    genuine_called_copies: int
    levels: dict[str, dict[str, int]]  # how many of each truth got each level


def figures(weighed: Weighed) -> list[Figures]:
    """For each collection, kind of comparison and number of knowns."""
    keys = set(zip(weighed.collection, weighed.comparison, weighed.size.tolist(), strict=True))
    rows = []
    for data, comparison, size in sorted(keys):
        alike = (weighed.collection == data) & (weighed.comparison == comparison)
        part = weighed[alike & (weighed.size == size)]
        levels = {
            truth: np.unique(part.level[part.truth == truth], return_counts=True)
            for truth in (GENUINE, DISGUISED, SIMULATED, UNRELATED)
        }
        counted = {
            truth: dict(zip(map(str, found), counts.tolist(), strict=True))
            for truth, (found, counts) in levels.items()
            if len(found)
        }
        copies = int(part.copied[part.truth == GENUINE].sum())
        against = rates(part, SIMULATED), rates(part, UNRELATED)
        rows.append(Figures(str(data), str(comparison), size, *against, copies, counted))
    return rows
