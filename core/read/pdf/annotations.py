"""A page's annotations, drawn into a copy of it so that they can be read as its content is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.arrays import Box, Floats
from core.read import limits

# "content" may hold anything that a page does: a form field with a signature in it, for one.
Role = Literal["ink", "content", "print", "other marks"]
ROLES: tuple[Role, ...] = ("ink", "content", "print", "other marks")
UNSEEN_KINDS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
UNSEEN_FLAGS = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def annotation_boxes(page: pdfium.PdfPage) -> list[tuple[Box, Role]]:
    """Two opposite corners of each visible annotation, in the page's space, and its role."""
    found = []
    for annotation in _annotations(page):
        if role := _role(annotation):
            box = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, box)
            found.append(((box.left, box.top, box.right, box.bottom), role))
    return found


def ink_lists(page: pdfium.PdfPage) -> Iterator[Floats]:
    """The (n, 2) centre lines that ink annotations state beside their appearance."""
    for annotation in _annotations(page):
        if _role(annotation) == "ink":
            for path in range(raw.FPDFAnnot_GetInkListCount(annotation)):
                count = raw.FPDFAnnot_GetInkListPath(annotation, path, None, 0)
                limits.check_points(count)
                points = (raw.FS_POINTF * count)()
                if raw.FPDFAnnot_GetInkListPath(annotation, path, points, count):
                    yield np.frombuffer(points, np.float32).reshape(-1, 2).astype(float)


@contextmanager
def page_alone(document: pdfium.PdfDocument, number: int) -> Iterator[pdfium.PdfDocument]:
    """A document of that one page, unlocked, with all that it inherits written into it."""
    with pdfium.PdfDocument.new() as copy:
        copy.import_pages(document, [number])
        yield copy


@contextmanager
def page_with(
    document: pdfium.PdfDocument, number: int, roles: tuple[Role, ...]
) -> Iterator[pdfium.PdfPage]:
    """The page, with its annotations of these roles as the last of its own objects."""
    page = document[number]
    if not any(role in roles for _, role in annotation_boxes(page)):
        yield page
        page.close()
        return
    page.close()
    # PDFium loses a page's inherited size and resources when it flattens it.
    with page_alone(document, number) as copy:
        page = copy[0]
        found = [_role(annotation) for annotation in _annotations(page)]
        for index in reversed(range(len(found))):
            if found[index] not in roles:
                raw.FPDFPage_RemoveAnnot(page, index)
        page.render(4 / max(page.get_size()))  # gives an appearance to those that have none
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        yield copy[0]


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _role(annotation: Any) -> Role | None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if not annotation or kind in UNSEEN_KINDS or raw.FPDFAnnot_GetFlags(annotation) & UNSEEN_FLAGS:
        return None
    if kind == raw.FPDF_ANNOT_INK:
        return "ink"
    # Apple's Markup stores what a pencil wrote as a stamp.
    by_pencil = kind == raw.FPDF_ANNOT_STAMP and raw.FPDFAnnot_HasKey(annotation, b"AAPL:AKExtras")
    if by_pencil or kind == raw.FPDF_ANNOT_WIDGET:
        return "content"
    return "print" if kind == raw.FPDF_ANNOT_FREETEXT else "other marks"
