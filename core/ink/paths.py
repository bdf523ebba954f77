"""Many polylines held as one array of points and one of ascending path numbers."""

import numpy as np

from core.arrays import Bools, Floats, Ints


def path_ends(path: Ints) -> tuple[Ints, Ints]:
    """The first and last row of each path."""
    first = np.flatnonzero(np.diff(path, prepend=-1))
    return first, np.append(first[1:], len(path))[: len(first)] - 1


def renumbered(path: Ints) -> Ints:
    """The same paths, numbered from 0 without gaps."""
    return (np.cumsum(np.diff(path, prepend=-1) != 0) - 1).astype(np.int32)


def neighbours(path: Ints, reach: int = 1) -> tuple[Ints, Ints]:
    """For each point, the rows `reach` before and after it, stopping at the ends of its path."""
    first, last = path_ends(path)
    rows, owner = np.arange(len(path)), renumbered(path)
    return np.maximum(rows - reach, first[owner]), np.minimum(rows + reach, last[owner])


def smoothed(xy: Floats, path: Ints, passes: int) -> Floats:
    """Binomial smoothing along each path. The ends stay where they are."""
    before, after = neighbours(path)
    inner: Bools = after - before == 2
    for _ in range(passes):
        xy = np.where(inner[:, None], (xy[before] + 2 * xy + xy[after]) / 4, xy)
    return xy


def resampled(xy: Floats, path: Ints, step: float) -> tuple[Floats, Ints]:
    """The same paths with points about `step` apart. Both ends of each are kept."""
    if not len(xy):
        return xy, path
    first, last = path_ends(path)
    hops = np.hypot(*np.diff(xy, axis=0, prepend=xy[:1]).T).astype(float)
    hops[first] = step
    along = np.cumsum(hops)
    lengths = along[last] - along[first]
    counts = np.rint(lengths / step).astype(int) + 1
    new_path = np.repeat(np.arange(len(first), dtype=np.int32), counts)
    place = np.arange(len(new_path)) - np.repeat(np.cumsum(counts) - counts, counts)
    wanted = along[first][new_path] + place * (lengths / np.maximum(counts - 1, 1))[new_path]
    return np.column_stack([np.interp(wanted, along, column) for column in xy.T]), new_path


def tangents(xy: Floats, path: Ints) -> Floats:
    """The stretch of line that each point stands for, as a vector."""
    before, after = neighbours(path)
    return (xy[after] - xy[before]) / 2


def ink_lengths(tangent: Floats) -> Floats:
    """The length of line at each point. A dot or a junction counts as an ordinary point."""
    lengths = np.hypot(*tangent.T)
    return np.where(lengths > 0, lengths, lengths.mean() if len(lengths) else 0)


def without_straight_lines(xy: Floats, path: Ints, length: float) -> tuple[Floats, Ints]:
    """Drop traced paths at any angle that are too long and straight for part of a letter."""
    first, last = path_ends(path)
    chord = np.hypot(*(xy[last] - xy[first]).T)
    travelled = np.bincount(
        path[1:], np.hypot(*np.diff(xy, axis=0).T) * (np.diff(path) == 0), len(first)
    )
    keep = ~((chord > length) & (travelled < 1.03 * chord))[path]
    return xy[keep], path[keep]


def free_ends(xy: Floats, path: Ints) -> Ints:
    """(n,): 1 at each point where a line stops short, else 0. `xy` is in the level frame."""
    ends = np.concatenate(path_ends(path))
    # An end at a junction has the other branches' ends beside it.
    _, cell, crowd = np.unique(
        np.rint(xy[ends] * 5) @ [1, 1j], return_inverse=True, return_counts=True
    )
    return np.bincount(ends[crowd[cell] == 1], minlength=len(xy))
