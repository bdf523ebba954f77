"""The distance between two occurrences of a word: DTW over their primitive curves."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.document import Curves, PageAnalysis
from core.features.dtw import dtw_distances, dtw_path

SHAPE_FEATURES = 13  # the curve's own; the rest describe the ink around it
SHAPE_WEIGHT, DYNAMICS_WEIGHT = 0.35, 0.6
LONGEST_WORD = 150  # curves; more is a scribble, and is thinned out

Stretch = tuple[Curves, Ints]  # some rows of a page's curves


def curves_of(page: PageAnalysis, word: int) -> Stretch:
    """One word's primitive curves, from left to right."""
    curves = page.description.curves
    start, stop = np.searchsorted(curves.word, [word, word + 1])
    return curves, np.arange(start, stop, (stop - start) // LONGEST_WORD + 1)


def distances(stretches: Sequence[Stretch], pairs: Ints) -> Floats:
    """(p,): the DTW distance for each (i, j) of `pairs`, as a mean cost for a curve."""
    return dtw_distances(_sequences(stretches), pairs)


def align_words(
    page_a: PageAnalysis, word_a: int, page_b: PageAnalysis, word_b: int
) -> tuple[float, Ints]:
    """The distance, and the (k, 2) rows of the two pages' curves that go together."""
    a, b = curves_of(page_a, word_a), curves_of(page_b, word_b)
    distance, steps = dtw_path(*_sequences([a, b]))
    return distance, np.column_stack([a[1][steps[:, 0]], b[1][steps[:, 1]]])


def _sequences(stretches: Sequence[Stretch]) -> list[Floats]:
    """Speed and pressure count only where every page has them."""
    features = np.concatenate([curves.features[rows] for curves, rows in stretches])
    dynamics = np.concatenate([curves.dynamics[rows] for curves, rows in stretches])
    features[:, :SHAPE_FEATURES] *= SHAPE_WEIGHT
    table = np.hstack([features, DYNAMICS_WEIGHT * dynamics[:, ~np.isnan(dynamics).any(axis=0)]])
    return np.split(table, np.cumsum([len(rows) for _, rows in stretches])[:-1])
