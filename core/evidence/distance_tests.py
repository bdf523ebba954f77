"""Kolmogorov–Smirnov and Kullback–Leibler tests of within against between distances.

Distances that share a word depend on each other, so the textbook p-values do not hold. These
come from shuffling which side each word is on, within its cluster.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints, members, thinned
from core.evidence.finding import DistanceTests, Unit

PERMUTATIONS = 999
PSEUDO_COUNT = 0.5
FEWEST_DISTANCES = 8  # of each kind, within and between
MOST_STEPS = 200  # at which the cumulative curves of each shuffle are compared


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Words or pieces in their clusters, and the pairs of them whose distances are tested.

    Neither the clusters nor the pairs may depend on which side anything is on.
    """

    cluster: Ints
    questioned: Bools
    pairs: Ints  # (p, 2)

    @classmethod
    def of(cls, cluster: Ints, questioned: Bools) -> Occurrences:
        """With every pair that shares a cluster."""
        pairs = np.argwhere(np.triu(cluster[:, None] == cluster, 1))
        return cls(cluster, questioned, pairs)

    @property
    def between(self) -> Bools:
        return self.questioned[self.pairs[:, 0]] != self.questioned[self.pairs[:, 1]]

    def testable(self) -> tuple[Occurrences, Bools]:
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
    """KS and KL between the within and between distances, one distance for each of `found.pairs`.

    KL is in nats. p-values are from seeded permutations (Phipson and Smyth 2010).
    """
    # Scaled without looking at the sides, so the shuffled data are scaled just the same.
    scaled = _scaled(distances, found.cluster[found.pairs] if unit == "words" else found.pairs)
    order = np.argsort(scaled, kind="stable")
    scaled, between, (first, second) = scaled[order], found.between[order], found.pairs[order].T
    steps = np.flatnonzero(np.diff(scaled, append=np.inf) > 0) + 1
    gaps = _gaps(_counts_below(between[:, None], steps), steps)[:, 0]
    widest = int(np.abs(gaps).argmax())

    sides = _shuffled_sides(found, permutations)
    coarse = thinned(steps[::-1], MOST_STEPS)[::-1]
    below = _counts_below(sides[first] != sides[second], coarse)
    divergences = _divergences(below, coarse, bins=int(np.clip(np.sqrt(found.fewest), 3, 10)))
    return DistanceTests(
        unit=unit,
        clusters=len(np.unique(found.cluster[found.pairs])),
        within=scaled[~between],
        between=scaled[between],
        ks_statistic=float(abs(gaps[widest])),
        # The widest gap alone would jump from one sign to the other where the curves cross.
        ks_signed=float(gaps.max() + gaps.min()),
        ks_location=float(scaled[steps[widest] - 1]),
        ks_p_value=_p_value(np.abs(_gaps(below, coarse)).max(axis=0)),
        kl_divergence=float(divergences[0]),
        kl_p_value=_p_value(divergences),
        ends=found.pairs[order][np.argsort(between, kind="stable")],
    )


def _scaled(distances: Floats, groups: Ints) -> Floats:
    """Each distance over the mean distances of the (p, 2) groups that its two ends are in."""
    sums = np.bincount(groups.ravel(), distances.repeat(2))
    means = sums[groups] / np.bincount(groups.ravel())[groups]
    return (distances + 1e-9) / (np.sqrt(means.prod(axis=1)) + 1e-9)


def _shuffled_sides(found: Occurrences, permutations: int) -> Bools:
    """(occurrences, 1 + permutations): the true sides, then seeded shuffles within clusters."""
    rng = np.random.default_rng(0)
    sides = np.repeat(found.questioned[:, None], permutations + 1, axis=1)
    if permutations:
        for rows in members(found.cluster, int(found.cluster.max()) + 1):
            sides[rows, 1:] = rng.permuted(sides[rows, 1:], axis=0)
    return sides


def _counts_below(between: Bools, steps: Ints) -> Ints:
    """(steps, arrangements): how many of the shortest so many distances are between the sides."""
    return np.add.reduceat(between, np.append(0, steps[:-1]), dtype=np.int32).cumsum(axis=0)


def _gaps(below: Ints, steps: Ints) -> Floats:
    """The cumulative curve of the within distances, less that of the between distances."""
    within = steps[:, None] - below
    return within / np.maximum(within[-1], 1) - below / np.maximum(below[-1], 1)


def _divergences(below: Ints, steps: Ints, bins: int) -> Floats:
    """KL(between ‖ within), in nats, over bins that hold equal shares of the pooled distances."""
    edges = np.unique(np.searchsorted(steps, np.arange(1, bins + 1) * steps[-1] // bins))
    between = np.diff(below[edges], axis=0, prepend=0)
    within = np.diff(steps[edges], prepend=0)[:, None] - between
    p, q = ((n + PSEUDO_COUNT) / (n + PSEUDO_COUNT).sum(axis=0) for n in (between, within))
    return np.sum(p * np.log(p / q), axis=0)


def _p_value(statistics: Floats) -> float:
    """The share of arrangements, the true one among them, at least as extreme as the true one."""
    return float(np.mean(statistics >= statistics[0] - 1e-12))
