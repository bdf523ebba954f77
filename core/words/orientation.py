"""Whether level writing is mirrored or upside down, from the shapes of its strokes."""

import numpy as np

from core.arrays import Floats, Ints
from core.ink.normalise import Normalised
from core.ink.paths import ink_lengths
from core.ink.surroundings import mirrored_order, spots, surroundings
from core.network import Weights

# Each way that level writing can lie, as (mirrored, degrees clockwise) that would set it right.
FLIPS = [(False, 0), (True, 0), (True, 180), (False, 180)]
FLIPPED_COLUMNS = np.array(
    [mirrored_order(across, down)[:-1] for down in (False, True) for across in (False, True)]
)
ENOUGH_SPOTS = 1200  # about 35 words; more change little
STEADY_SPOTS = 400
LEAN_WEIGHT = 8
SHAPE_WEIGHT = 10  # puts the two judges on one scale


def flip_scores(words: Normalised, word: Ints, weights: Weights) -> Floats:
    """For each of FLIPS, how much more like upright writing it looks than the page as it lies."""
    rows = spots(ink_lengths(words.tangent))
    rows = rows[:: len(rows) // ENOUGH_SPOTS + 1]
    if not len(rows):
        return np.zeros(len(FLIPS))
    # Few hands lean far to the left, so a lean to the right speaks against a mirror image.
    lean = LEAN_WEIGHT * max(words.slant, 0) * np.array([mirrored for mirrored, _ in FLIPS])
    return scores_of_features(surroundings(words, word, rows), weights) - lean


def scores_of_features(features: Floats, weights: Weights) -> Floats:
    """A linear judge of the mean shape, plus a small network that judges each spot."""
    scores = []
    for columns in FLIPPED_COLUMNS:
        flipped = features[:, columns]
        hidden = np.maximum(
            flipped @ weights["codebook.orientation.hidden"]
            + weights["codebook.orientation.hidden_bias"],
            0,
        )
        logits = (
            hidden @ weights["codebook.orientation.out"] + weights["codebook.orientation.out_bias"]
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        by_spot = np.log(odds[:, 0] / odds.sum(axis=1) + 1e-3).mean()
        scores.append(
            flipped.mean(axis=0) @ weights["codebook.orientation.linear"] + SHAPE_WEIGHT * by_spot
        )
    return (np.array(scores) - scores[0]) * np.sqrt(min(1, len(features) / STEADY_SPOTS))
