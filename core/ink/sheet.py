"""Finding the sheet of paper in a photograph, and the view of it from straight above."""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Floats, Image, unit_rows
from core.ink.clean import FAINTEST_INK
from core.ink.frame import scaling, shift, transform

SIDE = 320  # pixels along the longer side of the image that is searched
SMALLEST_SHEET = 0.15  # of the image
EDGE_STEP = 0.12  # the paper is brighter than what lies beside it by this much, as a logarithm
INSET = 1.5  # pixels of the searched image, which keeps the edge's own shadow out
STRAY_MARKS = 2500  # pixels, so that a few marks on the table do not outvote a blank sheet
FOCAL_LENGTH = 0.65  # of a phone's main camera, in image diagonals
SQUARE_ENOUGH = np.sin(np.radians(2))


def find_sheet(grey: Image, dark: Image) -> tuple[Floats, Floats] | None:
    """The outline of the paper, and the transform that undoes its perspective.

    `dark` is its darkness. A shadow or a white label has edges too, but writing beyond them.
    """
    step = max(1, round(max(grey.shape) / SIDE))
    if min(grey.shape) < 20 * step:
        return None
    small = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    blank = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    light = np.log(blank.astype(np.float32) + 20)
    if np.ptp(np.quantile(light, [0.02, 0.9])) < EDGE_STEP:
        return None
    shapes = [corners for hull in _candidates(light) if (corners := _corners(hull)) is not None]
    found = [(*_merit(light, corners), corners) for corners in shapes]
    to_grey = shift(-0.5, -0.5) @ scaling(step) @ shift(0.5, 0.5)
    for seen, _, corners in sorted(found, key=lambda f: f[:2], reverse=True)[:6]:
        if not seen:
            break
        edges = [transform(to_grey, _edge(light, *side)) for side in _sides(corners)]
        outline = np.concatenate(edges)
        if _share_outside(dark, outline, 8 * step) < (0.2 if seen > 2 else 0.02):
            return outline, _from_above(_crossings(edges), grey.shape) if seen == 4 else np.eye(3)
    return None


def _candidates(light: Floats) -> Iterator[Floats]:
    """Convex outlines of bright regions, of even regions, and of pairs that a shadow may part."""
    slope = cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    levels = np.linspace(np.quantile(light, 0.02), np.quantile(light, 0.9), 7)[1:-1]
    for mask in [light > level for level in levels] + [slope < limit for limit in (0.05, 0.12)]:
        solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        outlines, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        large = [o for o in outlines if cv2.contourArea(o) > 0.03 * light.size][:5]
        for points in [*large, *map(np.concatenate, combinations(large, 2))]:
            hull = cv2.convexHull(points).reshape(-1, 2).astype(np.float32)
            if cv2.contourArea(hull) > SMALLEST_SHEET * light.size:
                yield hull


def _corners(hull: Floats) -> Floats | None:
    """The four corners of a hull that has about that shape, clockwise from the top left."""
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull[:, None], 4).reshape(-1, 2).astype(np.float32)
    if len(corners) != 4 or cv2.contourArea(corners) > 1.06 * cv2.contourArea(hull):
        return None
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    top = np.argmax(unit_rows(np.roll(corners, -1, axis=0) - corners)[:, 0])
    return np.roll(corners, -top, axis=0)


def _sides(corners: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Points along each side, and the direction into the sheet."""
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        yield np.linspace(start, end, 43)[1:-1], unit_rows(end - start)[::-1] * (-1, 1)


def _light_at(light: Floats, xy: Floats) -> Floats:
    where = xy.reshape(1, -1, 2).astype(np.float32)
    values: Image = cv2.remap(light, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(xy.shape[:-1])


def _share_on_edge(light: Floats, points: Floats, inward: Floats) -> float | None:
    """How much of a side has paper on one hand only. None where the sheet runs off the image."""
    contrast = _light_at(light, points + 5 * inward) - _light_at(light, points - 3 * inward)
    share = float(np.mean(contrast > EDGE_STEP))
    margin = np.minimum(points, np.array(light.shape[::-1]) - 1 - points).min(axis=1)
    return share if share > 0.7 or np.median(margin) >= 3 else None


def _merit(light: Floats, corners: Floats) -> tuple[int, float]:
    """How many sides are edges of paper, and the area less a penalty for a loose fit.

    Nothing if another side lies anywhere but on the image's frame.
    """
    shares = [s for side in _sides(corners) if (s := _share_on_edge(light, *side)) is not None]
    if not shares or min(shares) < 0.3 or np.mean(shares) < 0.75:  # glare may hide much of one
        return 0, 0.0
    return len(shares), cv2.contourArea(corners) * float(np.mean(shares)) ** 2


def _edge(light: Floats, points: Floats, inward: Floats) -> Floats:
    """A side's points moved to just inside the paper's edge, or out past the image's frame."""
    if _share_on_edge(light, points, inward) is None:
        return points - 4 * inward
    depths = np.arange(-4, 9, 0.25)
    across = _light_at(light, points[:, None] + depths[:, None] * inward)
    depth = depths[4:-4][np.argmax(across[:, 8:] - across[:, :-8], axis=1)]
    depth = np.median(sliding_window_view(np.pad(depth, 2, "reflect"), 5), axis=1)
    return points + (depth + INSET)[:, None] * inward


def _crossings(edges: list[Floats]) -> Floats:
    """The corners at which straight lines through the edges meet."""
    fits = [cv2.fitLine(e.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel() for e in edges]
    lines = np.array([[-dy, dx, x * dy - y * dx] for dx, dy, x, y in fits], float)
    corners = np.cross(np.roll(lines, 1, axis=0), lines)
    return corners[:, :2] / corners[:, 2:]


def _share_outside(dark: Image, outline: Floats, rim: int) -> float:
    """The share of firm marks beyond the outline, leaving out the shadow along its `rim`."""
    polygon = (outline / 2).astype(np.int32)
    dark = dark[::2, ::2]
    zone = cv2.polylines(np.zeros(dark.shape, np.uint8), [polygon], True, 2, rim)
    cv2.fillPoly(zone, [polygon], 1)
    ink = max(0.55 * np.quantile(dark[zone == 1], 0.9997), 2 * FAINTEST_INK) + FAINTEST_INK
    # Writing stands out from bare paper, where a table's grain only stands out from more grain.
    grain = cv2.medianBlur(np.ascontiguousarray(dark), 55)
    firm = (dark > ink) & (cv2.dilate(grain, np.ones((55, 55), np.uint8)) < 0.15 * ink)
    outside, inside = np.count_nonzero(firm[zone == 0]), np.count_nonzero(dark[zone == 1] > ink)
    return float(outside / (outside + inside + STRAY_MARKS))


def _from_above(corners: Floats, shape: tuple[int, ...]) -> Floats:
    """The sheet's proportions follow from a pinhole camera (Zhang and He, 2007)."""
    sides = np.roll(corners, -1, axis=0) - corners
    along = unit_rows(sides)
    if np.abs((along * np.roll(along, 1, axis=0)).sum(axis=1)).max() < SQUARE_ENOUGH:
        return np.eye(3)
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    view = cv2.getPerspectiveTransform(square, corners.astype(np.float32))
    rays = (
        scaling(1 / (FOCAL_LENGTH * np.hypot(shape[0], shape[1])))
        @ shift(-shape[1] / 2, -shape[0] / 2)
        @ view
    )
    aspect = np.linalg.norm(rays[:, 0]) / np.linalg.norm(rays[:, 1])
    height = np.sqrt(cv2.contourArea(corners.astype(np.float32)) / aspect)
    flat = scaling(aspect * height, height) @ np.linalg.inv(view)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    depth = (
        np.array([[left, top, 1], [right, top, 1], [left, bottom, 1], [right, bottom, 1]]) @ flat[2]
    )
    return flat / depth.mean() if depth.min() > depth.max() / 3 else np.eye(3)
