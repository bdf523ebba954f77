"""The miss rate from which a pair is set aside, which decides that pair at every miss rate."""

import numpy as np

from core.arrays import Floats
from core.evidence.calibration import MISS_RATES, Band, band_of, calibrator_of
from core.evidence.screening import Screened, comparison_of, lesser_amount
from core.evidence.style import Profiles
from core.model import Model


def least_miss_rate(scores: Floats | float, band: Band) -> Floats:
    """For each unbounded log10 LR, the least tolerated miss rate that sets it aside, or inf."""
    beyond = np.greater_equal(scores, band.thresholds[-1])
    return np.where(beyond, np.inf, np.interp(scores, band.thresholds, MISS_RATES))


def set_aside_from(a: Profiles, b: Profiles, screened: Screened, model: Model) -> Floats:
    """(len(a), len(b)) least miss rates, from style alone. A pair with no LR is never set aside."""
    kinds, sizes = comparison_of(a, b), band_of(lesser_amount(a, b))
    least = np.full(kinds.shape, np.inf)
    for kind, size in np.ndindex(kinds.max() + 1, sizes.max() + 1):
        if band := calibrator_of(model).band(kind, size):
            pairs = (kinds == kind) & (sizes == size) & (screened.reason == 0)
            least[pairs] = least_miss_rate(screened.score[pairs], band)
    return least
