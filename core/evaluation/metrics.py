"""Error rates of scored pairs.

Every measure takes `(log10_lrs, same, weights=None)`, each of shape (pairs,): a log10 likelihood
ratio (or any score, for `roc`, `eer` and `cllr_min`), a same-writer flag, and how often it counts.
Both kinds of pair must be present, or the measure raises ValueError.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats

ELUB_STEP = 0.01
FEWEST_WRITERS_TO_RESAMPLE = 20

Measure = Callable[[Floats, Bools, Floats], float]


class Roc(NamedTuple):
    """The two error rates when pairs at or above each threshold are accepted."""

    thresholds: Floats  # ascending, and the last is infinite
    misses: Floats  # share of same-writer pairs below the threshold, from 0 to 1
    false_alarms: Floats  # share of different-writer pairs at or above it, from 1 to 0


class Tippett(NamedTuple):
    """The share of each kind of pair whose log10 LR is at least `log10_lrs`."""

    log10_lrs: Floats
    same: Floats
    different: Floats


class Reliability(NamedTuple):
    """Each stated log10 LR, beside the one that the pairs support. They match when calibrated."""

    stated: Floats
    supported: Floats  # infinite where only one kind of pair was seen


class Misleading(NamedTuple):
    same: float  # share of same-writer pairs that point to two writers
    different: float  # share of different-writer pairs that point to one


def roc(scores: Floats, same: Bools, weights: Floats | None = None) -> Roc:
    """The receiver operating characteristic, with a threshold at each distinct score."""
    values, of_same, of_different = _tally(scores, same, weights)
    misses = np.append(0.0, np.cumsum(of_same))
    false_alarms = np.append(np.cumsum(of_different[::-1])[::-1], 0.0)
    return Roc(np.append(values, np.inf), misses / misses[-1], false_alarms / false_alarms[0])


def eer(scores: Floats, same: Bools, weights: Floats | None = None) -> float:
    """The equal error rate: where the ROC, drawn straight across ties, has equal errors."""
    curve = roc(scores, same, weights)
    return float(np.interp(0.0, curve.misses - curve.false_alarms, curve.misses))


def cllr(log10_lrs: Floats, same: Bools, weights: Floats | None = None) -> float:
    """The log likelihood ratio cost (Brümmer and du Preez 2006): 0 is perfect, 1 uninformative."""
    return _cost(*_tally(log10_lrs, same, weights))


def cllr_min(scores: Floats, same: Bools, weights: Floats | None = None) -> float:
    """The Cllr that the best order-preserving calibration of these scores would have."""
    _, of_same, of_different = _tally(scores, same, weights)
    return _cost(_pool_adjacent_violators(of_same, of_different), of_same, of_different)


def reliability(log10_lrs: Floats, same: Bools, weights: Floats | None = None) -> Reliability:
    """Stated against supported log10 LRs, by isotonic regression (Brümmer and du Preez 2006)."""
    values, of_same, of_different = _tally(log10_lrs, same, weights)
    return Reliability(values, _pool_adjacent_violators(of_same, of_different))


def tippett(log10_lrs: Floats, same: Bools, weights: Floats | None = None) -> Tippett:
    """The two curves of a Tippett plot, with a point at each distinct log10 LR."""
    curve = roc(log10_lrs, same, weights)
    return Tippett(curve.thresholds[:-1], 1 - curve.misses[:-1], curve.false_alarms[:-1])


def misleading(
    log10_lrs: Floats, same: Bools, weights: Floats | None = None, *, level: float = 1
) -> Misleading:
    """The shares that are wrong at `level` of the scale or stronger: 1 is "indications"."""
    values, of_same, of_different = _tally(log10_lrs, same, weights)
    return Misleading(
        float(of_same[values <= -level].sum() / of_same.sum()),
        float(of_different[values >= level].sum() / of_different.sum()),
    )


def elub(log10_lrs: Floats, same: Bools, weights: Floats | None = None) -> tuple[float, float]:
    """The empirical lower and upper bounds on log10 LR (Vergeer et al. 2016).

    They enclose the decision thresholds at which the LRs, with one further misleading pair of
    each kind, still cost less than ignoring them. The weights' sums count as the sample sizes.
    """
    values, of_same, of_different = _tally(log10_lrs, same, weights)
    same_count, different_count = of_same.sum() + 1, of_different.sum() + 1
    first = min(0, int(max(values[0], -np.log10(same_count)) // ELUB_STEP))
    last = max(0, int(min(values[-1], np.log10(different_count)) // ELUB_STEP) + 1)
    steps = np.arange(first, last + 1)
    odds = 10 ** (steps * ELUB_STEP)

    rejected = np.searchsorted(values, steps * ELUB_STEP, side="right")
    misses = (np.append(0, np.cumsum(of_same))[rejected] + 1) / same_count
    false_alarms = 1 - np.append(0, np.cumsum(of_different))[rejected] / different_count
    harmful = steps[misses + odds * false_alarms > np.minimum(odds, 1)]
    lower = np.max(harmful[harmful <= 0] + 1, initial=first)
    upper = np.min(harmful[harmful >= 0] - 1, initial=last)
    return float(min(lower, 0) * ELUB_STEP), float(max(upper, 0) * ELUB_STEP)


def interval(
    measure: Measure,
    log10_lrs: Floats,
    writers_a: NDArray[Any],
    writers_b: NDArray[Any],
    weights: Floats | None = None,
    *,
    rounds: int = 200,
) -> tuple[float, float] | None:
    """A seeded 95% interval for `measure`, from resampling writers. None for too few writers.

    Pairs that share a writer are dependent, so resampling pairs would give too narrow an interval.
    """
    order = np.argsort(log10_lrs)  # sorted once, so that each round's sort is nearly free
    names, writers = np.unique(np.stack([writers_a, writers_b])[:, order], return_inverse=True)
    if len(names) < FEWEST_WRITERS_TO_RESAMPLE:
        return None
    a, b = writers.reshape(2, -1)
    values, same = np.asarray(log10_lrs)[order], a == b
    base = np.ones(len(order)) if weights is None else np.asarray(weights, float)[order]

    rng = np.random.default_rng(0)
    measured = []
    for drawn in rng.multinomial(len(names), np.full(len(names), 1 / len(names)), rounds):
        counted = base * drawn[a] * np.where(same, 1, drawn[b])
        if counted[same].any() and counted[~same].any():
            measured.append(measure(values, same, counted))
    if not measured:
        return None
    low, high = np.quantile(measured, [0.025, 0.975])
    return float(low), float(high)


def _tally(scores: Floats, same: Bools, weights: Floats | None) -> tuple[Floats, Floats, Floats]:
    """The distinct scores, ascending, with the weight of each kind of pair at each."""
    scores, same = np.asarray(scores, float), np.asarray(same, bool)
    weights = np.ones(len(scores)) if weights is None else np.asarray(weights, float)
    if np.isnan(scores).any():
        raise ValueError("A pair has no score. Score an abstention as log10 LR = 0.")
    if not (weights[same].any() and weights[~same].any()):
        raise ValueError("Error rates need both same-writer and different-writer pairs.")
    counted = np.flatnonzero(weights)
    order = counted[np.argsort(scores[counted], kind="stable")]
    scores, same, weights = scores[order], same[order], weights[order]
    starts = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))
    of_same, of_different = (np.add.reduceat(weights * kind, starts) for kind in (same, ~same))
    return scores[starts], of_same, of_different


def _cost(log10_lrs: Floats, of_same: Floats, of_different: Floats) -> float:
    def mean_bits(against: Floats, weights: Floats) -> float:
        seen = weights > 0  # an infinite LR costs nothing on the side where it never occurs
        return np.average(np.logaddexp2(0, against[seen] * np.log2(10)), weights=weights[seen])

    return float(mean_bits(-log10_lrs, of_same) + mean_bits(log10_lrs, of_different)) / 2


def _pool_adjacent_violators(of_same: Floats, of_different: Floats) -> Floats:
    """The rising log10 LRs that best fit these tallies."""
    from scipy.optimize import isotonic_regression  # slow to import, and `compare` never needs it

    same, different = of_same / of_same.sum(), of_different / of_different.sum()
    posterior = isotonic_regression(same / (same + different), weights=same + different).x
    posterior = np.clip(posterior, 0, 1)
    with np.errstate(divide="ignore"):
        return np.log10(posterior) - np.log10(1 - posterior)
