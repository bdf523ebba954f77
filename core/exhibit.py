"""A file's content once it is read: scanned pages or pen strokes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.arrays import Box, Floats, Image

Kind = Literal["scan", "pen"]
MM_PER_INCH = 25.4


def sha256_of(data: bytes) -> str:
    """In lower-case hexadecimal."""
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True, eq=False)
class ScanPage:
    """Eight-bit grey with square pixels, dark ink on light paper, EXIF rotation applied."""

    grey: Image
    dpi: float | None = None
    colour: Image | None = None  # RGB of `shown`, for the eye; read only when asked for
    tint: Image | None = None  # RGB of `grey` at a reduced size; None if there is no colour
    # A PDF's typeset text, rules and annotations are not in `grey`.
    with_layers: Image | None = None  # the page with them, where it has any
    left_out: tuple[tuple[Box, str], ...] = ()  # where they are, in pixels, and what they are

    @property
    def shown(self) -> Image:
        """The page in grey as any viewer shows it."""
        return self.grey if self.with_layers is None else self.with_layers

    def keeping(self, boxes: Sequence[Box]) -> ScanPage:
        """The page with whatever was left out put back inside these boxes."""
        if self.with_layers is None or not boxes:
            return self
        grey = self.grey.copy()
        for box in boxes:
            left, top, right, bottom = (max(round(side), 0) for side in box)
            grey[top:bottom, left:right] = self.with_layers[top:bottom, left:right]
        left_out = tuple(
            ((left, top, right, bottom), reason)
            for (left, top, right, bottom), reason in self.left_out
            if not any(
                box[0] <= (left + right) / 2 <= box[2] and box[1] <= (top + bottom) / 2 <= box[3]
                for box in boxes
            )
        )
        return replace(self, grey=grey, left_out=left_out)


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
