"""Geometry of pen strokes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.exhibit import Stroke


def arc_length(xy: Floats) -> Floats:
    """The distance travelled up to each point."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(xy, axis=0).T))])


def interpolate(at: Floats, along: Floats, rows: Floats) -> Floats:
    """`np.interp` for each column of `rows`."""
    return np.column_stack([np.interp(at, along, column) for column in rows.T])


def evenly_spaced(xy: Floats, count: int) -> Floats:
    along = arc_length(xy)
    return interpolate(np.linspace(0, along[-1], count), along, xy)


def bounds(strokes: Sequence[Stroke]) -> tuple[Floats, Floats]:
    """The top left and bottom right corners."""
    xy = np.concatenate([stroke.xy for stroke in strokes])
    return xy.min(axis=0), xy.max(axis=0)


def moved(strokes: Sequence[Stroke], by: Floats, later: float = 0.0) -> tuple[Stroke, ...]:
    return tuple(
        replace(stroke, xy=stroke.xy + by, t=None if stroke.t is None else stroke.t + later)
        for stroke in strokes
    )
