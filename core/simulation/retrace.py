"""Centre lines as they might have come out with another pen on other paper."""

from typing import Literal

import cv2
import numpy as np
from skimage import filters  # lazy, so that screening never loads SciPy

from core.arrays import Floats, Image, Ints
from core.exhibit import Stroke
from core.ink.centre_lines import UNIT, centre_lines
from core.ink.clean import opened_ink_mask
from core.ink.draw import draw_strokes
from core.ink.paths import path_ends, renumbered
from core.simulation.pages import cloud, inked

Look = Literal["any pen", "broad pen", "fax", "black and white", "shaken"]


def as_strokes(xy: Floats, path: Ints) -> tuple[Stroke, ...]:
    """Each path of centre lines as a pen stroke."""
    return tuple(Stroke(line) for line in np.split(xy, path_ends(path)[0][1:]))


def retraced(
    xy: Floats, path: Ints, rng: np.random.Generator, look: Look = "any pen"
) -> tuple[Floats, Ints]:
    """Draw lines in the level frame with a random pen, broad or failing, and trace them again."""
    zoom, width = UNIT * rng.uniform(0.8, 1.1), rng.uniform(2, 4.6)
    unevenness = rng.uniform(0, 0.72) ** 1.5
    if look == "broad pen":
        zoom, width, unevenness = UNIT * rng.uniform(0.6, 0.95), 4.5, unevenness / 4
    drawing, origin = draw_strokes(as_strokes(xy, path), zoom, width)
    dark = inked(drawing, width, unevenness, rng)
    dark *= 1 + rng.uniform(0, 0.2) * cloud(dark.shape, 2.5, rng)
    dark = cv2.GaussianBlur(np.clip(dark, 0, 255).astype(np.uint8), (0, 0), 0.7)
    if look == "fax":
        dark = _faxed(dark, rng)
    elif look == "black and white":
        dark = _thresholded(dark, rng)
    elif look == "shaken":
        dark = cv2.GaussianBlur(dark, (0, 0), rng.uniform(1, 3), sigmaY=rng.uniform(1, 3))
    traced, traced_path = centre_lines(opened_ink_mask(dark))
    if len(traced) < len(xy) / 3:  # too faint to be read at all
        return xy, path
    return (traced / zoom + origin).astype(np.float32), renumbered(traced_path)


def _faxed(dark: Image, rng: np.random.Generator) -> Image:
    """In black and white, on rows so coarse that thin level strokes break."""
    across, down = rng.uniform(0.5, 0.8), rng.uniform(0.22, 0.4)
    coarse = cv2.resize(dark, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    black = cv2.threshold(coarse, coarse.max() * rng.uniform(0.35, 0.5), 255, cv2.THRESH_BINARY)[1]
    return cv2.resize(black, dark.shape[::-1], interpolation=cv2.INTER_CUBIC)


def _thresholded(dark: Image, rng: np.random.Generator) -> Image:
    """By a scanner that is set too light, so that the paler parts of each stroke are lost."""
    uneven = dark * (1 + 0.2 * cloud(dark.shape, 7, rng))
    least = np.quantile(uneven[uneven >= filters.threshold_otsu(uneven)], rng.uniform(0.1, 0.55))
    return cv2.GaussianBlur((uneven > least).view(np.uint8) * np.uint8(255), (0, 0), 0.85)
