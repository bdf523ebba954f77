"""Simulated scans and simulated disguise, for fitting, validation and the sample cases."""

from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np

from core.arrays import Floats, Image
from core.exhibit import MM_PER_INCH, PenPage, ScanPage
from core.ink.draw import draw_strokes
from core.ink.frame import transform


def cloud(shape: tuple[int, ...], grain: float, rng: np.random.Generator) -> Image:
    """Smooth noise of about unit spread, which changes over `grain` pixels."""
    coarse = rng.standard_normal([int(side / grain) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def inked(drawing: Image, width: float, unevenness: float, rng: np.random.Generator) -> Image:
    """Darkness of a black-on-white drawing as a pen would lay it: blurred, and fading in places."""
    flow = np.clip(1 - unevenness * (0.5 + cloud(drawing.shape, 3.5 * width, rng)), 0.04, 1.15)
    return cv2.GaussianBlur(~drawing * flow, (0, 0), rng.uniform(0.25, 0.4) * width)


def as_scan(page: PenPage, rng: np.random.Generator, dpi: float = 200) -> ScanPage:
    """Pen data drawn as a scan of ballpoint on paper. The page must know its scale."""
    if page.units_per_mm is None:
        raise ValueError("A page needs a scale to be drawn at a resolution.")
    width = rng.uniform(0.3, 0.4) * dpi / MM_PER_INCH
    drawing, _ = draw_strokes(page.strokes, dpi / MM_PER_INCH / page.units_per_mm, width)
    drawing = np.pad(drawing, int(dpi / 3), constant_values=255)
    paper = 243 + 1.5 * cloud(drawing.shape, dpi, rng) + 1.5 * cloud(drawing.shape, 2, rng)
    grey = paper * (1 - 0.85 * inked(drawing, width, 0.12, rng) / 255)
    return ScanPage(np.clip(grey, 0, 255).astype(np.uint8), dpi)


@dataclass(frozen=True)
class Disguise:
    """What a writer most readily changes. `drift` is the baseline's wander, as a slope."""

    shear: float = 0.0
    width: float = 1.0
    height: float = 1.0
    drift: float = 0.0
    warp: float = 0.0  # strain that changes from letter to letter, and so alters their shapes

    @classmethod
    def random(cls, rng: np.random.Generator) -> Disguise:
        width, height = np.exp(rng.uniform(np.log(0.75), np.log(1.35), 2))
        return cls(rng.choice([-1, 1]) * rng.uniform(0.2, 0.5), width, height, rng.uniform(0, 0.06))

    @classmethod
    def unforeseen(cls, rng: np.random.Generator) -> Disguise:
        """Stronger than `random`, and of a further kind. For validation, never for fitting."""
        width = rng.choice([rng.uniform(0.62, 0.75), rng.uniform(1.35, 1.55)])
        return cls(
            rng.choice([-1, 1]) * rng.uniform(0.5, 0.65), width, 1, rng.uniform(0.06, 0.1), 0.15
        )

    def ripple(self, x: Floats, y: Floats, span: float) -> Floats:
        """How far ink has moved sideways, on a page `span` wide."""
        wave = span / 110
        return self.warp * wave * np.sin((x + y) / wave)

    @property
    def matrix(self) -> Floats:
        return np.array(
            [[self.width, -self.shear * self.height, 0], [0, self.height, 0], [0, 0, 1]]
        )

    def wander(self, x: Floats, span: float) -> Floats:
        """How far the baseline has moved at each x of a page `span` wide."""
        wave = span / 12
        return self.drift * wave * np.sin(x / wave)


def disguise[AnyPage: ScanPage | PenPage](
    page: AnyPage, how: Disguise | np.random.Generator
) -> AnyPage:
    """The page with its slant, proportions and baseline changed."""
    how = how if isinstance(how, Disguise) else Disguise.random(how)
    changed = _disguised_pen(page, how) if isinstance(page, PenPage) else _disguised_scan(page, how)
    return cast(AnyPage, changed)


def _disguised_pen(page: PenPage, how: Disguise) -> PenPage:
    lines = [transform(how.matrix, stroke.xy) for stroke in page.strokes]
    span = np.ptp(np.concatenate(lines)[:, 0])
    for line in lines:
        line[:, 0] += how.ripple(line[:, 0], line[:, 1], span)
        line[:, 1] += how.wander(line[:, 0], span)
    moved = (replace(stroke, xy=xy) for stroke, xy in zip(page.strokes, lines, strict=True))
    return PenPage(tuple(moved), page.units_per_mm)


def _disguised_scan(page: ScanPage, how: Disguise) -> ScanPage:
    rows, columns = page.grey.shape
    corners = transform(how.matrix, np.array([[0, 0], [columns, 0], [0, rows], [columns, rows]]))
    (left, _), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    margin = how.drift * (right - left) / 12
    x = np.arange(left, right, dtype=np.float32)[None, :]
    y = np.arange(-margin, bottom + margin, dtype=np.float32)[:, None]
    y = (y - how.wander(x, right - left)).astype(np.float32)
    x = x - how.ripple(x, y, float(right - left))
    source = ((x + how.shear * y) / how.width).astype(np.float32), y / np.float32(how.height)
    paper = float(np.median(page.grey))
    return replace(page, grey=cv2.remap(page.grey, *source, cv2.INTER_LINEAR, borderValue=paper))
