"""How the pen moved: a timed record as a series, and the distance between two."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.arrays import Floats, Image, thinned
from core.exhibit import Stroke
from core.ink.strokes import interpolate
from core.signatures.signature import standardised

TICK = 0.005  # seconds: every device is brought to this rate, and smoothed alike
SMOOTHING, EVERY = 2.4, 4  # ticks
MOST_TICKS, MOST_ROWS = 12_000, 1500
LONGEST_PAUSE = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class Motion:
    """Each column is standardised, so that neither size nor the device's units count."""

    movement: Floats  # (rows, 9): place, velocity, speed, heading, turning and acceleration
    pressing: Floats | None  # (rows, 5): height, heading, pressure and its change
    down: float  # seconds with the pen on the surface
    total: float  # seconds from first to last


def motion_of(strokes: Sequence[Stroke], upright: Floats) -> Motion | None:
    """None without a clock. `upright`, 2 x 2, turns the strokes."""
    if not strokes or any(stroke.t is None for stroke in strokes):
        return None
    clocks = [np.maximum.accumulate(np.asarray(stroke.t, float)) for stroke in strokes]
    down = float(sum(t[-1] - t[0] for t in clocks))
    moving = [(s, t) for s, t in zip(strokes, clocks, strict=True) if t[-1] - t[0] >= EVERY * TICK]
    if not moving or not 0.1 < down < MOST_TICKS * TICK:
        return None
    rows = thinned(np.concatenate([_series(s, t, upright) for s, t in moving]), MOST_ROWS)
    x, y, pressure, vx, vy, change, ax, ay, speed, gain = rows.T
    steadied = speed + 0.05 * speed.mean() + 1e-12  # a pen at rest has no heading
    heading = 1.4 * vx / steadied, 1.4 * vy / steadied
    turning = np.tanh(6 * (vx * ay - vy * ax) / steadied**2)
    movement = np.column_stack([*map(standardised, (x, y, vx, vy, speed, turning, gain)), *heading])
    pressing = None
    if all(stroke.pressure is not None for stroke in strokes) and np.ptp(pressure) > 1e-6:
        changing = standardised(np.tanh(standardised(change)))
        pressing = np.column_stack([standardised(y), *heading, standardised(pressure), changing])
    pauses = np.array([t[0] for t in clocks[1:]]) - [t[-1] for t in clocks[:-1]]
    return Motion(movement, pressing, down, down + float(pauses.clip(0, LONGEST_PAUSE).sum()))


def _series(stroke: Stroke, clock: Floats, upright: Floats) -> Floats:
    pressure = np.zeros(len(clock)) if stroke.pressure is None else stroke.pressure
    samples = np.column_stack([stroke.xy @ upright.T, pressure])
    state = _smoothed(interpolate(np.arange(clock[0], clock[-1], TICK), clock, samples), SMOOTHING)
    rate = np.gradient(state, axis=0)
    speed = np.hypot(rate[:, 0], rate[:, 1])
    acceleration = _smoothed(np.gradient(rate[:, :2], axis=0), 1.5)
    return np.column_stack([state, rate, acceleration, speed, np.gradient(speed)])[::EVERY]


def _smoothed(rows: Floats, ticks: float) -> Image:
    return cv2.GaussianBlur(rows, (1, 0), 1, sigmaY=ticks, borderType=cv2.BORDER_REPLICATE)


def motion_distances(a: Motion, b: Motion) -> Floats:
    """(2,): the mean cost of DTW over movement, and over pressure; NaN where one lacks that."""
    from dtaidistance import dtw_ndim  # slow to import, and scans never need it

    return np.array(
        [
            np.nan
            if x is None or y is None
            else dtw_ndim.distance_fast(x, y, inner_dist="euclidean") / (len(x) + len(y))
            for x, y in ((a.movement, b.movement), (a.pressing, b.pressing))
        ]
    )
