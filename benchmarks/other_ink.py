"""A clean scan with simulated marks that are not its writer's, or as a poor copy.

None of this code makes training data, and the kinds under "Never trained on" have no like there.
"""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont
from skimage import filters, morphology, transform

from core.arrays import Image
from core.simulation.pages import cloud

TERMS = (
    "I confirm that the details given above are true and complete, and agree to tell the company "
    "of any change within fourteen days. A false statement may lead to the loss of the benefit. "
    "Please write in the space below, in your usual hand, and return this form to the office. "
) * 4


@dataclass(frozen=True)
class Props:
    """What a simulation may draw on. Pages are grey, at about 300 dpi, cut close to the writing."""

    fonts: Sequence[Path]
    stranger: Image  # a page by a third writer
    rng: np.random.Generator

    def font(self, size: int) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(self.fonts[self.rng.integers(len(self.fonts))], size)


def _under(page: Image, layer: Image, darkness: float = 1) -> Image:
    """`layer` is 255 where it is inked."""
    return (page * (1 - darkness * layer / 255)).astype(np.uint8)


def _paragraph(width: int, lines: int, size: int, props: Props) -> Image:
    font, layer = props.font(size), Picture.new("L", (width, int(1.5 * size * (lines + 1))))
    letters = int(0.9 * width * len(TERMS) / font.getlength(TERMS))
    for number, line in enumerate(textwrap.wrap(TERMS, letters)[:lines]):
        ImageDraw.Draw(layer).text((width // 25, size * (0.5 + 1.5 * number)), line, 255, font)
    return np.asarray(layer)


def below_print(points: float, lines: int, page: Image, props: Props) -> Image:
    return np.vstack([~_paragraph(page.shape[1], lines, round(points * 300 / 72), props), page])


def over_print(page: Image, props: Props) -> Image:
    layer = np.zeros_like(page)
    text = _paragraph(page.shape[1], 3, 42, props)[: len(page) // 2]
    layer[len(page) // 3 :][: len(text)] = text
    return _under(page, layer, 0.9)


def faxed(page: Image) -> Image:
    coarse = cv2.resize(page, None, fx=204 / 300, fy=98 / 300, interpolation=cv2.INTER_AREA)
    white = (coarse > filters.threshold_otsu(coarse)).astype(np.uint8) * 255
    return cv2.resize(white, page.shape[::-1], interpolation=cv2.INTER_CUBIC)


def _placed(mark: Image, page: Image, degrees: float, props: Props) -> Image:
    mark = transform.rotate(mark, degrees, resize=True, preserve_range=True)
    mark = mark[: len(page), : page.shape[1]]
    top, left = props.rng.integers(np.subtract(page.shape, mark.shape) + 1)
    layer = np.zeros_like(page)
    layer[top : top + len(mark), left : left + mark.shape[1]] = mark
    return layer


def stamped(page: Image, props: Props) -> Image:
    face = Picture.new("L", (720, 300))
    draw = ImageDraw.Draw(face)
    draw.text((360, 150), "RECEIVED\n12 MAR 24", 255, props.font(100), "mm", align="center")
    draw.rounded_rectangle((6, 6, 714, 294), 20, outline=255, width=9)
    return _under(page, _placed(np.asarray(face), page, props.rng.uniform(-30, 30), props), 0.7)


def _filled(source: Image, shape: tuple[int, ...]) -> Image:
    return np.tile(source, np.floor_divide(shape, source.shape) + 1)[: shape[0], : shape[1]]


def show_through(page: Image, props: Props) -> Image:
    back = cv2.GaussianBlur(~_filled(props.stranger, page.shape)[:, ::-1], (0, 0), 2)
    front = 255 - np.quantile(page[page < 200], 0.2)
    return _under(page, back, props.rng.uniform(0.25, 0.45) * front / back.max())


def facing_page(page: Image, props: Props) -> Image:
    """The ends of another writer's lines, beyond the shadow of a book's gutter."""
    strip = _filled(props.stranger, (len(page), props.stranger.shape[1]))
    strip = strip[:, -int(props.rng.uniform(0.15, 0.4) * strip.shape[1]) :]
    both = np.hstack([strip, np.full((len(page), 120), 255, np.uint8), page])
    shade = np.exp(-np.abs(np.arange(both.shape[1]) - strip.shape[1] - 60) / 35)
    return (both * (1 - 0.6 * shade)).astype(np.uint8)


def coffee_ring(page: Image, props: Props) -> Image:
    ring = cv2.circle(np.zeros((700, 700), np.uint8), (350, 350), 320, 255, 16)
    ring = cv2.GaussianBlur(ring, (0, 0), 3) * np.clip(0.7 + cloud(ring.shape, 90, props.rng), 0, 1)
    return _under(page, _placed(ring, page, 0, props), 0.5)


def matrix_code(page: Image, props: Props) -> Image:
    code = (props.rng.integers(2, size=(25, 25)) * 255).repeat(10, 0).repeat(10, 1)
    margin = np.full((300, page.shape[1]), 255, np.uint8)
    return np.vstack([_under(margin, _placed(code, margin, 0, props)), page])


def watermark(page: Image, props: Props) -> Image:
    word = Picture.new("L", (1400, 480))
    ImageDraw.Draw(word).text(
        (700, 240), "COPY", 0, props.font(400), "mm", 4, stroke_width=5, stroke_fill=255
    )
    return _under(page, _placed(np.asarray(word), page, 15, props), 0.45)


def black_and_white(page: Image, props: Props) -> Image:
    """A scanner's threshold, set too light for an uneven pen."""
    ink = cv2.GaussianBlur(~page, (0, 0), 1.2) * (1 + 0.2 * cloud(page.shape, 12, props.rng))
    least = np.quantile(ink[ink > filters.threshold_otsu(ink)], props.rng.uniform(0.15, 0.65))
    return (ink < least).astype(np.uint8) * 255


def shaken_photo(page: Image, props: Props) -> Image:
    length = int(props.rng.integers(7, 20))
    streak = transform.rotate(
        np.pad(np.ones((1, length)), ((length // 2,) * 2, (0, 0))), props.rng.uniform(0, 180)
    )
    blurred = cv2.filter2D(page, -1, streak / streak.sum())
    small = cv2.resize(blurred, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    lit = small * np.linspace(0.5, 0.85, small.shape[1]) + props.rng.normal(0, 3, small.shape)
    packed = cv2.imencode(".jpg", lit.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 60])
    return cv2.imdecode(packed[1], cv2.IMREAD_GRAYSCALE)


def marker(page: Image, props: Props) -> Image:
    tip = morphology.disk(int(props.rng.integers(2, 7)))
    return ~cv2.dilate((page < filters.threshold_otsu(page) + 1).astype(np.uint8) * 255, tip)


OTHER_INK: dict[str, Callable[[Image, Props], Image]] = {
    "below 8-point print": partial(below_print, 8, 8),
    "below 16-point print": partial(below_print, 16, 3),
    "faxed, below 8-point print": lambda page, props: faxed(below_print(8, 8, page, props)),
    "over print": over_print,
    "stamp": stamped,
    "show-through": show_through,
    "facing page": facing_page,
    # Never trained on:
    "coffee ring": coffee_ring,
    "matrix code": matrix_code,
    "watermark": watermark,
}
POOR_COPIES: dict[str, Callable[[Image, Props], Image]] = {
    "black-and-white scan": black_and_white,
    "shaken photograph": shaken_photo,
    "thick marker": marker,
}
