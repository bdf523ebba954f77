"""The questioned signature's figures against the knowns' range."""

from collections.abc import Sequence

import numpy as np

from core.evidence.signature_evidence import Measured, SignatureEvidence
from workbench.charts.plot import ticks
from workbench.charts.svg import MUTED, PALE, QUESTIONED, REFERENCE, RULE, WIDTH, Canvas, number

_ROW = 27


def _diamond(canvas: Canvas, x: float, y: float) -> None:
    canvas.add("path", d=f"M{x:.1f} {y - 7:.1f}l7 7l-7 7l-7 -7z", fill=QUESTIONED, stroke="white")


def _dot(canvas: Canvas, x: float, y: float) -> None:
    canvas.add("circle", cx=x, cy=y, r=4, fill=REFERENCE, fill_opacity=0.6)


def distances_chart(evidence: SignatureEvidence) -> str:
    """Every distance as a mark, since they are too few for a curve."""
    canvas, left, right = Canvas(), 250, WIDTH - 20
    every = np.array([*evidence.within, *evidence.between])
    span = 0.0, 1.08 * float(every.max())
    rows = (
        (f"Within the knowns ({len(evidence.within)})", evidence.within, _dot),
        (f"Questioned to each known ({len(evidence.between)})", evidence.between, _diamond),
    )
    for value in ticks(span):
        x = float(np.interp(value, span, (left, right)))
        canvas.line(x, 4, x, 92, PALE)
        canvas.text(x, 108, number(value), 13, "middle", MUTED)
    for y, (name, values, mark) in zip((26, 70), rows, strict=True):
        canvas.text(1, y + 5, name)
        for place, x in enumerate(np.interp(sorted(values), span, (left, right))):
            mark(canvas, x, y + 8 * (place % 3 - 1))
    title = "Difference in form; 1 is the knowns' mean"
    canvas.text((left + right) / 2, 128, title, 13, "middle", MUTED)
    return canvas.svg(WIDTH, 136)


def _figure(value: float) -> str:
    return number(value, ".0f" if abs(value) >= 100 else ".3g")


def ranges_chart(measures: Sequence[Measured]) -> str:
    """A row for each feature, on its own axis: the knowns as dots, the questioned as a diamond."""
    canvas, left, right = Canvas(), 500, WIDTH - 12
    for x, title, anchor in (
        (1, "Feature", "start"),
        (310, "Questioned", "end"),
        (330, "Knowns", "start"),
    ):
        canvas.text(x, 15, title, 13, anchor, font_weight="bold")
    _diamond(canvas, left + 6, 10)
    canvas.text(left + 18, 15, "questioned", 13, fill=MUTED)
    _dot(canvas, left + 116, 10)
    canvas.text(left + 126, 15, "each known", 13, fill=MUTED)
    for row, measured in enumerate(measures):
        y = 38 + _ROW * row
        own, *known = (value for value in measured.values if value is not None)
        low, high = min(known), max(known)
        pad = 0.05 * (max(high, own) - min(low, own)) or 1
        xs = np.interp([own, *known], (min(low, own) - pad, max(high, own) + pad), (left, right))
        canvas.line(0, y - _ROW / 2, WIDTH, y - _ROW / 2, RULE, stroke_width=0.5)
        canvas.text(1, y + 5, measured.name + f" ({measured.unit})" * bool(measured.unit))
        weight = "normal" if low <= own <= high else "bold"
        canvas.text(310, y + 5, _figure(own), anchor="end", font_weight=weight)
        canvas.text(330, y + 5, " to ".join(dict.fromkeys(map(_figure, (low, high)))))
        canvas.rect(xs[1:].min(), y - 7, float(np.ptp(xs[1:])), 14, fill=PALE)
        for x in xs[1:]:
            _dot(canvas, x, y)
        _diamond(canvas, xs[0], y)
    return canvas.svg(WIDTH, 28 + _ROW * len(measures))
