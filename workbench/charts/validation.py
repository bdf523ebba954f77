"""ROC, Tippett and calibration plots."""

from collections.abc import Mapping

import numpy as np

from core.arrays import Floats
from core.evaluation.metrics import Reliability, Roc, Tippett
from workbench.charts.plot import Plot
from workbench.charts.svg import BLUE, INK, MUTED, VERMILION

LARGEST_MISS_RATE = 0.1
_MOST_POINTS = 600


def workload_chart(curves: Mapping[str, tuple[Floats, Floats]], miss_rate: float) -> str:
    """The ROC as screening uses it: for each kind of pair, miss rates and the shares set aside."""
    widest = max(LARGEST_MISS_RATE, miss_rate)
    least = min((np.interp(0.001, *curve) for curve in curves.values()), default=0)
    plot = Plot(
        "Same-writer pairs lost",
        (0, widest),
        "Other pairs set aside",
        (min(np.floor(least * 10) / 10, 0.9), 1),
        x_form=".0%",
        y_form=".0%",
    )
    for (kind, (lost, saved)), colour in zip(curves.items(), (BLUE, VERMILION, INK), strict=False):
        x = np.append(lost[lost < widest], widest)
        chosen = float(np.interp(miss_rate, lost, saved, left=0))
        plot.line(
            x, np.interp(x, lost, saved), colour, f"{kind.capitalize()}: {chosen:.1%} set aside"
        )
        plot.mark(miss_rate, chosen, colour)
    return plot.svg()


def roc_chart(curve: Roc, eer: float) -> str:
    """Both errors, close up around the point where they are equal."""
    span = next(span for span in (0.05, 0.1, 0.2, 0.5, 1) if span >= min(4 * eer, 1))
    plot = Plot(
        "Different-writer pairs accepted",
        (0, span),
        "Same-writer pairs missed",
        (0, span),
        x_form=".0%",
        y_form=".0%",
    )
    points = np.column_stack([curve.false_alarms, curve.misses])
    along = curve.misses - curve.false_alarms
    path = np.column_stack(
        [np.interp(np.linspace(-span, span, _MOST_POINTS), along, side) for side in points.T]
    )
    x, y = path[(path <= span).all(axis=1)].T
    plot.line(x, y, BLUE, "At each threshold")
    plot.line([0, span], [0, span], MUTED, f"Equal errors, at {eer:.1%}", dashed=True)
    plot.mark(eer, eer, BLUE)
    return plot.svg()


def tippett_chart(curve: Tippett) -> str:
    span = _span(curve.log10_lrs)
    plot = Plot("log₁₀ LR", span, "Pairs at this LR or above", (0, 1), y_form=".0%")
    x = np.linspace(*span, _MOST_POINTS)
    rows = np.searchsorted(curve.log10_lrs, x)
    plot.line(x, np.append(curve.same, 0)[rows], BLUE, "Same writer")
    plot.line(x, np.append(curve.different, 0)[rows], VERMILION, "Different writers", dashed=True)
    return plot.svg()


def calibration_chart(curve: Reliability) -> str:
    """Where only one kind of pair was seen, the line runs along the edge."""
    span = _span(curve.stated)
    plot = Plot("Stated log₁₀ LR", span, "log₁₀ LR that the pairs support", span)
    x = np.linspace(curve.stated[0], curve.stated[-1], _MOST_POINTS)
    supported = curve.supported[np.searchsorted(curve.stated, x, side="right") - 1]
    plot.line(x, np.clip(supported, *span), BLUE, "Observed")
    plot.line(span, span, MUTED, "Perfect calibration", dashed=True)
    return plot.svg()


def _span(log10_lrs: Floats) -> tuple[float, float]:
    return float(np.ceil(min(log10_lrs[0], -1)) - 1), float(np.floor(max(log10_lrs[-1], 1)) + 1)
