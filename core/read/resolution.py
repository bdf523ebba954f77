"""What an image says of its resolution, and whether to believe it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from PIL import ExifTags, Image

from core.exhibit import MM_PER_INCH

TAG = ExifTags.Base
SCREEN_DPI = 96  # programs write 72 or 96 when they do not know
LONGEST_PAPER_MM = 450
SHORTEST_PAPER_MM = 30
INCHES_IN_EXIF_UNIT = {2: 1.0, 3: 10 / MM_PER_INCH}


class Resolution(NamedTuple):
    across: float
    down: float
    per_inch: bool  # otherwise only the ratio of the two is known


def stated_resolution(image: Image.Image) -> Resolution:
    """Of the page that the image is at. A file may state it twice, once by a program's default."""
    stated = [found for found in _statements(image) if 0 < found.across * found.down < math.inf]
    measured = [found for found in stated if found.per_inch and max(found[:2]) > SCREEN_DPI + 1]
    if measured:
        agreed = all(math.isclose(r.across, measured[0].across, rel_tol=0.02) for r in measured)
        return measured[0]._replace(per_inch=agreed)
    return next((found for found in stated if found.across != found.down), Resolution(0, 0, False))


def _statements(image: Image.Image) -> Iterator[Resolution]:
    # Pillow's own "dpi" is carried over from a TIFF's last page, and squared in a JPEG's EXIF.
    info = image.info
    has_own = image.format in ("PNG", "BMP") or info.get("jfif_unit") in (1, 2)
    for key in ("dpi", "aspect") if has_own else ("jfif_density",):
        if isinstance(pair := info.get(key), tuple):  # a PNG's text may take the same names
            yield Resolution(float(pair[0]), float(pair[1]), key == "dpi")
    exif = image.getexif()
    with suppress(KeyError, TypeError, ValueError):
        inches = INCHES_IN_EXIF_UNIT.get(exif.get(TAG.ResolutionUnit, 2))
        across = float(exif[TAG.XResolution])
        down = float(exif.get(TAG.YResolution, across))
        yield Resolution(across / (inches or 1), down / (inches or 1), inches is not None)


def plausible_dpi(dpi: float, width: int, height: int) -> float | None:
    """The stated resolution, unless it is a program's default or implies no real sheet."""
    if not dpi > SCREEN_DPI + 1:
        return None
    if not SHORTEST_PAPER_MM <= max(width, height) / dpi * MM_PER_INCH <= LONGEST_PAPER_MM:
        return None
    # PNG and BMP store whole pixels a metre, which turns 300 into 299.9994.
    return float(round(dpi)) if abs(dpi - round(dpi)) < 0.03 else dpi
