"""Setting words in lines, and mending words that were cut at a gap too small for this page."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints, members
from core.document import Word

TextLines = list[list[Ints]]  # from the top, then from the left: the rows of each word's points

# In heights of the writing.
OFF_THE_LINE = 1.0
WIDEST_GAP_IN_A_WORD = 2.0
CLOSELY_SPACED = 1.1  # below this usual gap, size no longer tells the two kinds of gap apart
GUTTER, LINES_OF_A_COLUMN = 1.0, 4  # a bare strip this wide, with so many lines on each side
SMALL_GAP = 0.3  # of the page's usual gap between words


def lines_of(xy: Floats, word: Ints) -> TextLines:
    """Follows each line from the left, so that it may rise or sink."""
    words = members(word, int(word.max()) + 1)
    sizes = np.bincount(word)
    middles = np.column_stack([np.bincount(word, column) / sizes for column in xy.T])
    lines: list[list[int]] = []
    heights: list[float] = []
    for index in np.argsort(middles[:, 0], kind="stable"):
        y = middles[index, 1]
        misses = np.abs(np.array(heights) - y)
        if len(misses) and misses.min() < OFF_THE_LINE:
            line = int(misses.argmin())
            lines[line].append(index)
            # A dot or a comma says little of where its line runs.
            heights[line] += min(0.6, sizes[index] / 100) * (y - heights[line])
        else:
            lines.append([index])
            heights.append(y)
    lines.sort(key=lambda line: float(middles[line, 1].mean()))
    return [[words[index] for index in line] for line in lines]


def body_of(xy: Floats) -> tuple[float, float, float]:
    """Left, right and middle line of a word, leaving aside what overhangs above and below."""
    middle = np.sort(xy[:, 1])[len(xy) // 2]
    x = xy[np.abs(xy[:, 1] - middle) < 0.45, 0]
    return float(x.min()), float(x.max()), float(middle)


def joined_across_small_gaps(xy: Floats, lines: TextLines) -> TextLines:
    """The finder sees a few words at a time, and cannot know how widely the page is spaced."""
    gaps = [
        [after[0] - before[1] for before, after in pairwise(body_of(xy[points]) for points in line)]
        for line in lines
    ]
    every = [gap for line in gaps for gap in line]
    if len(every) < 4:
        return lines
    usual = float(np.quantile(every, 0.6))
    if usual < CLOSELY_SPACED:
        return lines
    small = min(SMALL_GAP * usual, WIDEST_GAP_IN_A_WORD)
    joined: TextLines = []
    for line, line_gaps in zip(lines, gaps, strict=True):
        joined.append([line[0]])
        for points, gap in zip(line[1:], line_gaps, strict=True):
            if gap < small:
                joined[-1][-1] = np.union1d(joined[-1][-1], points)
            else:
                joined[-1].append(points)
    return joined


def lines_by_column(xy: Floats, words: Sequence[Word]) -> Ints:
    """Each word's line, from 0, numbered down one column after another, as on facing pages."""
    left, right = np.array([(xy[w.points, 0].min(), xy[w.points, 0].max()) for w in words]).T
    line, order = np.array([word.line for word in words]), np.argsort(left)
    gaps = left[order][1:] - np.maximum.accumulate(right[order])[:-1]
    column = np.zeros(len(words), int)
    for gutter in left[order][1:][gaps > GUTTER]:
        beyond = left >= gutter
        column += beyond & (min(len(set(line[s])) for s in (beyond, ~beyond)) >= LINES_OF_A_COLUMN)
    return np.unique(column * (line.max() + 1) + line, return_inverse=True)[1].astype(np.int32)
