"""A plot as plain values, which the PDF draws as SVG and the screen with Plotly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats
from workbench.charts.svg import MUTED, PALE, WIDTH, Canvas, number, round_step

Range = tuple[float, float]
_LEFT, _RIGHT, _BOTTOM, _AXES_HEIGHT = 58, 16, 48, 226
_LEGEND_ROW = 18


class Axis(NamedTuple):
    title: str
    span: Range
    shares: bool = False  # values from 0 to 1, shown as percentages


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    colour: str
    label: str = ""  # for the legend
    style: Literal["solid", "dashed", "heavy", "dots"] = "solid"
    filled: bool = False


@dataclass(frozen=True)
class Plot:
    """One pair of linear axes. Two plots stand side by side on a page."""

    x: Axis
    y: Axis
    series: Sequence[Series]

    def svg(self) -> str:
        canvas, labelled = Canvas(), [series for series in self.series if series.label]
        top = 10 + _LEGEND_ROW * max(len(labelled), 3)
        right, bottom = WIDTH / 2 - _RIGHT, top + _AXES_HEIGHT

        def across(values: Floats) -> Floats:
            return np.interp(values, self.x.span, (_LEFT, right))

        def down(values: Floats) -> Floats:
            return np.interp(values, self.y.span, (bottom, top))

        for x, text in zip(across(ticks(self.x.span)), _tick_texts(self.x), strict=True):
            canvas.line(x, bottom, x, bottom + 4, MUTED)
            canvas.text(x, bottom + 19, text, 13, "middle", MUTED)
        for y, text in zip(down(ticks(self.y.span)), _tick_texts(self.y), strict=True):
            canvas.line(_LEFT, y, right, y, PALE)
            canvas.text(_LEFT - 6, y + 4, text, 13, "end", MUTED)
        canvas.line(_LEFT, bottom, right, bottom, MUTED)
        canvas.text((_LEFT + right) / 2, bottom + _BOTTOM - 8, self.x.title, anchor="middle")
        canvas.text(-(top + bottom) / 2, 14, self.y.title, anchor="middle", transform="rotate(-90)")
        for series in self.series:
            _draw(canvas, series, np.column_stack([across(series.x), down(series.y)]))
        for row, series in enumerate(labelled):
            y = 12 + _LEGEND_ROW * row
            ends = [_LEFT + 13] if series.style == "dots" else [_LEFT, _LEFT + 26]
            _draw(canvas, series, np.array([[x, y] for x in ends]))
            canvas.text(_LEFT + 33, y + 4.5, series.label, 13)
        return canvas.svg(WIDTH / 2, bottom + _BOTTOM)


def _draw(canvas: Canvas, series: Series, points: Floats) -> None:
    if series.style == "dots":
        for x, y in points:
            canvas.add("circle", cx=x, cy=y, r=5, fill=series.colour, stroke="white")
        return
    look = {"fill": series.colour, "fill_opacity": "0.16"} if series.filled else {}
    if series.style == "dashed":
        look |= {"stroke_dasharray": "6 4", "stroke_linecap": "butt"}
    canvas.curves([points], series.colour, 3 if series.style == "heavy" else 2, **look)


def _tick_texts(axis: Axis) -> list[str]:
    return [number(value, ".0%" if axis.shares else "g") for value in ticks(axis.span)]


def ticks(span: Range) -> Floats:
    """Four to nine round values inside the span."""
    low, high = span
    step = round_step((high - low) / 3.5)
    return np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step
