"""Plane transforms, and the angle at which a page's lines run."""

from collections.abc import Callable

import cv2
import numpy as np

from core.arrays import Floats, Ints

SINGLE_KD_TREE = 4
MAX_SKEW = 13.0  # degrees


def transform(matrix: Floats, xy: Floats) -> Floats:
    """Points (n, 2) through a 3 x 3 projective matrix."""
    mapped = xy @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def scaling(x: float, y: float | None = None) -> Floats:
    """A 3 x 3 matrix. Without `y`, both axes are scaled alike."""
    return np.diag([x, x if y is None else y, 1.0])


def shift(x: float, y: float) -> Floats:
    """A 3 x 3 matrix."""
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def turning(degrees: float, mirrored: bool = False) -> Floats:
    """Mirror left to right if asked, then turn clockwise (y points down)."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ scaling(-1 if mirrored else 1, 1)


def skew(xy: Floats, unit: float) -> float:
    """Degrees clockwise that level the lines: the turn that stacks ink into the sharpest rows."""
    xy = xy[:: max(1, len(xy) // 12_000)]
    if np.ptp(xy[:, 0]) < 8 * unit:  # a word or two has no line to speak of
        return 0.0

    def sharpness(degrees: float) -> float:
        rows = xy @ turning(degrees)[1, :2] / (unit / 8)
        counts = np.bincount((rows - rows.min()).astype(int))
        return float(np.sum(np.convolve(counts, [1, 2, 3, 2, 1]).astype(float) ** 2))

    coarse = max(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 1.0), key=sharpness)
    return float(max(coarse + np.arange(-0.8, 0.81, 0.1), key=sharpness))


def nearest_finder(points: Floats) -> Callable[[Floats], Ints]:
    """A function from positions (m, 2) to the rows of the nearest of `points`, (n, 2).

    OpenCV's exact k-d tree, since importing SciPy's takes longer than tracing a page.
    """
    held = points.astype(np.float32)
    tree = cv2.flann.Index(held, {"algorithm": SINGLE_KD_TREE})

    def nearest(xy: Floats, _alive: Floats = held) -> Ints:  # the tree does not own its points
        return (
            tree.knnSearch(xy.astype(np.float32), 1, params={"checks": -1})[0].ravel().astype(int)
        )

    return nearest
