"""Notebooks keep rubbed-out ink, under the eraser's own stroke."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.read import limits
from core.read.pen import LARGEST_VALUE, runs_of

MOST_DABS = 20_000  # along one stroke of the eraser


@dataclass(frozen=True, eq=False)
class Eraser:
    xy: Floats  # (n, 2)
    width: float


def unerased(marks: Sequence[Floats | Eraser]) -> list[Floats]:
    """What is left of (n, 4) strokes, once each eraser has passed over those before it."""
    limits.check_strokes(len(marks))
    strokes = [mark for mark in marks if not isinstance(mark, Eraser)]
    if len(strokes) in (0, len(marks)):
        return strokes
    from scipy.spatial import KDTree

    xy = np.concatenate(strokes)[:, :2]
    tree = KDTree(np.where(np.abs(xy) < LARGEST_VALUE, xy, LARGEST_VALUE))
    left = np.ones(len(xy), bool)
    written = 0
    for mark in marks:
        if not isinstance(mark, Eraser):
            written += len(mark)
        elif len(mark.xy) and 0 < mark.width < np.inf and np.abs(mark.xy).max() < LARGEST_VALUE:
            for dab in _dabs(mark):
                under = np.array(tree.query_ball_point(dab, mark.width / 2), int)
                left[under[under < written]] = False
    kept = np.split(left, np.cumsum([len(stroke) for stroke in strokes[:-1]], dtype=int))
    return [
        run for stroke, keep in zip(strokes, kept, strict=True) for run in runs_of(stroke, keep)
    ]


def _dabs(eraser: Eraser) -> Floats:
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(eraser.xy, axis=0).T))]
    at = np.linspace(0, along[-1], int(min(6 * along[-1] / eraser.width, MOST_DABS)) + 2)
    return np.column_stack([np.interp(at, along, axis) for axis in eraser.xy.T])
