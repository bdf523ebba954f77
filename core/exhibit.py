"""A file's content once it is read: scanned pages or pen strokes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.arrays import Floats, Image

Kind = Literal["scan", "pen"]


@dataclass(frozen=True, eq=False)
class ScanPage:
    """Eight-bit grey with square pixels, dark ink on light paper, EXIF rotation applied."""

    grey: Image
    dpi: float | None = None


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
