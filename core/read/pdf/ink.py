"""A PDF page as pen data: its stroked paths and its ink annotations."""

from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.arrays import Ints
from core.read.drawn import PALE, Line
from core.read.pdf.annotations import ROLES, annotation_boxes, ink_lists, page_with
from core.read.pdf.content import Content, content_of, lines_of, to_view
from core.read.pdf.outlines import middle_lines
from core.read.pdf.picture import VISIBLE, hide, rendered

GLANCE_PIXELS = 1600  # along the page, to see what is on it
TRACING_SCALE, TRACING_PIXELS = 6, 6000  # pixels to a point, and the most along the page
DARK = 96  # grey levels from the paper's
LEAST_PICTURE = 2e-4  # of the page: about 12 mm² of A4, or a fifth of a signature's ink


def strokes_on(document: pdfium.PdfDocument, number: int) -> list[Line]:
    """The strokes that a viewer shows, in units of the page's space from its top left corner."""
    with page_with(document, number, ()) as page:
        size = page.get_size()
        annotated = any(role == "ink" for _, role in annotation_boxes(page))
        own_objects = raw.FPDFPage_CountObjects(page)
        stated = [Line(xy, len(xy) - 1, False) for xy in ink_lists(page)]
    with page_with(document, number, ("content",)) as page:
        content = content_of(page)
        lines, traced = content.strokes, _traced(page, content)
    if annotated:
        with page_with(document, number, ("ink",)) as page:
            added = content_of(page, own_objects)
        # An appearance may be the filled outline of a stroke, or a picture of it.
        lines += added.strokes
        drawn_otherwise = added.outlined or added.shapes or added.images
        stated = stated if drawn_otherwise and not added.strokes else []
    if not lines and not stated:
        return traced
    with page_with(document, number, ROLES) as page:
        seen = _contrast(page)
        lines, stated = (
            [replace(line, xy=to_view(page, line.xy, size)) for line in found]
            for found in (lines, stated)
        )

    def shows(line: Line, level: int) -> bool:
        """Not in the paper's colour, on a hidden layer, covered up or off the page."""
        column, row = (line.xy / size * seen.shape[::-1]).T
        inside = (column >= 0) & (column < seen.shape[1]) & (row >= 0) & (row < len(seen))
        if line.size == 0:  # PDFium does not draw every dot
            return bool(inside.all() and line.shade < PALE)
        marked = seen[row[inside].astype(int), column[inside].astype(int)] > level
        return bool(marked.sum() > 0.4 * len(line.xy))

    return [
        *traced,
        *(line for line in lines if shows(line, VISIBLE)),
        *(line for line in stated if shows(line, DARK)),
    ]


def _traced(page: pdfium.PdfPage, content: Content) -> list[Line]:
    """The middle lines of outlined strokes, in the view, in about the order of their drawing."""
    if not content.outlined:
        return []
    from scipy.spatial import KDTree

    kept = set(map(id, content.outlined))
    others = content.text + content.rules + content.ink + content.shapes + content.images
    hide(item for item in others if id(item) not in kept)
    size = page.get_size()
    inked = _contrast(page, min(TRACING_PIXELS, TRACING_SCALE * max(size))) > DARK
    runs = [run * size / inked.shape[::-1] for run in middle_lines(inked)]
    if not runs:
        return []
    drawn = np.concatenate([line.xy for item in content.outlined for line in lines_of(item)])
    order = KDTree(to_view(page, drawn, size)).query([run[len(run) // 2] for run in runs])[1]
    return [Line(runs[index], len(runs[index]) - 1, False) for index in np.argsort(order)]


def has_picture(document: pdfium.PdfDocument, number: int) -> bool:
    """Whether anything but text, rules, annotations and pen strokes marks the page."""
    with page_with(document, number, ("content",)) as page:
        content = content_of(page)
        if not content.images and not content.shapes:
            return False
        hide([*content.text, *content.rules, *content.ink])
        return bool((_contrast(page) > VISIBLE).mean() > LEAST_PICTURE)


def _contrast(page: pdfium.PdfPage, pixels: float = GLANCE_PIXELS) -> Ints:
    """How far each pixel of a rendering of that length is from the paper's grey."""
    grey = np.asarray(rendered(page, pixels / max(page.get_size()), grey=True))
    return np.abs(grey - np.int16(np.median(grey[::8, ::8])))
