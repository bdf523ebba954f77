"""The described spots of a training page, kept small enough to hold a whole corpus in memory."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Image, Ints
from core.ink.normalise import jittered, normalise
from core.ink.paths import ink_lengths, tangents
from core.ink.surroundings import spots, surroundings
from core.validation.training.sheets import Sheet


@dataclass(frozen=True, eq=False)
class Spots:
    features: Image  # in 255ths
    word: Ints  # ascending
    place: Floats  # along the word, from 0 to 1


def spots_of(sheet: Sheet, seed: int) -> list[Spots]:
    """The first tracing as it is, and the others a little out of true."""
    rng = np.random.default_rng(seed)
    described: list[Spots] = []
    for tracing in sheet.tracings:
        word = sheet.word[tracing.source]
        rows = np.argsort(word, kind="stable")[np.count_nonzero(word < 0) :]
        word, tangent = word[rows], tangents(tracing.xy, tracing.path)[rows]
        even = normalise(tracing.xy[rows], tangent, word, np.ones(word.max() + 1))
        even = jittered(even, rng) if described else even
        chosen = spots(ink_lengths(even.tangent), rng.random())
        features = np.minimum(surroundings(even, word, chosen) * 255 + 0.5, 255).astype(np.uint8)
        place = even.xy[chosen, 0] / (even.widths[word[chosen]] + 0.01)
        described.append(Spots(features, word[chosen], np.minimum(place, 1).astype(np.float16)))
    return described
