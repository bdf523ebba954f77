"""PDF: scans at their own resolution, and vector ink as pen data."""

import io
import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.errors import InputError
from core.exhibit import Kind, Page, ScanPage
from core.read import limits
from core.read.columns import UNITS_PER_MM
from core.read.drawn import drawn_page
from core.read.layers import UnknownLayer
from core.read.pages import LazyPages
from core.read.pdf.images import Unreported, may_have_unreported, unreported
from core.read.pdf.ink import has_picture, strokes_on
from core.read.pdf.picture import scan_page

DAMAGED = "the PDF is damaged or cut short. Copy or scan it again."
PDFIUM = threading.RLock()  # PDFium is not thread-safe

logging.getLogger("pypdf").setLevel(logging.ERROR)  # damage is reported once, as an input error


def read_pdf(
    data: bytes, name: str, colour: bool, layer: str | None
) -> tuple[Kind, Sequence[Page]]:
    """`layer` says what to read of a file that has both a picture and pen strokes."""

    def decode(number: int) -> ScanPage:
        with _opened(data) as document:
            facts = unreported(document, number) if worth_asking else Unreported()
            return scan_page(document, number, facts, colour, with_ink=layer == "both")

    worth_asking = may_have_unreported(data)
    # PDFium would show what is left of a cut file, without a word about the rest.
    _, end, padding = data.rpartition(b"%%EOF")
    if not end or re.search(rb"\d\s\d{1,5}\s+obj\b", padding):
        raise InputError(DAMAGED)
    with _opened(data) as document:
        count = len(document)
        limits.check_pages(count)
        _refuse_portfolio(document)
        if not all(min(document.get_page_size(number)) >= 1 for number in range(count)):
            raise InputError(DAMAGED)
        if layer != "both" and (pages := _pen_pages(document, layer)):
            return "pen", pages
    return "scan", (decode(0),) if count == 1 else LazyPages(count, decode, name)


def _pen_pages(document: pdfium.PdfDocument, layer: str | None) -> list[Page]:
    """The pages that have strokes, unless the file is to be read as a scan."""
    numbers = range(len(document))
    inked = {number: lines for number in numbers if (lines := strokes_on(document, number))}
    limits.check_points(sum(len(line.xy) for lines in inked.values() for line in lines))
    if inked and layer != "ink":
        pictured = next((number for number in numbers if has_picture(document, number)), None)
        if pictured is not None and layer == "picture":
            return []
        if pictured is not None:
            raise UnknownLayer(
                f"it has both a picture (page {pictured + 1}) and pen strokes drawn in the PDF "
                f"(page {min(inked) + 1}), which may be by different people. Choose the layer to "
                "examine: picture, ink or both."
            )
    return [
        drawn_page(lines, UNITS_PER_MM["pt"] / unreported(document, number).user_unit)
        for number, lines in inked.items()
    ]


def _refuse_portfolio(document: pdfium.PdfDocument) -> None:
    count = document.count_attachments()
    if not count:
        return
    from pypdf import PdfReader

    document.save(saved := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
    try:
        is_portfolio = "/Collection" in PdfReader(saved).root_object
    except Exception as error:  # on damaged data it raises errors of every type
        raise InputError(DAMAGED) from error
    if is_portfolio:
        names = ", ".join(document.get_attachment(i).get_name() for i in range(min(count, 5)))
        raise InputError(
            f"it is a PDF portfolio, whose page is only a cover for the files in it ({names}). "
            "Save those from a PDF viewer, and use them."
        )


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with PDFIUM, pdfium.PdfDocument(data) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                "the PDF is locked with a password. Open it and save a copy without one."
            ) from error
        raise InputError(DAMAGED) from error
    except UnicodeError as error:  # in a name
        raise InputError(DAMAGED) from error
