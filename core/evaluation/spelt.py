"""Synthetic pages of words, capitals or numbers, put together from a writer's real letters."""

import string
from collections.abc import Sequence

import numpy as np

from core.area import inside
from core.evaluation.dataset import TrueWords
from core.exhibit import PenPage, Stroke

SMALL_LETTER = 3.0  # mm high


def is_alphabet(truth: TrueWords | None) -> bool:
    """Whether the true words hold every letter and digit on its own."""
    return truth is not None and set(string.ascii_letters + string.digits) <= set(truth.texts)


def spelt_out(
    alphabet: PenPage, truth: TrueWords, texts: list[str], rng: np.random.Generator
) -> tuple[PenPage, TrueWords]:
    """A page of these words, from one take of a writer's single letters."""
    boxes = dict(zip(truth.texts, np.array(truth.boxes), strict=True))
    letters = {
        letter: [s.xy - box[[0, 3]] for s in alphabet.strokes if inside(s.xy[:1], tuple(box))]
        for letter, box in boxes.items()
    }
    size = np.median([boxes[letter][3] - boxes[letter][1] for letter in "acemnorsuvxz"])
    spacing = rng.uniform(0.03, 0.4) * size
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
    page = PenPage(tuple(strokes), size / SMALL_LETTER)
    return page, TrueWords([], texts, samples, np.concatenate(words))


def varied(
    vocabulary: Sequence[str], count: int, capitals: float, numbers: float, rng: np.random.Generator
) -> list[str]:
    """Random words, with about these shares in capitals and replaced by numbers."""

    def one(text: str) -> str:
        if rng.random() < numbers:
            return str(rng.integers(10 ** rng.integers(1, 6)))
        if rng.random() < capitals:
            return text.upper()
        return text.capitalize() if rng.random() < 0.15 else text.lower()

    return [one(vocabulary[place]) for place in rng.integers(len(vocabulary), size=count)]
