"""Which way is up in pen data whose format does not say.

In Latin and Arabic script alike, strokes follow one another along the line, tend to end lower
than they began, and each new line lies below the last.
"""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, unit_rows
from core.exhibit import PenPage

CLEAR = 4.0  # standard errors away from chance
NEW_LINE = 6  # a move of this many stroke sizes
LIST_ASPECT = 1.6  # a column of joined-up words also runs down the page, in wide strokes


def upright(page: PenPage) -> PenPage:
    """Turn or flip the page where the order of writing clearly asks for it."""
    along, down, aspect = _votes(page)
    sideways = abs(along[1]) > max(CLEAR, 2 * abs(along[0])) and aspect < LIST_ASPECT
    if sideways and abs(down[0]) > CLEAR:
        to_upright = np.array([[0, np.sign(down[0])], [np.sign(along[1]), 0]])
    elif down[1] < -CLEAR:
        to_upright = np.diag([1.0, -1.0])
    else:
        return page
    return replace(page, strokes=tuple(replace(s, xy=s.xy @ to_upright) for s in page.strokes))


def is_clearly_upright(page: PenPage) -> bool:
    """False when there is too little writing to tell, and the examiner should confirm."""
    return bool(_votes(page)[1][1] > CLEAR)


def _votes(page: PenPage) -> tuple[Floats, Floats, float]:
    """Evidence, on x and y, for the direction of the lines and for down; and stroke aspect."""
    xy = np.concatenate([stroke.xy for stroke in page.strokes])
    lengths = np.array([len(stroke.xy) for stroke in page.strokes])
    first = np.cumsum(lengths) - lengths
    extent = np.maximum.reduceat(xy, first) - np.minimum.reduceat(xy, first)
    moves = np.diff(np.add.reduceat(xy, first) / lengths[:, None], axis=0)
    returns = moves[np.hypot(*moves.T) > NEW_LINE * np.median(extent.max(axis=1))]
    down = _agreement(xy[first + lengths - 1] - xy[first]) + _agreement(np.sign(returns))
    return _agreement(moves), down, float(extent[:, 0].sum() / (extent[:, 1].sum() + 1e-12))


def _agreement(vectors: Floats) -> Floats:
    """A z-score for each axis: do the vectors point one way along it?"""
    directions = unit_rows(vectors)
    return directions.sum(axis=0) / np.sqrt((directions**2).sum(axis=0) + 1e-12)
