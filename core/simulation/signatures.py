"""Synthetic signatures, and printed pages to sign. They are never evidence of accuracy."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter1d

from core.arrays import Floats, Image
from core.exhibit import MM_PER_INCH, PenPage, ScanPage, Stroke
from core.ink.frame import scaling, shift, transform, turning
from core.ink.strokes import arc_length, bounds, interpolate
from core.simulation.pages import as_scan
from core.simulation.synthesis import SAMPLES_PER_SECOND, UNITS_PER_MM, write_text

DPI = 300
SIZE, HASTE = 1.35, 1.8  # against the same hand's running text
VARIES, STRAYS = 0.03, 0.06  # a signer's and an imitator's wander, against the signature's height


def sign(name: str, signer: int, rng: np.random.Generator, imitated: bool = False) -> PenPage:
    """One signing of `name`, with a flourish under it. An imitation is slow, and wavers."""
    strokes = list(write_text(name, signer, rng).strokes)
    (left, top), (right, bottom) = bounds(strokes)
    height, habit = bottom - top, np.random.default_rng(signer)
    u = np.linspace(0, 1, 60)
    sag = habit.uniform(0.15, 0.3) * np.sin(np.pi * u**0.8) + habit.uniform(0, 0.2) * u - 0.2
    flourish = np.column_stack([right + (left - right) * 0.85 * u, bottom + height * sag])
    start = np.asarray(strokes[-1].t)[-1] + 0.15
    strokes.append(Stroke(flourish, start + 0.6 * u, 0.2 + 0.45 * np.sin(np.pi * u**0.7)))
    wander = STRAYS if imitated else VARIES
    fineness = np.repeat([1, 3.5], 8)  # the whole wanders, and each letter by less
    waves, phases = rng.normal(0, 2.5 * fineness / height, (2, 16)), rng.uniform(0, 2 * np.pi, 16)
    pulls = rng.normal(0, wander * height / 2 / np.sqrt(fineness)[:, None], (16, 2))
    lie = turning(rng.normal(-4, 1.2)) @ scaling(*SIZE * rng.lognormal(0, 0.04, 2))
    made = []
    for stroke in strokes:
        xy = transform(lie, stroke.xy + np.sin(stroke.xy @ waves + phases) @ pulls)
        made.append(Stroke(xy.round(1), np.asarray(stroke.t) / HASTE, stroke.pressure))
    return PenPage(tuple(_drawn_slowly(s, rng) if imitated else s for s in made), UNITS_PER_MM)


def _drawn_slowly(stroke: Stroke, rng: np.random.Generator) -> Stroke:
    """At an even speed and pressure, three times as long."""
    start, stop = 3 * np.asarray(stroke.t)[[0, -1]]
    t = np.linspace(start, stop, int((stop - start) * SAMPLES_PER_SECOND) + 3)
    along = arc_length(stroke.xy)
    xy = interpolate(np.linspace(0, along[-1], len(t)), along, stroke.xy)
    shake = gaussian_filter1d(rng.normal(0, 1, (len(t), 3)), 2, axis=0)
    return Stroke((xy + 0.16 * UNITS_PER_MM * shake[:, :2]).round(1), t, 0.7 + 0.1 * shake[:, 2])


def scan_of(signature: PenPage, rng: np.random.Generator) -> ScanPage:
    """On white paper, closely cropped."""
    grey = as_scan(signature, rng, DPI).grey[60:-60, 60:-60]
    return ScanPage(cv2.convertScaleAbs(grey, alpha=255 / 232), DPI)


def printed_page(
    size_mm: tuple[float, float],
    text: Sequence[tuple[float, float, str]],
    lines: Sequence[tuple[float, float, float]],
    points: float = 10.5,
) -> ScanPage:
    """`text` starts at (x, y), and each of `lines` is (x, y, length), all in millimetres."""
    per_mm = DPI / MM_PER_INCH
    picture = Picture.new("L", (round(size_mm[0] * per_mm), round(size_mm[1] * per_mm)), 255)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(points * DPI / 72)
    for x, y, words in text:
        draw.text((x * per_mm, y * per_mm), words, 25, font)
    for x, y, length in lines:
        draw.line((per_mm * np.array([x, y, x + length, y])).tolist(), 25, 3)
    return ScanPage(np.array(picture), DPI)


def pasted(
    page: ScanPage,
    ink: Image,
    at_mm: Floats | tuple[float, float],
    zoom: float = 1,
    degrees: float = 0,
) -> ScanPage:
    """The page with a picture of ink on white laid over it, its middle at this place."""
    middle = np.array(at_mm) * (page.dpi or DPI) / MM_PER_INCH
    placed = (
        shift(*middle) @ turning(degrees) @ scaling(zoom) @ shift(*-np.array(ink.shape[::-1]) / 2)
    )
    laid = cv2.warpAffine(ink, placed[:2], page.grey.shape[::-1], borderValue=(255,))
    return replace(page, grey=cv2.multiply(page.grey, laid, scale=1 / 255))
