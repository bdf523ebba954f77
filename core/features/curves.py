"""Cutting words into primitive curves, and describing each.

A scan has no stroke order and no speed, so both kinds of exhibit are cut where the centre line
bends most, which is where a pen slows, and no feature depends on which way a curve was drawn.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.document import Curves, Ink
from core.ink.normalise import Normalised
from core.ink.paths import neighbours, path_ends, renumbered

REACH = 3  # points each way over which a bend is measured
LEAST_BEND = 0.45  # radians
LONGEST_ARC = 16  # points; a longer arc without a bend is cut all the same
FEWEST_POINTS = 5
LETTER = 12.0  # the height of a small letter, in the pixels of normalised writing


def primitive_curves(
    ink: Ink, even: Normalised, rows: Ints, word: Ints, piece: Ints, keypoint: Ints, shapes: Floats
) -> Curves:
    """`rows`, `word` and `piece` go with the points of `even`; `shapes` with each `keypoint`."""
    breaks = (np.diff(rows) != 1) | (np.diff(ink.path[rows]) != 0) | (np.diff(word) != 0)
    path = np.cumsum(np.append(0, breaks))
    cuts = cut(even.xy, path)
    # A word of dots alone is one curve, so that every word can be aligned.
    first, last = path_ends(word)
    whole = np.column_stack([first, (first + last) // 2, last])
    cuts = np.concatenate([cuts, np.delete(whole, word[cuts[:, 0]], axis=0)])
    cuts = cuts[np.lexsort((along(even.xy, cuts)[:, 0], word[cuts[:, 0]]))]

    nearest_keypoint = np.minimum(np.searchsorted(keypoint, cuts - 1), len(keypoint) - 1)
    around = (
        shapes[nearest_keypoint].mean(axis=1)
        if len(keypoint)
        else np.zeros((len(cuts), shapes.shape[1]))
    )
    features = np.hstack([shape_features(even.xy, even.tangent, path, cuts), around])
    dynamics = np.column_stack([_ranks(channel, rows) for channel in (ink.speed, ink.pressure)])
    return Curves(
        word=word[cuts[:, 0]].astype(np.int32),
        cuts=rows[cuts].astype(np.int32),
        features=features.astype(np.float32),
        dynamics=along(dynamics, cuts).astype(np.float32),
        piece=piece[cuts[:, 1]].astype(np.int32),
    )


def _ranks(channel: Floats | None, rows: Ints) -> Floats:
    """Each value's place among the page's, from 0 to 1, so that the device's scale drops out."""
    if channel is None:
        return np.full(len(rows), np.nan)
    values, ordered = channel[rows], np.sort(channel[rows])
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return (below + up_to) / (2 * len(rows))


def cut(xy: Floats, path: Ints) -> Ints:
    """(m, 3) rows of each curve's three consecutive cut points."""
    bend, rows = np.abs(bends(xy, path)), np.arange(len(xy))
    is_cut = bend > LEAST_BEND
    for reach in range(1, REACH + 1):
        before, after = neighbours(path, reach)
        is_cut &= (bend > bend[before]) & (bend >= bend[after])
    first, last = path_ends(path)
    owner = renumbered(path)
    is_cut &= (rows - first[owner] >= REACH) & (last[owner] - rows >= REACH)
    is_cut[first] = is_cut[last] = True

    cuts = np.flatnonzero(is_cut)
    start, stop = cuts[:-1], cuts[1:]
    plain = (start == first[owner[start]]) & (stop == last[owner[start]])
    is_cut[((start + stop) // 2)[plain | (stop - start > LONGEST_ARC)]] = True
    cuts = np.flatnonzero(is_cut & (last - first >= FEWEST_POINTS - 1)[owner])
    triples = np.column_stack([cuts[:-2], cuts[1:-1], cuts[2:]])
    return triples[owner[triples[:, 0]] == owner[triples[:, 2]]]


def bends(xy: Floats, path: Ints, reach: int = REACH) -> Floats:
    """The signed angle through which the line turns at each point."""
    before, after = neighbours(path, reach)
    z = xy[:, 0] + 1j * xy[:, 1]
    return np.angle((z[after] - z) * np.conj(z - z[before]))


def along(values: Floats, cuts: Ints) -> Floats:
    """The mean of `values` (n, d) over each curve."""
    sums = np.cumsum(values, axis=0, dtype=float)
    start, stop = cuts[:, 0], cuts[:, 2]
    return (sums[stop] - sums[start] + values[start]) / (stop - start + 1)[:, None]


def shape_features(xy: Floats, tangent: Floats, path: Ints, cuts: Ints) -> Floats:
    """Place, connecting vectors, curvature, and the first three moments of direction."""
    start, middle, stop = (xy[cuts].transpose(1, 0, 2) / LETTER) @ np.array([1, 1j])
    chord, bulge = stop - start, middle - (start + stop) / 2
    # Doubled angles are the same for a line and its reverse.
    heading = np.exp(2j * np.arctan2(tangent[:, 1], tangent[:, 0]))
    span = chord**2 / np.maximum(np.abs(chord), 1e-6)
    moments = np.column_stack([heading, heading**2 / 2, heading**3 / 3])
    means = along(np.column_stack([moments.real, moments.imag, np.abs(bends(xy, path))]), cuts)
    vectors = [span.real / 2, span.imag / 2, 2 * bulge.real, 2 * bulge.imag]
    arms = np.abs(middle - start) + np.abs(stop - middle)
    return np.column_stack([means, *vectors, arms / 2, 1.5 * middle.imag])
