"""Whether level writing is mirrored or upside down, from the shapes of its strokes."""

import numpy as np

from core.arrays import Floats, Ints, thinned
from core.features.descriptors import descriptors, keypoints, mirrored_order
from core.ink.normalise import Normalised
from core.ink.paths import ink_lengths
from core.network import NumpyLayers, Weights, uprightness

# Each way that level writing can lie, as (mirrored, degrees clockwise) that would set it right.
FLIPS = [(False, 0), (True, 0), (True, 180), (False, 180)]
_FLIPPED_COLUMNS = np.array(
    [mirrored_order(across, down)[:-1] for down in (False, True) for across in (False, True)]
)
ENOUGH_KEYPOINTS = 1000  # about 30 words; more change little
STEADY_KEYPOINTS = 400


def flip_scores(words: Normalised, word: Ints, weights: Weights) -> Floats:
    """For each of FLIPS, how much more like upright writing it looks than the page as it lies.

    In mean log odds a keypoint, and shrunk where the keypoints are few.
    """
    rows = thinned(keypoints(ink_lengths(words.tangent)), ENOUGH_KEYPOINTS)
    if not len(rows):
        return np.zeros(len(FLIPS))
    logits = uprightness(NumpyLayers(weights), flipped(descriptors(words, word, rows)))
    scores = logits.reshape(-1, len(FLIPS)).mean(axis=0)
    return (scores - scores[0]) * np.sqrt(min(1, len(rows) / STEADY_KEYPOINTS))


def flipped(features: Floats) -> Floats:
    """Each keypoint's descriptors under each of FLIPS, one after another."""
    return features.take(_FLIPPED_COLUMNS, axis=1).reshape(-1, _FLIPPED_COLUMNS.shape[1])
