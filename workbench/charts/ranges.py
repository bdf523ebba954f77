"""The questioned writing's measurements against the reference's range."""

from collections.abc import Sequence
from typing import NamedTuple

from core.ink.measure import Spread, measure
from workbench.charts.plot import ticks
from workbench.charts.specimen import Specimen
from workbench.charts.svg import MUTED, PALE, QUESTIONED, REFERENCE, WIDTH, Canvas, number

_LEFT, _RIGHT, _ROW = 210, WIDTH - 30, 68


class Measured(NamedTuple):
    name: str
    unit: str
    questioned: Spread | None
    reference: Spread | None


def side_by_side(specimens: Sequence[Specimen]) -> list[Measured]:
    """The first specimen against the rest. Spacing is in mm only where every scale is known."""
    questioned = measure(specimens[0].document.pages)
    reference = measure([page for each in specimens[1:] for page in each.document.pages])
    in_mm = all(page.units_per_mm for each in specimens for page in each.document.pages)
    prefix, unit = ("", "mm") if in_mm else ("relative_", "letter heights")
    return [
        Measured(name, shown_in, getattr(questioned, field), getattr(reference, field))
        for name, shown_in, field in (
            ("Slant", "degrees, + to the right", "slant"),
            ("Letter height", "mm", "letter_height"),
            ("Word spacing", unit, f"{prefix}word_spacing"),
            ("Line spacing", unit, f"{prefix}line_spacing"),
        )
    ]


def measurement_rows(measured: list[Measured]) -> list[dict[str, str]]:
    return [
        {
            "Measurement": f"{row.name} ({row.unit})",
            "Questioned": _spread_text(row.questioned),
            "Reference": _spread_text(row.reference),
            "Questioned median": _verdict(row),
        }
        for row in measured
    ]


def _spread_text(spread: Spread | None) -> str:
    if spread is None:
        return "not measured"
    low, median, high = (number(v, ".1f") for v in (spread.low, spread.median, spread.high))
    return f"{median} ({low} to {high}), n = {spread.count}"


def _verdict(row: Measured) -> str:
    if not (row.questioned and row.reference):
        return "–"
    if min(row.questioned.count, row.reference.count) < 5:
        return "too few to say"
    return "outside the range" if row.questioned.outside(row.reference) else "inside the range"


def ranges_chart(measured: list[Measured]) -> str | None:
    """None where nothing was measured on both sides."""
    if not any(row.questioned and row.reference for row in measured):
        return None
    canvas = Canvas()
    for x, name, colour in ((0, "Questioned", QUESTIONED), (130, "Reference", REFERENCE)):
        _bar(canvas, _LEFT + x, _LEFT + x + 14, _LEFT + x + 28, 10, colour)
        canvas.text(_LEFT + x + 36, 14.5, name, 13)
    canvas.text(_RIGHT, 14.5, "Median, and 10th to 90th percentile", 13, "end", MUTED)
    top = 36
    for name, unit, questioned, reference in measured:
        if not (questioned and reference):
            continue
        low, high = min(questioned.low, reference.low), max(questioned.high, reference.high)
        margin = 0.15 * (high - low) or 1
        start, end = low - margin if name == "Slant" else 0, high + margin
        scale = (_RIGHT - _LEFT) / (end - start)
        canvas.text(1, top + 17, name, font_weight="bold")
        canvas.text(1, top + 34, unit, 13, fill=MUTED)
        for value in ticks((start, end)):
            x = _LEFT + (value - start) * scale
            canvas.line(x, top, x, top + 40, PALE, stroke_width=1.5)
            canvas.text(x, top + 54, number(value), 12, "middle", MUTED)
        for spread, y, colour in ((questioned, 11, QUESTIONED), (reference, 29, REFERENCE)):
            left, middle, right = (
                _LEFT + (v - start) * scale for v in (spread.low, spread.median, spread.high)
            )
            _bar(canvas, left, middle, right, top + y, colour)
        top += _ROW
    return canvas.svg(WIDTH, top - 8)


def _bar(canvas: Canvas, left: float, middle: float, right: float, y: float, colour: str) -> None:
    canvas.rect(left, y - 5, right - left, 10, rx=2, fill=colour, fill_opacity=0.3)
    fill = "white" if colour == QUESTIONED else colour
    canvas.add("circle", cx=middle, cy=y, r=5, fill=fill, stroke=colour, stroke_width=2)
