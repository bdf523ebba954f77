"""Pictures of an exhibit's own writing: the scan's pixels or the pen's strokes, set level."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core.arrays import Floats, Image
from core.document import Document, PageAnalysis
from core.exhibit import Exhibit, Kind, Page, ScanPage
from core.ink.frame import scaling, shift, transform
from core.ink.measure import page_units
from workbench.charts.svg import INK, RULE, Canvas, number, round_step

if TYPE_CHECKING:
    from workbench.documents.signatures import Signed

_PIXELS_PER_UNIT = 2.5  # of a picture, for each unit of the canvas: about 330 dpi in print
_PICTURES_KEPT = 200  # of one exhibit, so that a screen drawn again decodes no page

_pictures: WeakKeyDictionary[Exhibit, dict[object, Image]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Specimen:
    """An exhibit with its analysis, under the label that charts give it, such as Q1."""

    label: str
    exhibit: Exhibit
    document: Document
    source: tuple[object, ...] = ()  # names the file and how it was read, if pictures may be cached
    signed: Signed | None = None
    is_signature: bool = False  # it is examined as one, whether or not `signed` was found
    _decoded: dict[int, Page] = field(default_factory=dict, repr=False)

    def original(self, page: int) -> Page:
        """The file's own page behind `document.pages[page]`. Only the latest few are kept."""
        number = self.document.pages[page].number
        original = self._decoded.get(number) or self.exhibit.pages[number]
        if number not in self._decoded and len(self._decoded) >= 4:
            self._decoded.clear()
        self._decoded[number] = original
        return original

    @property
    def signed_page(self) -> int:
        """The place among `document.pages` of the page that holds its signature."""
        numbers = [page.number for page in self.document.pages]
        return numbers.index(self.signed.page) if self.signed else 0

    def page_name(self, page: int) -> str:
        several = len(self.exhibit.pages) > 1
        return f"{self.label} p. {self.document.pages[page].number + 1}" if several else self.label


def millimetres(page: PageAnalysis) -> float | None:
    """The length of one unit of the page's level frame."""
    return page_units(page.ink) / page.units_per_mm if page.units_per_mm else None


def length_unit(page: PageAnalysis, kind: Kind) -> str:
    return "mm" if page.units_per_mm else "px" if kind == "scan" else "units"


def extent(xy: Floats, margin: float) -> tuple[Floats, Floats]:
    """The top left corner and the size of a box around the points."""
    return xy.min(axis=0) - margin, np.ptp(xy, axis=0) + 2 * margin


def draw_region(
    canvas: Canvas,
    specimen: Specimen,
    page: int,
    region: tuple[Floats, Floats],
    at: tuple[float, float],
    zoom: float,
) -> None:
    """Draw a region of the level frame, `zoom` canvas units to each of its own."""
    corner, size = region
    width, height = size * zoom
    to_region = scaling(zoom) @ shift(*-corner) @ specimen.document.pages[page].ink.to_level
    pictures = _pictures.setdefault(specimen.exhibit, {})
    key = specimen.document.pages[page].number, to_region.tobytes(), width, height
    if (picture := pictures.get(key)) is not None:
        canvas.picture(picture, *at, width, height)
    elif isinstance(original := specimen.original(page), ScanPage):
        if len(pictures) >= _PICTURES_KEPT:
            pictures.clear()
        picture = pictures[key] = _cut_out(original.shown, to_region, width, height)
        canvas.picture(picture, *at, width, height)
    else:
        runs = [transform(to_region, stroke.xy) for stroke in original.strokes]
        seen = [run for run in runs if (run.max(0) > 0).all() and (run.min(0) < size * zoom).all()]
        with canvas.inside("svg", x=at[0], y=at[1], width=width, height=height):
            canvas.curves(seen, INK, float(np.clip(0.07 * zoom, 0.8, 2)))
    canvas.rect(*at, width, height, fill="none", stroke=RULE)


def _cut_out(grey: Image, to_region: Floats, width: float, height: float) -> Image:
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]])
    source = transform(np.linalg.inv(to_region), corners)
    native = float(np.linalg.norm(source[1] - source[0])) / width
    # Warp at the scan's resolution and only then shrink, or thin strokes would break up.
    scale = min(native, 3 * _PIXELS_PER_UNIT)
    pixels = max(1, round(width * scale)), max(1, round(height * scale))
    matrix = scaling(pixels[0] / width, pixels[1] / height) @ to_region
    region = cv2.warpPerspective(grey, matrix, pixels, flags=cv2.INTER_CUBIC, borderValue=(255,))
    if scale <= _PIXELS_PER_UNIT:
        return region
    shrunk = max(1, round(width * _PIXELS_PER_UNIT)), max(1, round(height * _PIXELS_PER_UNIT))
    return cv2.resize(region, shrunk, interpolation=cv2.INTER_AREA)


def draw_scale_bar(
    canvas: Canvas,
    specimen: Specimen,
    page: int,
    right: float,
    y: float,
    zoom: float,
    longest: float = 60,
    colour: str = INK,
) -> None:
    """A bar of round length that ends at `right`: in mm, or else in the file's own units.

    `zoom` is in canvas units for each unit of the level frame.
    """
    analysis = specimen.document.pages[page]
    unit = length_unit(analysis, specimen.document.kind)
    per_unit = zoom / (millimetres(analysis) or page_units(analysis.ink))
    length = round_step(longest / per_unit)
    left = right - length * per_unit
    bar = np.array([[left, y - 4], [left, y], [right, y], [right, y - 4]])
    canvas.curves([bar], colour, 1.3)
    canvas.text(left - 4, y + 1, f"{number(length)} {unit}", 11, "end", colour)


def page_chart(specimen: Specimen, page: int, most: tuple[float, float]) -> str:
    """The writing on one page, no larger than `most`, with its name and a scale bar."""
    analysis = specimen.document.pages[page]
    canvas = Canvas()
    height = 40.0
    if len(analysis.ink.xy):
        region = extent(analysis.ink.level, 1.5)
        zoom = float(min(*((np.array(most) - 2) / region[1]), 40))
        width, height = region[1] * zoom
        draw_region(canvas, specimen, page, region, (1, 1), zoom)
        draw_scale_bar(canvas, specimen, page, max(width, 200), height + 17, zoom, 90)
    else:
        canvas.text(1, 25, "No writing was found on this page.", 13)
    canvas.text(1, height + 19, specimen.page_name(page), font_weight="bold")
    return canvas.svg(most[0], height + 26)
