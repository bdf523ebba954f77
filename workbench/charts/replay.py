"""Pen strokes in the order of writing, coloured by speed or pressure."""

from typing import Literal

import cv2
import numpy as np

from core.arrays import Floats, Ints
from core.exhibit import PenPage, Stroke
from core.ink.frame import transform
from core.ink.strokes import pen_speed
from workbench.charts.specimen import Specimen, draw_scale_bar, extent
from workbench.charts.svg import INK, MUTED, PALE, WIDTH, Canvas

Colouring = Literal["speed", "pressure", "order"]

_LEGEND = 30  # its height, above the writing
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
    line: int | None = None,
    until: float = 1,
    pace: float | None = None,
) -> str:
    """The first `until` of the writing, of one line or the page.

    With a `pace` the picture draws itself, that many times as fast as it was written.
    """
    original, analysis = specimen.original(page), specimen.document.pages[page]
    assert isinstance(original, PenPage)
    strokes = list(original.strokes)
    level = [transform(analysis.ink.to_level, stroke.xy) for stroke in strokes]
    words = [word.points for word in analysis.words if line in (None, word.line)]
    corner, size = extent(analysis.ink.level[np.concatenate(words)], 0.3)
    shown = [(np.abs(xy.mean(axis=0) - corner - size / 2) < size / 2).all() for xy in level]
    chosen = np.flatnonzero(shown) if any(shown) else np.arange(len(strokes))
    strokes, xy = [strokes[i] for i in chosen], np.concatenate([level[i] for i in chosen])
    owner = np.repeat(chosen, [len(stroke.xy) for stroke in strokes])

    corner, size = extent(xy, 0.3)
    zoom = float(min(WIDTH / size[0], 350 / size[1], 70))
    xy = (xy - corner) * zoom + [0, _LEGEND]
    clock = _clock(strokes)
    values = _values(strokes, colouring, original.units_per_mm)
    low, high = np.percentile(values, [2, 98])
    shade = np.digitize(values, np.linspace(low, high, len(_COLOURS) + 1)[1:-1])
    progress = clock / max(clock[-1], 1e-9)
    frame = (progress * _FRAMES).astype(int) if pace else np.zeros(len(xy), int)

    canvas = Canvas()
    width = float(np.clip(0.09 * zoom, 1.6, 3.5))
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
