"""Pen strokes in the order of writing, coloured by speed or pressure."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from core.arrays import Floats, Ints
from core.document import PageAnalysis
from core.errors import InputError
from core.exhibit import PenPage, Stroke
from core.ink.frame import nearest_finder, transform
from core.ink.measure import page_units
from core.ink.strokes import pen_speed
from workbench.charts.specimen import Specimen, draw_scale_bar, extent
from workbench.charts.svg import INK, MUTED, PALE, WIDTH, Canvas

Colouring = Literal["speed", "pressure", "order"]

_LEGEND = 30  # its height, above the writing
_TALLEST = 900
_NEAR = 0.12  # in the level frame: a stroke further from a centre line did not make it
_CUSP = 4  # times as far
_FRAMES = 240
_UNTIMED_SECONDS = 12  # how long a replay lasts where the file has no clock
# Viridis, short of its palest yellow: it reads in order in grey and under colour blindness.
_RAMP = cv2.applyColorMap(np.linspace(0, 235, 12).astype(np.uint8), cv2.COLORMAP_VIRIDIS)
_COLOURS = [
    f"#{red:02x}{green:02x}{blue:02x}" for blue, green, red in _RAMP.reshape(-1, 3).tolist()
]


def colourings(page: PenPage) -> list[Colouring]:
    """What this page's device recorded."""
    recorded: dict[Colouring, bool] = {
        "speed": all(stroke.t is not None for stroke in page.strokes),
        "pressure": all(stroke.pressure is not None for stroke in page.strokes),
        "order": True,
    }
    return [name for name, there in recorded.items() if there]


def replay_chart(
    specimen: Specimen,
    page: int,
    colouring: Colouring,
    words: Sequence[int],
    until: float = 1,
    pace: float | None = None,
) -> str:
    """The first `until` of the writing of these words, or of a signature, across the whole width.

    With a `pace` the picture draws itself, that many times as fast as it was written.
    """
    original, analysis = specimen.original(page), specimen.document.pages[page]
    assert isinstance(original, PenPage)
    signed = specimen.signed and specimen.signed.described.signature
    strokes = list(signed.strokes) if signed else _strokes_of(original, analysis, words)
    if not strokes:
        raise InputError("The pen left no stroke of its own here. Choose the whole line.")
    xy = transform(analysis.ink.to_level, np.concatenate([stroke.xy for stroke in strokes]))
    owner = np.repeat(np.arange(len(strokes)), [len(stroke.xy) for stroke in strokes])

    corner, size = extent(xy, 0.15)
    zoom = float(min(WIDTH / size[0], _TALLEST / size[1]))
    xy = (xy - corner) * zoom + [(WIDTH - size[0] * zoom) / 2, _LEGEND]
    clock = _clock(strokes)
    values = _values(strokes, colouring, original.units_per_mm)
    low, high = np.percentile(values, [2, 98])
    shade = np.digitize(values, np.linspace(low, high, len(_COLOURS) + 1)[1:-1])
    progress = clock / max(clock[-1], 1e-9)
    frame = (progress * _FRAMES).astype(int) if pace else np.zeros(len(xy), int)

    canvas = Canvas()
    width = float(np.clip(0.09 * zoom, 1.6, 6))
    canvas.curves(np.split(xy, np.flatnonzero(np.diff(owner)) + 1), PALE, width)
    for step in np.unique(frame[progress <= until]):
        with canvas.inside("g", visibility="hidden" if pace else "visible"):
            if pace:
                begin = f"{step / _FRAMES * clock[-1] / pace:.3f}s"
                canvas.add("set", attributeName="visibility", to="visible", begin=begin)
            due = (frame == step) & (progress <= until)
            for colour in np.unique(shade[due]):
                rows = np.flatnonzero(due & (shade == colour))
                canvas.curves(_runs(xy, owner, rows), _COLOURS[colour], width)

    base = 16
    unit = "mm/s" if original.units_per_mm else "units/s"
    ends = {
        "speed": (f"{low:,.0f} {unit}", f"{high:,.0f} {unit}"),
        "pressure": (f"light ({low:.4g})", f"heavy ({high:.4g})"),
        "order": ("first", "last"),
    }[colouring]
    canvas.text(1, base, colouring.capitalize(), fill=INK, font_weight="bold")
    canvas.text(194, base, ends[0], 13, "end", MUTED)
    for index, colour in enumerate(_COLOURS):
        canvas.rect(200 + 14 * index, base - 11, 14.3, 12, fill=colour)
    canvas.text(206 + 14 * len(_COLOURS), base, ends[1], 13, fill=MUTED)
    draw_scale_bar(canvas, specimen, page, WIDTH - 2, base - 1, zoom, 120)
    return canvas.svg(WIDTH, _LEGEND + size[1] * zoom)


def _strokes_of(page: PenPage, analysis: PageAnalysis, words: Sequence[int]) -> list[Stroke]:
    """What the pen did along these words' centre lines. Masked strokes have none."""
    ink, near = analysis.ink, _NEAR * page_units(analysis.ink)
    own = np.zeros(len(ink.xy), bool)
    own[np.concatenate([analysis.words[word].points for word in words])] = True
    nearest, parts = nearest_finder(ink.xy), []
    for stroke in page.strokes:
        closest = nearest(stroke.xy)
        away = np.where(own[closest], np.hypot(*(ink.xy[closest] - stroke.xy).T), np.inf)
        # A centre line stops short of the tip of a cusp, where the pen turns back on itself.
        mostly_own = np.mean(away < near) > 0.5
        rows = np.flatnonzero(away < near * (_CUSP if mostly_own else 1))
        for run in filter(len, np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)):
            timing = (a if a is None else a[run] for a in (stroke.t, stroke.pressure))
            part = Stroke(stroke.xy[run], *timing)
            brief = np.ptp(part.xy, axis=0).max() < 4 * near
            if mostly_own or not brief:  # or it only crosses these words
                parts.append(part)
    return parts


def _runs(xy: Floats, owner: Ints, rows: Ints) -> list[Floats]:
    """The pieces of line that end at `rows`. A stroke's first point has none, and is a dot."""
    breaks = np.flatnonzero((np.diff(rows) > 1) | (np.diff(owner[rows]) != 0)) + 1
    return [
        xy[run[0] - (run[0] > 0 and owner[run[0] - 1] == owner[run[0]]) : run[-1] + 1]
        for run in np.split(rows, breaks)
    ]


def _clock(strokes: list[Stroke]) -> Floats:
    """Seconds from the first point, with long pauses cut to one second."""
    times = [stroke.t for stroke in strokes if stroke.t is not None]
    if len(times) < len(strokes):
        return np.linspace(0, _UNTIMED_SECONDS, sum(len(stroke.xy) for stroke in strokes))
    return np.r_[0, np.cumsum(np.clip(np.diff(np.concatenate(times)), 0, 1))]


def _values(strokes: list[Stroke], colouring: Colouring, units_per_mm: float | None) -> Floats:
    if colouring == "pressure":
        return np.concatenate([s.pressure for s in strokes if s.pressure is not None])
    if colouring == "speed":
        return np.concatenate(list(map(pen_speed, strokes))) / (units_per_mm or 1)
    return np.arange(sum(len(stroke.xy) for stroke in strokes), dtype=float)
