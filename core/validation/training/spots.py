"""The described spots of a training page, kept small enough to hold a whole corpus in memory."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Image, Ints
from core.ink.normalise import Normalised, normalise
from core.ink.paths import ink_lengths, tangents
from core.ink.surroundings import spots, surroundings
from core.validation.training.sheets import Sheet, Tracing


@dataclass(frozen=True, eq=False)
class Spots:
    features: Image  # in 255ths
    word: Ints  # ascending
    place: Floats  # along the word, from 0 to 1


def spots_of(sheet: Sheet, tracings: list[Tracing], seed: int) -> list[Spots]:
    """The first tracing as it is, and the others a little out of true."""
    rng, described = np.random.default_rng(seed), []
    for tracing in tracings:
        word = sheet.word[tracing.source]
        rows = np.argsort(word, kind="stable")[np.count_nonzero(word < 0) :]
        word, tangent = word[rows], tangents(tracing.xy, tracing.path)[rows]
        even = normalise(tracing.xy[rows], tangent, word, np.ones(word.max() + 1))
        even = _jittered(even, rng) if described else even
        chosen = spots(ink_lengths(even.tangent), rng.random())
        features = np.minimum(surroundings(even, word, chosen) * 255 + 0.5, 255).astype(np.uint8)
        place = even.xy[chosen, 0] / (even.widths[word[chosen]] + 0.01)
        described.append(Spots(features, word[chosen], np.minimum(place, 1).astype(np.float16)))
    return described


def _jittered(words: Normalised, rng: np.random.Generator) -> Normalised:
    """A few words give only a rough measure of size, width and slant."""
    size, width, shear, tilt = rng.normal(0, [0.08, 0.07, 0.07, 0.015])
    matrix = (np.exp(size) * np.array([[np.exp(width), shear], [tilt, 1]])).astype(np.float32)
    xy = words.xy @ matrix.T
    xy[:, 0] = np.maximum(xy[:, 0] + 2, 0)
    widths = words.widths * matrix[0, 0] + 4
    return replace(words, xy=xy, tangent=words.tangent @ matrix.T, widths=widths)
