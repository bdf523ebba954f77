"""A synthetic promissory note to which a second hand has added a line."""

import io

import numpy as np
from PIL import Image

from core.exhibit import PenPage
from core.ink.inkml import to_inkml
from core.ink.strokes import bounds, moved
from core.simulation.pages import as_scan
from core.simulation.synthesis import UNITS_PER_MM, write_text

BODY = (
    "I have borrowed five hundred pounds from my brother and I promise to repay the whole sum "
    "before the end of March. If I have not paid by then he may keep the car, which is parked "
    "behind the old bakery on Quay Street."
)
ADDED = "He may also take my house and every piece of furniture"
FIRST_HAND, SECOND_HAND = 2, 7


def note():
    """As the bytes of a scan."""
    rng = np.random.default_rng(0)
    body = write_text(BODY, FIRST_HAND, rng).strokes
    line = write_text(ADDED, SECOND_HAND, rng, 250).strokes
    below = bounds(body)[1][1] - bounds(line)[0][1] + 3 * UNITS_PER_MM
    scan = as_scan(PenPage((*body, *moved(line, np.array([0, below]))), UNITS_PER_MM), rng)
    png = io.BytesIO()
    Image.fromarray(scan.grey).save(png, "PNG", dpi=(scan.dpi, scan.dpi))
    return png.getvalue()


def reference(hand, take=0):
    """The whole text in one hand, as the bytes of a pen file."""
    rng = np.random.default_rng([hand, take])
    return to_inkml(write_text(f"{BODY} {ADDED}", hand, rng, 170 + 15 * take), {})
