"""Words as small centre-line drawings, for checking a cluster at a glance."""

from collections.abc import Sequence

import numpy as np

from core.document import Ink, Word
from workbench.charts.svg import MUTED, Canvas

_HEIGHT, _CAPTION, _GAP = 40, 20, 14


def word_strip(words: Sequence[tuple[Ink, Word, str, str]], width: float) -> str:
    """Each word comes with its page's ink, a caption and a colour. They wrap at `width`."""
    canvas = Canvas()
    x, y = 1.0, 1.0
    for ink, word, caption, colour in words:
        xy = ink.level[word.points]
        size = np.maximum(np.ptp(xy, axis=0), 0.1)
        zoom = min(_HEIGHT / size[1], (width - 2) / size[0], 20)
        slot = max(size[0] * zoom, 6 * len(caption))
        if x + slot > width:
            x, y = 1, y + _HEIGHT + _CAPTION
        placed = (xy - xy.min(axis=0)) * zoom + [x, y + (_HEIGHT - size[1] * zoom) / 2]
        breaks = (np.diff(ink.path[word.points]) != 0) | (np.diff(word.points) != 1)
        canvas.curves(np.split(placed, np.flatnonzero(breaks) + 1), colour, 1.3)
        canvas.text(x, y + _HEIGHT + 13, caption, 11, fill=MUTED)
        x += slot + _GAP
    return canvas.svg(width, y + _HEIGHT + _CAPTION - 3)
