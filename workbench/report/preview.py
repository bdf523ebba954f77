"""A PDF's pages as pictures, to be read over before it is sent."""

import io
from functools import lru_cache

import pypdfium2
from PIL import ImageOps

from core.read.pdf import PDFIUM
from workbench.charts.svg import RULE


def page_count(pdf: bytes) -> int:
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        return len(document)


@lru_cache(maxsize=4)
def page_pictures(pdf: bytes, numbers: tuple[int, ...]) -> list[bytes]:
    """As JPEG. Pages count from 0."""
    pictures = []
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for number in numbers:
            bitmap, picture = document[number].render(scale=1.6), io.BytesIO()
            ImageOps.expand(bitmap.to_pil(), 2, RULE).save(picture, "JPEG", quality=85)
            bitmap.close()
            pictures.append(picture.getvalue())
        return pictures
