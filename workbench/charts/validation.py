"""ROC, Tippett and calibration plots."""

import numpy as np

from core.arrays import Floats
from core.evaluation.metrics import Reliability, Roc, Tippett
from workbench.charts.plot import Axis, Plot, Series
from workbench.charts.svg import BLUE, MUTED, VERMILION

_MOST_POINTS = 600


def roc_plot(curve: Roc, eer: float) -> Plot:
    """Both errors, close up around the point where they are equal."""
    span = next(span for span in (0.05, 0.1, 0.2, 0.5, 1) if span >= min(4 * eer, 1))
    along, steps = curve.misses - curve.false_alarms, np.linspace(-span, span, _MOST_POINTS)
    path = np.array([np.interp(steps, along, side) for side in (curve.false_alarms, curve.misses)])
    x, y = path[:, (path <= span).all(axis=0)]
    diagonal, equal = np.array([0, span]), np.array([eer])
    return Plot(
        Axis("Different-writer pairs accepted", (0, span), shares=True),
        Axis("Same-writer pairs missed", (0, span), shares=True),
        [
            Series(x, y, BLUE, "At each threshold"),
            Series(diagonal, diagonal, MUTED, style="dashed"),
            Series(equal, equal, BLUE, f"Equal errors, at {eer:.1%}", "dots"),
        ],
    )


def tippett_plot(curve: Tippett) -> Plot:
    span = _span(curve.log10_lrs)
    x = np.linspace(*span, _MOST_POINTS)
    rows = np.searchsorted(curve.log10_lrs, x)
    return Plot(
        Axis("log₁₀ LR", span),
        Axis("Pairs at this LR or above", (0, 1), shares=True),
        [
            Series(x, np.append(curve.same, 0)[rows], BLUE, "Same writer"),
            Series(
                x, np.append(curve.different, 0)[rows], VERMILION, "Different writers", "dashed"
            ),
        ],
    )


def calibration_plot(curve: Reliability) -> Plot:
    """Where only one kind of pair was seen, the line runs along the edge."""
    span = _span(curve.stated)
    x = np.linspace(curve.stated[0], curve.stated[-1], _MOST_POINTS)
    supported = curve.supported[np.searchsorted(curve.stated, x, side="right") - 1]
    return Plot(
        Axis("Stated log₁₀ LR", span),
        Axis("log₁₀ LR that the pairs support", span),
        [
            Series(x, np.clip(supported, *span), BLUE, "Observed"),
            Series(np.array(span), np.array(span), MUTED, "Perfect calibration", "dashed"),
        ],
    )


def _span(log10_lrs: Floats) -> tuple[float, float]:
    return float(np.ceil(min(log10_lrs[0], -1)) - 1), float(np.floor(max(log10_lrs[-1], 1)) + 1)
