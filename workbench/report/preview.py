"""A PDF's pages as pictures, to be read over before it is sent."""

import io
from functools import lru_cache

import pypdfium2
from PIL import ImageOps

from core.read.pdf import PDFIUM
from workbench.charts.svg import RULE


@lru_cache(maxsize=2)
def page_pictures(pdf: bytes, most: int) -> tuple[list[bytes], int]:
    """The first `most` pages as JPEG, and the count of all pages."""
    pictures = []
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for number in range(min(most, len(document))):
            bitmap, picture = document[number].render(scale=1.6), io.BytesIO()
            ImageOps.expand(bitmap.to_pil(), 2, RULE).save(picture, "JPEG", quality=85)
            bitmap.close()
            pictures.append(picture.getvalue())
        return pictures, len(document)
