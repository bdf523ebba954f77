"""Shapes that recur exactly on a page. Type does that in any font, and a hand never does."""

import cv2
import numpy as np

from core.arrays import Bools, Floats, Image, thinned, unit_rows

REACH = 11  # pixels up and down from a point, and three quarters of it sideways: about a letter
LEAST_LINE = 21  # pixels of line in a patch; a plain stroke or two recurs in any writing
ALIKE = 0.96  # correlation
MOST_POINTS = 2500
PASTED = 0.3  # of the repeats: so many at one offset are a passage that is on the page twice


def repeats(dark: Image, text: Bools) -> tuple[Floats, Bools]:
    """(n, 2) points amid the `text` pixels, and whether the ink around each recurs elsewhere."""
    sharp = cv2.GaussianBlur(dark.astype(np.float32), (0, 0), 0.8)
    xy = _darkest_points(cv2.GaussianBlur(sharp, (0, 0), 1.5), text)
    if len(xy) < 2:
        return xy, np.zeros(len(xy), bool)
    steps = np.linspace(-REACH, REACH, 13)
    where = (xy[:, None] + np.dstack(np.meshgrid(0.75 * steps, steps)).reshape(-1, 2)).astype("f4")

    def sampled(image: Image) -> Image:
        return cv2.remap(image, where, None, cv2.INTER_LINEAR)

    patches = sampled(sharp)
    slopes = np.hypot(*(sampled(cv2.Sobel(sharp, -1, dx, 1 - dx, scale=1 / 8)) for dx in (0, 1)))
    line = slopes.mean(axis=1) * 3 * REACH**2 / (2 * patches.max(axis=1) + 1)
    xy, patches = xy[line > LEAST_LINE], patches[line > LEAST_LINE]
    patches = unit_rows(patches - patches.mean(axis=1, keepdims=True))
    likeness = patches @ patches.T - 2 * np.eye(len(xy), dtype=np.float32)
    recurs = likeness.max(axis=1, initial=0) > ALIKE
    if recurs.any():
        offsets = np.rint(np.abs(xy[likeness[recurs].argmax(axis=1)] - xy[recurs]) / 6)
        _, offset, counts = np.unique(offsets, axis=0, return_inverse=True, return_counts=True)
        recurs[recurs] = counts[offset] < max(PASTED * len(offsets), 10)
    return xy, recurs


def _darkest_points(blurred: Image, text: Bools) -> Floats:
    """Local maxima, to a fraction of a pixel, so that two copies of a letter are met alike."""
    peaks = text & (blurred == cv2.dilate(blurred, np.ones((5, 5), np.uint8)))
    y, x = thinned(np.argwhere(peaks[1:-1, 1:-1]) + 1, MOST_POINTS).T

    def vertex(before: Floats, after: Floats) -> Floats:
        return (after - before) / (2 * (2 * blurred[y, x] - before - after) + 1e-3)

    return np.column_stack(
        [
            x + vertex(blurred[y, x - 1], blurred[y, x + 1]),
            y + vertex(blurred[y - 1, x], blurred[y + 1, x]),
        ]
    )
