"""A pen's time stamps as seconds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

import numpy as np

from core.arrays import Floats

SECONDS_IN = {
    "h": 3600.0,
    "min": 60.0,
    **dict.fromkeys(("s", "sec", "seconds"), 1.0),
    **dict.fromkeys(("ms", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "μs", "microseconds"), 1e-6),
    **dict.fromkeys(("100ns", "100 ns", "ticks"), 1e-7),
    "ns": 1e-9,
}
STATED_INTERVALS = 1e-4, 1.0  # seconds between samples at which a stated unit is believed
# The unit that a usual step below each bound implies. From 25,000 to 50,000 it may as well be
# microseconds at 20 to 40 Hz as Windows' ticks at 200 to 400 Hz.
UNIT_BY_STEP = (0.4, 1.0), (400, 1e-3), (25e3, 1e-6), (49e3, np.nan), (4e5, 1e-7), (np.inf, 1e-9)
TIME_OF_DAY = re.compile(r"\s*(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:[.,]\d{1,9})?)\s*", re.ASCII)


def in_seconds(t: Floats, stated: Sequence[float] = ()) -> Floats:
    """(n,) time stamps as seconds, or NaN if their unit cannot be told.

    `stated` lists the seconds that the file may mean by one unit. Where none of them gives a rate
    at which a pen reports, the rate itself tells the unit.
    """
    steps = np.diff(t[np.isfinite(t)])
    if not (steps > 0).any():
        return t
    step = float(np.median(steps[steps > 0]))
    for unit in (*stated, *_by_calendar(float(np.median(t[np.isfinite(t)])))):
        if STATED_INTERVALS[0] <= step * unit <= STATED_INTERVALS[1]:
            return t * unit
    return t * next((unit for bound, unit in UNIT_BY_STEP if step <= bound), np.nan)


def _by_calendar(stamp: float) -> list[float]:
    """A date of this century is a number of microseconds since 1970, or a far larger of ticks."""
    return [1e-6] if 9e14 < stamp < 4.2e15 else [1e-7] if 9e15 < stamp < 7e17 else []


def clock_times(cells: Sequence[str]) -> Floats | None:
    """Seconds from ISO dates, h:mm:ss or mm:ss, NaN for an empty cell. None for other text."""
    given = [row for row, cell in enumerate(cells) if cell.strip()]
    if not given or ":" not in cells[given[0]]:
        return None
    t = np.full(len(cells), np.nan)
    clocks = [found for row in given if (found := TIME_OF_DAY.fullmatch(cells[row]))]
    if len(clocks) == len(given):
        parts = np.array(
            [[part.replace(",", ".") for part in c.groups("0")] for c in clocks], float
        )
        period = 86_400 if clocks[0][1] else 3600  # the clock starts again after this
        t[given] = np.unwrap(parts @ (3600, 60, 1), period=period)
        return t
    with suppress(ValueError, TypeError):
        day = "" if "-" in cells[given[0]][:8] else "2000-01-01T"
        moments = [datetime.fromisoformat(day + cells[row].strip()) for row in given]
        t[given] = [(moment - moments[0]).total_seconds() for moment in moments]
        return t
    return None
