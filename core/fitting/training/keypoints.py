"""The described keypoints of a training page, small enough to hold a whole corpus in memory."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Image, Ints
from core.features.descriptors import descriptors, keypoints
from core.fitting.training.pages import TrainingPage
from core.ink.normalise import jittered, normalise
from core.ink.paths import ink_lengths, tangents


@dataclass(frozen=True, eq=False)
class Keypoints:
    features: Image  # in 255ths
    word: Ints  # ascending
    x: Floats  # from the word's left edge, in normalised pixels
    widths: Floats  # of each of the page's words


def keypoints_of(sheet: TrainingPage) -> list[Keypoints]:
    """The first tracing as it is, and the others a little out of true."""
    rng = np.random.default_rng(len(sheet.word))
    described: list[Keypoints] = []
    for tracing in sheet.tracings:
        word = sheet.word[tracing.source]
        rows = np.argsort(word, kind="stable")[np.count_nonzero(word < 0) :]
        word, tangent = word[rows], tangents(tracing.xy, tracing.path)[rows]
        even = normalise(tracing.xy[rows], tangent, word, np.ones(sheet.word.max() + 1))
        even = jittered(even, rng) if described else even
        chosen = keypoints(ink_lengths(even.tangent), rng.random())
        features = np.minimum(descriptors(even, word, chosen) * 255 + 0.5, 255).astype(np.uint8)
        described.append(Keypoints(features, word[chosen], even.xy[chosen, 0], even.widths))
    return described
