"""Whether level writing is mirrored or upside down, from the shapes of its strokes."""

import numpy as np

from core.arrays import Floats, Ints, thinned
from core.ink.normalise import Normalised
from core.ink.paths import ink_lengths
from core.ink.surroundings import mirrored_order, spots, surroundings
from core.network import NumpyLayers, Weights, uprightness

# Each way that level writing can lie, as (mirrored, degrees clockwise) that would set it right.
FLIPS = [(False, 0), (True, 0), (True, 180), (False, 180)]
_FLIPPED_COLUMNS = np.array(
    [mirrored_order(across, down)[:-1] for down in (False, True) for across in (False, True)]
)
ENOUGH_SPOTS = 1000  # about 30 words; more change little
STEADY_SPOTS = 400


def flip_scores(words: Normalised, word: Ints, weights: Weights) -> Floats:
    """For each of FLIPS, how much more like upright writing it looks than the page as it lies.

    In mean log odds a spot, and shrunk where the spots are few.
    """
    rows = thinned(spots(ink_lengths(words.tangent)), ENOUGH_SPOTS)
    if not len(rows):
        return np.zeros(len(FLIPS))
    logits = uprightness(NumpyLayers(weights), flipped(surroundings(words, word, rows)))
    scores = logits.reshape(-1, len(FLIPS)).mean(axis=0)
    return (scores - scores[0]) * np.sqrt(min(1, len(rows) / STEADY_SPOTS))


def flipped(features: Floats) -> Floats:
    """Each spot's surroundings under each of FLIPS, one after another."""
    return features.take(_FLIPPED_COLUMNS, axis=1).reshape(-1, _FLIPPED_COLUMNS.shape[1])
