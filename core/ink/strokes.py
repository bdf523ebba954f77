"""Geometry of pen strokes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.exhibit import Stroke


def arc_length(xy: Floats) -> Floats:
    """The distance travelled up to each point."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(xy, axis=0).T))])


def pen_speed(stroke: Stroke, window: float = 0.02) -> Floats:
    """Speed at each sample, over `window` seconds each way so that the sampling rate drops out."""
    t, along = np.maximum.accumulate(np.asarray(stroke.t, float)), arc_length(stroke.xy)
    start, stop = np.maximum(t - window, t[0]), np.minimum(t + window, t[-1])
    return (np.interp(stop, t, along) - np.interp(start, t, along)) / np.maximum(stop - start, 1e-6)


def interpolate(at: Floats, along: Floats, rows: Floats) -> Floats:
    """`np.interp` for each column of `rows`."""
    return np.column_stack([np.interp(at, along, column) for column in rows.T])


def evenly_spaced(xy: Floats, count: int) -> Floats:
    """(count, 2): points at equal distances along a line, both ends included."""
    along = arc_length(xy)
    return interpolate(np.linspace(0, along[-1], count), along, xy)


def bounds(strokes: Sequence[Stroke]) -> tuple[Floats, Floats]:
    """The top left and bottom right corners."""
    xy = np.concatenate([stroke.xy for stroke in strokes])
    return xy.min(axis=0), xy.max(axis=0)


def moved(strokes: Sequence[Stroke], by: Floats, later: float = 0.0) -> tuple[Stroke, ...]:
    """Strokes shifted by (x, y) in their own units, and `later` in seconds."""
    return tuple(
        replace(stroke, xy=stroke.xy + by, t=None if stroke.t is None else stroke.t + later)
        for stroke in strokes
    )
