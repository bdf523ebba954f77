"""What each object on a PDF page is: typeset text, a rule, a pen stroke or part of the picture."""

import math
from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.arrays import Box, Floats
from core.read import limits
from core.read.drawn import Line, bezier, joined, pen_lines
from core.read.pdf.outlines import kinds_of

UNSEEN_TEXT = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@dataclass
class Content:
    """A page's objects by what they are. They last as long as the page is open."""

    text: list[pdfium.PdfObject] = field(default_factory=list)
    rules: list[pdfium.PdfObject] = field(default_factory=list)  # boxes and highlights too
    ink: list[pdfium.PdfObject] = field(default_factory=list)
    outlined: list[pdfium.PdfObject] = field(default_factory=list)  # of `ink`: filled, not stroked
    shapes: list[pdfium.PdfObject] = field(default_factory=list)  # filled, and perhaps writing
    images: list[pdfium.PdfImage] = field(default_factory=list)
    strokes: list[Line] = field(default_factory=list)  # the rest of `ink`, in the page's space


def content_of(page: pdfium.PdfPage, skipped: int = 0) -> Content:
    """Sort the page's objects, after the first `skipped` of its own and all inside those."""
    content = Content()
    stroked: list[pdfium.PdfObject] = []
    fills: list[pdfium.PdfObject] = []
    lines: list[Line] = []
    passed = points = 0
    for item in page.get_objects():
        passed += item.level == 0
        if passed <= skipped:
            continue
        if isinstance(item, pdfium.PdfImage):
            content.images.append(item)
        elif item.type == raw.FPDF_PAGEOBJ_TEXT:
            if raw.FPDFTextObj_GetTextRenderMode(item) not in UNSEEN_TEXT:
                content.text.append(item)
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            filled, outlined = c_int(), c_int()
            raw.FPDFPath_GetDrawMode(item, filled, outlined)
            points += raw.FPDFPath_CountSegments(item)
            limits.check_points(points)
            if filled.value:
                fills += [] if _is_paper(item, page) else [item]
            elif outlined.value:
                lines += lines_of(item, len(stroked))
                stroked.append(item)
    content.strokes = pen_lines(joined(lines))
    by_pen = {source for line in content.strokes for source in line.sources}
    for source, item in enumerate(stroked):
        (content.ink if source in by_pen else content.rules).append(item)
    by_kind = {
        "rule": content.rules,
        "letter": content.text,
        "stroke": content.outlined,
        "shape": content.shapes,
    }
    outlines = [list(lines_of(item, filled=True)) for item in fills]
    for item, kind in zip(fills, kinds_of(outlines), strict=True):
        by_kind[kind].append(item)
    content.ink += content.outlined
    return content


def placement(item: pdfium.PdfObject) -> pdfium.PdfMatrix:
    """From an object's own space to its page's."""
    matrix = item.get_matrix()
    return matrix if item.container is None else matrix.multiply(placement(item.container))


def bounds(item: pdfium.PdfObject) -> Box:
    """Two opposite corners of an object, in its page's space."""
    box = item.get_bounds()
    return box if item.container is None else placement(item.container).on_rect(*box)


def to_view(page: pdfium.PdfPage, xy: Floats, size: tuple[float, float]) -> Floats:
    """(n, 2) points of the page's space as they lie in a view of it that has this size."""
    left, bottom, right, top = page.get_bbox()
    across, down = (xy[:, 0] - left) / (right - left), (top - xy[:, 1]) / (top - bottom)
    for _ in range(page.get_rotation() // 90):
        across, down = 1 - down, across
    return np.c_[across, down] * size


def _is_paper(item: pdfium.PdfObject, page: pdfium.PdfPage) -> bool:
    left, bottom, right, top = bounds(item)
    covers = (right - left) * (top - bottom) > 0.9 * math.prod(page.get_size())
    return covers and raw.FPDFPath_CountSegments(item) <= 5


def lines_of(item: pdfium.PdfObject, source: int = 0, filled: bool = False) -> Iterator[Line]:
    """A path's lines in its page's space, in the colour of its stroke or of its fill."""
    a, b, c, d, e, f = placement(item).get()
    red, green, blue, alpha, width = c_uint(), c_uint(), c_uint(), c_uint(255), c_float()
    colour_of = raw.FPDFPageObj_GetFillColor if filled else raw.FPDFPageObj_GetStrokeColor
    colour_of(item, red, green, blue, alpha)
    raw.FPDFPageObj_GetStrokeWidth(item, width)
    # A highlighter may be an opaque colour that is multiplied into the page.
    opacity = min(alpha.value, 128 if raw.FPDFPageObj_HasTransparency(item) else 255)
    rgba = red.value, green.value, blue.value, opacity
    thickness = width.value * math.sqrt(abs(a * d - b * c))
    round_ends = raw.FPDFPageObj_GetLineCap(item) == raw.FPDF_LINECAP_ROUND
    for xy, segments, curved in _subpaths(item):
        placed = xy @ np.array([[a, b], [c, d]]) + (e, f)
        yield Line(placed, segments, curved, rgba, thickness, round_ends, (source,))


def _subpaths(item: pdfium.PdfObject) -> Iterator[tuple[Floats, int, bool]]:
    points: list[tuple[float, float]] = []
    controls: list[tuple[float, float]] = []
    segments, curved = 0, False
    x, y = c_float(), c_float()
    for index in range(raw.FPDFPath_CountSegments(item)):
        segment = raw.FPDFPath_GetPathSegment(item, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind, point = raw.FPDFPathSegment_GetType(segment), (x.value, y.value)
        if kind == raw.FPDF_SEGMENT_MOVETO or not points:
            if segments:
                yield np.array(points), segments, curved
            points, controls, segments, curved = [point], [], 0, False
        elif kind == raw.FPDF_SEGMENT_LINETO:
            points.append(point)
            segments += 1
        elif len(controls) < 2:
            controls.append(point)
        else:
            points += bezier(np.array([points[-1], *controls, point])).tolist()
            controls, segments, curved = [], segments + 1, True
    if segments:
        yield np.array(points), segments, curved
