"""Whether takes of different characters or words can be writing at all."""

from collections.abc import Mapping

import numpy as np

from core.exhibit import Stroke
from core.ink.strokes import evenly_spaced
from core.writers.primitives import POINTS, Take, describe, distances

FEWEST_TO_TELL = 3
STRAIGHT_CHARACTERS = frozenset("iIjlr1!|/\\-_.,:;'ا١一丨")  # a line may be one of these
# Medians over a row of boxes. No real row of letters or words came below 0.12 and 0.86.
THINNEST = 0.08
LEAST_DISTANCE = 0.6


def lacks_variety(takes: Mapping[str, Take]) -> bool:
    """True if most of the takes, by what each should say, are straight lines or one same mark."""
    shaped = [take for text, take in takes.items() if text not in STRAIGHT_CHARACTERS]
    if len(shaped) < FEWEST_TO_TELL:
        return False
    if np.median([_thickness(take) for take in shaped]) < THINNEST:
        return True
    shapes = describe([tuple(Stroke(stroke.xy) for stroke in take) for take in shaped])
    between = distances(shapes, shapes)[np.triu_indices(len(shaped), 1)]
    return bool(np.median(between) < LEAST_DISTANCE)


def _thickness(take: Take) -> float:
    """The spread across the take's long axis, against that along it. A dot has none."""
    xy = np.concatenate([evenly_spaced(stroke.xy, POINTS) for stroke in take])
    along, across = np.linalg.svd(xy - xy.mean(axis=0), compute_uv=False)
    return float(across / (along + 1e-9))
