"""The within and between distances: their distributions, and the gap that KS measures."""

import numpy as np

from core.evidence.finding import DistanceTests
from workbench.charts.plot import Plot, Range
from workbench.charts.svg import BLUE, INK, VERMILION


def distributions_chart(tests: DistanceTests) -> str:
    span = _span(tests)
    fewest = min(len(tests.within), len(tests.between))
    edges = np.linspace(*span, int(np.clip(2 * np.sqrt(fewest), 8, 30)) + 1)
    shares = [np.histogram(d, edges)[0] / len(d) for d in (tests.within, tests.between)]
    top = 1.08 * float(np.max(shares))
    plot = Plot(_x_title(tests), span, "Share of distances", (0, top), y_form=".0%")
    for share, (colour, label, dashed) in zip(shares, _styles(tests), strict=True):
        outline = np.r_[0, np.repeat(share, 2), 0]
        plot.line(np.repeat(edges, 2), outline, colour, label, dashed, filled=True)
    return plot.svg()


def cumulative_chart(tests: DistanceTests) -> str:
    span = _span(tests)
    plot = Plot(_x_title(tests), span, "Share up to this distance", (0, 1), y_form=".0%")
    ordered = np.sort(tests.within), np.sort(tests.between)
    # Steps finer than this cannot be seen, however many distances there are.
    x = np.union1d(np.linspace(*span, 400), [tests.ks_location])
    for distances, (colour, label, dashed) in zip(ordered, _styles(tests), strict=True):
        share = np.searchsorted(distances, x, "right") / len(distances)
        turns = np.r_[True, share[1:-1] != share[:-2], True]
        plot.line(
            np.repeat(x[turns], 2)[1:], np.repeat(share[turns], 2)[:-1], colour, label, dashed
        )

    shares = [np.searchsorted(d, tests.ks_location, "right") / len(d) for d in ordered]
    gap = plot.place([tests.ks_location] * 2, shares)
    plot.canvas.curves([gap], INK, 3)
    corner = plot.place([span[1]], [0.08])[0] - [112, 0]
    plot.canvas.curves([np.array([corner - [8, 13], corner - [8, -3]])], INK, 3)
    plot.canvas.text(corner[0], corner[1], f"KS gap {tests.ks_statistic:.3f}", font_weight="bold")
    return plot.svg()


def _span(tests: DistanceTests) -> Range:
    pooled = np.concatenate([tests.within, tests.between])
    margin = 0.04 * float(np.ptp(pooled)) or 0.5
    return float(pooled.min()) - margin, float(pooled.max()) + margin


def _x_title(tests: DistanceTests) -> str:
    unit = "copies of a word" if tests.unit == "words" else "like pieces"
    return f"Scaled distance between two {unit}"


def _styles(tests: DistanceTests) -> list[tuple[str, str, bool]]:
    return [
        (BLUE, f"Within one side ({len(tests.within):,})", False),
        (VERMILION, f"Between questioned and reference ({len(tests.between):,})", True),
    ]
