"""Taking ruled lines and boxes out from under the writing."""

import cv2
import numpy as np

from core.arrays import Floats, Image, Ints
from core.ink.clean import keep_components
from core.ink.paths import path_ends


def without_rules(mask: Image, dark: Image, length: int) -> Image:
    """Remove level and upright lines over `length` pixels long, and keep strokes that cross."""
    mask = _without_lines(mask, dark, length, upright=False)
    return _without_lines(mask, dark, length, upright=True)


def _without_lines(mask: Image, dark: Image, length: int, upright: bool) -> Image:
    def kernel(across: int, along: int) -> Image:
        return np.ones((along | 1, across | 1) if upright else (across | 1, along | 1), np.uint8)

    def opened(image: Image, across: int, along: int) -> Image:
        return cv2.morphologyEx(image, cv2.MORPH_OPEN, kernel(across, along), borderValue=0)

    band = opened(cv2.dilate(mask, kernel(3, 1)), 1, length)
    if not band.any():
        return mask
    band = cv2.dilate(band, kernel(3, length // 8))
    on_rule = mask & band
    run_starts = np.count_nonzero(np.diff(band, axis=int(upright)) == 1)
    thickness = max(1, round(np.count_nonzero(on_rule) / max(1, run_starts)))
    crossing = opened(mask, thickness + 3, 1)
    rule_shade = float(np.median(dark[on_rule.view(bool)]))
    darker = (dark > 1.4 * rule_shade + 25).view(np.uint8)
    kept = mask & (~band | crossing | darker)
    return _without_crumbs(kept, band)


def _without_crumbs(mask: Image, band: Image) -> Image:
    """Drop what is left of a rule: marks that lie wholly inside its band."""
    count, labels = cv2.connectedComponents(mask)
    leaves_band = np.zeros(count, np.uint8)
    leaves_band[labels[(mask & ~band).view(bool)]] = 1
    return keep_components(mask, labels, leaves_band)


def without_straight_lines(xy: Floats, path: Ints, length: float) -> tuple[Floats, Ints]:
    """Drop traced paths at any angle that are too long and straight for part of a letter."""
    first, last = path_ends(path)
    chord = np.hypot(*(xy[last] - xy[first]).T)
    travelled = np.bincount(path[1:], np.hypot(*np.diff(xy, axis=0).T) * (np.diff(path) == 0), len(first))
    keep = ~((chord > length) & (travelled < 1.03 * chord))[path]
    return xy[keep], path[keep]
