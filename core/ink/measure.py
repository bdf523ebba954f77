"""Slant, letter height and spacing, word by word and line by line, as an examiner measures them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.document import Ink, PageAnalysis

CHORD = 0.3  # length, in the level frame, over which a stroke's direction is taken
STEM_LEAN = 0.4  # a stem's run for each unit of rise is this near to the word's
BANDS = 48  # horizontal bands in which a word's strokes are counted
BODY_SHARE = 0.4  # of the strokes in the busiest band: more than the ascenders of most words
FEWEST_CROSSINGS = 3  # a word with fewer strokes side by side shows no body


@dataclass(frozen=True)
class Spread:
    """The 10th, 50th and 90th percentiles of `count` measurements."""

    low: float
    median: float
    high: float
    count: int

    def outside(self, other: Spread) -> bool:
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
    if not page.words:
        return
    rows = np.concatenate([each.points for each in page.words])
    sizes = np.array([len(each.points) for each in page.words])
    word, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    xy = page.ink.level[rows].astype(float)
    # A path that two words share is cut in two.
    path = np.cumsum(np.r_[0, (np.diff(page.ink.path[rows]) != 0) | (np.diff(word) != 0)])
    lines = np.array([each.line for each in page.words])
    counted = np.array([not each.excluded for each in page.words])

    heights, baselines = _bodies(xy[:, 1], path, word, firsts)
    leans = _leans(xy, path, word)
    kept = counted & np.isfinite(heights) & np.isfinite(leans)
    if not kept.any():
        return
    heights, leans = heights[kept], leans[kept]
    word_gaps = _word_gaps(xy[:, 0] + np.median(leans) * xy[:, 1], firsts, lines, counted)
    present = np.unique(lines[kept])
    steps = np.diff([np.median(baselines[kept & (lines == line)]) for line in present])
    line_gaps = np.abs(steps[np.diff(present) == 1])

    yield "slant", np.degrees(np.arctan(leans))
    yield "relative_word_spacing", word_gaps / np.median(heights)
    yield "relative_line_spacing", line_gaps / np.median(heights)
    if page.units_per_mm:
        mm = page_units(page.ink) / page.units_per_mm
        yield "letter_height", heights * mm
        yield "word_spacing", word_gaps * mm
        yield "line_spacing", line_gaps * mm


def _word_gaps(upright_x: Floats, firsts: Ints, lines: Ints, counted: Bools) -> Floats:
    starts, ends = np.minimum.reduceat(upright_x, firsts), np.maximum.reduceat(upright_x, firsts)
    order = np.lexsort((starts, lines))
    left, right = order[:-1], order[1:]
    neighbours = (lines[left] == lines[right]) & counted[left] & counted[right]
    return np.maximum(starts[right] - ends[left], 0)[neighbours]


def _bodies(y: Floats, path: Ints, word: Ints, firsts: Ints) -> tuple[Floats, Floats]:
    """Each word's body height (NaN if it shows none) and baseline, from its busier bands."""
    tops = np.minimum.reduceat(y, firsts)
    band_height = np.maximum(np.maximum.reduceat(y, firsts) - tops, 1e-9) / BANDS
    band = np.rint((y - tops[word]) / band_height[word]).astype(int) + word * (BANDS + 1)
    ends = np.sort(np.stack([band[:-1], band[1:]])[:, np.diff(path) == 0], axis=0)
    entered, left = (np.bincount(end, minlength=len(firsts) * (BANDS + 1)) for end in ends)
    crossings = np.cumsum(entered - left).reshape(-1, BANDS + 1)
    busiest = np.sort(crossings)[:, -BANDS // 12]  # past the few bands that one wavy bar inflates
    body = crossings > BODY_SHARE * busiest[:, None]
    heights = np.where(busiest >= FEWEST_CROSSINGS, body.sum(axis=1) * band_height, np.nan)
    return heights, tops + (BANDS + 1 - body[:, ::-1].argmax(axis=1)) * band_height


def _leans(xy: Floats, path: Ints, word: Ints) -> Floats:
    """Each word's run for a unit of rise; NaN if nothing in it rises.

    Weighted by rise, a shear moves the result by exactly its own amount. The median finds the
    stems, but would stick to the pixel grid, so their mean is taken.
    """
    count = word[-1] + 1
    steps = np.hypot(*np.diff(xy, axis=0)[np.diff(path) == 0].T)
    reach = max(1, round(CHORD / steps.mean())) if steps.any() else 1
    chords = xy[reach:] - xy[:-reach]
    rising = (path[reach:] == path[:-reach]) & (np.abs(chords[:, 1]) > 1e-6)
    if not rising.any():
        return np.full(count, np.nan)
    chords, word = chords[rising], word[reach:][rising]
    leans, rises = -chords[:, 0] / chords[:, 1], np.abs(chords[:, 1])
    order = np.argsort(word + np.arctan(leans) / 4)  # by word, then by lean
    totals = np.bincount(word, rises, count)
    halfway = np.searchsorted(np.cumsum(rises[order]), (np.cumsum(totals) - totals / 2)[word])
    weights = rises * (np.abs(leans - leans[order[halfway]]) <= STEM_LEAN)
    with np.errstate(invalid="ignore"):
        return np.bincount(word, weights * leans, count) / np.bincount(word, weights, count)
