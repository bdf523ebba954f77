"""Axes, lines, bars and a legend."""

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats
from workbench.charts.svg import MUTED, PALE, WIDTH, Canvas, number, round_step

Range = tuple[float, float]
_LEFT, _TOP, _RIGHT, _BOTTOM = 58, 46, 16, 48


class Plot:
    """One pair of linear axes. Two plots of the default size stand side by side on a page."""

    def __init__(
        self,
        x_title: str,
        x_range: Range,
        y_title: str,
        y_range: Range,
        size: tuple[float, float] = (WIDTH / 2, 320),
        x_form: str = "g",
        y_form: str = "g",
    ) -> None:
        self.canvas = canvas = Canvas()
        self._size = width, height = size
        self._ranges = x_range, y_range
        self._legend_entries = 0
        right, bottom = width - _RIGHT, height - _BOTTOM
        for value in ticks(x_range):
            x = self.place([value], [0])[0, 0]
            canvas.line(x, bottom, x, bottom + 4, MUTED)
            canvas.text(x, bottom + 19, number(value, x_form), 13, "middle", MUTED)
        for value in ticks(y_range):
            y = self.place([0], [value])[0, 1]
            canvas.line(_LEFT, y, right, y, PALE)
            canvas.text(_LEFT - 6, y + 4, number(value, y_form), 13, "end", MUTED)
        canvas.line(_LEFT, bottom, right, bottom, MUTED)
        canvas.text((_LEFT + right) / 2, height - 8, x_title, anchor="middle")
        canvas.text(-(_TOP + bottom) / 2, 14, y_title, anchor="middle", transform="rotate(-90)")

    def place(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Values to canvas points, (n, 2)."""
        width, height = self._size
        return np.column_stack(
            [
                np.interp(np.asarray(x, float), self._ranges[0], (_LEFT, width - _RIGHT)),
                np.interp(np.asarray(y, float), self._ranges[1], (height - _BOTTOM, _TOP)),
            ]
        )

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        label: str | None = None,
        dashed: bool = False,
        filled: bool = False,
    ) -> None:
        style = {"stroke_dasharray": "6 4", "stroke_linecap": "butt"} if dashed else {}
        shade = {"fill": colour, "fill_opacity": "0.16"} if filled else {}
        self.canvas.curves([self.place(x, y)], colour, 2, **style, **shade)
        if label:
            row = 12 + 18 * self._legend_entries
            self._legend_entries += 1
            self.canvas.line(_LEFT, row, _LEFT + 26, row, colour, stroke_width=2.5, **style)
            self.canvas.text(_LEFT + 33, row + 4.5, label, 13)

    def mark(self, x: float, y: float, colour: str) -> None:
        at = self.place([x], [y])[0]
        self.canvas.add("circle", cx=at[0], cy=at[1], r=5, fill=colour, stroke="white")

    def svg(self) -> str:
        return self.canvas.svg(*self._size)


def ticks(span: Range) -> Floats:
    """Four to nine round values inside the span."""
    low, high = span
    step = round_step((high - low) / 3.5)
    return np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step
