"""Describing the ink around points of the centre line: which way it runs, near and far.

Rings of samples from ever more blurred maps of stroke direction, after DAISY (Tola et al. 2010).
"""

import cv2
import numpy as np

from core.arrays import Floats, Image, Ints
from core.ink.normalise import Normalised
from core.ink.paths import ink_lengths

DIRECTIONS = 8
SPOKES = 8
RINGS = (2.5, 6.0, 11.0, 19.0)  # pixels of normalised writing, whose small letters are about 12
FEATURES = (1 + len(RINGS) * SPOKES) * DIRECTIONS + 1
KEYPOINT_SPACING = 3.5  # pixels of line between described points
STRIP_HEIGHT, WORD_GAP, WIDEST_STRIP = 64, 24, 1024


def keypoints(lengths: Floats, phase: float = 0.5) -> Ints:
    """Rows of points about KEYPOINT_SPACING apart along the ink."""
    marks = np.floor(np.cumsum(lengths, dtype=float) / KEYPOINT_SPACING + phase)
    return np.flatnonzero(np.diff(marks, prepend=0) > 0)


def descriptors(words: Normalised, word: Ints, rows: Ints) -> Floats:
    """(len(rows), FEATURES), from 0 to about 1. `word` is ascending, and so is `rows`."""
    # Each word starts on a whole cell of the coarsest map, so its place in the strip has no effect.
    slots = (np.minimum(words.widths, 4 * WIDEST_STRIP) + WORD_GAP) // 8 * 8 + 8
    starts = np.cumsum(slots) - slots
    xy = words.xy + np.array([WORD_GAP / 2, STRIP_HEIGHT / 2], np.float32)
    features = np.empty((len(rows), FEATURES), np.float32)
    strip = (starts // WIDEST_STRIP)[word]
    for points in np.split(np.arange(len(word)), np.flatnonzero(np.diff(strip)) + 1):
        first, last = word[points[0]], word[points[-1]]
        placed = xy[points]
        placed[:, 0] += starts[word[points]] - starts[first]
        width = int(starts[last] + slots[last] - starts[first])
        start, stop = np.searchsorted(rows, [points[0], points[-1] + 1])
        if stop > start:
            maps = _direction_maps(placed, words.tangent[points], width)
            features[start:stop, :-1] = _sampled(maps, placed[rows[start:stop] - points[0]])
    features[:, -1] = np.clip(xy[rows, 1] / STRIP_HEIGHT, 0, 1)
    return features


def _direction_maps(xy: Floats, tangent: Floats, width: int) -> Floats:
    """(STRIP_HEIGHT, width, DIRECTIONS): ink, shared between its nearest pixels and directions."""
    inside = (xy[:, 1] >= 0) & (xy[:, 1] < STRIP_HEIGHT - 1) & (xy[:, 0] < width - 1)
    inside &= tangent.any(axis=1)
    xy, tangent = xy[inside], tangent[inside]
    turn = np.arctan2(tangent[:, 1], tangent[:, 0]) * (DIRECTIONS / np.pi)
    whole, part = np.divmod(np.vstack([xy.T, turn]), 1)
    x, y, direction = whole.astype(np.int32)[:, None] + np.arange(2, dtype=np.int32)[:, None]
    across, down, around = np.stack([1 - part, part], axis=1)
    cells = (y[:, None] * width + x)[:, :, None] * DIRECTIONS + direction % DIRECTIONS
    shares = (down[:, None] * across)[:, :, None] * (around * ink_lengths(tangent))
    maps = np.zeros(STRIP_HEIGHT * width * DIRECTIONS, np.float32)
    np.add.at(maps, cells.ravel(), shares.ravel().astype(np.float32))
    return maps.reshape(STRIP_HEIGHT, width, DIRECTIONS)


def _sampled(maps: Image, xy: Floats) -> Floats:
    spokes = np.exp(2j * np.pi * np.arange(SPOKES) / SPOKES)
    samples = []
    for level, radius in enumerate(RINGS):
        maps = cv2.pyrDown(maps) if level else cv2.GaussianBlur(maps, (5, 5), 1.0)
        offsets = radius * (spokes if level else np.append(0, spokes))
        x = ((xy[:, :1] + offsets.real) / 2**level).astype(np.float32)
        y = ((xy[:, 1:] + offsets.imag) / 2**level).astype(np.float32)
        ring = cv2.remap(maps, x, y, cv2.INTER_LINEAR).reshape(len(xy), -1)
        samples.append(ring * 2 ** (1 + 0.8 * level))
    return np.sqrt(np.maximum(np.hstack(samples), 0))


def mirrored_order(across: bool, down: bool) -> Ints:
    """The columns that turn features into those of the mirrored writing, height aside."""
    spoke, direction = np.arange(SPOKES), np.arange(DIRECTIONS)
    spoke = (SPOKES // 2 - spoke) if across else spoke
    spoke = (-spoke if down else spoke) % SPOKES
    direction = (-direction if across != down else direction) % DIRECTIONS
    place = np.append(0, 1 + (SPOKES * np.arange(len(RINGS))[:, None] + spoke))
    return np.append(place[:, None] * DIRECTIONS + direction, FEATURES - 1)
