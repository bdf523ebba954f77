"""Fit the letter shapes of synthetic writing: `python -m sample_cases.fit_letters INDEX.csv`.

Each shape is the average of one way of forming a character, over several writers.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from dtaidistance import dtw_ndim
from scipy.cluster.hierarchy import fcluster, linkage

from core.arrays import Floats, group_sums
from core.evaluation.takes import read_takes
from core.exhibit import Stroke
from core.ink.strokes import bounds, evenly_spaced
from core.simulation.synthesis import LETTERS_FILE

POINTS = 36  # for each stroke
FEWEST_WRITERS = 4
SAME_FORM = 0.2  # root mean square distance between two shapes of one form, in letter heights
# The characters were written alone, so their place on the line comes from convention:
# bottom and top, in heights of an x above the baseline.
ZONES = {
    "acemnorsuvwxz": (0, 1),
    "gpqy": (-0.85, 1),
    "i": (0, 1.55),
    "j": (-0.85, 1.55),
    "t": (0, 1.65),
    "f": (-0.3, 1.85),
}
TALL = (0, 1.85)
NARROWED = {"b": 0.9, "d": 0.75, "g": 0.9}  # written alone, their bowls are larger than in a word


def unit_shape(strokes: tuple[Stroke, ...]) -> Floats:
    """(strokes, POINTS, 2), one unit high, centred on x = 0, with y up from the bottom."""
    low, high = bounds(strokes)
    shape = np.stack([evenly_spaced(stroke.xy, POINTS) for stroke in strokes])
    return (shape - [(low[0] + high[0]) / 2, high[1]]) * [1, -1] / max(high[1] - low[1], 1)


def average(strokes: Floats, weights: Floats) -> Floats:
    """Average after warping, which keeps the corners that a point-by-point mean would round."""
    mean = np.average(strokes, axis=0, weights=weights)
    for _ in range(3):
        warped = []
        for stroke in strokes:
            own, other = np.array(dtw_ndim.warping_path(mean, stroke, window=5, use_c=True)).T
            warped.append(group_sums(stroke[other], own, POINTS) / np.bincount(own)[:, None])
        mean = evenly_spaced(np.average(warped, axis=0, weights=weights), POINTS)
    return mean


def allographs(character: str, samples: list[tuple[str, Floats]]) -> list[dict]:
    bottom, top = next((zone for key, zone in ZONES.items() if character in key), TALL)
    found = []
    for count in sorted({len(shape) for _, shape in samples}):
        writers = np.array([writer for writer, shape in samples if len(shape) == count])
        shapes = np.array([shape for _, shape in samples if len(shape) == count])
        if len(set(writers)) < FEWEST_WRITERS:
            continue
        flat = shapes.reshape(len(shapes), -1) / np.sqrt(count * POINTS)
        forms = fcluster(linkage(flat, "average"), SAME_FORM, "distance")
        for form in np.unique(forms):
            _, who, takes = np.unique(
                writers[forms == form], return_inverse=True, return_counts=True
            )
            if len(takes) >= FEWEST_WRITERS:
                strokes = shapes[forms == form].swapaxes(0, 1)
                mean = np.array([average(stroke, 1 / takes[who]) for stroke in strokes])
                mean[..., 1] -= mean[..., 1].min()
                mean = mean * (top - bottom) / mean[..., 1].max() + [0, bottom]
                mean[..., 0] *= NARROWED.get(character, 1)
                found.append({"writers": len(takes), "strokes": mean.round(2).tolist()})
    return found


def main(index: Path) -> None:
    samples: dict[str, list[tuple[str, Floats]]] = defaultdict(list)
    for writer, characters in read_takes(index).items():
        for character, takes in characters.items():
            samples[character] += [(writer, unit_shape(take)) for take in takes]
    letters = {character: allographs(character, found) for character, found in samples.items()}
    LETTERS_FILE.write_text(json.dumps(letters, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
