"""Taking slant, width and size out of a page's words.

These are what a writer changes first in a disguise. They are measured here and weighed apart,
and the fine detail is compared without them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints, weighted_median
from core.document import Ink
from core.ink.paths import ink_lengths, tangents

SPREAD = 4.4  # pixels: the mean distance of a typical word's ink from its middle line
SQUEEZE = 0.85  # evenly spread directions would leave Latin writing wider than it need be


@dataclass(frozen=True, eq=False)
class Normalised:
    """Each word about its own left edge and middle line, in the reader's pixels."""

    xy: Floats
    tangent: Floats
    widths: Floats  # of each word
    slant: float  # run for each unit of rise; positive leans right
    breadth: float  # log of width against height, as written
    size: float  # height of the writing's body, in the units that came in


def even_directions(tangent: Floats) -> Floats:
    """The shear and stretch along x that spread stroke directions evenly, as a 2x2 matrix.

    Sheared or stretched writing ends in the same place, which a histogram's peak does not promise.
    """
    matrix = np.eye(2)
    tangent = tangent[:: max(1, len(tangent) // 8000)].astype(float)
    for _ in range(12):
        moved = tangent @ matrix.T
        moments = moved.T @ (moved / np.maximum(np.hypot(*moved.T), 1e-9)[:, None])
        (xx, xy), (_, yy) = moments + (1e-3 * np.trace(moments) + 1e-12) * np.eye(2)
        stretch = np.sqrt(yy / (xx - xy**2 / yy))
        matrix = np.array([[stretch, -stretch * xy / yy], [0, 1]]) @ matrix
    stretch = np.clip(matrix[0, 0], 0.25, 4)
    return np.array([[stretch, stretch * np.clip(matrix[0, 1] / matrix[0, 0], -3, 3)], [0, 1]])


def normalise(xy: Floats, tangent: Floats, word: Ints, counted: Floats) -> Normalised:
    """`word` numbers each point's word; `counted` is 1 for the words that set the measure."""
    count = len(counted)
    counted = counted if counted.any() else np.ones(count)
    matrix = even_directions(tangent[counted[word] > 0])
    lengths = ink_lengths(tangent @ matrix.T) + 1e-9
    ink = np.bincount(word, lengths, count) + 1e-9
    y = xy[:, 1] - (np.bincount(word, lengths * xy[:, 1], count) / ink)[word]
    spreads = np.bincount(word, lengths * np.abs(y), count) / ink
    # A mean, for its steadiness, in which two merged lines count no more than a tall word.
    usual = max(weighted_median(spreads, ink * counted), 0.05)
    spread = float(np.average(np.clip(spreads, usual / 2, 1.5 * usual), weights=ink * counted))

    scale = np.diag([SQUEEZE, 1]) @ matrix * SPREAD / spread
    points = np.column_stack([xy[:, 0], y]) @ scale.T
    left, right = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(left, word, points[:, 0])
    points[:, 0] -= left[word]
    np.maximum.at(right, word, points[:, 0])
    return Normalised(
        xy=points.astype(np.float32),
        tangent=(tangent @ scale.T).astype(np.float32),
        widths=right,
        slant=float(matrix[0, 1] / matrix[0, 0]),
        breadth=float(-np.log(matrix[0, 0])),
        size=3.2 * spread,
    )


def normalised_words(
    ink: Ink, words: Sequence[Ints], counted: Bools | None = None
) -> tuple[Normalised, Ints, Ints]:
    """The ink of these words, one after another; and each point's row in `ink`, and its word."""
    rows = np.concatenate(words)
    word = np.repeat(np.arange(len(words)), [len(points) for points in words])
    xy = ink.level
    weights = np.ones(len(words)) if counted is None else counted.astype(float)
    return normalise(xy[rows], tangents(xy, ink.path)[rows], word, weights), rows, word


def jittered(words: Normalised, rng: np.random.Generator) -> Normalised:
    """For fitting: a few words give only a rough measure of size, width and slant."""
    size, width, shear, tilt = rng.normal(0, [0.09, 0.07, 0.07, 0.015])
    matrix = (np.exp(size) * np.array([[np.exp(width), shear], [tilt, 1]])).astype(np.float32)
    xy = words.xy @ matrix.T
    xy[:, 0] = np.maximum(xy[:, 0] + 2, 0)
    widths = words.widths * matrix[0, 0] + 4
    return replace(words, xy=xy, tangent=words.tangent @ matrix.T, widths=widths)
