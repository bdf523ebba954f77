"""Synthetic handwriting, for sample cases and tests. It is never evidence of accuracy.

A hand is a seeded set of habits: a form for each letter, bent its own way, and proportions,
slant, joins and rhythm. Lengths are in heights of an x, with y up, until a page is laid out.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from core.arrays import Floats
from core.exhibit import PenPage, Stroke
from core.ink.strokes import arc_length, evenly_spaced, interpolate

LETTERS_FILE = Path(__file__).with_name("letters.json")
UNITS_PER_MM = 40.0
SAMPLES_PER_SECOND = 100
STEP = 0.04  # between the points of a stroke before it is timed
MARKS = {
    ".": [[[0.0, 0.06], [0.07, 0.0]]],
    ",": [[[0.12, 0.15], [0.1, -0.1], [0.0, -0.35]]],
    "'": [[[0.08, 1.85], [0.0, 1.4]]],
    "-": [[[0.0, 0.5], [0.6, 0.55]]],
}
LEADS_ON = "acdehiklmnortuvw"  # letters that end where a join can start
ROUND = "acdgoqs"  # letters that start at their far side, so that few writers join into them


@dataclass(frozen=True, eq=False)
class SyntheticWriter:
    letters: dict[str, list[Floats]]
    joins: frozenset[str]  # pairs of letters written without lifting the pen
    height_mm: float
    slant: float
    letter_gap: float
    word_gap: float
    line_gap: float
    join_depth: float
    roundness: float
    speed: float
    pressure: float
    unsteadiness: float


@cache
def _allographs() -> dict[str, list[dict]]:
    letters = json.loads(LETTERS_FILE.read_text(encoding="utf-8"))
    return letters | {mark: [{"writers": 1, "strokes": shape}] for mark, shape in MARKS.items()}


def _bent(strokes: list[Floats], amount: float, rng: np.random.Generator) -> list[Floats]:
    """Move the points by a smooth random field, so that strokes that touch still do."""
    waves, phases = rng.normal(0, 1.7, (2, 6)), rng.uniform(0, 2 * np.pi, 6)
    pulls = rng.normal(0, amount / np.sqrt(3), (6, 2))
    return [xy + np.sin(xy @ waves + phases) @ pulls for xy in strokes]


@lru_cache(maxsize=64)
def make_writer(seed: int) -> SyntheticWriter:
    """The habits that a seed stands for."""
    rng = np.random.default_rng(seed)
    width, ascent, descent = rng.uniform([0.8, 0.8, 0.8], [1.25, 1.5, 1.6])
    tilt, shared_bend = rng.normal(0.05, 0.08), int(rng.integers(2**32))
    letters: dict[str, list[Floats]] = {}
    for character, forms in _allographs().items():
        odds = np.sqrt([form["writers"] for form in forms])
        form = forms[rng.choice(len(forms), p=odds / odds.sum())]
        strokes = [evenly_spaced(np.array(xy), 36) for xy in form["strokes"]]
        strokes = _bent(_bent(strokes, 0.07, rng), 0.06, np.random.default_rng(shared_bend))
        size = rng.lognormal(0, [0.1, 0.06]) * [width, 1]
        letters[character] = []
        for xy in strokes:
            x, y = (xy * size).T
            y = y + (ascent - 1) * np.maximum(y - 1, 0) + (descent - 1) * np.minimum(y, 0)
            letters[character].append(np.column_stack([x, y + tilt * x]))
    fluency = rng.uniform(0.25, 1.1)
    joins = frozenset(
        first + second
        for first in LEADS_ON
        for second in "abcdeghijklmnopqrstuvwy"
        if rng.random() < fluency * (0.35 if second in ROUND else 1)
    )
    return SyntheticWriter(
        letters,
        joins,
        height_mm=rng.uniform(2.3, 3.1),
        slant=rng.uniform(-0.2, 0.45),
        letter_gap=rng.uniform(0.12, 0.32),
        word_gap=rng.uniform(1.6, 2.3),
        line_gap=rng.uniform(4.6, 5.3),
        join_depth=rng.uniform(0.25, 0.6),
        roundness=rng.uniform(0.8, 2.0),
        speed=rng.uniform(11, 20),
        pressure=rng.uniform(0.4, 0.7),
        unsteadiness=rng.uniform(0.8, 1.2),
    )


def _join(before: Floats, after: Floats, depth: float) -> Floats:
    """One stroke through both: a curve that sags out of the first and rises into the second."""
    start, end = before[-1], after[0]
    reach = abs(end[0] - start[0])
    out = start + np.array([0.5, -depth * 0.5]) * reach
    into = end - np.array([0.25 * reach, depth * max(end[1] - start[1], 0.2)])
    u = np.linspace(0, 1, 12)[1:-1, None]
    curve = (1 - u) ** 3 * start + 3 * u * (1 - u) * ((1 - u) * out + u * into) + u**3 * end
    return np.concatenate([before, curve, after])


def _word(text: str, hand: SyntheticWriter, rng: np.random.Generator) -> list[Floats]:
    strokes: list[Floats] = []
    additions: list[Floats] = []  # dots and bars wait until the pen is lifted
    right, previous = 0.0, " "
    for place, character in enumerate(text):
        size = rng.lognormal(0, 0.05 * hand.unsteadiness, 2) * (1.04 - 0.1 * place / len(text))
        letter = _bent(hand.letters[character], 0.035 * hand.unsteadiness, rng)
        letter = [xy * size @ [[1, 0], [rng.normal(0, 0.04), 1]] for xy in letter]
        points = np.concatenate(letter)
        # Letters are spaced by their bodies: loops above and below may overhang.
        body = points[np.abs(points[:, 1] - 0.55) < 0.75] if character.islower() else points
        joined = previous + character in hand.joins and rng.random() < 0.92
        gap = hand.letter_gap + 0.08 * joined + 0.2 * (character in MARKS) + rng.normal(0, 0.04)
        shift = np.array([right + gap - body[:, 0].min(), rng.normal(0, 0.04)])
        first, *rest = (xy + shift for xy in letter)
        if joined:
            strokes[-1] = _join(strokes[-1], first, hand.join_depth)
        else:
            strokes, additions = [*strokes, *additions, first], []
        (additions if character in "ijt" else strokes).extend(rest)
        right, previous = body[:, 0].max() + shift[0], character
    lean = hand.slant + rng.normal(0, 0.025)
    shear = np.array([[1, rng.normal(0, 0.012)], [lean, 1]]) * rng.lognormal(0, 0.035)
    return [xy @ shear for xy in strokes + additions]


def _timed(xy: Floats, start: float, hand: SyntheticWriter, rng: np.random.Generator) -> Stroke:
    """Sample a path as a tablet would: the pen slows in curves and presses on downstrokes."""
    xy = evenly_spaced(xy, max(int(arc_length(xy)[-1] / STEP), 4))
    xy = gaussian_filter1d(xy, hand.roundness, axis=0, mode="nearest")
    heading = np.unwrap(np.arctan2(*np.gradient(xy, axis=0).T[::-1]))
    curvature = gaussian_filter1d(np.abs(np.gradient(heading)), 1.5) / STEP
    along = arc_length(xy)
    from_end = np.minimum(along, along[-1] - along)
    speed = hand.speed * rng.lognormal(0, 0.08) * 1.6 * (1 + curvature) ** (-1 / 3)
    speed *= 1 - 0.7 * np.exp(-from_end / 0.2)
    t = np.cumsum(np.diff(along, prepend=0) / speed)
    force = hand.pressure * rng.lognormal(0, 0.06) * (1 - 0.6 * np.exp(-from_end / 0.15))
    force *= 1 - 0.22 * gaussian_filter1d(np.sin(heading), 4)
    ticks = np.arange(max(round(t[-1] * SAMPLES_PER_SECOND), 2) + 1)
    rows = interpolate(ticks / ticks[-1] * t[-1], t, np.column_stack([xy, force.clip(0, 1)]))
    return Stroke(rows[:, :2], start + ticks / SAMPLES_PER_SECOND, rows[:, 2].round(3))


def write_words(
    text: str, writer_seed: int, rng: np.random.Generator, width_mm: float = 170.0
) -> list[tuple[Stroke, ...]]:
    """The strokes of each word of `text`, in their place on a page, in UNITS_PER_MM.

    `text` holds ASCII letters, digits and . , ' -. Lines break at newlines and at `width_mm`.
    """
    hand = make_writer(writer_seed)
    scale = hand.height_mm * UNITS_PER_MM * np.array([1, -1])
    words, clock, baseline = [], 0.0, 0.0
    for paragraph in text.splitlines():
        x = np.inf
        for word in paragraph.split():
            paths = _word(word, hand, rng)
            across = np.concatenate(paths)[:, 0]
            if (x + np.ptp(across)) * hand.height_mm > width_mm:
                x, baseline = rng.uniform(2, 2.8), baseline - hand.line_gap + rng.normal(0, 0.12)
                slope, phase = rng.normal(0, 0.005), rng.uniform(0, 2 * np.pi)
            strokes = []
            for path in paths:
                path = path + np.array([x - across.min(), baseline])
                path[:, 1] += slope * path[:, 0] + 0.12 * np.sin(path[:, 0] / 7 + phase)
                stroke = _timed(path, clock, hand, rng)
                strokes.append(Stroke((stroke.xy * scale).round(1), stroke.t, stroke.pressure))
                clock += (len(stroke.xy) + int(rng.integers(6, 14))) / SAMPLES_PER_SECOND
            words.append(tuple(strokes))
            x += np.ptp(across) + hand.word_gap * rng.lognormal(0, 0.1)
            clock += 0.25
    return words


def write_text(
    text: str, writer_seed: int, rng: np.random.Generator, width_mm: float = 170.0
) -> PenPage:
    """A page in the hand that `writer_seed` names. `rng` makes each occurrence differ."""
    words = write_words(text, writer_seed, rng, width_mm)
    return PenPage(tuple(stroke for word in words for stroke in word), UNITS_PER_MM)
