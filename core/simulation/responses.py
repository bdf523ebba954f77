"""Responses to a challenge, composed from takes that were written one at a time."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.exhibit import Stroke
from core.ink.strokes import bounds
from core.writers.primitives import Take

DESCENDERS = "gjpqy"


def compose(
    words: Sequence[Sequence[str]], takes: Mapping[str, Take], rng: np.random.Generator
) -> list[Stroke]:
    """One flat list of strokes, at a random size, with uneven gaps that are sometimes overlaps.

    Every pen lift lasts about as long, so time does not give the boundaries away.
    """
    height = np.median([np.subtract(*bounds(take)[::-1])[1] for take in takes.values()])
    scale = rng.uniform(0.6, 1.6)
    strokes, right, clock = [], 0.0, 0.0
    for word in words:
        for primitive in word:
            low, high = bounds(takes[primitive])
            drop = 0.45 * (high[1] - low[1]) * (primitive in DESCENDERS)
            shift = np.array([right - low[0], drop - high[1] + rng.normal(0, 0.05) * height])
            for stroke in takes[primitive]:
                t = None if stroke.t is None else stroke.t - stroke.t[0] + clock
                strokes.append(Stroke((stroke.xy + shift) * scale, t, stroke.pressure))
                clock = (clock if t is None else t[-1]) + rng.uniform(0.1, 0.3)
            right += high[0] - low[0] + rng.uniform(-0.05, 0.3) * height
        right += rng.uniform(0.5, 1.0) * height
    return strokes
