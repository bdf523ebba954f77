"""Synthetic training pages, set in fonts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.evaluation.dataset import TrueWords
from core.evaluation.spelt import varied
from core.exhibit import ScanPage

# The code points of common letters. A font whose file name holds one of these names sets them.
LETTERS = {
    "arabic": [ord(letter) for letter in "ااابتتثجحخددذررزسشصضطعغفقكلللممننهوويي"],
    "armenian": range(0x561, 0x587),
    "bengali": range(0x995, 0x9C3),
    "chinese": range(0x4E00, 0x5200),
    "cyrillic": range(0x430, 0x450),
    "devanagari": range(0x915, 0x949),
    "ethiopic": range(0x1200, 0x1248),
    "georgian": range(0x10D0, 0x10F1),
    "greek": range(0x3AC, 0x3CA),
    "gujarati": range(0xA95, 0xAC3),
    "gurmukhi": range(0xA15, 0xA43),
    "hebrew": range(0x5D0, 0x5EB),
    "japanese": range(0x3042, 0x3093),
    "kannada": range(0xC95, 0xCC3),
    "korean": range(0xAC00, 0xD7A3, 28),
    "malayalam": range(0xD15, 0xD43),
    "sinhala": range(0xD9A, 0xDC7),
    "tamil": range(0xB95, 0xBC3),
    "telugu": range(0xC15, 0xC43),
    "thai": range(0xE01, 0xE34),
}


def script_of(font_file: Path) -> str:
    return next((script for script in LETTERS if script in font_file.name.lower()), "latin")


def printed(font_file: Path, vocabulary: Sequence[str], seed: int) -> tuple[ScanPage, TrueWords]:
    """A page of machine print, with its true words. Only Latin ones mean anything."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(26, 56))
    font = ImageFont.truetype(font_file, size)
    texts = varied(vocabulary, 50, 0.12, 0.1, rng)
    if (script := script_of(font_file)) != "latin":
        missing = bytes(font.getmask("\uffff"))
        letters = [c for c in map(chr, LETTERS[script]) if bytes(font.getmask(c)) != missing]
        texts = ["".join(rng.choice(letters, rng.integers(2, 7))) for _ in texts]
    page = Image.new("L", (36 * size, 26 * size), 255)
    draw, boxes = ImageDraw.Draw(page), []
    x, y, pitch = float(size), float(size), rng.uniform(1.25, 2) * size
    for text in texts:
        draw.text((x, y), text, 20, font)
        boxes.append(draw.textbbox((x, y), text, font))
        x = boxes[-1][2] + size * rng.uniform(0.3, 0.5)
        if x > 25 * size:
            x, y = size, y + pitch
    return ScanPage(np.asarray(page)), TrueWords(boxes, texts)
