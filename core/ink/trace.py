"""Bringing a scanned or a pen-written page to the one form that both can take."""

from dataclasses import replace

import cv2
import numpy as np

from core.area import inside
from core.arrays import Floats, Image, Ints, thinned, unit_rows, weighted_median
from core.document import Ink, PageSetup, StrokeProfile
from core.exhibit import Page, PenPage, ScanPage, Stroke
from core.ink.centre_lines import UNIT, centre_lines
from core.ink.clean import ink_mask
from core.ink.draw import draw_strokes
from core.ink.frame import nearest_finder, scaling, shift, skew, transform, turning
from core.ink.paths import renumbered, resampled, tangents, without_straight_lines
from core.ink.rules import RULE_LENGTH
from core.ink.scan import MAX_PIXELS, ScannedInk, scanned_ink
from core.ink.strokes import pen_speed
from core.ink.survey import Survey, survey

PEN_WIDTH = 3.0  # pixels at UNIT: a ballpoint's line, so that loops close as they do on paper


def trace_page(page: Page, setup: PageSetup) -> Ink:
    """The centre lines of the page's handwriting. A rotation of None is taken as upright here."""
    return traced(surveyed(page, setup), setup)


def surveyed(page: Page, setup: PageSetup) -> Survey | PenPage | None:
    """The page as far as it can be prepared without knowing which way up it lies."""
    return survey(page, setup) if isinstance(page, ScanPage) else page


def traced(page: Survey | PenPage | None, setup: PageSetup, enlarge: float = 1.0) -> Ink:
    """`enlarge` corrects the writing's estimated size, where an earlier tracing shows it off."""
    upright = turning(setup.rotation or 0, setup.mirrored)
    if isinstance(page, PenPage):
        return _trace_pen(page, setup, upright, enlarge)
    if page is None or (found := scanned_ink(page, upright, enlarge)) is None:
        return no_ink()
    ink = _ink_of(found.mask, found.to_image)
    if not len(ink.xy):
        return ink
    last = np.array(page.crossed.shape[::-1]) - 1
    x, y = np.rint(transform(page.to_view, ink.xy)).astype(int).clip(0, last).T
    return replace(ink, stroke=_stroke_profile(found, ink), crossed=page.crossed[y, x] > 0)


def _stroke_profile(found: ScannedInk, ink: Ink) -> StrokeProfile:
    """Darkness over a stroke's peak gives its width, and the peak over the slope its edge."""
    across = np.linspace(-0.35, 0.35, 23)[:, None]
    level = ink.level
    rows = thinned(np.arange(len(level)), 2000)
    normal = unit_rows(tangents(level, ink.path)[rows])[:, ::-1] * (-1, 1)
    where = (UNIT * (level[rows, None] + across * normal[:, None])).astype(np.float32)
    profiles = cv2.remap(found.dark, where, None, cv2.INTER_LINEAR).astype(float)
    profiles /= profiles[:, 9:14].max(axis=1, keepdims=True) + 1
    step = float(across[1, 0] - across[0, 0])
    edge = step / (np.abs(np.diff(profiles)).max(axis=1) + 1e-3)
    return StrokeProfile(
        float(np.median(profiles.sum(axis=1))) * step, float(np.quantile(edge, 0.8))
    )


def no_ink() -> Ink:
    """The ink of a blank page."""
    return Ink(np.zeros((0, 2), np.float32), np.zeros(0, np.int32), np.eye(3))


def _trace_pen(page: PenPage, setup: PageSetup, upright: Floats, enlarge: float) -> Ink:
    """Pen data is drawn and traced like a scan, so that both have the same artefacts."""
    strokes = visible_strokes(page, setup)
    if not strokes:
        return no_ink()
    lines = [transform(upright, stroke.xy) for stroke in strokes]
    xy = np.concatenate(lines)
    path = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    height = _stroke_height(xy, path)
    if not height:
        return no_ink()
    level = turning(skew(resampled(xy, path, height / 8)[0], height)) @ upright
    levelled = [Stroke(transform(level, stroke.xy)) for stroke in strokes]
    xy = np.concatenate([stroke.xy for stroke in levelled])
    height = _stroke_height(xy, path) or height
    zoom = min(enlarge * UNIT / height, np.sqrt(MAX_PIXELS / (np.ptp(xy, axis=0) + height).prod()))
    grey, origin = draw_strokes(levelled, zoom, PEN_WIDTH)
    mask = ink_mask(cv2.GaussianBlur(~grey, (0, 0), 0.85))
    return _with_dynamics(_ink_of(mask, scaling(zoom) @ shift(*-origin) @ level), strokes)


def _stroke_height(xy: Floats, path: Ints) -> float:
    """The height of the writing's body, from how far strokes stray from their own middle."""
    within = np.diff(path) == 0
    lengths, owner = np.hypot(*np.diff(xy, axis=0).T) * within, path[1:]
    if not lengths.any():
        return 0.0
    ink, y, rise = np.bincount(owner, lengths), (xy[1:, 1] + xy[:-1, 1]) / 2, np.diff(xy[:, 1])
    y = y - (np.bincount(owner, lengths * y) / np.maximum(ink, 1e-12))[owner]
    spread = np.sqrt(np.bincount(owner, lengths * (y**2 + rise**2 / 12)) / np.maximum(ink, 1e-12))
    weights = np.minimum(ink, np.quantile(ink[ink > 0], 0.95))
    # Ink that lies flat, such as a dash, still needs an image of bounded size.
    return max(4.6 * weighted_median(spread, weights), float(ink.sum()) / 1e5)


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
    nearest = nearest_finder(np.concatenate([stroke.xy for stroke in strokes]))(ink.xy)
    speed = pressure = None
    if timed:
        speed = np.concatenate([pen_speed(stroke) for stroke in strokes])[nearest]
    if pressed:
        pressure = np.concatenate([np.asarray(stroke.pressure) for stroke in strokes])[nearest]
    return replace(ink, speed=speed, pressure=pressure)


def visible_strokes(page: PenPage, setup: PageSetup) -> list[Stroke]:
    """The parts of its strokes that lie inside the crop and outside the masks."""
    return [part for stroke in page.strokes for part in _visible_parts(stroke, setup)]


def _visible_parts(stroke: Stroke, setup: PageSetup) -> list[Stroke]:
    if setup.crop is None and not setup.masks:
        return [stroke]
    visible = inside(stroke.xy, setup.crop) if setup.crop else np.ones(len(stroke.xy), bool)
    for box in setup.masks:
        visible &= ~inside(stroke.xy, box)
    rows = np.flatnonzero(visible)
    return [
        Stroke(stroke.xy[run], *(a if a is None else a[run] for a in (stroke.t, stroke.pressure)))
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        if len(run)
    ]
