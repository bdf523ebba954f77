"""From a surveyed scan to a mask of its writing: flat, level and of one size."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.arrays import Floats, Image
from core.ink.centre_lines import UNIT
from core.ink.clean import darkness, ink_mask, opened_ink_mask, without_blots, writing_height
from core.ink.frame import skew, turning
from core.ink.rules import RULE_LENGTH, without_rules
from core.ink.survey import Survey
from core.ink.views import ink_points, inked_region, pixels_in, resized, warped

MAX_PIXELS = 16e6  # of the traced image


@dataclass(frozen=True, eq=False)
class ScannedInk:
    """Images with UNIT-high writing."""

    mask: Image
    dark: Image
    to_image: Floats  # from the page


def scanned_ink(page: Survey, upright: Floats, enlarge: float) -> ScannedInk | None:
    """`upright` turns the page, and `enlarge` scales it further. None if it holds no writing."""
    level = upright @ page.from_above
    mask = ink_mask(warped(page.dark, page.to_view, level, page.region)[0])
    if not mask.any():
        return None
    angle = skew(ink_points(mask), unit=max(mask.shape) / 80)
    level = turning(angle) @ level
    if abs(angle) > 0.5:
        mask = ink_mask(warped(page.dark, page.to_view, level, page.region)[0])
    if (height := writing_height(mask)) is None:
        return None

    # A rule that is cut short would pass for a stroke.
    region = inked_region(page.keep, page.to_view, (3 if page.ruled else 1) * height, page.region)
    zoom = enlarge * page.to_view[0, 0] * UNIT / height
    grey, to_image = resized(page.grey, region, min(zoom, np.sqrt(MAX_PIXELS / pixels_in(region))))
    dark = darkness(cv2.GaussianBlur(grey, (0, 0), 0.85), window=UNIT)
    keep = cv2.warpAffine(page.keep, (to_image @ np.linalg.inv(page.to_view))[:2], grey.shape[::-1])
    keep, _ = warped(keep, to_image, level, region)
    dark, to_image = warped(dark, to_image, level, region)

    def written(image: Image) -> Image:
        return cv2.multiply(image, keep, scale=1 / 255)

    mask = opened_ink_mask(written(dark), zoom)
    if page.ruled:
        length = int(RULE_LENGTH * UNIT)
        mask = without_rules(mask, dark, length, lambda bare: opened_ink_mask(written(bare), zoom))
    return ScannedInk(without_blots(mask, UNIT), written(dark), to_image)
