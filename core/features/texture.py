"""The texture of a hand: how its local shapes stray from common ones (VLAD; Jégou et al. 2010).

Each keypoint is set against two codebooks. One is chosen by its shape, and the other by what
the reader sees there, so that like letters are compared with like.
"""

import numpy as np

from core.arrays import Floats, unit_rows
from core.network import Weights

SHAPE_SHARPNESS, LETTER_SHARPNESS = 20, 15  # of a keypoint's shares among a codebook's centres


def local_shapes(descriptors: Floats, weights: Weights) -> Floats:
    """Descriptors (n, FEATURES) -> (n, d) unit vectors, on partly whitened principal axes."""
    return unit_rows((descriptors - weights["codebook.mean"]) @ weights["codebook.axes"])


def local_letters(text: Floats, weights: Weights) -> Floats:
    """The reader's local features (n, k) -> (n, d) unit vectors, alike for the same letter."""
    return unit_rows((text - weights["codebook.text_mean"]) @ weights["codebook.text_axes"])


def shares(points: Floats, centres: Floats, sharpness: float) -> Floats:
    """(n, centres): soft assignment of each point, a softmax of minus half its squared distance."""
    nearness = points @ centres.T - (centres**2).sum(axis=1) / 2
    odds = np.exp(sharpness * (nearness - nearness.max(axis=1, keepdims=True)))
    return odds / odds.sum(axis=1, keepdims=True)


def texture(shapes: Floats, letters: Floats, weights: Weights) -> Floats:
    """(centres, d) sums of residuals. The textures of pages add up to their document's."""
    centres, letter_centres = weights["codebook.centres"], weights["codebook.letters"]
    by_shape = shares(shapes, centres[: -len(letter_centres)], SHAPE_SHARPNESS)
    both = np.hstack([by_shape, shares(letters, letter_centres, LETTER_SHARPNESS)])
    return both.T @ shapes - both.sum(axis=0)[:, None] * centres


def flattened(sums: Floats) -> Floats:
    """(..., centres, d) -> unit vectors, in which a shape that recurs counts for less."""
    damped = sums / (np.sqrt(np.linalg.norm(sums, axis=-1, keepdims=True)) + 1e-6)
    return unit_rows(damped.reshape(*sums.shape[:-2], -1))
