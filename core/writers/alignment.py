"""Cut pen writing of a known text into its primitives."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from dtaidistance import dtw_ndim
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from core.arrays import Floats, Ints, members, unit_rows
from core.errors import InputError
from core.exhibit import Stroke
from core.ink.strokes import arc_length, bounds, evenly_spaced, moved
from core.writers.primitives import Take

POINTS_PER_CHARACTER = 16
AIR_POINTS = 3  # stand for each move of the lifted pen
LIFT = 1.5  # what a lifted pen counts beside the heading, a unit vector
SNAP = 5  # points within which a cut moves to a pen lift
CLEAR_GAP = 1.15  # the least gap between items, over the largest inside one


def split_spaced(strokes: Sequence[Stroke], count: int) -> list[Take]:
    """`count` items that were written well apart, in the order in which they were begun."""
    if len(strokes) < count:
        raise InputError(f"fewer than {count} items were written. Write each one once.")
    if count == 1:
        return [tuple(strokes)]
    low, high = _corners(strokes)
    apart = np.maximum(low[:, None] - high, low - high[:, None]).clip(0)
    # A dot stands further from its stem than any part does sideways.
    tree = linkage(squareform(np.hypot(apart[..., 0], apart[..., 1] / 2)), "single")
    gaps = np.concatenate([[0], tree[:, 2]])
    if gaps[-count + 1] <= CLEAR_GAP * gaps[-count]:
        raise InputError(
            f"the writing does not fall into {count} separate items. "
            "Write each one once, with a clear space around it."
        )
    items = members(cut_tree(tree, count).ravel(), count)
    return [tuple(strokes[row] for row in rows) for rows in sorted(items, key=min)]


def _corners(strokes: Sequence[Stroke]) -> tuple[Floats, Floats]:
    low, high = np.array([bounds([stroke]) for stroke in strokes]).swapaxes(0, 1)
    return low, high


def synthesise(takes: Sequence[Take]) -> list[Take]:
    """Set enrolled takes side by side on a line."""
    gap = 0.3 * np.median([np.subtract(*bounds(take)[::-1])[1] for take in takes])
    placed, right = [], 0.0
    for take in takes:
        low, high = bounds(take)
        placed.append(moved(take, np.array([right - low[0], -(low[1] + high[1]) / 2])))
        right += high[0] - low[0] + gap
    return placed


def align(strokes: Sequence[Stroke], model: Sequence[Take], characters: int) -> list[Take]:
    """The part of `strokes` that matches each take of `model`; empty where nothing does."""
    strokes = _in_reading_order(strokes)
    points = POINTS_PER_CHARACTER * characters
    expected, expected_places = _trajectory([stroke for take in model for stroke in take], points)
    written, places = _trajectory(strokes, points)
    path = np.array(dtw_ndim.warping_path(expected, written, use_c=True))
    in_air = np.flatnonzero(written[:, 2])
    cuts = [0.0]
    for first_stroke in np.cumsum([len(take) for take in model[:-1]]):
        boundary = np.flatnonzero((expected_places == first_stroke) & (expected[:, 2] > 0))
        point = int(np.median(path[np.isin(path[:, 0], boundary), 1]))
        if len(in_air) and np.abs(in_air - point).min() <= SNAP:
            point = in_air[np.abs(in_air - point).argmin()]
        cuts.append(max(places[point], cuts[-1]))
    cuts.append(len(strokes))
    return [_between(strokes, start, stop) for start, stop in pairwise(cuts)]


def _in_reading_order(strokes: Sequence[Stroke]) -> list[Stroke]:
    """Move dots and bars that were added at the end of a word to just after their letter."""
    low, high = _corners(strokes)
    centre, height = (low + high) / 2, np.quantile(high[:, 1] - low[:, 1], 0.75)
    order = [0]
    for row in range(1, len(strokes)):
        place = len(order)
        back = low[order[-1], 0] - centre[row, 0]
        if 0 < back < 8 * height:  # any further is a new line
            apart = np.array([np.hypot(*(strokes[i].xy - centre[row]).T).min() for i in order])
            if apart.min() < min(back, height):
                place = int(apart.argmin()) + 1
        order.insert(place, row)
    return [strokes[row] for row in order]


def _trajectory(strokes: Sequence[Stroke], points: int) -> tuple[Floats, Floats]:
    """Heading and pen lift along the writing, and each point's place.

    Place 2.25 is a quarter of the way along stroke 2. The move to stroke 2 is at place 2.
    """
    lengths = np.array([arc_length(stroke.xy)[-1] for stroke in strokes]) + 1e-9
    counts: Ints = np.ceil(lengths / lengths.sum() * points).astype(int)
    rows, places = [], []
    for number, (stroke, count) in enumerate(zip(strokes, counts, strict=True)):
        if number:
            move = unit_rows(stroke.xy[0] - strokes[number - 1].xy[-1].astype(float))
            rows.append(np.tile([*move, LIFT], (AIR_POINTS, 1)))
            places.append(np.full(AIR_POINTS, number))
        steps = unit_rows(np.diff(evenly_spaced(stroke.xy, count + 1), axis=0))
        rows.append(np.column_stack([steps, np.zeros(count)]))
        places.append(number + np.arange(count) / count)
    return np.concatenate(rows), np.concatenate(places)


def _between(strokes: Sequence[Stroke], start: float, stop: float) -> Take:
    parts = []
    for number in range(int(start), int(np.ceil(stop)) if stop > start else 0):
        stroke, along = strokes[number], arc_length(strokes[number].xy)
        first, last = np.array([start - number, stop - number]) * along[-1]
        keep = slice(np.searchsorted(along, first), np.searchsorted(along, last, "right") + 1)
        t, force = (None if v is None else v[keep] for v in (stroke.t, stroke.pressure))
        parts.append(Stroke(stroke.xy[keep], t, force))
    return tuple(parts)
