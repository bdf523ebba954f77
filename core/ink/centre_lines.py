"""From a mask of ink to the lines down the middle of its strokes."""

import cv2
import numpy as np

from core.arrays import Floats, Image, Ints
from core.ink.paths import path_ends, renumbered, resampled, smoothed
from core.ink.thin import NEIGHBOUR_COUNT, neighbourhoods, thin

UNIT = 32  # pixels to the height of the writing, in the image that is traced
STEP = 1 / 20  # between centre-line points, in heights of the writing
SPUR = 3  # pixels: a dead end this short comes from a stroke's outline, not from the pen


def centre_lines(mask: Image) -> tuple[Floats, Ints]:
    """Evenly spaced points, and the path that each is on. `mask` has UNIT-high writing."""
    skeleton = np.ascontiguousarray(np.pad(mask, 1))
    pixels = thin(skeleton, np.flatnonzero(skeleton.view(bool)))
    xy, path, _ = _branches(skeleton, pixels)
    first, last = path_ends(path)
    flat = xy[:, 1] * skeleton.shape[1] + xy[:, 0]
    free_ends = np.bincount(path, NEIGHBOUR_COUNT[neighbourhoods(skeleton, flat)] == 1)
    skeleton.ravel()[flat[((free_ends == 1) & (last - first < SPUR))[path]]] = 0

    pixels = thin(skeleton, pixels[skeleton.ravel()[pixels] > 0])
    xy, path, junctions = _branches(skeleton, pixels)
    path = np.concatenate([path, len(xy) + np.arange(len(junctions))])
    points = np.concatenate([xy, junctions]) - 1.0
    return resampled(smoothed(points, path, passes=3), path, STEP * UNIT)


def _branches(skeleton: Image, pixels: Ints) -> tuple[Ints, Ints, Ints]:
    """The pixels of each branch in order with their path numbers, and the junction pixels."""
    forks = pixels[NEIGHBOUR_COUNT[neighbourhoods(skeleton, pixels)] > 2]
    junctions = np.column_stack(np.divmod(forks, skeleton.shape[1])[::-1])
    plain = skeleton.copy()
    plain.ravel()[forks] = 0
    outlines, _ = cv2.findContours(plain, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        return np.zeros((0, 2), int), np.zeros(0, int), junctions
    xy = np.concatenate(outlines).reshape(-1, 2).astype(np.int64)
    path = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    first, last = path_ends(path)
    before, after = np.roll(xy, 1, axis=0), np.roll(xy, -1, axis=0)
    before[first], after[last] = xy[last], xy[first]
    # An outline runs down a branch and back, so the branch lies between its two turns.
    turns = (before == after).all(axis=1)
    passed = np.cumsum(turns)
    passed -= (passed - turns)[first][path]
    # A closed loop has no turn, and an outline on each side; one of them is enough.
    twist = np.bincount(path, xy[:, 0] * after[:, 1] - xy[:, 1] * after[:, 0])
    loop = (np.bincount(path, turns) == 0) & (twist < 0)
    keep = turns | (passed == 1) | loop[path]
    return xy[keep], renumbered(path[keep]), junctions
