"""Training crops for the ink separator: real handwriting under seeded, simulated clutter."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.arrays import Floats, Image, Ints
from core.ink.clean import darkness
from core.ink.separate import HANDWRITING, OTHER, PRINT, SCRIBBLE, SHOW_THROUGH, chroma, contrasts
from core.simulation import clutter
from core.simulation.clutter import log_uniform
from core.simulation.pages import cloud

SHAPE = 192, 288
HEIGHT = 32  # pixels, of the writing in the pool
# How much red, green and blue an ink takes out of the light: black, blue, violet, red and green.
INKS = np.array([[1, 1, 1], [1, 0.85, 0.4], [0.8, 1, 0.45], [0.25, 1, 0.95], [1, 0.55, 0.75]])
PEN_INKS, PRINTERS_INKS = (0.4, 0.4, 0.08, 0.07, 0.05), (0.7, 0.12, 0.04, 0.09, 0.05)


@dataclass(frozen=True, eq=False)
class Pool:
    """What crops are cut from. Images run from 0 for paper to 255 for their darkest ink."""

    writing: Sequence[Image]  # HEIGHT pixels high
    odds: Floats  # of each piece of writing
    text: Sequence[Image]
    capitals: Sequence[Image]


def composed(pool: Pool, rng: np.random.Generator) -> tuple[Floats, Floats, Ints]:
    """A crop as the separator sees it, its chroma, and each pixel's index into KINDS."""
    height = log_uniform(rng, 10, 38) if rng.random() < 0.93 else rng.uniform(42, 90)
    layers = _layers(pool, height, rng)
    if rng.random() < 0.25:
        blur = _blur(height, rng)
        layers = [(kind, cv2.filter2D(ink, -1, blur), level) for kind, ink, level in layers]
    kinds = np.full(SHAPE, OTHER, np.uint8)
    strongest = np.full(SHAPE, 0.02, np.float32)
    light = np.ones((*SHAPE, 3), np.float32)
    in_colour = rng.random() < 0.4
    for kind, ink, level in layers:
        # Handwriting that crosses other ink stays handwriting, however faint it is beside it.
        wins = ink * level > strongest
        if kind == HANDWRITING:
            wins |= ink > max(0.25 * ink.max(), 0.05)
        kinds[wins], strongest = kind, np.maximum(strongest, ink * level)
        odds = PRINTERS_INKS if kind == PRINT and rng.random() < 0.7 else PEN_INKS
        tint = (INKS[rng.choice(len(INKS), p=odds)] * rng.uniform(0.9, 1, 3)) ** rng.uniform(0.3, 1)
        light *= 1 - ink[..., None] * (level * tint**in_colour).astype(np.float32)
    if rng.random() < 0.16:
        beyond, surface = clutter.beyond_the_sheet(SHAPE, rng)
        tone = (1 - surface)[..., None] * rng.uniform(0.6, 1, 3).astype(np.float32) ** in_colour
        light += beyond[..., None] * (tone - light)
        kinds[beyond > 0.5] = OTHER
    if rng.random() < 0.55:
        light *= 1 - clutter.shading(SHAPE, rng)[..., None]
    faintest = min([0.9, *(ink.max() * level for kind, ink, level in layers if kind <= PRINT)])
    rgb = _copied((255 * light.clip(0, 1)).astype(np.uint8), height, faintest, rng)
    dark = darkness(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), int(rng.integers(24, 44)))
    # A crop may not hold the page's darkest ink, by which the page is scaled.
    darkest = 255 * max([level for kind, _, level in layers if kind != SHOW_THROUGH] or [0.6])
    darkest = max(darkest * rng.uniform(0.5, 1.1), float(np.quantile(dark[::2, ::2], 0.997)))
    seen, colour = contrasts(dark, darkest), chroma(rgb, dark, darkest)
    return seen, colour, kinds


def _layers(pool: Pool, height: float, rng: np.random.Generator) -> list[tuple[int, Image, float]]:
    """The kind, shape and darkness of each thing on the paper, with the handwriting last."""
    pen = rng.uniform(0.25, 1)
    layers = []
    writing = _handwriting(pool, height, rng) * (rng.random() < 0.85)
    if writing.any() and rng.random() < 0.15:  # most exhibits hold nothing else
        return [(HANDWRITING, writing, pen)]
    if rng.random() < 0.24:
        back: Image = _handwriting(pool, height * log_uniform(rng, 0.75, 1.4), rng)
        back = back if rng.random() < 0.75 else _print(pool.text, height, rng)
        back = cv2.GaussianBlur(back[:, ::-1], (0, 0), log_uniform(rng, 0.5, 1 + height / 20))
        level = pen * writing.max() if writing.any() else 0.4
        layers.append((SHOW_THROUGH, back / max(back.max(), 0.1), level * rng.uniform(0.15, 0.65)))
    if rng.random() < 0.5:
        text = _print(pool.capitals if rng.random() < 0.15 else pool.text, height, rng)
        if text.mean() < 0.02:  # labels, with room left around them
            writing = _clear_of(text, writing, height)
        elif rng.random() < 0.75:  # beside the writing, not under it
            text, writing = _side_by_side(text, writing, rng)
        layers.append((PRINT, text, pen if rng.random() < 0.3 else rng.uniform(0.45, 1)))
    elif rng.random() < 0.24:
        lines = clutter.scribble(SHAPE, height, rng)
        left, right = np.sort(rng.uniform(-0.7, 1.7, 2)) * SHAPE[1] + (-2 * height, 2 * height)
        lines = [line for line in lines if left < line[0, 0] < right and rng.random() < 0.8]
        marks = _through_a_pen(clutter.drawn(lines, SHAPE, height * rng.uniform(0.04, 0.12)), rng)
        marks, writing = _side_by_side(marks, writing, rng)
        layers.append((SCRIBBLE, marks, pen))
    if rng.random() < 0.17:
        face = clutter.stamp(pool.capitals[int(rng.integers(len(pool.capitals)))], rng)
        face = _cut(face, height / HEIGHT * log_uniform(rng, 0.5, 2.6), rng.normal(0, 20), rng)
        layers.append((PRINT, _worn(face, rng), rng.uniform(0.3, 0.95)))
    if rng.random() < 0.35:
        lines_ = _worn(clutter.rules(SHAPE, height, rng), rng)
        layers.append((OTHER, lines_, log_uniform(rng, 0.15, 1)))
    if rng.random() < 0.2:
        layers.append((OTHER, clutter.dirt(SHAPE, rng), rng.uniform(0.3, 1)))
    return [*layers, (HANDWRITING, writing, pen)] if writing.any() else layers


def _cut(source: Image, zoom: float, degrees: float, rng: np.random.Generator) -> Floats:
    """A crop about some ink of the source, scaled, a little stretched, and turned."""
    points = rng.integers(source.shape, size=(1500, 2))
    y, x = points[source[points[:, 0], points[:, 1]].argmax()]
    reach = int(0.65 * max(SHAPE) / zoom) + 2
    top, left = max(0, y - reach), max(0, x - reach)
    part, zooms = source[top : y + reach, left : x + reach], zoom * rng.uniform(0.9, 1.1, 2)
    size = np.maximum(np.array(part.shape[::-1]) * zooms, 2).astype(int)
    part = cv2.resize(part, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    centre = np.array([x - left, y - top]) * zooms
    turn = cv2.getRotationMatrix2D(centre.tolist(), degrees, 1)
    turn[:, 2] += np.array(SHAPE[::-1]) * rng.uniform(0.35, 0.65, 2) - centre
    return cv2.warpAffine(part, turn, SHAPE[::-1], flags=cv2.INTER_CUBIC) / np.float32(255)


def _handwriting(pool: Pool, height: float, rng: np.random.Generator) -> Floats:
    source = pool.writing[rng.choice(len(pool.writing), p=pool.odds)]
    ink = _cut(source, height / HEIGHT, rng.normal(0, rng.choice([1, 6])), rng)
    if rng.random() < 0.15:  # cramped lines
        ink = np.maximum(ink, np.roll(ink, (int(1.6 * height), SHAPE[1] // 2), (0, 1)))
    return _through_a_pen(ink, rng)


def _through_a_pen(ink: Floats, rng: np.random.Generator) -> Floats:
    """As it is, or as if with a marker, a broad nib, a fine point or a failing pen."""
    pen = rng.choice(5, p=[0.55, 0.1, 0.1, 0.1, 0.15])
    if pen == 1:
        spread = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.7, 1.8))
        return np.clip(spread / max(spread.max(), 0.1) * rng.uniform(3, 9) - 0.4, 0, 1)
    if pen == 2:
        nib = np.eye(int(rng.integers(2, 5)), dtype=np.uint8)[:: rng.choice([-1, 1])]
        return cv2.dilate(ink**2, nib if rng.random() < 0.6 else np.ones_like(nib[:1])).clip(0)
    if pen == 3:
        return ink ** rng.uniform(1.5, 3)
    return ink * np.clip(0.7 + 0.35 * cloud(SHAPE, rng.uniform(2, 14), rng), 0, 1) if pen else ink


def _print(texts: Sequence[Image], height: float, rng: np.random.Generator) -> Floats:
    zoom = np.clip(height / HEIGHT * log_uniform(rng, 0.3, 1.6), 0.14, 1.5)
    source = texts[int(rng.integers(len(texts)))]
    if rng.random() < 0.65:
        source = clutter.excerpt(source, rng)
    degrees = rng.normal(0, rng.choice([0.3, 4])) + 90 * (rng.random() < 0.04)
    text = _cut(np.tile(source, (2, 2)) if zoom < 0.5 else source, zoom, degrees, rng)
    return _through_a_pen(_worn(text, rng), rng) if rng.random() < 0.3 else _worn(text, rng)


def _worn(ink: Floats, rng: np.random.Generator) -> Floats:
    """Print is seldom as even as it was set, and evenness must not be what gives it away."""
    if rng.random() < 0.5:
        rough = cv2.GaussianBlur(ink, (0, 0), 0.6) * (1 + 0.15 * cloud(SHAPE, 2, rng))
        ink = np.clip(rough * rng.uniform(1, 2) - rng.uniform(0, 0.25), 0, 1)
    return ink * np.clip(1 + rng.uniform(0, 0.25) * cloud(SHAPE, rng.uniform(3, 40), rng), 0, 1)


def _side_by_side(a: Floats, b: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Each keeps the whole marks in its own bands of the crop, as on a form."""
    zone = cloud((SHAPE[0], 2), rng.uniform(40, 200), rng)[:, :1].repeat(SHAPE[1], 1)
    if rng.random() < 0.35:
        zone = np.where(np.arange(SHAPE[1]) < rng.integers(SHAPE[1]), zone, -zone)

    return (_whole_marks(a, zone > 0), _whole_marks(b, zone <= 0)) if b.any() else (a, b)


def _whole_marks(ink: Floats, mine: Image) -> Floats:
    marks = cv2.dilate((ink > 0.1).view(np.uint8), np.ones((1, 3), np.uint8))
    labels: Image
    count, labels = cv2.connectedComponents(marks)
    inside = np.bincount(labels.ravel(), mine.ravel(), count) > 0.7 * np.bincount(labels.ravel())
    inside[0] = False
    return ink * cv2.dilate(inside[np.int_(labels)].view(np.uint8), np.ones((3, 3), np.uint8))


def _clear_of(text: Floats, writing: Floats, height: float) -> Floats:
    room = np.ones((int(height) // 2, int(height)), np.uint8)
    return _whole_marks(writing, cv2.dilate(text, room) < 0.1)


def _blur(height: float, rng: np.random.Generator) -> Floats:
    """Out of focus, or shaken along one direction."""
    x, y = np.meshgrid(np.arange(-5, 6), np.arange(-5, 6))
    angle, across = rng.uniform(0, np.pi), rng.uniform(0.4, 0.6 + height / 30)
    along = across * rng.choice([1, rng.uniform(1, 2.5)])
    u, v = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    kernel = np.exp(-((u / along) ** 2 + (v / across) ** 2) / 2)
    return (kernel / kernel.sum()).astype(np.float32)


def _copied(rgb: Image, height: float, faintest: float, rng: np.random.Generator) -> Image:
    """As it is, or after a fax, a black-and-white scan or a camera's compression."""
    how = rng.choice(3, p=[0.55, 0.2, 0.25])
    if how == 1:
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        across = rng.uniform(0.8, 2) if height < 30 else rng.uniform(0.6, 1.5)
        grey = cv2.resize(grey, None, fx=across, fy=across * rng.choice([0.5, 1]))
        white = (
            grey > np.median(grey[::2, ::2]) * (1 - max(faintest, 0.25) * rng.uniform(0.3, 0.65))
        ) * 255
        grey = cv2.resize(white.astype(np.uint8), SHAPE[::-1], interpolation=cv2.INTER_AREA)
        grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.2, 0.8))
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    if how == 2:
        packed = cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])
        return np.asarray(cv2.imdecode(packed[1], cv2.IMREAD_COLOR))
    return rgb
