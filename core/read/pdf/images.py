"""The images on a PDF page: whether they are whole, and how finely the page must be rendered."""

import io
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium

from core.errors import InputError
from core.read import limits
from core.read.pdf.annotations import page_alone
from core.read.pdf.content import Content, placement

POINTS_PER_INCH = 72
DRAWN_DPI = 300  # for what has no pixels of its own
FINEST_PART_DPI = 600  # a logo may be far finer than any scan
SCAN_SHARE = 0.25  # of the page
PART_SHARE = 0.01
CUT_SHORT = "an image in the PDF is damaged or cut short. Copy or scan it again."
Size = tuple[int, int]


@dataclass(frozen=True)
class Unreported:
    """What PDFium does not tell about a page."""

    user_unit: float = 1.0  # points to a unit of the page's space
    masks: dict[Size, Size] = field(default_factory=dict)  # by the size of their image


def may_have_unreported(data: bytes) -> bool:
    """False for most scans, which spares a copy of each page. An object stream may hide a key."""
    return any(key in data for key in (b"/UserUnit", b"/Mask", b"/SMask", b"/ObjStm"))


def unreported(document: pdfium.PdfDocument, number: int) -> Unreported:
    """Read from a copy of the page that PDFium has repaired and unlocked."""
    with page_alone(document, number) as copy:
        copy.save(saved := io.BytesIO())
    if not may_have_unreported(saved.getvalue()):
        return Unreported()
    from pypdf import PdfReader
    from pypdf.generic import IndirectObject

    masks: dict[Size, Size] = {}
    try:
        reader = PdfReader(saved)
        for key in reader.xref[0]:
            for size, mask in _masks(IndirectObject(key, 0, reader).get_object()):
                masks[size] = max(mask, masks.get(size, size))
        unit = float(reader.pages[0].user_unit)
    except Exception as error:  # on damaged data it raises errors of every type
        raise InputError(CUT_SHORT) from error
    return Unreported(unit if unit > 0 else 1.0, masks)


def _masks(image: Any) -> Iterator[tuple[Size, Size]]:
    if isinstance(image, dict) and "/Width" in image:
        for mask in (image[key] for key in ("/Mask", "/SMask") if key in image):
            if isinstance(mask, dict):  # a list masks by colour
                yield _size(image), _size(mask)


def _size(image: Any) -> Size:
    return int(image["/Width"]), int(image["/Height"])


def render_scale(page: pdfium.PdfPage, content: Content, facts: Unreported, drawn: bool) -> float:
    """Pixels to a unit of the page's space at which no layer of a scan loses detail.

    An office scanner stores a coarse background under a fine mask, or cuts the page into strips.
    `drawn` says that the page also has shapes or strokes to render.
    """
    width, height = page.get_size()
    per_dpi = facts.user_unit / POINTS_PER_INCH
    layers = []
    for image in content.images:
        size = image.get_px_size()
        columns, rows = facts.masks.get(size, size)
        limits.check_pixels(columns, rows)
        placed = placement(image)
        across, down = math.hypot(placed.a, placed.b), math.hypot(placed.c, placed.d)
        if across * down > 0:
            layers.append((max(columns / across, rows / down), across * down / (width * height)))
    scan, part = (_finest(layers, share) for share in (SCAN_SHARE, PART_SHARE))
    if part > 1.2 * scan:  # strips differ a little, by rounding
        scan = max(scan, min(part, FINEST_PART_DPI * per_dpi))
    if drawn or scan * max(width, height) < 500 or not _finest(layers, SCAN_SHARE):
        return max(scan, min(DRAWN_DPI * per_dpi, 7000 / max(width, height)))
    return scan


def _finest(layers: list[tuple[float, float]], share: float) -> float:
    """The finest scale such that images at least as fine cover that share of the page."""
    covered = 0.0
    for scale, area in sorted(layers, reverse=True):
        covered += area
        if covered > share:
            return scale
    return 0.0


def check_whole(image: pdfium.PdfImage) -> None:
    """PDFium would fill in the rest of a cut image without a word."""
    filters = image.get_filters()
    if filters[-1:] in (["DCTDecode"], ["JPXDecode"]):
        data = bytes(image.get_data(decode_simple=True))
        last_scan = data.rfind(b"\xff\xda" if filters[-1] == "DCTDecode" else b"\xff\x90")
        if not data.rfind(b"\xff\xd9") > last_scan >= 0:
            raise InputError(CUT_SHORT)
    elif filters == ["FlateDecode"] and not _inflates(bytes(image.get_data())):
        columns, rows = image.get_px_size()
        needed = rows * columns * image.get_metadata().bits_per_pixel // 8
        if len(image.get_data(decode_simple=True)) < needed:  # some omit only the checksum
            raise InputError(CUT_SHORT)


def _inflates(data: bytes) -> bool:
    stream = zlib.decompressobj()
    try:
        for start in range(0, len(data), 4096):  # in pieces, to spare memory
            stream.decompress(data[start : start + 4096])
    except zlib.error:
        return False
    return stream.eof
