"""Synthetic training pages: words put together from real letters, and machine print."""

import string
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.document import PageSetup
from core.exhibit import ScanPage
from core.ink.paths import renumbered
from core.ink.trace import trace_page
from core.validation.training.sheets import Sheet

ARABIC_LETTERS = "ااابتتثجحخددذررزسشصضطعغفقكلللممننهوويي"


def is_alphabet(sheet: Sheet) -> bool:
    return set(string.ascii_letters) <= set(sheet.texts)


def spelt_out(alphabet: Sheet, vocabulary: Sequence[str], seed: int) -> Sheet:
    """A page of words, some in capitals, from one take of a writer's single letters."""
    rng = np.random.default_rng(seed)
    rows = {text: np.flatnonzero(alphabet.word == n) for n, text in enumerate(alphabet.texts)}
    size = np.median([np.ptp(alphabet.xy[rows[letter], 1]) for letter in "acemnorsuvxz"])
    spacing, capitals = rng.uniform(0.03, 0.4) * size, rng.choice([0.1, 0.9], p=[0.7, 0.3])
    texts = [_varied(str(text), capitals, rng) for text in rng.choice(vocabulary, 36)]
    points, paths, words = [], [], []
    x = y = 0.0
    for number, text in enumerate(texts):
        for letter in text:
            xy = alphabet.xy[rows[letter]] * rng.normal(1, 0.05, 2)
            hangs = max(0, np.ptp(xy[:, 1]) - size) if letter in "gjpqy" else 0
            xy += [x - xy[:, 0].min(), y + hangs - xy[:, 1].max() + rng.normal(0, 0.05 * size)]
            x = xy[:, 0].max() + spacing + rng.normal(0, 0.07 * size)
            points.append(xy)
            paths.append(alphabet.path[rows[letter]] + 10_000 * len(paths))
            words.append(np.full(len(xy), number))
        x += 1.5 * spacing + size * rng.uniform(0.6, 1.5)
        if x > 36 * size:
            x, y = 0, y + 3.6 * size
    path = renumbered(np.concatenate(paths))
    return replace(
        alphabet, xy=np.concatenate(points), path=path, word=np.concatenate(words), texts=texts
    )


def _varied(text: str, capitals: float, rng: np.random.Generator) -> str:
    if rng.random() < 0.06:
        return str(rng.integers(10 ** rng.integers(1, 5)))
    if rng.random() < capitals:
        return text.upper()
    return text.capitalize() if rng.random() < 0.15 else text.lower()


def printed(font_file: Path, vocabulary: Sequence[str], seed: int) -> Sheet:
    rng = np.random.default_rng(seed)
    size = int(rng.integers(22, 56))
    font = ImageFont.truetype(font_file, size)
    arabic = "arabic" in font_file.name.lower()
    texts = [_varied(str(text), 0.12, rng) for text in rng.choice(vocabulary, 50)]
    if arabic:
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
    ink = trace_page(ScanPage(np.asarray(page)), PageSetup())
    word = np.full(len(ink.xy), -1)
    for number, box in enumerate(boxes):
        word[((ink.xy >= box[:2]) & (ink.xy <= box[2:])).all(axis=1)] = number
    script = "arabic" if arabic else "latin"
    return Sheet(ink.level, ink.path, word, texts, "print", "", -1, script, from_pen=False)
