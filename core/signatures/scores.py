"""From a questioned signature and the knowns to the terms that the calibration weighs.

A distance counts as the log of its ratio to the same distance among the knowns themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.signatures.copies import is_copy
from core.signatures.measures import elongation
from core.signatures.pairs import LEAST, Described, Distances
from core.signatures.shape import BENDING, GAP, HEAVINESS, LAYOUT, LETTERS, PACE

FEWEST_KNOWNS = 3
COMPARISONS = SCANS, SCAN_PEN, PEN_SCAN, UNTIMED, TIMED, PRESSED = (
    "scan against scan",
    "scan against pen",
    "pen against scan",
    "pen against pen, without timing",
    "pen against pen, with timing",
    "pen against pen, with timing and pressure",
)
# Being slow points to an imitator, but being faster than the signer is no further support.
MOST_HASTE, MOST_DELAY = 0.1, 1.2
MOST_CROWDING = 0.5
MOST_STEADINESS = 0.4  # a blurred copy is smoother than any hand


class Terms(NamedTuple):
    """Those of movement and pressure are NaN where too few signatures have them."""

    letters: float  # the mean over the knowns
    bending: float
    gap: float  # to the nearest known
    best_letters: float  # with each part against the known that it is most like
    best_pace: float
    spread: float  # log of the knowns' own distance
    pieces: float  # between junctions, in the knowns; with `elongation`, what spread to expect
    elongation: float
    proportions: float  # how far the elongation is from the knowns', either way
    crowding: float  # more pieces than the knowns: a careful copy has fewer
    pace: float  # apparent, against the knowns'
    pace_on_paper: float  # the same, if either side is a scan
    tremor: float  # against the knowns of its own kind
    tremor_across: float  # and against the others: ink on paper wavers more than a drawn record
    shading: float  # where the ink is heavy, scan against scan
    scanned: float  # 1 if the questioned signature is a scan
    scan_on_pen: float  # the share of the knowns that are pen records, if it is
    pen_on_scan: float  # the share that are scans, if it is not
    movement: float
    nearest_movement: float
    movement_spread: float
    delay: float  # more time on the surface than the knowns
    duration: float  # how far the whole time is from theirs, against their own spread
    pressure: float
    nearest_pressure: float
    pressure_spread: float
    pressure_by_place: float  # where on the line it is heavy, and not when


FORM_TERMS, TIMED_TERMS = Terms._fields.index("movement"), Terms._fields.index("pressure")


@dataclass(frozen=True)
class Scores:
    comparison: str
    terms: Terms
    knowns: int  # those that have all that `comparison` uses
    complexity: float  # of the knowns
    discord: float  # see `discord`
    copied: bool
    crossed: float  # of the questioned signature
    coarse: bool  # it is, or most knowns are


def terms_used(comparison: str) -> int:
    """How many of the leading Terms this comparison has."""
    return {TIMED: TIMED_TERMS, PRESSED: len(Terms._fields)}.get(comparison, FORM_TERMS)


def score(questioned: Described, knowns: Sequence[Described], distances: Distances) -> Scores:
    """There must be FEWEST_KNOWNS."""
    scanned = questioned.signature.kind == "scan"
    other_kind = np.mean([known.signature.kind != questioned.signature.kind for known in knowns])
    on_paper = [known for known in knowns if scanned and known.signature.kind == "scan"]
    timed = [known for known in knowns if known.motion and questioned.motion]
    pressed = [known for known in timed if _presses(known) and _presses(questioned)]
    terms = (
        *_form(questioned, knowns, distances),
        *_line_quality(questioned, knowns),
        np.nan_to_num(_heaviness(questioned, on_paper, distances)),
        scanned,
        other_kind * scanned,
        other_kind * (not scanned),
        *_dynamics(questioned, timed, distances, 0),
        *_timing(questioned, timed),
        *_dynamics(questioned, pressed, distances, 1),
        _heaviness(questioned, pressed, distances),
    )
    if len(timed) >= FEWEST_KNOWNS:
        comparison, count = (PRESSED if pressed == timed else TIMED), len(timed)
    else:
        alike, unlike = (SCANS, SCAN_PEN) if scanned else (UNTIMED, PEN_SCAN)
        comparison, count = (unlike if other_kind >= 0.5 else alike), len(knowns)
    return Scores(
        comparison,
        Terms._make(map(float, terms)),
        count,
        float(np.median([known.complexity for known in knowns])),
        discord(knowns, distances)[0],
        copied_known(questioned, knowns, distances) is not None,
        questioned.signature.crossed,
        questioned.signature.coarse or 2 * sum(k.signature.coarse for k in knowns) > len(knowns),
    )


def _presses(described: Described) -> bool:
    return described.motion is not None and described.motion.pressing is not None


def best_matches(one: Described, others: Sequence[Described], distances: Distances) -> Floats:
    """(keypoints, CHANNELS): each point's least difference from any of the others."""
    return np.array([distances(one, other).own for other in others if other is not one]).min(axis=0)


def _best(questioned: Described, knowns: Sequence[Described], distances: Distances) -> Floats:
    own, *usual = (best_matches(x, knowns, distances).mean(axis=0) for x in (questioned, *knowns))
    return np.log((own + LEAST) / (np.mean(usual, axis=0) + LEAST))


def _form(questioned: Described, knowns: Sequence[Described], distances: Distances) -> list[float]:
    between = np.array([distances(questioned, known).form for known in knowns])
    within = np.array([[distances(a, b).form for b in knowns if b is not a] for a in knowns])
    usual = within.mean(axis=(0, 1))
    everyone = [each.signature for each in (questioned, *knowns)]
    own, *others = ((np.log(each.path[-1] + 5), elongation(each)) for each in everyone)
    crowding, stretch = own - np.mean(others, axis=0)
    return [
        *np.log(between.mean(axis=0) / usual)[[LETTERS, BENDING]],
        np.log(between.min(axis=0) / within.min(axis=1).mean(axis=0))[GAP],
        *_best(questioned, knowns, distances)[[LETTERS, PACE]],
        np.log(usual[LETTERS]),
        *np.mean(others, axis=0),
        abs(stretch),
        min(crowding, MOST_CROWDING),
    ]


def _line_quality(questioned: Described, knowns: Sequence[Described]) -> list[float]:
    kind = questioned.signature.kind
    alike = np.array([known.signature.kind == kind for known in knowns])
    pace = min(questioned.paces.mean() - np.mean([k.paces.mean() for k in knowns]), MOST_HASTE)
    wavers = np.log([x.tremor or np.nan for x in (questioned, *knowns)])
    more = np.nan_to_num(wavers[0] - wavers[1:]) / len(knowns)
    return [
        pace,
        pace * (1 if kind == "scan" else np.mean(~alike)),
        max(more @ alike, -MOST_STEADINESS),
        more @ ~alike,
    ]


def _heaviness(questioned: Described, knowns: Sequence[Described], distances: Distances) -> float:
    enough = len(knowns) >= FEWEST_KNOWNS
    return _best(questioned, knowns, distances)[HEAVINESS] if enough else np.nan


def _dynamics(
    questioned: Described, knowns: Sequence[Described], distances: Distances, which: int
) -> Floats:
    if len(knowns) < FEWEST_KNOWNS:
        return np.full(3, np.nan)
    within = np.array(
        [[distances(a, b).motion[which] for b in knowns if b is not a] for a in knowns]
    )
    between = np.array([distances(questioned, known).motion[which] for known in knowns])
    nearest = between.min() / within.min(axis=1).mean()
    return np.log([between.mean() / within.mean(), nearest, within.mean()])


def _timing(questioned: Described, knowns: Sequence[Described]) -> tuple[float, float]:
    if len(knowns) < FEWEST_KNOWNS:
        return np.nan, np.nan
    times = np.log([(x.motion.down, x.motion.total) for x in (questioned, *knowns) if x.motion])
    down, total = times[0] - times[1:].mean(axis=0)
    return np.clip(down, -MOST_HASTE, MOST_DELAY), np.log1p(
        abs(total) / (times[1:, 1].std() + 0.04)
    )


def form_distances(signatures: Sequence[Described], distances: Distances) -> Floats:
    """(n, n): one figure for each pair, from its letters and its layout."""
    table = np.zeros((len(signatures), len(signatures)))
    for (i, a), (j, b) in combinations(enumerate(signatures), 2):
        table[i, j] = table[j, i] = distances(a, b).form[[LETTERS, LAYOUT]].mean()
    return table


def discord(knowns: Sequence[Described], distances: Distances) -> tuple[float, list[int]]:
    """How sharply the knowns fall into two groups, and the places of those in the smaller.

    They are joined by average linkage until two groups are left. The gap between these is set
    against the root of the usual gap to a nearest neighbour, so that size and ratio both count.
    """
    table = form_distances(knowns, distances)
    groups = [[place] for place in range(len(knowns))]

    def gap(two: tuple[list[int], list[int]]) -> float:
        return float(table[np.ix_(*two)].mean())

    while len(groups) > 2:
        a, b = min(combinations(groups, 2), key=gap)
        groups = [group for group in groups if group not in (a, b)] + [a + b]
    nearest = np.median(np.sort(table, axis=1)[:, 1])
    return gap((groups[0], groups[1])) / float(np.sqrt(nearest)), sorted(sorted(groups, key=len)[0])


def copied_known(
    questioned: Described, knowns: Sequence[Described], distances: Distances
) -> int | None:
    """The place of the known that the questioned signature is a copy of, if any."""
    misfits = [distances(questioned, known).misfit for known in knowns]
    among = np.array([distances(a, b).misfit for a, b in combinations(knowns, 2)])
    return int(np.argmin(misfits)) if is_copy(min(misfits), among) else None
