"""A whole page of an exhibit, in its own colours, with marks on what was done to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

import cv2
import numpy as np

from core.area import Area, corners
from core.arrays import Floats, Image
from core.document import PageAnalysis
from core.exhibit import Page, PenPage, ScanPage
from core.ink.frame import scaling, shift, transform, turning
from core.ink.measure import page_units
from workbench.charts.specimen import Specimen, draw_scale_bar, extent
from workbench.charts.svg import INK, RULE, WIDTH, Attribute, Canvas, encoded
from workbench.storage import cache

_TALLEST = 1100  # about what a page of A4 has room for
_PIXELS_PER_UNIT = 1.8  # about 240 dpi in print


@dataclass(frozen=True)
class Marks:
    """Areas of a page that mean one thing. Each look can be told apart without colour."""

    areas: Sequence[Area]
    look: Literal["highlight", "veil", "cross", "dashes", "crop"]
    colour: str
    tag: str = ""  # a letter, written where each run of the areas begins


class Picture(NamedTuple):
    """A scan at the size of a printed page, with its own size in pixels."""

    jpeg: bytes
    width: int
    height: int


def page_picture(source: tuple[object, ...], number: int, read: Callable[[], Page]) -> Picture:
    """Cached where the file has a `source`, so that a long report decodes no scan."""

    def make() -> Picture:
        page = cast(ScanPage, read())
        height, width = page.grey.shape
        upright = min(WIDTH / width, _TALLEST / height)
        zoom = max(upright, min(WIDTH / height, _TALLEST / width))
        return Picture(encoded(_as_seen(page, zoom * _PIXELS_PER_UNIT), "jpeg"), width, height)

    return cache.cached(("picture", source, number), make) if source else make()


def quarter_turns(page: PageAnalysis) -> int:
    """Clockwise, from 0 to 3: those that set the page upright. A mirrored page is not turned."""
    linear = page.ink.to_level[:2, :2] / page.ink.to_level[2, 2]
    angle = np.arctan2(linear[1, 0], linear[0, 0])
    return 0 if is_mirrored(page) else round(angle / (np.pi / 2)) % 4


def is_mirrored(page: PageAnalysis) -> bool:
    return bool(np.linalg.det(page.ink.to_level[:2, :2]) < 0)


def exhibit_chart(specimen: Specimen, page: int, marks: Sequence[Marks]) -> str:
    """A scan from edge to edge, or all of a pen's strokes, with a name and a scale bar."""
    analysis = specimen.document.pages[page]
    turns, strokes, picture = quarter_turns(analysis), list[Floats](), None
    if specimen.document.kind == "scan":
        picture = page_picture(specimen.source, analysis.number, lambda: specimen.original(page))
        held, margin = corners((0, 0, picture.width, picture.height)), 0.0
    else:
        strokes = [stroke.xy for stroke in cast(PenPage, specimen.original(page)).strokes]
        held = np.concatenate(strokes or [np.zeros((1, 2))])
        margin = 0.03 * float(np.ptp(held, axis=0).max()) or 1
    corner, size = extent(transform(turning(90 * turns), held), margin)
    zoom = float(min((WIDTH - 2) / size[0], _TALLEST / size[1]))
    width, height = size * zoom
    to_canvas = scaling(zoom) @ shift(*-corner) @ turning(90 * turns)

    canvas = Canvas()
    with canvas.inside("svg", x=1, y=1, width=width, height=height):
        if picture:
            matrix = " ".join(f"{value:.6f}" for value in to_canvas[:2].T.ravel())
            with canvas.inside("g", transform=f"matrix({matrix})"):
                canvas.image(picture.jpeg, "jpeg", width=picture.width, height=picture.height)
        canvas.curves([transform(to_canvas, xy) for xy in strokes], INK, 1.4)
        for each in marks:
            outlines = [transform(to_canvas, corners(area)) for area in each.areas]
            _draw(canvas, each, outlines, (width, height))
    canvas.rect(1, 1, width, height, fill="none", stroke=RULE)
    canvas.text(1, height + 20, specimen.page_name(page), font_weight="bold")
    level_zoom = zoom * page_units(analysis.ink)
    draw_scale_bar(canvas, specimen, page, max(width, 260), height + 18, level_zoom, 110)
    return canvas.svg(WIDTH, height + 27)


def key_chart(marks: Marks) -> str:
    """A small sample of these marks, for a legend."""
    canvas = Canvas()
    box = (9, 6, 27, 16) if marks.look == "crop" else (2, 2, 34, 20)
    _draw(canvas, marks, [corners(box)], (36, 22))
    return canvas.svg(36, 22)


def _as_seen(page: ScanPage, scale: float) -> Image:
    """In OpenCV's order of colours, or grey, and no larger than `scale` times the page."""
    size = np.maximum(np.rint(np.array(page.grey.shape[::-1]) * min(scale, 1)), 1).astype(int)

    def sized(image: Image) -> Image:
        return cv2.resize(image, size.tolist(), interpolation=cv2.INTER_AREA)

    colour = page.tint if page.colour is None else page.colour
    if colour is None:
        return sized(page.shown)
    picture = sized(colour)[..., ::-1]
    if page.colour is None and page.with_layers is not None:  # the tint lacks a PDF's own text
        shown = sized(page.shown)
        return np.where((shown != sized(page.grey))[..., None], shown[..., None], picture)
    return picture


def _draw(canvas: Canvas, marks: Marks, outlines: list[Floats], size: tuple[float, float]) -> None:
    colour, path = marks.colour, "".join(map(_closed, outlines))
    line: dict[str, Attribute] = {"stroke": colour, "stroke_width": 1.6, "fill": "none"}
    if marks.look == "highlight":
        canvas.add("path", d=path, fill=colour, fill_opacity=0.24)
    elif marks.look == "veil":
        canvas.add("path", d=path, stroke=colour, fill="white", fill_opacity=0.6)
    elif marks.look == "dashes":
        canvas.add("path", d=path, **line, stroke_dasharray="6 4")
    elif marks.look == "cross":
        canvas.add("path", d=path, **line | {"fill": colour}, fill_opacity=0.12)
        canvas.curves([o[ends] for o in outlines for ends in ([0, 2], [1, 3])], colour, 1)
    else:
        outside = _closed(corners((0, 0, *size))) + path
        canvas.add("path", d=outside, fill=INK, fill_opacity=0.22, fill_rule="evenodd")
        canvas.add("path", d=path, **line)
    if marks.tag:
        for x, y in _line_starts(outlines):
            x = max(x - 13, 11)
            canvas.add("circle", cx=x, cy=y, r=9, fill="white", stroke=colour, stroke_width=2)
            canvas.text(x, y + 4.5, marks.tag, 13, "middle", font_weight="bold")


def _line_starts(outlines: list[Floats]) -> list[tuple[float, float]]:
    """The middle of the left side of each outline that has no other to its left."""
    low, high = (np.array([side(o, axis=0) for o in outlines]) for side in (np.min, np.max))
    beside = (low[:, None, 1] < high[:, 1]) & (low[:, 1] < high[:, None, 1])
    first = ~(beside & (low[:, 0] < low[:, None, 0])).any(axis=1)
    return list(zip(low[first, 0], (low + high)[first, 1] / 2, strict=True))


def _closed(outline: Floats) -> str:
    return f"M{'L'.join(f'{x:.1f} {y:.1f}' for x, y in outline)}Z"
