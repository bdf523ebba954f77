"""Bringing a scanned or a pen-written page to the one form that both can take."""

import cv2
import numpy as np

from core.arrays import Bools, Box, Floats, Image, weighted_median
from core.document import Ink, PageSetup
from core.exhibit import Page, PenPage, ScanPage, Stroke
from core.ink.centre_lines import UNIT, centre_lines
from core.ink.clean import darkness, ink_mask, without_blots, writing_height
from core.ink.draw import draw_strokes
from core.ink.frame import scaling, shift, skew, transform, turning
from core.ink.paths import renumbered, resampled
from core.ink.rules import without_rules, without_straight_lines

PREVIEW_PIXELS = 2e6  # enough to find the size and angle of the writing
MAX_PIXELS = 16e6  # of the traced image
PEN_WIDTH = 3.0  # pixels at UNIT: a ballpoint's line, so that loops close as they do on paper
RULE_LENGTH = 4.5  # heights of the writing


def trace_page(page: Page, setup: PageSetup) -> Ink:
    """The page's centre lines. A rotation of None is taken as upright here."""
    upright = turning(setup.rotation or 0, setup.mirrored)
    if isinstance(page, ScanPage):
        return _trace_scan(page, setup, upright)
    return _trace_pen(page, setup, upright)


def no_ink() -> Ink:
    return Ink(np.zeros((0, 2), np.float32), np.zeros(0, np.int32), np.eye(3))


def _trace_scan(page: ScanPage, setup: PageSetup, upright: Floats) -> Ink:
    rows, columns = page.grey.shape
    region = _overlap(setup.crop or (0, 0, columns, rows), (0, 0, columns, rows))
    if min(region[2] - region[0], region[3] - region[1]) < 8:
        return no_ink()
    area = (region[2] - region[0]) * (region[3] - region[1])
    zoom = 1 / np.ceil(np.sqrt(area / PREVIEW_PIXELS))
    grey, to_preview = _resized(page.grey, region, zoom)
    dark = darkness(grey, window=max(24, max(grey.shape) // 50))
    dark, to_preview = _turned(_masked(dark, setup, to_preview), to_preview, upright)
    mask = ink_mask(dark)
    if not mask.any():
        return no_ink()
    angle = skew(_ink_points(mask), unit=max(mask.shape) / 80)
    if abs(angle) > 0.5:
        dark, to_preview = _turned(dark, to_preview, turning(angle))
        mask = ink_mask(dark)
    mask = without_rules(mask, dark, length=max(60, max(mask.shape) // 12))
    height = writing_height(mask)
    if height is None:
        return no_ink()

    written = transform(np.linalg.inv(to_preview), _ink_points(mask))
    margin = height / zoom
    region = _overlap(region, (*(written.min(axis=0) - margin), *(written.max(axis=0) + margin)))
    area = (region[2] - region[0]) * (region[3] - region[1])
    zoom = min(zoom * UNIT / height, np.sqrt(MAX_PIXELS / area))
    grey, to_image = _resized(page.grey, region, zoom)
    dark = _masked(darkness(cv2.GaussianBlur(grey, (0, 0), 0.7), window=UNIT), setup, to_image)
    dark, to_image = _turned(dark, to_image, turning(angle) @ upright)
    mask = without_rules(ink_mask(dark), dark, int(RULE_LENGTH * UNIT))
    return _ink_of(without_blots(mask, UNIT), to_image)


def _trace_pen(page: PenPage, setup: PageSetup, upright: Floats) -> Ink:
    """Pen data is drawn and traced like a scan, so that both have the same artefacts."""
    strokes = [part for stroke in page.strokes for part in _visible_parts(stroke, setup)]
    if not strokes:
        return no_ink()
    lines = [transform(upright, stroke.xy) for stroke in strokes]
    heights = np.array([np.ptp(line[:, 1]) for line in lines])
    if not heights.any():
        return no_ink()
    height = weighted_median(heights, np.minimum(heights, np.quantile(heights[heights > 0], 0.9)))
    path = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    level = turning(skew(resampled(np.concatenate(lines), path, height / 8)[0], height)) @ upright
    levelled = [Stroke(transform(level, stroke.xy)) for stroke in strokes]
    extent = np.ptp(np.concatenate([stroke.xy for stroke in levelled]), axis=0) + height
    most = np.sqrt(MAX_PIXELS / extent.prod())

    zoom = min(UNIT / height, most) / 2
    preview, _ = draw_strokes(levelled, zoom, PEN_WIDTH / 2)
    zoom = min(zoom * UNIT / (writing_height((preview < 128).view(np.uint8)) or UNIT / 2), most)
    grey, origin = draw_strokes(levelled, zoom, PEN_WIDTH)
    mask = ink_mask(~cv2.GaussianBlur(grey, (0, 0), 0.7))
    return _with_dynamics(_ink_of(mask, scaling(zoom) @ shift(*-origin) @ level), strokes)


def _ink_of(mask: Image, to_image: Floats) -> Ink:
    xy, path = without_straight_lines(*centre_lines(mask), RULE_LENGTH * UNIT)
    on_page = transform(np.linalg.inv(to_image), xy).astype(np.float32)
    return Ink(on_page, renumbered(path), scaling(1 / UNIT) @ to_image)


def _with_dynamics(ink: Ink, strokes: list[Stroke]) -> Ink:
    """Give each centre-line point the speed and pressure of the pen where it passed."""
    timed = all(stroke.t is not None for stroke in strokes)
    pressed = all(stroke.pressure is not None for stroke in strokes)
    if not (timed or pressed) or not len(ink.xy):
        return ink
    from scipy.spatial import KDTree

    samples = np.concatenate([stroke.xy for stroke in strokes])
    nearest = KDTree(samples).query(ink.xy)[1]
    speed = pressure = None
    if timed:
        speed = np.concatenate([pen_speed(stroke) for stroke in strokes])[nearest]
    if pressed:
        pressure = np.concatenate([np.asarray(stroke.pressure) for stroke in strokes])[nearest]
    return Ink(ink.xy, ink.path, ink.to_level, speed, pressure)


def pen_speed(stroke: Stroke, window: float = 0.02) -> Floats:
    """Speed at each sample, over `window` seconds each way so that the sampling rate drops out."""
    t = np.maximum.accumulate(np.asarray(stroke.t, float))
    along = np.cumsum(np.hypot(*np.diff(stroke.xy, axis=0, prepend=stroke.xy[:1]).T))
    start, stop = np.maximum(t - window, t[0]), np.minimum(t + window, t[-1])
    return (np.interp(stop, t, along) - np.interp(start, t, along)) / np.maximum(stop - start, 1e-6)


def inside(xy: Floats, box: Box) -> Bools:
    return ((xy >= box[:2]) & (xy <= box[2:])).all(axis=1)


def _visible_parts(stroke: Stroke, setup: PageSetup) -> list[Stroke]:
    if setup.crop is None and not setup.masks:
        return [stroke]
    visible = inside(stroke.xy, setup.crop) if setup.crop else np.ones(len(stroke.xy), bool)
    for box in setup.masks:
        visible &= ~inside(stroke.xy, box)
    rows = np.flatnonzero(visible)
    return [
        Stroke(*(None if a is None else a[run] for a in (stroke.xy, stroke.t, stroke.pressure)))
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        if len(run)
    ]


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> tuple[int, int, int, int]:
    return int(max(a[0], b[0])), int(max(a[1], b[1])), int(min(a[2], b[2])), int(min(a[3], b[3]))


def _ink_points(mask: Image) -> Floats:
    return cv2.findNonZero(mask).reshape(-1, 2).astype(float)


def _resized(grey: Image, region: tuple[int, int, int, int], zoom: float) -> tuple[Image, Floats]:
    left, top, right, bottom = region
    size = max(1, round((right - left) * zoom)), max(1, round((bottom - top) * zoom))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(grey[top:bottom, left:right], size, interpolation=method)
    stretch = scaling(size[0] / (right - left), size[1] / (bottom - top))
    return resized, shift(-0.5, -0.5) @ stretch @ shift(0.5 - left, 0.5 - top)


def _masked(dark: Image, setup: PageSetup, to_image: Floats) -> Image:
    for box in setup.masks:
        corners = np.maximum(transform(to_image, np.reshape(box, (2, 2))), 0).astype(int)
        dark[corners[0, 1] : corners[1, 1], corners[0, 0] : corners[1, 0]] = 0
    return dark


def _turned(dark: Image, to_image: Floats, turn: Floats) -> tuple[Image, Floats]:
    if np.allclose(turn, np.eye(3)):
        return dark, to_image
    rows, columns = dark.shape
    corners = transform(turn, np.array([[0, 0], [columns, 0], [0, rows], [columns, rows]], float))
    turn = shift(*-np.rint(corners.min(axis=0))) @ turn
    size = np.ceil(np.ptp(corners, axis=0)).astype(int) + 1
    return cv2.warpAffine(dark, turn[:2], tuple(size)), turn @ to_image
