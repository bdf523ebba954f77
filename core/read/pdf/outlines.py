"""Filled paths. A program draws rules so, and letters, and a stroke whose width follows the pen."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats
from core.read.drawn import PALE, WIDEST_PEN, Line
from core.read.pen import runs_of

Fill = Literal["rule", "letter", "stroke", "shape"]
LARGEST_DOT = 12  # points
FEWEST_LETTERS = 10  # that recur, for there to be print
FEWEST_DABS = 50  # for discs and wedges alone to be strokes


def kinds_of(fills: Sequence[Sequence[Line]]) -> list[Fill]:
    """What each filled path is, given its outlines in points.

    Print repeats its shapes exactly, which no hand does. Beside print, the letters that occur once
    cannot be told from strokes here, so all that is left stays part of the picture.
    """
    forms = [[_form(line) for line in lines if not line.is_figure] for lines in fills]
    seen = Counter(form for own in forms for form in own)
    printed = sum(count for count in seen.values() if count > 1) >= FEWEST_LETTERS
    kinds: list[Fill] = []
    for lines, own in zip(fills, forms, strict=True):
        if all(map(_is_panel, lines)) or _is_highlight(lines):
            kinds.append("rule")
        elif printed and sum(seen[form] > 1 for form in own) > len(own) / 2:
            kinds.append("letter")
        else:
            kinds.append("stroke" if not printed and _width(lines) <= WIDEST_PEN else "shape")
    freehand = [bool(own) for own, kind in zip(forms, kinds, strict=True) if kind == "stroke"]
    if any(freehand) or len(freehand) >= FEWEST_DABS:
        return kinds
    return ["shape" if kind == "stroke" else kind for kind in kinds]


def _form(line: Line) -> tuple[float, ...]:
    return line.segments, *np.ptp(line.xy, axis=0).round(1), round(_length(line), 1)


def _is_panel(line: Line) -> bool:
    return line.is_rectilinear or (line.is_figure and line.curved and line.size > LARGEST_DOT)


def _is_highlight(lines: Sequence[Line]) -> bool:
    return lines[0].rgba[3] < 255 and lines[0].shade > PALE and _width(lines) > WIDEST_PEN


def _length(line: Line) -> float:
    return float(np.hypot(*np.diff(line.xy, axis=0).T).sum())


def _width(lines: Sequence[Line]) -> float:
    """Twice the area over the perimeter, which is the width of a long band."""
    corners = [(line.xy - line.xy[0]).T for line in lines]
    twice_area = sum(float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) for x, y in corners)
    return abs(twice_area) / (sum(map(_length, lines)) + 1e-9)


def middle_lines(inked: Bools) -> list[Floats]:
    """(n, 2) runs of pixel centres that cover the middle of each mark in a mask, once."""
    import cv2
    from skimage.morphology import skeletonize

    thin = skeletonize(inked).astype(np.uint8)
    runs = []
    walked: set[tuple[int, int]] = set()
    # The contour of a line one pixel wide runs along it, there and back.
    for contour in cv2.findContours(thin, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        points = contour[:, 0]
        turns_back = (np.roll(points, 1, axis=0) == np.roll(points, -1, axis=0)).all(axis=1)
        points = np.roll(points, -int(turns_back.argmax()), axis=0)  # start at an end, if any
        steps = np.c_[points, np.roll(points, -1, axis=0)]
        fresh = np.zeros(len(steps), bool)
        for index, (x, y, next_x, next_y) in enumerate(steps.tolist()):
            fresh[index] = (x + next_x, y + next_y) not in walked
            walked.add((x + next_x, y + next_y))
        # The way back may round a corner by another pixel.
        own = [run for run in runs_of(steps, fresh) if len(run) > 2 or len(steps) <= 4]
        runs += [np.r_[run[:, :2], run[-1:, 2:]] + 0.5 for run in own]
    return runs
