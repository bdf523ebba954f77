"""Kolmogorov–Smirnov and Kullback–Leibler tests of within against between distances.

Distances that share a word depend on each other, so the textbook p-values do not hold. These
come from shuffling which side each word is on, within its cluster.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints, members
from core.evidence.finding import DistanceTests, Unit

PERMUTATIONS = 999
PSEUDO_COUNT = 0.5
FEWEST_DISTANCES = 8  # of each kind, within and between


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Words or pieces that recur on both sides, and every pair of them that shares a cluster."""

    cluster: Ints  # ascending from 0
    questioned: Bools
    pairs: Ints  # (p, 2)

    @classmethod
    def of(cls, cluster: Ints, questioned: Bools) -> "Occurrences":
        pairs = np.argwhere(np.triu(cluster[:, None] == cluster, 1))
        return cls(cluster, questioned, pairs)

    @property
    def between(self) -> Bools:
        return self.questioned[self.pairs[:, 0]] != self.questioned[self.pairs[:, 1]]

    def testable(self) -> tuple["Occurrences", Bools]:
        """Without the pairs that are alone in their cluster, and which pairs are left.

        A lone distance has nothing to be scaled by or set against.
        """
        kept = np.bincount(self.cluster)[self.cluster[self.pairs[:, 0]]] > 2
        return Occurrences(self.cluster, self.questioned, self.pairs[kept]), kept

    @property
    def fewest(self) -> int:
        """The number of within or of between distances, whichever is smaller."""
        return int(min(self.between.sum(), (~self.between).sum()))


def distance_tests(
    found: Occurrences, distances: Floats, unit: Unit, permutations: int = PERMUTATIONS
) -> DistanceTests:
    cluster = np.unique(found.cluster[found.pairs[:, 0]], return_inverse=True)[1]
    # Scaled without looking at the sides, so the shuffled data are scaled just the same.
    means = np.bincount(cluster, distances) / np.bincount(cluster)
    scaled = (distances + 1e-9) / (means[cluster] + 1e-9)
    order = np.argsort(scaled, kind="stable")
    scaled, (first, second) = scaled[order], found.pairs[order].T

    sides = _shuffled_sides(found, permutations)
    between = sides[first] != sides[second]  # (distances, 1 + permutations)
    below = np.cumsum(between, axis=0, dtype=np.int32)
    steps = np.flatnonzero(np.diff(scaled, append=np.inf) > 0)
    count_between = int(below[-1, 0])
    count_within = len(scaled) - count_between
    # The gap between the cumulative curves, times both counts, so that it stays a whole number.
    gaps = (steps[:, None] + 1) * count_between - below[steps] * np.int64(len(scaled))
    widest = int(np.abs(gaps[:, 0]).argmax())
    signed = float(gaps[widest, 0] / (count_within * count_between))
    divergences = _divergences(below, steps, bins=int(np.clip(np.sqrt(found.fewest), 3, 10)))
    return DistanceTests(
        unit=unit,
        clusters=len(means),
        within=scaled[~between[:, 0]],
        between=scaled[between[:, 0]],
        ks_statistic=abs(signed),
        ks_signed=signed,
        ks_location=float(scaled[steps[widest]]),
        ks_p_value=_p_value(np.abs(gaps).max(axis=0)),
        kl_divergence=float(divergences[0]),
        kl_p_value=_p_value(divergences),
    )


def _shuffled_sides(found: Occurrences, permutations: int) -> Bools:
    """(occurrences, 1 + permutations): the true sides, then seeded shuffles within clusters."""
    rng = np.random.default_rng(0)
    sides = np.repeat(found.questioned[:, None], permutations + 1, axis=1)
    if permutations:
        for rows in members(found.cluster, int(found.cluster.max()) + 1):
            sides[rows, 1:] = rng.permuted(sides[rows, 1:], axis=0)
    return sides


def _divergences(below: Ints, steps: Ints, bins: int) -> Floats:
    """KL(between ‖ within), in nats, over bins that hold equal shares of the pooled distances."""
    wanted = np.arange(1, bins + 1) * len(below) // bins - 1
    edges = np.unique(steps[np.searchsorted(steps, wanted)])
    between = np.diff(below[edges], axis=0, prepend=0)
    within = np.diff(edges, prepend=-1)[:, None] - between
    p, q = ((n + PSEUDO_COUNT) / (n + PSEUDO_COUNT).sum(axis=0) for n in (between, within))
    return np.sum(p * np.log(p / q), axis=0)


def _p_value(statistics: Floats) -> float:
    """The share of arrangements, the true one among them, at least as extreme as the true one."""
    return float(np.mean(statistics >= statistics[0] - 1e-12))
