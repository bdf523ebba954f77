"""Finding a page's words and lines, and which way up it lies.

The finder network marks a spine along the middle of each word, and points each bit of ink,
dots and tails too, at its spine.
"""

import cv2
import numpy as np

from core.arrays import Floats, Ints
from core.document import Ink, Word
from core.ink.centre_lines import STEP
from core.ink.draw import splat
from core.ink.paths import ink_lengths, tangents
from core.network import (
    FINDER_MULTIPLE,
    FINDER_SCALE,
    FINDER_STRIDE,
    NumpyLayers,
    Weights,
    word_finder,
)
from core.words.lines import TextLines, joined_across_small_gaps, lines_of

FURTHEST_FROM_SPINE = 0.8  # heights of the writing
SPINE_ODDS = -0.5  # log odds; a word cut in two is a worse fault than two words joined
LEAST_HEIGHT = 0.22  # heights of the writing; less is a dash, or the stub of a rule
LEAST_INK = 0.9  # heights of the writing; less is a speck or a full stop


def finder_input(xy: Floats, path: Ints) -> tuple[Floats, Floats]:
    """The image that the finder sees, and where each point lies in it."""
    pixels = (xy - xy.min(axis=0)) * FINDER_SCALE + FINDER_MULTIPLE
    columns, rows = (pixels.max(axis=0) // FINDER_MULTIPLE + 2).astype(int) * FINDER_MULTIPLE
    return splat(pixels, ink_lengths(tangents(pixels, path)), rows, columns), pixels


def find_words(xy: Floats, path: Ints, weights: Weights) -> tuple[TextLines, Floats]:
    """The words of ink in the level frame, and the mean log-probability of each orientation."""
    image, pixels = finder_input(xy, path)
    maps, logits = word_finder(NumpyLayers(weights), image[..., None])
    cells = np.rint(pixels / FINDER_MULTIPLE).astype(int)
    logits = logits[cells[:, 1], cells[:, 0]].astype(float)
    lie = (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).mean(axis=0)
    lines = joined_across_small_gaps(xy, lines_of(xy, _by_spine(maps, pixels, path)))
    lines = [[points for points in line if _is_word(xy[points])] for line in lines]
    return [line for line in lines if line], lie


def _is_word(xy: Floats) -> bool:
    return bool(len(xy) * STEP >= LEAST_INK and np.ptp(xy[:, 1]) >= LEAST_HEIGHT)


def _by_spine(maps: Floats, pixels: Floats, path: Ints) -> Ints:
    """A number for each point's word. A path that points at no spine is a word of its own."""
    spines = (maps[..., 0] > SPINE_ODDS).astype(np.uint8)
    distance, nearest = cv2.distanceTransformWithLabels(1 - spines, cv2.DIST_L2, 3)
    cell = np.rint(pixels / FINDER_STRIDE).astype(int)
    aim = (pixels + FINDER_SCALE * maps[cell[:, 1], cell[:, 0], 1:]) / FINDER_STRIDE
    x, y = np.clip(np.rint(aim).astype(int), 0, np.array(spines.shape[::-1]) - 1).T
    near = distance[y, x] * FINDER_STRIDE < FURTHEST_FROM_SPINE * FINDER_SCALE
    word = _by_majority(np.where(near, nearest[y, x], 0), path)
    return np.unique(np.where(word > 0, word, -1 - path), return_inverse=True)[1]


def _by_majority(word: Ints, path: Ints) -> Ints:
    """A path goes whole to the word that most of it points at, unless it truly joins two."""
    base = int(word.max()) + 1
    pairs, pair_of, votes = np.unique(
        path.astype(np.int64) * base + word, return_inverse=True, return_counts=True
    )
    winner = np.zeros(path.max() + 1, int)
    by_votes = pairs[np.argsort(votes, kind="stable")]
    winner[by_votes // base] = by_votes % base
    return np.where((votes[pair_of] > 30) & (word > 0), word, winner[path])


def make_word(ink: Ink, points: Ints, line: int) -> Word:
    """The word of these rows of the ink, boxed in the page's own coordinates."""
    xy = ink.xy[points]
    # Centre lines stop half a stroke short of the ink's edge.
    margin = 0.06 / np.sqrt(abs(np.linalg.det(ink.to_level)))
    (left, top), (right, bottom) = xy.min(axis=0) - margin, xy.max(axis=0) + margin
    box = float(left), float(top), float(right), float(bottom)
    return Word(np.sort(points).astype(np.int32), box, line)
