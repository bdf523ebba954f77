"""Pen strokes among the lines of a vector drawing, where rules, boxes and highlights lie too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.exhibit import PenPage, Stroke
from core.read import limits
from core.read.pen import LARGEST_VALUE, require_strokes

FIGURE_SEGMENTS = 12  # a box with rounded corners has 8 or 9
PALE = 0.55  # of white
WIDEST_PEN = 4.0  # points or pixels; a pale line that is wider is a highlighter's
LONGEST_STRAIGHT = 3  # a straight pen stroke, against the median size of the freehand ones
_ALONG = np.linspace(0, 1, 9)[1:, None]
_BEZIER = np.hstack([n * _ALONG**k * (1 - _ALONG) ** (3 - k) for k, n in enumerate((1, 3, 3, 1))])


@dataclass(frozen=True, eq=False)
class Line:
    """One unbroken line of a drawing, with its curves turned into points."""

    xy: Floats  # (n, 2)
    segments: int  # as the file gives them
    curved: bool
    rgba: tuple[int, int, int, int] = (0, 0, 0, 255)
    width: float = 1.0
    round_ends: bool = True
    sources: tuple[int, ...] = ()  # the drawing's objects that it came from

    @property
    def size(self) -> float:
        """The longer side of its box."""
        return float(np.ptp(self.xy, axis=0).max())

    @property
    def pen(self) -> tuple[tuple[int, ...], bool]:
        """What stays the same while width and opacity follow the pressure."""
        return self.rgba[:3], self.round_ends

    @property
    def shade(self) -> float:
        """Its lightness on white paper, from 0 to 1."""
        *rgb, alpha = np.array(self.rgba) / 255
        return float(1 - alpha * (1 - np.dot(rgb, (0.299, 0.587, 0.114))))

    @property
    def is_highlight(self) -> bool:
        """Pale and broad."""
        return self.shade > PALE and self.width > WIDEST_PEN

    @property
    def is_rectilinear(self) -> bool:
        """Made only of level and upright segments."""
        steps = np.abs(np.diff(self.xy, axis=0))
        return not self.curved and bool((steps.min(axis=1) <= 1e-4 * steps.max(axis=1)).all())

    @property
    def is_figure(self) -> bool:
        """A rule, a box, a circle or a grid, as a program draws them."""
        if self.is_rectilinear:
            return True
        closed = np.abs(self.xy[0] - self.xy[-1]).max() <= 1e-4 * self.size
        return self.segments <= (FIGURE_SEGMENTS if closed else 0 if self.curved else 3)


def bezier(controls: Floats) -> Floats:
    """Points along a cubic curve from its (4, 2) control points, without the first."""
    return _BEZIER @ controls


def joined(lines: Iterable[Line]) -> list[Line]:
    """Join lines that start where the last ended: a stroke of varying width comes in pieces."""
    runs: list[list[Line]] = []
    for line in lines:
        if not np.abs(line.xy).max() < LARGEST_VALUE:
            continue
        last = runs[-1][-1] if runs else None
        if (
            last is not None
            and line.segments == last.segments == 1
            and line.pen == last.pen
            and np.abs(line.xy[0] - last.xy[-1]).max() < 0.02
        ):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [
        replace(
            run[0],
            xy=np.concatenate([run[0].xy, *(line.xy[1:] for line in run[1:])]),
            segments=sum(line.segments for line in run),
            curved=any(line.curved for line in run),
            sources=tuple(source for line in run for source in line.sources),
        )
        for run in runs
    ]


def pen_lines(lines: Sequence[Line]) -> list[Line]:
    """The freehand lines, and the dots and dashes that are small and by one of their pens."""
    lines = [line for line in lines if not line.is_highlight]
    freehand = {line for line in lines if not line.is_figure}
    if not freehand:
        return []
    pens = {line.pen for line in freehand}
    longest = LONGEST_STRAIGHT * float(np.median([line.size for line in freehand]))
    return [
        line for line in lines if line in freehand or (line.pen in pens and line.size <= longest)
    ]


def drawn_page(lines: Sequence[Line], units_per_mm: float | None) -> PenPage:
    """Lines as strokes, in the order of drawing. No sensor recorded them, so none is mended."""
    require_strokes(len(lines))
    limits.check_strokes(len(lines))
    limits.check_points(sum(len(line.xy) for line in lines))
    moved = (line.xy[np.r_[True, np.diff(line.xy, axis=0).any(axis=1)]] for line in lines)
    return PenPage(tuple(map(Stroke, moved)), units_per_mm)
