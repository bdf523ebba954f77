"""What every pen format needs once it is parsed: samples in, a sound page out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.exhibit import PenPage, Stroke
from core.read import clock, limits

LARGEST_VALUE = 1e15
# A spike leaves the line by this many long ordinary steps, and lasts at most this many samples.
SPIKE_STEPS = 6
SPIKE_SAMPLES = 3
COARSE_SAMPLES, COARSE_TICK = 3, 0.05  # samples to one time stamp, and seconds to the next


@dataclass(frozen=True, eq=False)
class Samples:
    """Pen-down samples in writing order. A stroke is a run of one value of `stroke`."""

    xy: Floats
    stroke: Ints
    t: Floats | None = None
    pressure: Floats | None = None

    def __getitem__(self, rows: Bools) -> Samples:
        t, pressure = (None if v is None else v[rows] for v in (self.t, self.pressure))
        return Samples(self.xy[rows], self.stroke[rows], t, pressure)

    def in_seconds(self, stated: Sequence[float] = ()) -> Samples:
        """With its time stamps converted as `core.read.clock.in_seconds` does."""
        return self if self.t is None else replace(self, t=clock.in_seconds(self.t, stated))


def from_traces(traces: Sequence[Floats]) -> Samples:
    """Join strokes given as (n, 4) rows of x, y, seconds and pressure, NaN where unknown."""
    limits.check_strokes(len(traces))
    rows = np.concatenate([np.empty((0, 4)), *traces])
    stroke = np.repeat(np.arange(len(traces)), [len(trace) for trace in traces])
    return Samples(rows[:, :2], stroke, rows[:, 2], rows[:, 3])


def require_strokes(count: int) -> None:
    """Refuse a file in which `count` strokes, samples or written pages were found, if that is 0."""
    if not count:
        raise InputError("it holds no pen strokes. Export it again with the writing in it.")


def held(values: Floats) -> Floats:
    """(n,) values in which a missing one repeats the one before it."""
    return values[np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))]


def runs_of(rows: Floats, kept: Bools) -> list[Floats]:
    """The unbroken runs of the kept rows."""
    at = np.flatnonzero(kept)
    return [rows[run] for run in np.split(at, np.flatnonzero(np.diff(at) > 1) + 1) if len(run)]


def plain_numbers(values: Sequence[str] | str) -> Floats:
    """Numbers as programs write them, in a list or separated by white space."""
    try:
        if isinstance(values, str):
            return np.fromstring(values.strip(), sep=" ")
        return np.array(values, dtype=float)
    except ValueError as error:
        raise InputError(f"a value is damaged ({str(error)[:80]}). Export it again.") from error


def pen_page(samples: Samples, units_per_mm: float | None = None) -> PenPage:
    """Drop lost samples and spikes, mend time and pressure, and cut the rest into strokes."""
    limits.check_points(len(samples.xy))
    samples = samples[np.abs(samples.xy).max(axis=1, initial=0) < LARGEST_VALUE]
    require_strokes(len(samples.xy))
    samples = samples[~_spikes(samples.xy, samples.stroke)]
    starts = np.flatnonzero(np.diff(samples.stroke)) + 1
    limits.check_strokes(len(starts) + 1)
    t, pressure = _filled(samples.t), _filled(samples.pressure)
    if t is not None:
        t = _refined(t, samples.stroke)
    strokes = tuple(
        Stroke(
            samples.xy[start:stop],
            None if t is None else _rising(t[start:stop]),
            None if pressure is None else pressure[start:stop],
        )
        for start, stop in zip([0, *starts], [*starts, len(samples.xy)], strict=True)
    )
    known = units_per_mm is not None and 0 < units_per_mm < LARGEST_VALUE
    return PenPage(strokes, units_per_mm if known else None)


def _spikes(xy: Floats, stroke: Ints) -> Bools:
    """Samples that a sensor threw far off the line, for a moment."""
    spike = np.zeros(len(xy), bool)
    within = stroke[1:] == stroke[:-1]
    step = np.hypot(*np.diff(xy, axis=0).T) * within
    if np.count_nonzero(step) < 20:
        return spike
    jump = step > SPIKE_STEPS * np.quantile(step[step > 0], 0.9)
    # Cut the strokes at their jumps: a spike is a short run in a stroke that has a longer one.
    starts = np.flatnonzero(np.r_[True, jump | ~within])
    lengths = np.diff(np.r_[starts, len(xy)])
    owner = np.cumsum(np.r_[True, ~within])[starts] - 1
    longest = np.zeros(owner[-1] + 1, int)
    np.maximum.at(longest, owner, lengths)
    suspect = np.repeat((lengths <= SPIKE_SAMPLES) & (lengths < longest[owner]), lengths)
    for first, last in _runs(suspect, within):
        entered, left = first > 0 and within[first - 1], last < len(step) and within[last]
        if entered and left:  # a spike comes back, where a fast stroke moves on
            spike[first : last + 1] = (
                math.dist(xy[first - 1], xy[last + 1]) < step[first - 1 : last + 1].sum() / 2
            )
        elif entered:  # at a stroke's end it is sudden, where a flick gathers speed
            spike[first : last + 1] = step[first - 1] > SPIKE_STEPS * step[first - 2]
        elif left:
            spike[first : last + 1] = step[last] > SPIKE_STEPS * step[last + 1]
    return spike


def _runs(marked: Bools, within: Bools) -> Iterator[tuple[int, int]]:
    """The first and last row of each run of marked samples in one stroke."""
    joined = marked[1:] & marked[:-1] & within
    firsts, lasts = marked & ~np.r_[False, joined], marked & ~np.r_[joined, False]
    return zip(np.flatnonzero(firsts).tolist(), np.flatnonzero(lasts).tolist(), strict=True)


def _filled(values: Floats | None) -> Floats | None:
    """Bridge gaps in a channel. One that is mostly missing, or constant, was not recorded."""
    if values is None:
        return None
    known = np.abs(values) < LARGEST_VALUE
    if known.mean() < 0.5 or np.ptp(values[known]) == 0:
        return None
    rows = np.arange(len(values))
    return values if known.all() else np.interp(rows, rows[known], values[known])


def _refined(t: Floats, stroke: Ints) -> Floats | None:
    """Under a coarse clock, such as a spreadsheet's tenths, take the samples to come evenly."""
    new_stroke = np.r_[True, stroke[1:] != stroke[:-1]]
    ticks = np.flatnonzero(new_stroke | np.r_[True, t[1:] != t[:-1]])
    if len(t) < COARSE_SAMPLES * len(ticks) or np.median(np.diff(t[ticks])) < COARSE_TICK:
        return t
    whole = ~new_stroke[ticks[:-1]] & ~new_stroke[ticks[1:]]  # begun and ended within a stroke
    if not whole.any():
        return None
    interval = np.diff(t[ticks])[whole].sum() / np.diff(ticks)[whole].sum()
    if not interval > 0:
        return None
    even, owner = np.arange(len(t)) * interval, np.cumsum(new_stroke) - 1
    return even + (np.bincount(owner, t - even) / np.bincount(owner))[owner]


def _rising(t: Floats) -> Floats:
    """Spread samples that share a time stamp evenly up to the next one."""
    if (t[1:] > t[:-1]).all():
        return t
    t = np.maximum.accumulate(t)
    fresh = np.flatnonzero(np.r_[True, t[1:] > t[:-1]])
    if len(fresh) < 2:
        return t
    rows = np.arange(len(t))
    interval = (t[-1] - t[0]) / fresh[-1]
    return np.interp(rows, fresh, t[fresh]) + interval * np.maximum(rows - fresh[-1], 0)
