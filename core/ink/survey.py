"""A first look at a scan: where its sheet lies, and which of its marks are handwriting.

Nothing here depends on which way up the page is, so it is done once.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.area import corners, enclosing_box
from core.arrays import Floats, Image
from core.document import LeftOut, PageSetup
from core.exhibit import ScanPage
from core.ink.clean import FAINTEST_INK, darkness, ink_mask, writing_height
from core.ink.frame import transform
from core.ink.separate import HEIGHT, SMALLEST_MARK, Separated, separate
from core.ink.sheet import find_sheet
from core.ink.views import Region, around, covered, inked_region, pixels_in, resized

PREVIEW_PIXELS = 2.3e6  # enough to find the sheet, and the size and angle of the writing
MOST_SEPARATED = 5e6  # pixels
SEPARABLE = (11, 40)  # pixels: the heights of writing that the network knows well
CONTEXT = 0.05  # of the page, around a crop: a mark is told more surely with its neighbours


@dataclass(frozen=True, eq=False)
class Survey:
    """The images are one reduced view of `region`, and `to_view` maps the page onto them."""

    grey: Image  # the whole page
    region: Region
    to_view: Floats
    dark: Image  # of the handwriting alone
    keep: Image  # 255 on the handwriting and the bare paper beside it, and 0 elsewhere
    from_above: Floats  # a transform of the page that undoes its perspective
    left_out: tuple[LeftOut, ...]
    crossed: Image  # see `Separated.crossed`
    ruled: bool


def survey(page: ScanPage, setup: PageSetup) -> Survey | None:
    """None if there is no mark at all in what the examiner has left visible."""
    page = page.keeping([enclosing_box(area) for area in setup.keeps])
    region = whole = 0, 0, page.grey.shape[1], page.grey.shape[0]
    if setup.crop:
        region = around(corners(setup.crop), CONTEXT * max(whole), whole)
    if min(region[2] - region[0], region[3] - region[1]) < 8:
        return None
    zoom = 1 / np.ceil(np.sqrt(pixels_in(region) / PREVIEW_PIXELS))
    preview, to_preview = resized(page.grey, region, zoom)
    dark = darkness(preview, window=max(24, max(preview.shape) // 50))
    sheet, from_above = corners(whole), np.eye(3)
    if found := find_sheet(preview, dark):
        sheet = transform(np.linalg.inv(to_preview), found[0])
        from_above = np.linalg.inv(to_preview) @ found[1] @ to_preview
    marks = ink_mask(dark * covered([sheet], to_preview, dark.shape))
    if (height := writing_height(marks)) is None:
        return None
    # Print or a stamp may have set that height, so it is trusted only so far.
    change = float(np.clip(HEIGHT / height, 0.5, 1))
    region = inked_region(marks, to_preview, HEIGHT / change, region)
    first, height = _separated(page, setup, sheet, region, zoom * change)
    if height and not SEPARABLE[0] <= height <= SEPARABLE[1]:
        most = np.sqrt(MOST_SEPARATED / pixels_in(region))
        better = min(zoom * change * HEIGHT / height, most, 2)
        if abs(np.log(better / (zoom * change))) > 0.3:
            first = _separated(page, setup, sheet, region, better)[0]
    return replace(first, from_above=from_above)


def _separated(
    page: ScanPage, setup: PageSetup, sheet: Floats, region: Region, zoom: float
) -> tuple[Survey, float | None]:
    """The survey at one size, and the height of the handwriting in it."""
    grey, to_view = resized(page.grey, region, zoom)
    dark = darkness(grey, window=32)
    found = separate(dark, _tint(page, region))
    visible = covered([sheet], to_view, dark.shape) & ~covered(setup.masks, to_view, dark.shape)
    if setup.crop:
        visible &= covered([setup.crop], to_view, dark.shape)
    kept = covered(setup.keeps, to_view, dark.shape) & (dark > FAINTEST_INK)
    found = replace(
        found,
        handwriting=(found.handwriting | kept) & visible,
        foreign=found.foreign & ~kept & visible,
    )
    keep = _beside_handwriting(found) & visible
    keep *= cv2.countNonZero(found.handwriting) >= SMALLEST_MARK
    boxes = (
        (transform(np.linalg.inv(to_view), np.reshape(box, (2, 2)) - 0.5).ravel().tolist(), kind)
        for box, kind in found.marks()
    )
    left_out = [LeftOut((box[0], box[1], box[2], box[3]), kind) for box, kind in boxes]
    left_out += [LeftOut(*layer) for layer in page.left_out]
    dark *= keep
    surveyed = Survey(
        page.grey,
        region,
        to_view,
        dark,
        255 * keep,
        np.eye(3),
        tuple(left_out),
        found.crossed,
        found.ruled,
    )
    return surveyed, writing_height(ink_mask(dark))


def _tint(page: ScanPage, region: Region) -> Image | None:
    if page.tint is None:
        return None
    left, top, right, bottom = (np.array(region) * len(page.tint) / len(page.grey)).astype(int)
    part = page.tint[top:bottom, left:right]
    return part if part.size else None


def _beside_handwriting(found: Separated) -> Image:
    """Hairlines that are too faint to show at this size lie near the strokes that do."""
    square = np.ones((3, 3), np.uint8)
    near = cv2.dilate(found.handwriting, square, iterations=HEIGHT // 4)
    return found.handwriting | (near > cv2.dilate(found.foreign, square))
