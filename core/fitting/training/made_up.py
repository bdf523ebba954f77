"""Synthetic training pages: words put together from real letters, and machine print."""

import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.area import inside
from core.evaluation.dataset import TrueWords
from core.exhibit import PenPage, ScanPage, Stroke

ARABIC_LETTERS = "ااابتتثجحخددذررزسشصضطعغفقكلللممننهوويي"


def is_alphabet(truth: TrueWords | None) -> bool:
    """Whether the true words hold every letter and digit on its own."""
    return truth is not None and set(string.ascii_letters + string.digits) <= set(truth.texts)


def spelt_out(
    alphabet: PenPage, truth: TrueWords, vocabulary: Sequence[str], seed: int
) -> tuple[PenPage, TrueWords]:
    """A page of words, capitals or numbers, from one take of a writer's single letters."""
    rng, boxes = (
        np.random.default_rng(seed),
        dict(zip(truth.texts, np.array(truth.boxes), strict=True)),
    )
    letters = {
        letter: [s.xy - box[[0, 3]] for s in alphabet.strokes if inside(s.xy[:1], tuple(box))]
        for letter, box in boxes.items()
    }
    size = np.median([boxes[letter][3] - boxes[letter][1] for letter in "acemnorsuvxz"])
    spacing, capitals = rng.uniform(0.03, 0.4) * size, rng.choice([0.1, 0.9])
    numbers = rng.choice([0.06, 0.9], p=[0.65, 0.35])
    texts = [_varied(str(text), capitals, numbers, rng) for text in rng.choice(vocabulary, 36)]
    strokes, words = [], []
    x = y = 0.0
    for number, text in enumerate(texts):
        for letter in text:
            scale = rng.normal(1, 0.05, 2)
            width, height = (boxes[letter][2:] - boxes[letter][:2]) * scale
            hangs = max(0, height - size) if letter in "gjpqy" else 0
            origin = x, y + hangs + rng.normal(0, 0.05 * size)
            strokes += [Stroke(xy * scale + origin) for xy in letters[letter]]
            words += [np.full(len(xy), number) for xy in letters[letter]]
            x += width + spacing + rng.normal(0, 0.07 * size)
        x += 1.5 * spacing + size * rng.uniform(0.6, 1.5)
        if x > 36 * size:
            x, y = 0, y + 3.6 * size
    samples = np.concatenate([stroke.xy for stroke in strokes])
    return PenPage(tuple(strokes)), TrueWords([], texts, samples, np.concatenate(words))


def _varied(text: str, capitals: float, numbers: float, rng: np.random.Generator) -> str:
    if rng.random() < numbers:
        return str(rng.integers(10 ** rng.integers(1, 5)))
    if rng.random() < capitals:
        return text.upper()
    return text.capitalize() if rng.random() < 0.15 else text.lower()


def printed(
    font_file: Path, script: str, vocabulary: Sequence[str], seed: int
) -> tuple[ScanPage, TrueWords]:
    """A page of machine print, with its true words."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(22, 56))
    font = ImageFont.truetype(font_file, size)
    texts = [_varied(str(text), 0.12, 0.06, rng) for text in rng.choice(vocabulary, 50)]
    if script == "arabic":
        texts = ["".join(rng.choice(list(ARABIC_LETTERS), rng.integers(2, 7))) for _ in texts]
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
