"""Telling handwriting from every other mark on a scan, pixel by pixel."""

import cv2
import numpy as np

from core.arrays import Floats, Image
from core.ink.clean import darkness

KINDS = ("handwriting", "print", "show-through", "scribble", "other marks")
FAINTEST_PAGE = 60  # of 255: a page with nothing darker is not brightened any further


def levelled(dark: Image, darkest: float) -> Floats:
    """Darkness from 0 for paper to about 1 for the page's darkest ink."""
    return np.minimum(dark * np.float32(1 / max(darkest, FAINTEST_PAGE)), 1.5)


def contrasts(dark: Image, darkest: float) -> Image:
    """(rows, columns, 2): darkness against the page's darkest ink, and against the ink nearby.

    In the second, pencil has the same shapes as toner.
    """
    on_page = levelled(dark, darkest)
    nearby = cv2.blur(cv2.dilate(on_page, np.ones((7, 7), np.uint8)), (5, 5))
    return cv2.merge([on_page, on_page / (nearby + np.float32(0.12))])


def chroma(rgb: Image, dark: Image, darkest: float) -> Floats:
    """(rows / 2, columns / 2, 2): how much more red, and green, the ink takes out than blue."""
    half = cv2.resize(rgb, (dark.shape[1] // 2, dark.shape[0] // 2), interpolation=cv2.INTER_AREA)
    red, green, blue = (levelled(darkness(channel, 18), darkest) for channel in cv2.split(half))
    return 2 * np.dstack([red - blue, green - blue])
