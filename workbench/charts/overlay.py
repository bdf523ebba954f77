"""Two words laid over each other, and the curves that the word distance pairs up."""

import numpy as np

from core.arrays import Floats, Ints
from core.document import PageAnalysis
from workbench.charts.svg import MUTED, QUESTIONED, REFERENCE, RULE, WIDTH, Canvas

_WIDEST, _TALLEST = 0.44 * WIDTH, 135


def overlay_chart(
    questioned: tuple[PageAnalysis, int], reference: tuple[PageAnalysis, int], pairs: Ints
) -> str:
    """Each side is a page and a word on it; `pairs` are aligned rows of the two pages' curves.

    The words are brought to one width, so that shape is compared and size is not.
    """
    sides = questioned, reference
    shapes = [_unit_width(*side) for side in sides]
    spans = [
        np.abs(xy[page.words[word].points, 1]).max()
        for xy, (page, word) in zip(shapes, sides, strict=True)
    ]
    zoom = min(_WIDEST, _TALLEST / max(2 * max(spans), 1e-6))
    row = 2 * max(spans) * zoom
    top, bottom = 44 + row / 2, 74 + 1.5 * row
    over = [xy * min(_WIDEST, 2 * zoom) + [WIDTH / 4, (top + bottom) / 2] for xy in shapes]
    apart = [xy * zoom + [0.75 * WIDTH, y] for xy, y in zip(shapes, (top, bottom), strict=True)]

    canvas = Canvas()
    middles = [
        xy[page.description.curves.cuts[rows, 1]]
        for xy, (page, _), rows in zip(apart, sides, pairs.T, strict=True)
    ]
    canvas.curves(np.stack(middles, axis=1), MUTED, 0.8, stroke_opacity=0.55)
    for placed in (over, apart):
        for xy, (page, word), colour in zip(placed, sides, (QUESTIONED, REFERENCE), strict=True):
            points = page.words[word].points
            runs = np.split(xy[points], np.flatnonzero(np.diff(page.ink.path[points])) + 1)
            canvas.curves(runs, colour, 2.2, stroke_opacity=0.85)
            curves = page.description.curves
            _mark_cuts(canvas, xy[np.unique(curves.cuts[curves.word == word])], colour)

    height = bottom + row / 2 + 40
    canvas.line(WIDTH / 2, 4, WIDTH / 2, height - 30, RULE)
    canvas.text(WIDTH / 4, 16, "Laid over each other", anchor="middle", font_weight="bold")
    canvas.text(0.75 * WIDTH, 16, "Curves paired by DTW", anchor="middle", font_weight="bold")
    for x, name, colour in ((250, "Questioned", QUESTIONED), (470, "Reference", REFERENCE)):
        canvas.line(x, height - 12, x + 28, height - 12, colour, stroke_width=2.2)
        _mark_cuts(canvas, np.array([[x + 14, height - 12]]), colour)
        canvas.text(x + 35, height - 7.5, f"{name}, with cut points", 13)
    return canvas.svg(WIDTH, height)


def _unit_width(page: PageAnalysis, word: int) -> Floats:
    """All the page's ink, moved and scaled so that this word is centred and one unit wide."""
    xy = page.ink.level
    own = xy[page.words[word].points]
    width, height = np.ptp(own, axis=0)
    return (xy - (own.min(axis=0) + own.max(axis=0)) / 2) / max(width, height / 4, 1e-6)


def _mark_cuts(canvas: Canvas, points: Floats, colour: str) -> None:
    """Open for the questioned word and solid for the reference, so that they differ in grey too."""
    fill = "white" if colour == QUESTIONED else colour
    for x, y in points.tolist():
        canvas.add("circle", cx=x, cy=y, r=3, fill=fill, stroke=colour, stroke_width=1.3)
