"""Cutting a clip out of its page, and drawing it in the ink's own colours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from core.area import corners
from core.arrays import Floats, Image, Ints
from core.document import PageAnalysis
from core.exhibit import Page, ScanPage
from core.ink.frame import scaling, transform
from core.ink.measure import page_units
from workbench.charts.chart import Clip, Pointer
from workbench.charts.svg import INK, MUTED, RULE, Canvas, number, round_step

POINTER = "#C8102E"
MOST_COLUMNS = 4
USUAL_HEIGHT = 4.0  # mm
UNLIKE_SIZES = 4  # beyond this, as with a whiteboard, true scale shrinks one side to a dot
_STEPS = (4, 3, 2.5, 2, 1.5, 1.25, 1, 0.75, 0.5, 0.4, 0.3)  # magnifications that read well
_LEAST_LEGIBLE = 0.6
_PER_MM = 10  # canvas units of a printed picture
_PRINT_PIXELS = 2.4  # to a canvas unit at most: 600 dpi
_NARROWEST = 120  # leaves room for a source and a scale bar


@dataclass(frozen=True, eq=False)
class Origin:
    """The page that a clip was cut from."""

    name: str  # such as "K1 p. 2"
    side: str  # a questioned exhibit's label, or a writer with their references
    read: Callable[[], Page]
    units_per_mm: float | None
    height: float  # of the writing, in the page's own units
    unit: str  # of its scale bar

    def source(self, clip: Clip) -> str:
        return self.name + f" line {clip.line}" * bool(clip.line)


def writing_height(page: PageAnalysis) -> float:
    """In the page's own units."""
    return page_units(page.ink) * page.description.size


def clip_around(label: str, page: PageAnalysis, points: Ints, line: int = 0) -> Clip:
    """Around these rows of ink, turned with the lines and never stretched."""
    xy = page.ink.xy[points].astype(float)
    level = transform(page.ink.to_level, xy.mean(axis=0, keepdims=True))
    middle, right, below = transform(np.linalg.inv(page.ink.to_level), level + np.eye(3, 2, -1))
    across = (right - middle) / np.linalg.norm(right - middle)
    down = np.array([-across[1], across[0]])
    axes = np.array([across, down * np.sign(down @ (below - middle))])
    own, margin = xy @ axes.T, 0.3 * writing_height(page)
    box = np.r_[own.min(axis=0) - margin, own.max(axis=0) + margin]
    outline: Any = (corners(tuple(box)) @ axes).tolist()
    rounded: Any = tuple(tuple(float(f"{value:.7g}") for value in point) for point in outline)
    return Clip(label, page.number, rounded, line)


def one_scale(origins: Sequence[Origin]) -> bool:
    """Whether these pages are best shown at one true scale, and not at one size of writing."""
    heights = [each.height / each.units_per_mm for each in origins if each.units_per_mm]
    return len(heights) == len(origins) > 0 and max(heights) < UNLIKE_SIZES * min(heights)


@dataclass(frozen=True)
class Room:
    """What a row of clips may fill, in mm. Writing is drawn at most `most` times its usual size."""

    width: float
    gutter: float
    tallest: float
    most: float

    def column(self, across: int) -> float:
        return (self.width + self.gutter) / across - self.gutter


@dataclass(frozen=True)
class Layout:
    across: int  # columns
    times: float  # the magnification, if the scale is true
    zooms: list[float]  # for each clip, mm to a unit of its page


def lay_out(clips: Sequence[tuple[Clip, Origin]], true: bool, columns: int, room: Room) -> Layout:
    """One magnification for a row. Clips too wide for their columns get fewer and wider ones."""
    per_mm = np.array(
        [
            each.units_per_mm if true and each.units_per_mm else each.height / USUAL_HEIGHT
            for _, each in clips
        ]
    )
    widest, tallest = (np.array([clip.size for clip, _ in clips]) / per_mm[:, None]).max(axis=0)
    usual = USUAL_HEIGHT / float(np.median([each.height for _, each in clips] / per_mm))
    across = min(columns, MOST_COLUMNS)
    while across > 1 and room.column(across) / widest < min(usual, 1) * _LEAST_LEGIBLE:
        across //= 2
    fits = min(room.column(across) / widest, room.tallest / tallest, room.most * usual)
    times = next((step for step in _STEPS if step <= fits * 1.001), None) or round_step(fits)
    return Layout(across, times, (times / per_mm).tolist())


def clip_picture(clip: Clip, origin: Origin, width: float) -> str:
    """The bare picture, for a screen with up to three pixels to each of `width`."""
    canvas = Canvas()
    size = np.maximum(np.multiply(clip.size, width / clip.size[0]), 1)
    _draw(canvas, clip, origin, size, 3)
    return canvas.svg(*size)


def printed_clip(clip: Clip, origin: Origin, zoom: float) -> tuple[str, float]:
    """With its pointers, scale bar and source; and its width in mm. `zoom` is a `Layout`'s."""
    canvas = Canvas()
    size = np.maximum(np.multiply(clip.size, zoom * _PER_MM), 1)
    width, height = size
    _draw(canvas, clip, origin, size, _PRINT_PIXELS)
    canvas.rect(0.75, 0.75, width - 1.5, height - 1.5, fill="none", stroke=RULE, stroke_width=1.5)
    for pointer in clip.pointers:
        _draw_pointer(canvas, pointer, size)
    per_unit = zoom * _PER_MM * (origin.units_per_mm or 1)
    length = round_step(max(width * 0.4, 62) / per_unit)
    end, y = 2 + length * per_unit, height + 22
    canvas.curves([np.array([[2, y - 8], [2, y], [end, y], [end, y - 8]])], INK, 2)
    bar, source = f"{number(length)} {origin.unit}", origin.source(clip)
    canvas.text(end + 6, y + 1, bar, 19, fill=MUTED)
    canvas.text(0, y + 26, source, 21)
    whole = round(max(width, _NARROWEST, end + 6 + 13 * len(bar), 11.5 * len(source)))
    return canvas.svg(whole, y + 33), whole / _PER_MM


def _draw(canvas: Canvas, clip: Clip, origin: Origin, size: Floats, pixels: float) -> None:
    page, (width, height) = origin.read(), size
    first, right, _, below = np.array(clip.corners)
    to_page = np.vstack(
        [np.c_[(right - first) / width, (below - first) / height, first], [0, 0, 1]]
    )
    if isinstance(page, ScanPage):
        canvas.picture(_cut_out(page, clip, to_page, size, pixels), 0, 0, width, height)
        return
    to_canvas = np.linalg.inv(to_page)
    runs = (transform(to_canvas, stroke.xy) for stroke in page.strokes)
    seen = [run for run in runs if (run.max(0) > 0).all() and (run.min(0) < size).all()]
    with canvas.inside("svg", width=width, height=height):
        canvas.curves(seen, INK, max(origin.height * width / clip.size[0] / 16, 1))


def _cut_out(page: ScanPage, clip: Clip, to_page: Floats, size: Floats, pixels: float) -> Image:
    """Turned at the scan's own resolution or finer and only then shrunk, to keep thin strokes."""
    wanted = np.ceil(size * pixels)
    native = np.minimum(np.ceil(clip.size), 2 * max(page.grey.shape))
    columns, rows = np.maximum(native, np.minimum(wanted, 2 * native)).astype(int).tolist()
    matrix = (to_page @ scaling(size[0] / columns, size[1] / rows))[:2]
    matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5  # from the edges of pixels to their centres
    picture = cv2.warpAffine(
        page.shown if page.colour is None else page.colour,
        matrix,
        (columns, rows),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderValue=(255, 255, 255),
    )
    if columns > wanted[0]:
        picture = cv2.resize(picture, wanted.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    return picture if picture.ndim == 2 else picture[..., ::-1]


def _draw_pointer(canvas: Canvas, pointer: Pointer, size: Floats) -> None:
    radius = 17
    tail = np.clip(pointer.tail * size, radius + 2, np.maximum(size - radius - 2, radius + 2))
    if pointer.tip:
        tip = pointer.tip * size
        start = tail if pointer.number else pointer.tail * size
        back = 16 * (start - tip) / max(float(np.linalg.norm(start - tip)), 1e-6)
        side = 0.4 * np.array([-back[1], back[0]])
        runs = [np.array([start, tip]), np.array([tip + back + side, tip, tip + back - side])]
        canvas.curves(runs, POINTER, 3)
    if pointer.number:
        x, y = tail
        canvas.add("circle", cx=x, cy=y, r=radius, fill="white", stroke=POINTER, stroke_width=2.5)
        canvas.text(x, y + 8, str(pointer.number), 22, "middle", POINTER, font_weight="bold")
