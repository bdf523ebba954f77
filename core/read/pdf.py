"""PDF pages, each rendered at the resolution of the scan that it holds."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from core.arrays import Image
from core.errors import InputError
from core.exhibit import ScanPage
from core.read import limits
from core.read.image import dark_on_light, plausible_dpi
from core.read.pages import LazyPages

POINTS_PER_INCH = 72
DRAWN_PAGE_DPI = 300  # for a page that holds no scan
DAMAGED = "the PDF is damaged or cut short. Copy or scan it again."
PDFIUM = threading.RLock()  # PDFium is not thread-safe


def read_pdf(data: bytes, name: str, colour: bool) -> Sequence[ScanPage]:
    def decode(number: int) -> ScanPage:
        with _opened(data) as document:
            return _render(document[number], colour)

    # PDFium would show what is left of a cut file, without a word about the rest.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise InputError(DAMAGED)
    with _opened(data) as document:
        count = len(document)
    limits.check_pages(count)
    return (decode(0),) if count == 1 else LazyPages(count, decode, name)


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with PDFIUM, pdfium.PdfDocument(data) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InputError(
                "the PDF is locked with a password. Open it and save a copy without one."
            ) from error
        raise InputError(DAMAGED) from error


def _render(page: pdfium.PdfPage, colour: bool) -> ScanPage:
    width, height = page.get_size()
    if not min(width, height) >= 1:
        raise InputError(DAMAGED)
    scale = _scan_scale(page, width * height)
    if scale is None:
        scale = min(DRAWN_PAGE_DPI / POINTS_PER_INCH, 7000 / max(width, height))
    limits.check_pixels(width * scale, height * scale)
    grey = _pixels(page, scale, grey=True)
    dpi = plausible_dpi(scale * POINTS_PER_INCH, grey.shape[1], grey.shape[0])
    return ScanPage(dark_on_light(grey), dpi, _pixels(page, scale, grey=False) if colour else None)


def _pixels(page: pdfium.PdfPage, scale: float, grey: bool) -> Image:
    # The renderer rounds sizes up, and one pixel too many would blur the whole scan.
    with closing(page.render(scale * (1 - 2e-5), grayscale=grey, rev_byteorder=not grey)) as bitmap:
        shape = bitmap.height, bitmap.width
        return bitmap.to_numpy().reshape(shape if grey else (*shape, -1)).copy()


def _scan_scale(page: pdfium.PdfPage, page_area: float) -> float | None:
    """Pixels to a point in the finest image that covers much of the page."""
    scales = []
    for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]):
        columns, rows = image.get_px_size()
        limits.check_pixels(columns, rows)
        placed, holder = image.get_matrix(), image.container
        while holder is not None:
            placed, holder = placed.multiply(holder.get_matrix()), holder.container
        across, down = math.hypot(placed.a, placed.b), math.hypot(placed.c, placed.d)
        # A coarse image may be a background, with the writing drawn over it.
        if across * down > page_area / 4 and max(columns, rows) >= 500:
            scales.append(max(columns / across, rows / down))
    return max(scales, default=None)
