"""Telling ink from paper."""

import cv2
import numpy as np

from core.arrays import Image, weighted_median

FAINTEST_INK = 14  # of 255: anything lighter than this is paper, however clean the scan
RIDGE_SHARE = 0.5  # a stroke ends where it fades to this share of its own darkness


def darkness(grey: Image, window: int) -> Image:
    """How much darker each pixel is than the paper around it: 0 for paper, 255 for black.

    `window` is wider than any stroke. Wider dark areas (borders, shadows) count as paper.
    """
    step = max(1, window // 6)
    small = cv2.resize(grey, _shrunk(grey, step), interpolation=cv2.INTER_AREA)
    side = max(3, window // step) | 1
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    too_dark = paper < 0.3 * np.quantile(paper, 0.9)
    # The darker neighbour's level, so that the edge of a shadow does not pass for a stroke.
    paper = cv2.erode(np.where(too_dark, 0, paper).astype(np.uint8), np.ones((3, 3), np.uint8))
    paper = cv2.resize(paper, grey.shape[::-1], interpolation=cv2.INTER_LINEAR)
    return cv2.divide(cv2.subtract(paper, grey), paper, scale=255)


def _shrunk(image: Image, step: int) -> tuple[int, int]:
    return max(1, image.shape[1] // step), max(1, image.shape[0] // step)


def ink_mask(dark: Image, reach: int = 5) -> Image:
    """Ink as 1, judged against each stroke's own darkness, `reach` pixels around.

    One global threshold would fatten dark ink until loops close, and break faint ink.
    """
    counts: Image = cv2.calcHist([dark], [0], None, [256], [0, 256]).ravel()
    shades = np.arange(256)
    grain = weighted_median(shades, counts)
    floor = max(FAINTEST_INK, 3.5 * grain)
    inked = np.where(shades > 1.5 * floor, counts * shades, 0)
    if not inked.any():
        return np.zeros_like(dark)
    typical = weighted_median(shades, inked)
    floor = max(floor, 0.14 * typical)

    ridge = cv2.dilate(dark, np.ones((reach, reach), np.uint8))
    threshold = cv2.LUT(ridge, np.maximum(shades * RIDGE_SHARE, floor).astype(np.uint8))
    mask = (dark > threshold).view(np.uint8)
    count, labels = cv2.connectedComponents(mask)
    # Marks that are faint all over are show-through or dirt.
    firm = np.zeros(count, np.uint8)
    firm[labels[dark > max(1.5 * floor, 0.35 * typical)].astype(int)] = 1
    return keep_components(mask, labels, firm)


def keep_components(mask: Image, labels: Image, keep: Image) -> Image:
    """Clear in place the components of `mask` whose entry in `keep` is zero."""
    inked = np.flatnonzero(mask.view(bool))
    mask.ravel()[inked] = keep[labels.ravel()[inked]]
    return mask


def writing_height(mask: Image) -> float | None:
    """The height of the writing's body, in pixels; None on a blank page.

    The heights of connected marks shrink where faint ink breaks, so they are only a first guess.
    Marks are then joined along the line, and the vertical spread of their ink is measured.
    """
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, np.ones((2, 2), np.uint8)))
    width, height, area = stats[1:, 2:].T
    marks = (height >= 6) & (height < 10 * width)
    if not marks.any():
        return None
    guess = weighted_median(height[marks], _capped(area[marks]))
    joined = cv2.dilate(mask, np.ones((2, max(2, int(0.5 * guess))), np.uint8))
    # In short lengths, so that touching lines do not chain.
    joined[:, :: max(4, int(3 * guess))] = 0
    inked = np.flatnonzero((mask & joined).view(bool))
    chunk: Image = cv2.connectedComponents(joined)[1].ravel()[inked]
    y = inked // mask.shape[1]
    ink = np.maximum(np.bincount(chunk), 1)
    spread = np.sqrt(np.bincount(chunk, (y - (np.bincount(chunk, y) / ink)[chunk]) ** 2) / ink)
    tall = spread > guess / 8
    if not tall.any():
        return guess
    # Several quantiles, since a median alone jumps with the resolution.
    shares, weights = np.linspace(0.25, 0.65, 9), _capped(ink[tall])
    usual = np.quantile(spread[tall], shares, weights=weights, method="inverted_cdf").mean()
    return min(3.65 * float(usual), 1.6 * guess, 3.5 * _stroke_spacing(mask))


def _stroke_spacing(mask: Image) -> float:
    """How far apart the closer strokes lie, one above another. Touching lines leave it be."""
    columns = np.ascontiguousarray(mask[:, ::4].T)
    column, top = np.nonzero(columns[:, 1:] > columns[:, :-1])
    steps = np.diff(top)[np.diff(column) == 0]
    return float(np.quantile(steps, 0.25)) if len(steps) > 200 else np.inf


def _capped(weights: Image) -> Image:
    """A frame or a smudge must not outvote the writing."""
    return np.minimum(weights, np.quantile(weights, 0.95))


def without_blots(mask: Image, unit: float) -> Image:
    """Drop specks, and areas far wider than a stroke, such as punch holes."""
    side = int(0.6 * unit) | 1
    cores = cv2.erode(mask, np.ones((side, side), np.uint8), borderValue=0)
    if cores.any():
        mask = mask & (cv2.dilate(cores, np.ones((2 * side, 2 * side), np.uint8)) == 0)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return keep_components(mask, labels, stats[:, cv2.CC_STAT_AREA] >= (0.08 * unit) ** 2)


def opened_ink_mask(dark: Image, zoom: float = 1.0) -> Image:
    """`ink_mask`, sharpened where the pen is so broad that loops show only as paler spots.

    An image that was enlarged by `zoom` has only noise in its finest detail, so that is smoothed.
    """
    mask = ink_mask(dark)
    outline = cv2.countNonZero(
        mask - cv2.erode(mask, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    )
    width = 1.8 * cv2.countNonZero(mask) / max(1, outline)
    strength = min((width - 4) / 1.2, 2)
    if strength <= 0:
        return mask
    noise = 0.75 * strength * float(np.clip(zoom - 1, 0, 1))
    dark = cv2.GaussianBlur(dark, (0, 0), noise) if noise > 0.3 else dark
    blurred = cv2.GaussianBlur(dark, (0, 0), 2.5 + noise)
    return ink_mask(
        cv2.addWeighted(dark, 1 + strength, blurred, -strength, 0), reach=7 - 2 * (noise > 0.3)
    )
