"""The within and between distances: their distributions, and the gap that KS measures."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.evidence.finding import DistanceTests
from workbench.charts.plot import Axis, Plot, Series
from workbench.charts.svg import BLUE, INK, VERMILION


def bin_edges(tests: DistanceTests) -> Floats:
    bins = int(np.clip(2 * np.sqrt(tests.fewest), 8, 30))
    return np.linspace(*_distances_axis(tests).span, bins + 1)


def distributions_plot(tests: DistanceTests) -> Plot:
    x, edges = _distances_axis(tests), bin_edges(tests)
    shares = [np.histogram(d, edges)[0] / len(d) for d in (tests.within, tests.between)]
    outlines = [(np.repeat(edges, 2), np.r_[0, np.repeat(share, 2), 0]) for share in shares]
    y = Axis("Share of distances", (0, 1.08 * float(np.max(shares))), shares=True)
    return Plot(x, y, _within_and_between(tests, outlines, filled=True))


def cumulative_plot(tests: DistanceTests) -> Plot:
    axis = _distances_axis(tests)
    # Steps finer than this cannot be seen, however many distances there are.
    x = np.union1d(np.linspace(*axis.span, 400), [tests.ks_location])
    steps, at_gap = [], []
    for distances in tests.within, tests.between:
        share = np.searchsorted(np.sort(distances), x, "right") / len(distances)
        turns = np.r_[True, share[1:-1] != share[:-2], True]
        steps.append((np.repeat(x[turns], 2)[1:], np.repeat(share[turns], 2)[:-1]))
        at_gap.append(share[x == tests.ks_location].item())
    label = f"KS gap {tests.ks_statistic:.3f}"
    gap = Series(np.full(2, tests.ks_location), np.array(at_gap), INK, label, "heavy")
    y = Axis("Share up to this distance", (0, 1), shares=True)
    return Plot(axis, y, [*_within_and_between(tests, steps), gap])


def _distances_axis(tests: DistanceTests) -> Axis:
    pooled = np.concatenate([tests.within, tests.between])
    margin = 0.04 * float(np.ptp(pooled)) or 0.5
    span = float(pooled.min()) - margin, float(pooled.max()) + margin
    unit = "copies of a word" if tests.unit == "words" else "like pieces"
    return Axis(f"Scaled distance between two {unit}", span)


def _within_and_between(
    tests: DistanceTests, lines: Sequence[tuple[Floats, Floats]], filled: bool = False
) -> list[Series]:
    within = f"Within one side ({len(tests.within):,})"
    between = f"Between questioned and reference ({len(tests.between):,})"
    return [
        Series(*lines[0], BLUE, within, "solid", filled),
        Series(*lines[1], VERMILION, between, "dashed", filled),
    ]
