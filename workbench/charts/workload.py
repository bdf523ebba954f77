"""What screening saved and lost in the model's cross-validation, at each tolerated miss rate."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from core.evaluation.pairs import Pairs
from core.evaluation.summary import Workload, workloads
from core.evidence.conditions import COMPARISONS
from core.model import Model
from workbench.charts.plot import Axis, Plot, Series
from workbench.charts.svg import BLUE, INK, VERMILION

LARGEST_MISS_RATE = 0.1
BASIS = (
    "From the model's cross-validation by writer, on undisguised pages, with the word tests run "
    "and with unsuitable pairs referred. Scan against pen was measured on whatever scans the "
    "model had: the Validation screen says if they were rendered. "
    "The dot is the measured miss rate that is nearest to the chosen one."
)
_COLOURS = dict(zip(COMPARISONS, (BLUE, VERMILION, INK), strict=True))


def workload_plot(model: Model, kinds: Iterable[str], miss_rate: float) -> Plot:
    """A curve for each of these kinds of comparison that the model was validated on."""
    widest, measured, series = max(LARGEST_MISS_RATE, miss_rate), _of_model(model), []
    for kind in filter(measured.__contains__, kinds):
        curve, colour = measured[kind], _COLOURS[kind]
        x = np.unique(np.minimum(curve.miss_rates, widest))
        series.append(Series(x, np.interp(x, curve.miss_rates, curve.set_aside), colour))
        # The nearest rate that was measured, which the label names unless it is the chosen one.
        at = int(np.argmin(np.abs(curve.miss_rates - miss_rate)))
        rate = curve.miss_rates[at]
        label = (
            f"{kind.capitalize()}{f', at {100 * rate:g}%' * bool(rate != miss_rate)}: "
            f"{curve.set_aside[at]:.0%} set aside, {curve.lost[at]:.2%} missed"
        )
        series.append(Series(curve.miss_rates[[at]], curve.set_aside[[at]], colour, label, "dots"))
    return Plot(
        Axis("Tolerated miss rate", (0, widest), shares=True),
        Axis("Different-writer pairs set aside", (0, 1), shares=True),
        series,
    )


@lru_cache(maxsize=2)
def _of_model(model: Model) -> dict[str, Workload]:
    return workloads(Pairs.of_model(model))
