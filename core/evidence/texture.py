"""The texture of a hand: how its local shapes stray from common ones (VLAD; Jégou et al. 2010)."""

import numpy as np

from core.arrays import Floats, unit_rows
from core.network import Weights

SHARPNESS = 20  # of a shape's share among the codebook's centres


def local_shapes(surroundings: Floats, weights: Weights) -> Floats:
    return unit_rows((surroundings - weights["codebook.mean"]) @ weights["codebook.axes"])


def texture(shapes: Floats, weights: Weights) -> Floats:
    """(centres, d) sums of residuals. The textures of pages add up to their document's."""
    centres = weights["codebook.centres"]
    nearness = shapes @ centres.T - (centres**2).sum(axis=1) / 2
    shares = np.exp(SHARPNESS * (nearness - nearness.max(axis=1, keepdims=True)))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares.T @ shapes - shares.sum(axis=0)[:, None] * centres


def flattened(sums: Floats) -> Floats:
    """One unit vector, in which a shape that happens to recur in the text counts for less."""
    damped = sums / (np.sqrt(np.linalg.norm(sums, axis=1, keepdims=True)) + 1e-6)
    return unit_rows(damped.ravel())
