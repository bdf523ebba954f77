"""One signature as centre lines, the form in which a scan and a pen record meet."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.arrays import Box, Floats, Image, Ints, unit_rows
from core.exhibit import Kind, Stroke
from core.ink.centre_lines import centre_lines
from core.ink.clean import ink_mask
from core.ink.draw import draw_strokes
from core.ink.frame import scaling, shift, transform
from core.ink.paths import resampled, tangents
from core.ink.views import all_of, ink_points, inked_region, resized

TRACED_SIZE = 90  # pixels to the signature's size, in the image that is traced
PEN_WIDTH = 4.0  # pixels in that image: a ballpoint's line, so that loops close as on paper
FEWEST_POINTS = 40  # of centre line; fewer is a dot or a tick


@dataclass(frozen=True, eq=False)
class Signature:
    """Its frame has the middle of the ink at the origin, and the ink's `size_of` as the unit."""

    kind: Kind
    xy: Floats  # (n, 2), evenly spaced along paths between junctions
    path: Ints  # (n,), ascending
    to_frame: Floats  # 3 x 3, from the page
    dark: Image  # the image that was traced: 0 for paper
    to_dark: Floats  # 3 x 3, from the page
    units_per_mm: float | None = None  # of the page
    strokes: tuple[Stroke, ...] = ()  # of a pen record, in the page's units
    crossed: float = 0.0  # the share of its line that runs through print
    coarse: bool = False  # a scan with too few pixels or tones to show its line

    @property
    def on_page(self) -> Floats:
        return transform(np.linalg.inv(self.to_frame), self.xy)

    @property
    def box(self) -> Box:
        """Around the ink, in the page's own coordinates."""
        xy = self.on_page
        left, top, right, bottom = np.r_[xy.min(axis=0), xy.max(axis=0)].tolist()
        return left, top, right, bottom

    @property
    def page_units(self) -> float:
        """Pixels or pen units to one unit of the frame."""
        return float(abs(np.linalg.det(self.to_frame[:2, :2])) ** -0.5)


def sampled(image: Image, xy: Floats) -> Floats:
    """(n,): the image at these points, between its pixels too."""
    # `remap` takes no side above 32,767.
    parts = np.array_split(xy.astype(np.float32)[None], len(xy) // 30_000 + 1, axis=1)
    edge = cv2.BORDER_REPLICATE
    return np.hstack([cv2.remap(image, p, None, cv2.INTER_LINEAR, None, edge) for p in parts])[0]


def standardised(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-9)


def size_of(xy: Floats) -> float:
    """The geometric mean of the ink's two spreads, kept from 0 for a flat signature."""
    narrow, wide = np.linalg.eigvalsh(np.cov(xy.T, bias=True))
    return float((wide * (max(narrow, 0) + 0.03 * wide)) ** 0.25)


def from_darkness(dark: Image, to_dark: Floats, units_per_mm: float | None) -> Signature | None:
    """The signature that is all the ink of an image, which `to_dark` maps the page onto."""
    mask = ink_mask(dark)
    if cv2.countNonZero(mask) < FEWEST_POINTS:
        return None
    size = size_of(ink_points(mask))
    region = inked_region(mask, np.eye(3), size / 6 + 4, all_of(dark))
    traced, to_traced = resized(dark, region, min(TRACED_SIZE / size, 6))
    return _traced("scan", traced, to_traced @ to_dark, units_per_mm)


def from_strokes(
    strokes: Sequence[Stroke], upright: Floats, units_per_mm: float | None
) -> Signature | None:
    """Pen data is drawn and traced like a scan, so that both have the same artefacts."""
    if not strokes:
        return None
    lines = [transform(upright, stroke.xy) for stroke in strokes]
    xy = np.concatenate(lines)
    extent = float(np.ptp(xy, axis=0).max())
    if not extent:
        return None
    path = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    size = max(size_of(resampled(xy, path, extent / 200)[0]), extent / 25)
    zoom = TRACED_SIZE / size
    grey, origin = draw_strokes([Stroke(_rounded(line)) for line in lines], zoom, PEN_WIDTH)
    return _traced("pen", ~grey, scaling(zoom) @ shift(*-origin) @ upright, units_per_mm, strokes)


def _rounded(xy: Floats) -> Floats:
    """Four-point subdivision: a fast stroke has few samples, but the pen made no corners."""
    for _ in range(2 if len(xy) > 2 else 0):
        padded = np.pad(xy, ((1, 1), (0, 0)), "edge")
        middles = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        xy = np.insert(xy, np.arange(1, len(xy)), middles, axis=0)
    return xy


def _traced(
    kind: Kind,
    dark: Image,
    to_dark: Floats,
    units_per_mm: float | None,
    strokes: Sequence[Stroke] = (),
) -> Signature | None:
    sharp, dark = dark, cv2.GaussianBlur(dark, (0, 0), 0.9)
    xy, path = centre_lines(ink_mask(dark))
    if len(xy) < FEWEST_POINTS:
        return None
    xy = _centred(dark, xy, path)
    size = size_of(xy)
    to_frame = scaling(1 / size) @ shift(*-xy.mean(axis=0))
    return Signature(
        kind,
        transform(to_frame, xy).astype(np.float32),
        path,
        to_frame @ to_dark,
        sharp,
        to_dark,
        units_per_mm,
        tuple(strokes),
    )


def _centred(dark: Image, xy: Floats, path: Ints) -> Floats:
    """The points moved to the middle of their ink, to a fraction of a pixel."""
    offsets = np.arange(-5.0, 5.5)
    normal = unit_rows(tangents(xy, path))[:, ::-1] * (-1, 1)
    profiles = np.array([sampled(dark, xy + offset * normal) for offset in offsets]) + 1e-3
    near = profiles * np.exp(-0.5 * (offsets[:, None] / 3) ** 2)
    middle = np.clip(offsets @ near / near.sum(axis=0), -1, 1)
    return xy + middle[:, None] * normal
