"""SVG drawings: stroked paths are the pen's strokes."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np
import svgelements as svg

from core.errors import InputError
from core.exhibit import MM_PER_INCH, PenPage
from core.read import limits
from core.read.columns import UNITS_PER_MM
from core.read.drawn import Line, bezier, drawn_page, joined, pen_lines
from core.read.layers import UnknownLayer

PIXELS_PER_INCH = 96
PAPER = 0.97  # of white; a lighter line leaves no mark
ARC_POINTS = 16
LARGEST_DOT = 8  # pixels across


def read_svg(root: Element, text: str, layer: str | None) -> list[PenPage]:
    """One page in CSS pixels. It has a scale only if the drawing gives its width in real units."""
    _check_reuse(root)
    try:
        drawing = svg.SVG.parse(
            io.StringIO(text), reify=False, ppi=PIXELS_PER_INCH, on_error="raise"
        )
        shown = [element for element in drawing.elements() if _is_shown(element)]
        drawn = [found for e in shown if isinstance(e, svg.Shape) for found in _lines(e)]
    except InputError:
        raise
    except Exception as error:  # on damaged values it raises errors of every type
        raise InputError("the SVG has a damaged path or attribute. Export it again.") from error
    strokes = pen_lines(joined(line for line, filled in drawn if not filled and line.shade < PAPER))
    outlines = [line for line, filled in drawn if filled and not line.is_figure]
    pictured = any(isinstance(element, svg.Image) for element in shown)
    if pictured and strokes and layer is None:
        raise UnknownLayer(
            "it has both a picture and pen strokes, which may be by different people. Choose the "
            "layer ink, or export it as PDF to examine the picture."
        )
    if pictured and (layer != "ink" or not strokes):
        raise InputError("a picture inside an SVG cannot be read. Export it as PDF or PNG.")
    if sum(line.segments for line in outlines) > sum(line.segments for line in strokes):
        raise InputError("its writing is filled outlines, not strokes. Export it as PDF.")
    real = root.get("width", "").strip()[-2:] in UNITS_PER_MM
    return [drawn_page(strokes, PIXELS_PER_INCH / MM_PER_INCH if real else None)]


def _check_reuse(root: Element) -> None:
    """`use` inside what is used multiplies as entities do."""
    by_id = {element.get("id"): element for element in root.iter()}
    sizes: dict[Element, int] = {}
    reused = 0
    for use in root.iter("use"):
        name = next((value for key, value in use.items() if key.endswith("href")), "")
        target = by_id.get(name[1:])
        if target is None:
            continue
        if target not in sizes:
            if next(target.iter("use"), None) is not None:
                raise InputError("it reuses parts that reuse others. Export it as PDF.")
            sizes[target] = sum(10 + len(e.get("d", e.get("points", ""))) for e in target.iter())
        reused += sizes[target]
    limits.check(reused, limits.TEXT_BYTES // 10, "bytes of reused parts")


def _is_shown(element: svg.SVGElement) -> bool:
    return element.values.get("visibility") not in ("hidden", "collapse")


def _lines(shape: svg.Shape) -> Iterator[tuple[Line, bool]]:
    """Each line of the shape, and whether it is the outline of a filled area."""
    stroked, filled = (
        paint is not None and paint.value is not None for paint in (shape.stroke, shape.fill)
    )
    if not stroked and not filled:
        return
    paint = shape.stroke if stroked else shape.fill
    alpha = round(paint.alpha * float(shape.values.get("opacity", 1)))
    rgba = paint.red, paint.green, paint.blue, alpha
    round_ends = shape.values.get("stroke-linecap") == "round"
    width = float(shape.implicit_stroke_width or 1)
    matrix = shape.transform
    to_page = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
    for points, segments, curved in _subpaths(shape):
        xy = np.array(points, float) @ to_page + (matrix.e, matrix.f)
        line = Line(xy, segments, curved, rgba, width, round_ends)
        if not stroked and isinstance(shape, svg.Circle) and line.size <= LARGEST_DOT:
            yield Line((xy.min(axis=0) + xy.max(axis=0))[None] / 2, 0, False, rgba), False
        else:
            yield line, not stroked


def _subpaths(shape: svg.Shape) -> Iterator[tuple[list[tuple[float, float]], int, bool]]:
    points: list[tuple[float, float]] = []
    segments, curved = 0, False
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Move):
            if segments:
                yield points, segments, curved
            points, segments, curved = [tuple(segment.end)], 0, False
            continue
        segments += 1
        curved |= isinstance(segment, svg.Curve)
        if isinstance(segment, svg.CubicBezier):
            points += bezier(np.array([tuple(control) for control in segment])).tolist()
        elif isinstance(segment, svg.Curve):
            points += np.array(segment.npoint(np.linspace(0, 1, ARC_POINTS + 1)[1:])).tolist()
        else:
            points.append(tuple(segment.end))
    if segments:
        yield points, segments, curved
