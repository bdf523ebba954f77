"""Distances between takes of one primitive: a character or a whole word, written with a pen.

Size, position, mean speed and mean pressure are divided out, since they change with the device
and the day.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from dtaidistance import dtw_ndim

from core.arrays import Bools, Floats, Ints, group_sums
from core.exhibit import Stroke
from core.features.dtw import cheapest_totals
from core.ink.strokes import arc_length, interpolate

Take = tuple[Stroke, ...]
StrokeDistance = Literal["dtw", "curvature"]

POINTS = 20  # for each stroke
WINDOW = 4
CURVATURE_BINS = 12
MOST_STROKES = 24  # of a take; any more are scribble, and are not compared
# How much each of a point's features counts beside its position.
HEADING, SPEED, PRESSURE = 1.0, 0.5, 1.0


@dataclass(frozen=True, eq=False)
class Shapes:
    """The strokes of several takes. Take i owns `counts[i]` consecutive rows."""

    points: Floats  # (strokes, POINTS, 6): x, y, heading as a vector, speed, pressure
    counts: Ints

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, takes: Ints) -> Shapes:
        rows, present = self.rows[takes], self.present[takes]
        return Shapes(self.points[rows[present]], self.counts[takes])

    @cached_property
    def present(self) -> Bools:
        return np.arange(self.counts.max(initial=1)) < self.counts[:, None]

    @cached_property
    def rows(self) -> Ints:
        """(takes, most strokes): each take's rows, padded with row 0."""
        present = self.present
        return (np.cumsum(present).reshape(present.shape) - 1) * present


def describe(takes: Sequence[Take]) -> Shapes:
    """Each take's strokes, resampled, and free of size, place, mean speed and mean pressure."""
    counts = np.array([min(len(take), MOST_STROKES) for take in takes])
    strokes = [stroke for take in takes for stroke in take[:MOST_STROKES]]
    xy, t, pressure, lengths = _resampled(strokes)
    owner = np.repeat(np.arange(len(takes)), counts)
    weights = lengths / np.bincount(owner, lengths)[owner]

    def take_mean(values: Floats) -> Floats:
        return group_sums(weights * values.mean(axis=1), owner, len(takes))[owner, None]

    xy = xy - np.stack([take_mean(xy[..., 0]), take_mean(xy[..., 1])], axis=-1)
    radius = np.sqrt(take_mean((xy**2).sum(axis=-1))) + 1e-9
    # A dot's heading and speed are noise, so they fade with the stroke's length.
    trust = np.minimum(lengths[:, None] / radius, 1)
    step = np.gradient(xy, axis=1)
    heading = step / (np.linalg.norm(step, axis=-1, keepdims=True) + 1e-12) * trust[..., None]
    pace = np.log(np.gradient(t, axis=1).clip(1e-4) / lengths[:, None])
    speed = (take_mean(pace) - pace).clip(-1.5, 1.5) * trust
    force = pressure / (take_mean(pressure) + 1e-9) - 1
    features = [xy / radius[..., None], HEADING * heading, SPEED * speed, PRESSURE * force]
    return Shapes(np.dstack(features), counts)


def _resampled(strokes: Sequence[Stroke]) -> tuple[Floats, Floats, Floats, Floats]:
    """Position, time and pressure at POINTS even steps along each stroke, and its length."""
    sizes = np.array([len(stroke.xy) for stroke in strokes])
    xy = np.concatenate([stroke.xy for stroke in strokes]).astype(float)
    t = np.concatenate([np.arange(len(s.xy)) / 100 if s.t is None else s.t for s in strokes])
    force = np.concatenate(
        [np.ones(len(s.xy)) if s.pressure is None else s.pressure for s in strokes]
    )
    # The small ramp keeps the distance rising where the pen stands still.
    along = arc_length(xy) + 1e-6 * np.arange(len(xy))
    start, end = along[np.cumsum(sizes) - sizes], along[np.cumsum(sizes) - 1]
    at = np.linspace(start, end, POINTS, axis=1).ravel()
    rows = interpolate(at, along, np.column_stack([xy, t, force])).reshape(len(strokes), POINTS, 4)
    return rows[..., :2], rows[..., 2], rows[..., 3], end - start + 1e-6


def distances(a: Shapes, b: Shapes, kind: StrokeDistance = "dtw") -> Floats:
    """(len(a), len(b)): dynamic time warping over the two takes' sequences of strokes."""
    between_strokes = (_warped if kind == "dtw" else _by_curvature)(a.points, b.points)
    ends = np.empty((len(a), len(b)))
    for take, (rows, count) in enumerate(zip(a.rows, a.counts, strict=True)):
        costs = between_strokes[rows[:count]][:, b.rows].swapaxes(0, 1)
        ends[take] = cheapest_totals(costs, diagonal=1)[np.arange(len(b)), count, b.counts]
    return ends / np.maximum(a.counts[:, None], b.counts)


def _warped(a: Floats, b: Floats) -> Floats:
    block = ((0, len(a)), (len(a), len(a) + len(b)))
    found = dtw_ndim.distance_matrix_fast(
        np.concatenate([a, b]), window=WINDOW, block=block, compact=True, parallel=False
    )
    return np.reshape(found, (len(a), len(b))) / np.sqrt(POINTS)


def _by_curvature(a: Floats, b: Floats) -> Floats:
    return np.linalg.norm(_curvature_histograms(a)[:, None] - _curvature_histograms(b), axis=-1)


def _curvature_histograms(points: Floats) -> Floats:
    heading = points[..., 2] + 1j * points[..., 3]
    turn = np.angle(heading[:, 1:] * heading[:, :-1].conj()) / np.pi
    # Most turns are gentle, so the bins are narrow there. Each turn is shared by its two nearest.
    place = (np.sign(turn) * np.sqrt(np.abs(turn)) + 1) / 2 * (CURVATURE_BINS - 1)
    return (1 - np.abs(place[..., None] - np.arange(CURVATURE_BINS))).clip(0).mean(axis=1)
