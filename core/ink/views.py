"""Parts of a scan at other sizes and angles, each with the transform from the page to it."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.area import Area, corners
from core.arrays import Floats, Image
from core.ink.frame import scaling, shift, transform

Region = tuple[int, int, int, int]  # left, top, right, bottom, in the page's pixels


def all_of(image: Image) -> Region:
    return 0, 0, image.shape[1], image.shape[0]


def pixels_in(region: Region) -> int:
    """At least 1."""
    return max(1, (region[2] - region[0]) * (region[3] - region[1]))


def around(xy: Floats, margin: float, within: Region) -> Region:
    """The part of `within` that holds the points, (n, 2), with a margin."""
    left, top = np.clip(xy.min(axis=0) - margin, within[:2], within[2:]).astype(int).tolist()
    right, bottom = np.clip(xy.max(axis=0) + margin, within[:2], within[2:]).astype(int).tolist()
    return left, top, right, bottom


def ink_points(mask: Image) -> Floats:
    """(n, 2): x and y of each pixel that is set."""
    return cv2.findNonZero(mask).reshape(-1, 2).astype(float)


def inked_region(mask: Image, to_mask: Floats, margin: float, within: Region) -> Region:
    """The part of `within` that holds a mask's ink, with a margin in the mask's pixels."""
    left, top, columns, rows = cv2.boundingRect(mask)
    box = left - margin, top - margin, left + columns + margin, top + rows + margin
    return around(transform(np.linalg.inv(to_mask), corners(box)), 0, within)


def resized(image: Image, region: Region, zoom: float) -> tuple[Image, Floats]:
    """A region of an image at another size, and the transform from the image to it."""
    left, top, right, bottom = region
    size = max(1, round((right - left) * zoom)), max(1, round((bottom - top) * zoom))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    part = cv2.resize(image[top:bottom, left:right], size, interpolation=method)
    stretch = scaling(size[0] / (right - left), size[1] / (bottom - top))
    return part, shift(-0.5, -0.5) @ stretch @ shift(0.5 - left, 0.5 - top)


def covered(areas: Sequence[Area | Floats], to_image: Floats, shape: tuple[int, ...]) -> Image:
    """A mask of 0 and 1 of these areas or outlines of the page."""
    mask = np.zeros(shape[:2], np.uint8)
    for area in areas:
        outline = transform(to_image, area if isinstance(area, np.ndarray) else corners(area))
        cv2.fillPoly(mask, [np.rint(outline.clip(-3e4, 3e4)).astype(np.int32)], 1)
    return mask


def warped(image: Image, to_image: Floats, level: Floats, region: Region) -> tuple[Image, Floats]:
    """Apply `level`, a transform of the page, to an image of it, and keep the part in `region`."""
    if np.allclose(level, np.eye(3)):
        return image, to_image
    to_level = scaling(to_image[0, 0], to_image[1, 1]) @ level
    outline = transform(to_level, corners(region))
    to_level = shift(*-outline.min(axis=0)) @ to_level
    warp = to_level @ np.linalg.inv(to_image)
    # A whole-pixel shift keeps a quarter turn free of blur.
    snap = shift(*(np.rint(warp[:2, 2] / warp[2, 2]) - warp[:2, 2] / warp[2, 2]))
    size = tuple(np.ceil(np.ptp(outline, axis=0)).astype(int) + 1)
    if np.allclose(level[2], (0, 0, 1), atol=1e-12):
        return cv2.warpAffine(image, (snap @ warp)[:2], size), snap @ to_level
    return cv2.warpPerspective(image, snap @ warp, size), snap @ to_level
