"""A file's content once it is read: scanned pages or pen strokes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.arrays import Floats, Image

Kind = Literal["scan", "pen"]
MM_PER_INCH = 25.4


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True, eq=False)
class ScanPage:
    """Eight-bit grey with square pixels, dark ink on light paper, EXIF rotation applied."""

    grey: Image
    dpi: float | None = None
    colour: Image | None = None  # RGB of the same size, for the eye; read only when asked for


@dataclass(frozen=True, eq=False)
class Stroke:
    """One pen-down trace: `xy` is (n, 2) with x right and y down, `t` is in seconds."""

    xy: Floats
    t: Floats | None = None
    pressure: Floats | None = None


@dataclass(frozen=True, eq=False)
class PenPage:
    strokes: tuple[Stroke, ...]
    units_per_mm: float | None = None


Page = ScanPage | PenPage


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`pages` may decode a page each time it is asked for, so that long files fit in memory."""

    kind: Kind
    sha256: str
    pages: Sequence[Page]
