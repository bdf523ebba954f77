"""Judging a copy: what has been done to the writing that would pass for another hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.area import corners
from core.document import Ink, PageSetup, Word
from core.exhibit import ScanPage
from core.ink.centre_lines import STEP
from core.ink.frame import transform
from core.ink.measure import page_units
from core.ink.paths import free_ends

# Each limit is passed by about one clean page in several hundred, and lies where simulated damage
# starts to lower one writer's score. Lengths are in heights of the writing.
MOST_ENDS = 1.85  # free ends of line, for each height of ink
BROAD, CLOGGED = 0.42, 0.6  # widths of a stroke
SOFT, BLURRED = 0.155, 0.2  # widths of its edge
FEWEST_PIXELS = 20  # to a height; with fewer, a soft edge is all that is left of a bend
MOST_CROSSED = 0.08  # of the writing
CUT_OFF = "cut off by the edge"
AT_THE_EDGE = 0.08


def damage_to(ink: Ink, size: float) -> tuple[str, ...]:
    """What makes a scan a poor copy, in phrases. `size` is its writing's height when level."""
    if ink.stroke is None or ink.crossed is None:
        return ()
    width, edge = ink.stroke.width / size, ink.stroke.edge / size
    ends = free_ends(ink.level / size * 0.8, ink.path).sum()
    # Less two standard errors, since a short text may have many dots and accents by chance.
    broken = (ends - 2 * np.sqrt(ends)) * size > MOST_ENDS * len(ink.xy) * STEP
    coarse = page_units(ink) * size < FEWEST_PIXELS
    blurred = edge > (SOFT if coarse else BLURRED)
    # Broad strokes lose their middles, and so seem broken too.
    clogged = width > (BROAD if broken else CLOGGED) and not coarse
    found = {
        "its strokes are broken": broken and not clogged,
        "its strokes are so thick that letters fill in": clogged,
        "it is blurred": blurred and not clogged,
        "other marks cross much of it": ink.crossed.mean() > MOST_CROSSED,
    }
    return tuple(phrase for phrase, holds in found.items() if holds)


def without_cut_lines(
    words: Sequence[Word], ink: Ink, page: ScanPage, setup: PageSetup
) -> list[Word]:
    """With each line excluded that the image's or a crop's edge runs through.

    Half of each letter is a shape that its writer never made.
    """
    outline = corners(setup.crop or (0, 0, page.grey.shape[1], page.grey.shape[0]))
    start = transform(ink.to_level, outline)
    along = np.roll(start, -1, axis=0) - start
    level = np.abs(along[:, 0]) > np.abs(along[:, 1])
    normal = along[level, ::-1] * (-1, 1) / np.hypot(*along[level].T)[:, None]
    apart = np.abs(ink.level @ normal.T - (start[level] * normal).sum(axis=1))
    at_edge = apart.min(axis=1, initial=np.inf) < AT_THE_EDGE
    line = np.array([word.line for word in words], int)
    # A tall letter may touch the edge of a close crop. A cut leaves several ends in most words.
    cut = [np.count_nonzero(np.diff(at_edge[word.points], prepend=False)) > 3 for word in words]
    mostly = np.bincount(line, cut) > 0.6 * np.maximum(np.bincount(line), 3)
    return [replace(word, excluded=CUT_OFF) if mostly[word.line] else word for word in words]
