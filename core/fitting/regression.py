"""Regularised logistic regression, whose output is a log10 likelihood ratio."""

import numpy as np
from scipy.optimize import minimize

from core.arrays import Bools, Floats

RIDGE = 0.02  # for each same-writer pair, so that it matters less as they grow in number


def logistic(terms: Floats, same: Bools, weights: Floats, ridge: float = RIDGE) -> Floats:
    """The coefficients (k,) of `terms` (pairs, k), to four places.

    Both kinds of pair get equal weight in all, which makes the log odds a log LR
    (Brümmer and du Preez 2006).
    """
    signed = np.log(10) * terms * np.where(same, 1, -1)[:, None]
    weights = weights / np.where(same, weights[same].sum(), weights[~same].sum()) / 2
    stiffness = ridge / same.sum()

    def cost(x: Floats) -> tuple[float, Floats]:
        margins = signed @ x
        slope = -(weights * np.exp(-np.logaddexp(0, margins))) @ signed
        return weights @ np.logaddexp(0, -margins) + stiffness * x @ x, slope + 2 * stiffness * x

    start = np.zeros(terms.shape[1])
    return minimize(cost, start, method="L-BFGS-B", jac=True, tol=1e-12).x.round(4)
