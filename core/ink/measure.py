"""Slant, letter height and spacing, word by word and line by line, as an examiner measures them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, weighted_median
from core.document import Ink, PageAnalysis

CHORD = 0.3  # length, in the level frame, over which a stroke's direction is taken
STEM_LEAN = 0.6  # a stem's run for each unit of rise is this near to the word's
BANDS = 48  # horizontal bands in which a word's strokes are counted
FEWEST_CROSSINGS = 3  # a word with fewer strokes side by side shows no body


@dataclass(frozen=True)
class Spread:
    """The 10th, 50th and 90th percentiles of `count` measurements."""

    low: float
    median: float
    high: float
    count: int

    def outside(self, other: "Spread") -> bool:
        return not other.low <= self.median <= other.high


@dataclass(frozen=True)
class Measurements:
    """None where there is nothing to measure, or, for millimetres, no known scale."""

    slant: Spread | None  # degrees from upright; positive leans right
    letter_height: Spread | None  # mm; the band that letters without ascenders or descenders fill
    word_spacing: Spread | None  # mm, between neighbours, taken along the slant
    line_spacing: Spread | None  # mm, from baseline to baseline
    relative_word_spacing: Spread | None  # in letter heights
    relative_line_spacing: Spread | None  # in letter heights


class _Body(NamedTuple):
    lean: float  # run for each unit of rise
    height: float
    baseline: float


def measure(pages: Sequence[PageAnalysis]) -> Measurements:
    """Pool the pages of one side. Excluded words are left out."""
    pooled: dict[str, list[float]] = {field.name: [] for field in fields(Measurements)}
    for page in pages:
        for name, values in _page_values(page):
            pooled[name].extend(values)
    return Measurements(**{name: _spread(values) for name, values in pooled.items()})


def page_units(ink: Ink) -> float:
    """The page's own pixels or pen units in one unit of the level frame, amid the writing."""
    centre = ink.xy.mean(axis=0) if len(ink.xy) else np.zeros(2)
    depth = ink.to_level[2] @ [*centre, 1]
    return float(np.sqrt(abs(depth**3 / np.linalg.det(ink.to_level))))


def _spread(values: list[float]) -> Spread | None:
    if not values:
        return None
    low, median, high = np.percentile(values, [10, 50, 90]).tolist()
    return Spread(low, median, high, len(values))


def _page_values(page: PageAnalysis) -> Iterator[tuple[str, Floats]]:
    xy = page.ink.level
    bodies = [
        (word.line, body)
        for word in page.words
        if not word.excluded and (body := _body(xy[word.points], page.ink.path[word.points]))
    ]
    if not bodies:
        return
    lines = np.array([line for line, _ in bodies])
    leans, heights, baselines = np.array([body for _, body in bodies]).T
    word_gaps = _word_gaps(page, xy[:, 0] + np.median(leans) * xy[:, 1])
    present = np.unique(lines)
    steps = np.diff([np.median(baselines[lines == line]) for line in present])
    line_gaps = np.abs(steps[np.diff(present) == 1])

    yield "slant", np.degrees(np.arctan(leans))
    yield "relative_word_spacing", word_gaps / np.median(heights)
    yield "relative_line_spacing", line_gaps / np.median(heights)
    if page.units_per_mm:
        mm = page_units(page.ink) / page.units_per_mm
        yield "letter_height", heights * mm
        yield "word_spacing", word_gaps * mm
        yield "line_spacing", line_gaps * mm


def _word_gaps(page: PageAnalysis, upright_x: Floats) -> Floats:
    spans = sorted(
        (word.line, upright_x[word.points].min(), upright_x[word.points].max(), bool(word.excluded))
        for word in page.words
        if len(word.points)
    )
    return np.array(
        [
            max(start - end, 0)
            for (line, _, end, excluded), (next_line, start, _, next_excluded) in pairwise(spans)
            if line == next_line and not excluded and not next_excluded
        ]
    )


def _body(xy: Floats, path: Ints) -> _Body | None:
    """A word's body is the band crossed by at least half as many strokes as its busiest level."""
    joined = path[1:] == path[:-1]
    starts, ends = xy[:-1][joined], xy[1:][joined]
    if not len(starts):
        return None
    edges = np.linspace(xy[:, 1].min(), xy[:, 1].max(), BANDS + 1)
    levels = (edges[:-1, None] + edges[1:, None]) / 2
    crossings = ((starts[:, 1] < levels) != (ends[:, 1] < levels)).sum(axis=1)
    busiest = np.sort(crossings)[-BANDS // 12]  # past the few bands that one wavy bar inflates
    if busiest < FEWEST_CROSSINGS:
        return None
    body = np.flatnonzero(crossings > busiest / 2)

    reach = max(1, round(CHORD / float(np.linalg.norm(ends - starts, axis=1).mean())))
    chords = (xy[reach:] - xy[:-reach])[path[reach:] == path[:-reach]]
    chords = chords[chords[:, 1] != 0]
    if not len(chords):
        return None
    # Weighted by rise, a shear moves the median by exactly its own amount.
    leans, rises = -chords[:, 0] / chords[:, 1], np.abs(chords[:, 1])
    stems = np.abs(leans - weighted_median(leans, rises)) <= STEM_LEAN
    return _Body(
        lean=weighted_median(leans[stems], rises[stems]),
        height=float(len(body) * (edges[1] - edges[0])),
        baseline=float(edges[body[-1] + 1]),
    )
