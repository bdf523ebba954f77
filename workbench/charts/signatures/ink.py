"""Signatures' own ink: side by side at one scale, laid over each other, and marked."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from core.arrays import Floats, Image
from core.ink.frame import scaling, shift, transform, turning
from core.signatures.copies import overlay
from core.signatures.signature import Signature
from workbench.charts.specimen import extent
from workbench.charts.svg import INK, MUTED, QUESTIONED, REFERENCE, RULE, WIDTH, Canvas, round_step

COLUMNS, GAP = 3, 10
_PIXELS_PER_UNIT = 2
_MARGIN = 0.15  # of a signature's frame


def sizes_in_mm(signatures: Sequence[Signature]) -> tuple[list[float], bool]:
    """Each one's unit, and whether any has a scale. One without is given the others' usual size."""
    own = [s.page_units / s.units_per_mm if s.units_per_mm else None for s in signatures]
    known = [size for size in own if size]
    return [size or (float(np.median(known)) if known else 1.0) for size in own], bool(known)


def _ink(signature: Signature, to_canvas: Floats, size: tuple[float, float]) -> Image:
    """From 0 to 1. `to_canvas` maps the signature's frame."""
    matrix = to_canvas @ signature.to_frame @ np.linalg.inv(signature.to_dark)
    matrix = scaling(_PIXELS_PER_UNIT) @ matrix
    dark: Image = signature.dark.astype(np.float32) / max(float(signature.dark.max()), 1)
    if (zoom := float(np.hypot(*matrix[0, :2]))) < 0.8:
        dark = cv2.GaussianBlur(dark, (0, 0), 0.4 / zoom)
    pixels = [max(1, round(_PIXELS_PER_UNIT * side)) for side in size]
    return cv2.warpAffine(dark, matrix[:2], pixels, flags=cv2.INTER_CUBIC).clip(0, 1)


def _paint(canvas: Canvas, inks: Sequence[tuple[Image, str]], x: float, y: float) -> None:
    """Inks multiply as on paper, so that both show where they cross."""
    light = np.ones((*inks[0][0].shape, 3), np.float32)
    for ink, colour in inks:
        taken = 1 - np.array(list(bytes.fromhex(colour[1:]))[::-1], np.float32) / 255
        light *= 1 - ink[..., None] * taken
    height, width = (side / _PIXELS_PER_UNIT for side in light.shape[:2])
    canvas.picture(np.rint(255 * light).astype(np.uint8), x, y, width, height)


def _scale_bar(canvas: Canvas, right: float, y: float, per_mm: float, longest: float) -> None:
    length = round_step(longest / per_mm)
    left = right - length * per_mm
    canvas.curves([np.array([[left, y - 4], [left, y], [right, y], [right, y - 4]])], INK, 1.3)
    canvas.text(left - 5, y + 1, f"{length:g} mm", 12, "end")


def gallery(captioned: Mapping[str, Signature], marked: Sequence[str] = ()) -> list[str]:
    """A chart for each row, all at one scale. Those with a `marked` caption stand out."""
    signatures = list(captioned.values())
    sizes, scaled = sizes_in_mm(signatures)
    boxes = [extent(s.xy * mm, _MARGIN * mm) for s, mm in zip(signatures, sizes, strict=True)]
    width = (WIDTH - 2 - GAP * (COLUMNS - 1)) / COLUMNS
    zoom = float(np.min([(width, 150) / size for _, size in boxes]))
    height = zoom * max(size[1] for _, size in boxes)
    cells, rows = list(zip(captioned.items(), sizes, boxes, strict=True)), []
    for first in range(0, len(cells), COLUMNS):
        canvas = Canvas()
        for column, ((caption, own), mm, (corner, size)) in enumerate(cells[first:][:COLUMNS]):
            x, colour = 1 + column * (width + GAP), QUESTIONED if caption in marked else RULE
            placed = shift(width / 2, height / 2) @ scaling(zoom) @ shift(*-(corner + size / 2))
            _paint(canvas, [(_ink(own, placed @ scaling(mm), (width, height)), INK)], x, 1)
            canvas.rect(x, 1, width, height, fill="none", stroke=colour, stroke_width=1.5)
            canvas.text(x, height + 18, caption, 13, font_weight="bold")
            if own.units_per_mm:
                _scale_bar(canvas, x + width - 2, height + 17, zoom, 50)
            elif scaled or not column:
                canvas.text(x + width, height + 18, "size not known", 12, "end", MUTED)
        rows.append(canvas.svg(WIDTH, height + 28))
    return rows


def overlay_chart(
    questioned: Signature, known: Signature, labels: tuple[str, str], fitted: bool
) -> str:
    """At true scale with their middles together, or `fitted`: moved, turned and stretched."""
    (own, other), _ = sizes_in_mm([questioned, known])
    laid = overlay(questioned, known)
    first = scaling(other) @ laid.matrix if fitted else scaling(own) @ turning(laid.turned)
    corner, size = extent(np.vstack([transform(first, questioned.xy), other * known.xy]), other / 5)
    zoom = float(min(WIDTH / size[0], 250 / size[1]))
    height = size[1] * zoom
    placed = shift(WIDTH / 2, height / 2) @ scaling(zoom) @ shift(*-(corner + size / 2))
    canvas = Canvas()
    inks = (questioned, first, QUESTIONED), (known, scaling(other), REFERENCE)
    _paint(canvas, [(_ink(s, placed @ m, (WIDTH, height)), c) for s, m, c in inks], 0, 0)
    for x, label, colour in zip((2, 110), labels, (QUESTIONED, REFERENCE), strict=True):
        canvas.line(x, height + 12, x + 28, height + 12, colour, stroke_width=3)
        canvas.text(x + 35, height + 16.5, label, 13)
    if known.units_per_mm and questioned.units_per_mm and not fitted:
        _scale_bar(canvas, WIDTH - 2, height + 15, zoom, 150)
    return canvas.svg(WIDTH, height + 24)


def departures_chart(signature: Signature, departures: Sequence[tuple[float, float]]) -> str:
    """The questioned signature, with a wash over the points that are like no known."""
    corner, size = extent(signature.xy, 0.2)
    zoom = float(min(WIDTH / size[0], 230 / size[1]))
    height = size[1] * zoom
    placed = shift(WIDTH / 2, height / 2) @ scaling(zoom) @ shift(*-(corner + size / 2))
    wash = np.zeros((round(_PIXELS_PER_UNIT * height), _PIXELS_PER_UNIT * WIDTH), np.uint8)
    to_wash = scaling(_PIXELS_PER_UNIT) @ placed @ signature.to_frame
    for middle in transform(to_wash, np.reshape(departures, (-1, 2))).astype(int).tolist():
        cv2.circle(wash, middle, round(0.09 * zoom * _PIXELS_PER_UNIT), 110, -1, cv2.LINE_AA)
    canvas = Canvas()
    _paint(
        canvas, [(wash / 255, QUESTIONED), (_ink(signature, placed, (WIDTH, height)), INK)], 0, 0
    )
    return canvas.svg(WIDTH, height)
