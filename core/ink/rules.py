"""Taking ruled lines, squares and form boxes out from under the writing.

The ink separator finds them, but it leaves stubs where they cross a stroke. Following each line
and dividing it out leaves a third as many.
"""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from core.arrays import Bools, Floats, Image, Ints
from core.ink.clean import ink_mask, keep_components
from core.ink.find_rules import FAINTEST_RULE, Ridge, level_ridges

RULE_LENGTH = 4.5  # heights of the writing
LEAST_RULING = 3  # shortest rules: less than this in all is a long stroke or two
PRINTED_LENGTH = 300  # pixels: over less, a hand can be as straight as a printer
SLANTS = (-1, -0.5, 0, 0.5, 1)  # of the strokes that may cross a rule, as run for rise


def without_rules(
    mask: Image, dark: Image, length: int, mask_of: Callable[[Image], Image] = ink_mask
) -> Image:
    """The ink of `dark` less its level and upright lines over `length` pixels long.

    Returns `mask` itself, which is `mask_of(dark)`, if there are none.
    """
    unit = length / RULE_LENGTH
    level, across, level_length = _without_level_rules(dark, unit)
    clean, down, upright_length = _without_level_rules(cv2.transpose(level), unit)
    if level_length + upright_length < LEAST_RULING * length:
        return mask
    band = cv2.dilate(across | cv2.transpose(down), np.ones((3, 3), np.uint8))
    clean = cv2.transpose(clean)
    cv2.copyTo(cv2.GaussianBlur(clean, (3, 3), 0.6), band, clean)
    return _without_crumbs(mask_of(clean), band, dark, unit)


def without_straight_rules(dark: Image, unit: float) -> tuple[Image, Image]:
    """The darkness without even a single rule, and the band in which rules lay.

    Only lines as straight as a printer's go, since a signer may draw a long level one too.
    """
    level, across, _ = _without_level_rules(dark, unit, partial(_is_printed, dark.shape[1]))
    clean, down, _ = _without_level_rules(
        cv2.transpose(level), unit, partial(_is_printed, len(dark))
    )
    return cv2.transpose(clean), cv2.dilate(across | cv2.transpose(down), np.ones((3, 3), np.uint8))


def _is_printed(width: int, ridge: Ridge) -> bool:
    line = np.polyfit(ridge.x, ridge.y, 1)
    bend = np.quantile(np.abs(ridge.y - np.polyval(line, ridge.x)), 0.9)
    length = len(ridge.x)
    if length > 0.95 * width:
        return bend < length / 700
    return length > PRINTED_LENGTH and abs(line[0]) < 0.05 and bend < length / 1500


def _without_level_rules(
    dark: Image, unit: float, is_rule: Callable[[Ridge], bool] | None = None
) -> tuple[Image, Image, int]:
    """The darkness without them, the band in which they lay, and their total length."""
    block = max(4, round(unit / 4))
    offsets = np.arange(-block, block + 1)
    clean, band, total = dark.copy(), np.zeros_like(dark), 0
    for ridge in filter(is_rule, level_ridges(dark, block, RULE_LENGTH * unit)):
        strip = _strip(dark, ridge, offsets)
        bare = _bare_columns(strip, unit)
        if bare is None:
            continue
        light, heavy = np.quantile(strip[:, bare], [0.2, 0.93], axis=1)
        printed = heavy > 0.03 * heavy.max() + heavy.min()
        _erase(clean, band, ridge, offsets, light * printed, heavy * printed)
        total += len(ridge.x)
    return clean, band, total


def _strip(dark: Image, ridge: Ridge, offsets: Ints | Floats) -> Floats:
    """The image along a ridge, straightened: a row for each offset."""
    y = (ridge.y + offsets[:, None]).astype(np.float32)
    x = np.broadcast_to(ridge.x, y.shape).astype(np.float32)
    return cv2.remap(dark, x, y, cv2.INTER_LINEAR).astype(np.float32)


def _bare_columns(strip: Floats, unit: float) -> Bools | None:
    """Where a rule shows with no writing on it. None if the ridge is writing that aligns."""
    middle = len(strip) // 2
    centre = strip[middle - 1 : middle + 2].max(axis=0)
    shade = float(np.median(centre))
    if shade < FAINTEST_RULE:
        return None
    usual = np.median(strip, axis=1)
    beside = np.abs(np.arange(len(strip)) - middle) > np.count_nonzero(usual > shade / 2) / 2 + 2
    if not beside.any():
        return None
    present = centre > 0.4 * shade
    around = strip[beside].max(axis=0)
    paper = min(float(np.quantile(around, 0.1)), 0.4 * shade)
    bare: Bools = present & (around < paper + 0.3 * shade + 8)
    unbroken = present.mean() > 0.88 and bare.sum() > min(0.15 * len(bare), unit)
    dashed = bare.mean() > (
        0.25 if len(centre) > 20 * unit else 0.4 if len(centre) > 8 * unit else 1
    )
    return bare if unbroken or dashed else None


def _erase(
    dark: Image, band: Image, ridge: Ridge, offsets: Ints, light: Floats, heavy: Floats
) -> None:
    """Ink and rule each pass a share of the light, so the rule can be divided out.

    Its `light` and `heavy` profiles bound the ink, loosely under a dark rule. Within the bounds,
    strokes seen on both sides are carried across.
    """
    rows = np.clip(np.rint(ridge.y).astype(int) + offsets[:, None], 0, len(dark) - 1)
    seen = dark[rows, ridge.x].astype(np.float32)

    def ink_under(rule: Floats) -> Floats:
        return np.clip((seen - rule) * 255 / np.maximum(255 - rule, 60), 0, seen)

    distance = rows - ridge.y
    least = ink_under(np.maximum(*(np.interp(distance + d, offsets, heavy) for d in (-0.2, 0.2))))
    most = np.where(seen > 190, seen, ink_under(np.interp(distance, offsets, light)))
    dark[rows, ridge.x] = least

    half = np.abs(offsets[heavy > 0.4 * heavy.max()]).max(initial=0) + 1
    inside = np.abs(offsets) <= half
    above, below = _strip(dark, ridge, np.array([-half, half]))
    columns = np.arange(len(ridge.x))
    crossing: Image = np.zeros((np.count_nonzero(inside), len(columns)))
    for slant in SLANTS:
        start = np.interp(columns - slant * (offsets[inside, None] + half), columns, above)
        end = np.interp(columns - slant * (offsets[inside, None] - half), columns, below)
        crossing = np.maximum(crossing, np.minimum(start, end))
    crossing = cv2.blur(crossing, (3, 3))
    dark[rows[inside], ridge.x] = np.clip(crossing, least[inside], most[inside])
    band[rows[inside], ridge.x] = 1


def _without_crumbs(mask: Image, band: Image, dark: Image, unit: float) -> Image:
    """Drop what is left of rules: marks wholly in their band, and slivers as faint as they are."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    inked = np.flatnonzero(mask.view(bool))
    if not len(inked):
        return mask
    mark, shades = labels.ravel()[inked], dark.ravel()[inked]
    leaves_band = np.bincount(mark, band.ravel()[inked] == 0, count) > 0
    shade = np.bincount(mark, shades, count) / np.maximum(stats[:, cv2.CC_STAT_AREA], 1)
    thin, long = np.sort(stats[:, 2:4], axis=1).T
    sliver = (long > unit) & (thin < 0.4 * unit) & (shade < 0.6 * np.median(shades))
    return keep_components(mask, labels, leaves_band & ~sliver)
