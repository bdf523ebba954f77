"""A region of a page: a box along the page's own axes, or a box that was drawn on a turned view."""

import numpy as np

from core.arrays import Bools, Box, Floats

Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]  # the corners of a convex region, in order around it
Area = Box | Quad


def corners(area: Area) -> Floats:
    """The area's outline, (4, 2), in the page's own coordinates."""
    given = np.array(area, float)
    return given if given.ndim == 2 else given[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def enclosing_box(area: Area) -> Box:
    """The least box along the page's axes that holds the area."""
    outline = corners(area)
    left, top, right, bottom = np.r_[outline.min(axis=0), outline.max(axis=0)].tolist()
    return left, top, right, bottom


def inside(xy: Floats, area: Area) -> Bools:
    """Which of the points, (n, 2), lie in the area or on its edge."""
    outline = corners(area)
    edges, offsets = np.roll(outline, -1, axis=0) - outline, xy[:, None] - outline
    side = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    # The box settles it for an area with no width, whose edges have no sides.
    boxed = ((xy >= outline.min(axis=0)) & (xy <= outline.max(axis=0))).all(axis=1)
    return boxed & ((side >= 0).all(axis=1) | (side <= 0).all(axis=1))
