"""From a scan or a photograph to a mask of its writing: flat, level and of one size."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.arrays import Box, Floats, Image
from core.document import PageSetup
from core.ink.centre_lines import UNIT
from core.ink.clean import darkness, ink_mask, opened_ink_mask, without_blots, writing_height
from core.ink.clutter import holes_and_borders
from core.ink.frame import scaling, shift, skew, transform, turning
from core.ink.rules import RULE_LENGTH, without_rules
from core.ink.sheet import find_sheet

PREVIEW_PIXELS = 2.3e6  # enough to find the size and angle of the writing
MAX_PIXELS = 16e6  # of the traced image
SHORTEST_RULE = 3.2  # heights of large writing, which a form's boxes do not grow to match
Region = tuple[int, int, int, int]


def scanned_ink(
    grey: Image, setup: PageSetup, upright: Floats, enlarge: float
) -> tuple[Image, Floats] | None:
    """The mask, with UNIT-high writing, and the transform from the page to it. None if blank."""
    rows, columns = grey.shape
    region = _overlap(setup.crop or (0, 0, columns, rows), (0, 0, columns, rows))
    if min(region[2] - region[0], region[3] - region[1]) < 8:
        return None
    zoom = 1 / np.ceil(np.sqrt(_area(region) / PREVIEW_PIXELS))
    preview, to_preview = _resized(grey, region, zoom)
    dark = darkness(preview, window=max(24, max(preview.shape) // 50))
    hidden, level = holes_and_borders(preview), upright
    dark = _masked(dark, to_preview, setup.masks)
    if sheet := find_sheet(preview, dark):
        outline, from_above = sheet
        hidden |= cv2.fillPoly(np.ones_like(hidden), [outline.astype(np.int32)], 0)
        region = _around(transform(np.linalg.inv(to_preview), outline), 0, region)
        level = upright @ np.linalg.inv(to_preview) @ from_above @ to_preview
    dark[hidden.view(bool)] = 0

    mask, to_mask, angle, ruled = _levelled_writing(dark, to_preview, level, region)
    height = writing_height(mask)
    if height is None:
        return None
    written = transform(np.linalg.inv(to_mask), _ink_points(mask))
    margin = (3 if ruled else 1) * height / zoom  # a rule cut short would pass for a stroke
    region = _around(written, margin, region)
    zoom = min(enlarge * zoom * UNIT / height, np.sqrt(MAX_PIXELS / max(1, _area(region))))

    grey, to_image = _resized(grey, region, zoom)
    dark = darkness(cv2.GaussianBlur(grey, (0, 0), 0.85), window=UNIT)
    dark = _masked(dark, to_image, setup.masks)
    if hidden.any():
        to_full = (to_image @ np.linalg.inv(to_preview))[:2]
        dark[cv2.warpAffine(hidden, to_full, dark.shape[::-1], flags=cv2.INTER_NEAREST) > 0] = 0
    dark, to_image = _warped(dark, to_image, turning(angle) @ level, region)
    mask = opened_ink_mask(dark)
    if ruled:
        length = np.clip(_shortest_rule(preview) / height, SHORTEST_RULE, RULE_LENGTH)
        mask = without_rules(mask, dark, int(length * UNIT), opened_ink_mask)
    return without_blots(mask, UNIT), to_image


def _levelled_writing(
    dark: Image, to_dark: Floats, level: Floats, region: Region
) -> tuple[Image, Floats, float, bool]:
    """A first mask of the writing, the transform to it, its skew, and whether there are rules."""
    turned, to_mask = _warped(dark, to_dark, level, region)
    mask = ink_mask(turned)
    angle = _skew_of(mask)
    if abs(angle) > 0.5:
        turned, to_mask = _warped(dark, to_dark, turning(angle) @ level, region)
        mask = ink_mask(turned)
    smooth = cv2.GaussianBlur(turned, (5, 5), 0.7)  # a hairline flickers from row to row
    writing = without_rules(mask, smooth, length=_shortest_rule(dark))
    if writing is mask:
        return mask, to_mask, angle, False
    writing &= mask
    # The first angle was that of the rules.
    return writing, to_mask, (angle if abs(angle) > 0.5 else 0) + _skew_of(writing), True


def _shortest_rule(preview: Image) -> int:
    """A guess from the page's size, while that of the writing is unknown."""
    return max(72, max(preview.shape) // 18)


def _skew_of(mask: Image) -> float:
    return skew(_ink_points(mask), unit=max(mask.shape) / 80) if mask.any() else 0.0


def _area(region: Region) -> int:
    return (region[2] - region[0]) * (region[3] - region[1])


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> Region:
    return int(max(a[0], b[0])), int(max(a[1], b[1])), int(min(a[2], b[2])), int(min(a[3], b[3]))


def _around(xy: Floats, margin: float, within: Region) -> Region:
    return _overlap(within, (*(xy.min(axis=0) - margin), *(xy.max(axis=0) + margin)))


def _ink_points(mask: Image) -> Floats:
    return cv2.findNonZero(mask).reshape(-1, 2).astype(float)


def _resized(grey: Image, region: Region, zoom: float) -> tuple[Image, Floats]:
    left, top, right, bottom = region
    size = max(1, round((right - left) * zoom)), max(1, round((bottom - top) * zoom))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(grey[top:bottom, left:right], size, interpolation=method)
    stretch = scaling(size[0] / (right - left), size[1] / (bottom - top))
    return resized, shift(-0.5, -0.5) @ stretch @ shift(0.5 - left, 0.5 - top)


def _masked(dark: Image, to_image: Floats, boxes: Sequence[Box]) -> Image:
    for box in boxes:
        corners = np.maximum(transform(to_image, np.reshape(box, (2, 2))), 0).astype(int)
        dark[corners[0, 1] : corners[1, 1], corners[0, 0] : corners[1, 0]] = 0
    return dark


def _warped(dark: Image, to_image: Floats, level: Floats, region: Region) -> tuple[Image, Floats]:
    """Apply `level`, a transform of the page, to an image of it, and keep the part in `region`."""
    if np.allclose(level, np.eye(3)):
        return dark, to_image
    to_level = scaling(to_image[0, 0], to_image[1, 1]) @ level
    left, top, right, bottom = region
    corners = np.array([[left, top], [right, top], [left, bottom], [right, bottom]], float)
    corners = transform(to_level, corners)
    to_level = shift(*-corners.min(axis=0)) @ to_level
    warp = to_level @ np.linalg.inv(to_image)
    # A whole-pixel shift keeps a quarter turn free of blur.
    snap = shift(*(np.rint(warp[:2, 2] / warp[2, 2]) - warp[:2, 2] / warp[2, 2]))
    size = tuple(np.ceil(np.ptp(corners, axis=0)).astype(int) + 1)
    if np.allclose(level[2], (0, 0, 1), atol=1e-12):
        return cv2.warpAffine(dark, (snap @ warp)[:2], size), snap @ to_level
    return cv2.warpPerspective(dark, snap @ warp, size), snap @ to_level
