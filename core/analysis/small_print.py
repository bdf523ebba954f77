"""Print that is much smaller than the handwriting beside it, as on a form.

Traced at the size of the handwriting it is a smudge, so suspect words are traced again alone.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analysis.locate import Located, locate
from core.area import inside
from core.arrays import Bools, weighted_median
from core.document import Word
from core.exhibit import ScanPage
from core.features.describe import describe, printed_words
from core.ink.centre_lines import STEP
from core.network import TRAITS, Weights
from core.words.segment import make_word

SMALL = 0.7  # of the height of the page's taller words
SUSPECT = -5.0  # log odds of print, for small words measured on their own; handwriting gets -10
SHORTEST_LINE = 6  # heights of the writing, in length of ink


def small_print(page: ScanPage, found: Located, words: Sequence[Word], weights: Weights) -> Bools:
    """Which of the words that `found` holds are such print."""
    printed = np.zeros(len(words), bool)
    for suspects in filter(None, _suspects(found, words, weights) if words else ()):
        printed[suspects] = _printed_alone(page, found, words, suspects, weights)
    return printed


def _printed_alone(
    page: ScanPage, found: Located, words: Sequence[Word], suspects: list[int], weights: Weights
) -> list[bool]:
    boxes = np.array([word.box for word in words])
    margin = np.median(np.min(boxes[suspects, 2:] - boxes[suspects, :2], axis=1)) / 2
    left, top = boxes[suspects, :2].min(axis=0) - margin
    right, bottom = boxes[suspects, 2:].max(axis=0) + margin
    others = [word.box for number, word in enumerate(words) if number not in suspects]
    setup = replace(
        found.setup,
        crop=(left, top, right, bottom),
        masks=(*found.setup.masks, *others),
        rotation=found.setup.rotation or 0,
    )
    alone = locate(page, setup, weights)
    again = [make_word(alone.ink, word, n) for n, line in enumerate(alone.lines) for word in line]
    if not again:
        return [False] * len(suspects)
    covered = np.zeros(len(found.ink.xy), bool)
    is_print = printed_words(again, describe(alone.ink, again, weights))
    for word in np.flatnonzero(is_print):
        covered |= inside(found.ink.xy, again[word].box)
    return [bool(covered[words[number].points].mean() > 0.5) for number in suspects]


def _suspects(found: Located, words: Sequence[Word], weights: Weights) -> list[list[int]]:
    """Whole lines of small words, and runs of them within a line that look at all like print.

    They are kept apart because short handwritten words among the runs would set the size.
    """
    level = found.ink.level
    heights = np.array([np.ptp(level[word.points, 1]) for word in words])
    ink = np.array([len(word.points) for word in words])
    tall = heights >= weighted_median(heights, ink)
    small = heights < SMALL * weighted_median(heights[tall], ink[tall])
    line = np.array([word.line for word in words])
    small_ink = np.bincount(line, ink * small)
    whole = ((small_ink > 0.8 * np.bincount(line, ink)) & (small_ink * STEP > SHORTEST_LINE))[line]
    small &= ~whole
    paired = small[1:] & small[:-1] & (line[1:] == line[:-1])
    runs = np.flatnonzero(np.r_[paired, False] | np.r_[False, paired])
    described = describe(found.ink, [words[number] for number in runs.tolist()], weights)
    beside = (line[runs, None] == line[runs]) * described.amount
    likely = beside @ described.traits[:, TRAITS.index("print")] > SUSPECT * beside.sum(axis=1)
    return [np.flatnonzero(whole).tolist(), runs[likely].tolist()]
