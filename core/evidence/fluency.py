"""Measures that rise when writing is drawn with care in place of written freely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.document import Document
from core.exhibit import Exhibit, PenPage, Stroke
from core.features.curves import bends
from core.ink.paths import free_ends
from core.ink.strokes import arc_length, pen_speed

CLEAR_BEND, QUICK = 0.15, 4  # radians, and points along the line


class Sign(NamedTuple):
    finding: str
    unit: str
    meaning: str


TREMOR = Sign(
    "more tremor",
    "quick reversals of curvature in an average word",
    "Imitation can cause this, and so can a coarse scan or a rough surface.",
)
BREAKS = Sign(
    "more breaks in the line",
    "line ends in an average word",
    "Imitation can cause extra pen lifts; a failing pen also breaks the line.",
)
SLOWNESS = Sign(
    "slower movement", "seconds for each stroke height of line", "Imitation is often slow."
)
HESITATION = Sign(
    "less even movement",
    "dips in speed for each stroke height of line",
    "Imitation often hesitates.",
)


def ink_fluency(documents: Sequence[Document]) -> dict[Sign, list[float]]:
    """One value for each word of some length."""
    values: dict[Sign, list[float]] = {TREMOR: [], BREAKS: []}
    for page in (page for document in documents for page in document.pages if page.words):
        xy, path = page.ink.level, page.ink.path
        bend = bends(xy, path, reach=2)
        bent = np.flatnonzero(np.abs(bend) > CLEAR_BEND)
        reverses = (np.diff(np.sign(bend[bent])) != 0) & (np.diff(path[bent]) == 0)
        wavers = np.bincount(bent[1:][reverses & (np.diff(bent) <= QUICK)], minlength=len(xy))
        is_free = free_ends(xy, path)
        for word, amount in zip(page.words, page.description.amount, strict=True):
            if word.excluded is None and amount > 0.5:
                values[TREMOR].append(wavers[word.points].sum() / amount)
                values[BREAKS].append(is_free[word.points].sum() / amount)
    return values


def pen_fluency(exhibits: Sequence[Exhibit]) -> dict[Sign, list[float]]:
    """One value for each longer stroke that has times."""
    values: dict[Sign, list[float]] = {SLOWNESS: [], HESITATION: []}
    for page in (page for exhibit in exhibits if exhibit.kind == "pen" for page in exhibit.pages):
        if not isinstance(page, PenPage):
            continue
        strokes = [s for s in page.strokes if s.t is not None and len(s.xy) > 8]
        height = np.median([np.ptp(stroke.xy[:, 1]) for stroke in strokes] or np.zeros(1))
        for stroke in strokes:
            length = arc_length(stroke.xy)[-1]
            if 0 < height < length:
                values[SLOWNESS].append(float(np.ptp(np.asarray(stroke.t)) * height / length))
                values[HESITATION].append(_speed_dips(stroke) * height / length)
    return values


def _speed_dips(stroke: Stroke) -> int:
    return int(np.count_nonzero(np.diff(np.sign(np.diff(pen_speed(stroke)))) > 0))
