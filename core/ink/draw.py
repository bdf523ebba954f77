"""Drawing pen strokes and centre lines."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.arrays import Floats, Image
from core.exhibit import Stroke

SUBPIXEL_BITS = 4


def draw_strokes(strokes: Sequence[Stroke], scale: float, width: float) -> tuple[Image, Floats]:
    """Black lines `width` pixels wide on white, and the pen position of the top left pixel."""
    lines = [stroke.xy for stroke in strokes]
    points = np.concatenate(lines) if lines else np.zeros((1, 2))
    margin = (2 * width + 8) / scale
    origin = points.min(axis=0) - margin
    columns, rows = np.ceil((points.max(axis=0) + margin - origin) * scale).astype(int)
    image = np.zeros((rows, columns), np.uint8)
    fixed = [
        # A one-point stroke is a dot: its last point is repeated to give it a segment.
        np.rint((np.vstack([xy, xy[-1:]]) - origin) * scale * 2**SUBPIXEL_BITS).astype(np.int32)
        for xy in lines
    ]
    # OpenCV's smoothed lines come out a little wider than asked.
    cv2.polylines(image, fixed, False, 255, max(1, round(width - 1)), cv2.LINE_AA, SUBPIXEL_BITS)
    return ~image, origin


def splat(xy: Floats, lengths: Floats, rows: int, columns: int) -> Image:
    """Centre lines as a float image one pixel wide: each point spreads the length it stands for."""
    inside = (xy >= 0).all(axis=1) & (xy[:, 0] < columns - 1) & (xy[:, 1] < rows - 1)
    corner, part = np.divmod(xy[inside], 1)
    cell = corner[:, 1].astype(np.int64) * columns + corner[:, 0].astype(np.int64)
    (right, down), lengths = part.T, lengths[inside]
    shares = [(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down]
    cells = [cell, cell + 1, cell + columns, cell + columns + 1]
    image = np.bincount(np.concatenate(cells), (shares * lengths[None]).ravel(), rows * columns)
    return np.minimum(image, 1).astype(np.float32).reshape(rows, columns)
