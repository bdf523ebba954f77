"""Following printed lines across a page: under the writing, and round a notebook's curve."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.arrays import Floats, Image, Ints

FAINTEST_RULE = 5  # of 255
SEED_BLOCKS = 6  # a ridge this long and straight is worth following
LONGEST_GAP = 10  # blocks in which writing hides the line; more for a line already long
HEIGHT_GAIN, SLOPE_GAIN = 0.3, 0.04  # how far one crest may steer the line


@dataclass(frozen=True, eq=False)
class Ridge:
    """A nearly level line: its height `y` in each of the consecutive pixel columns `x`."""

    x: Ints
    y: Floats


def level_ridges(dark: Image, block: int, shortest: float) -> list[Ridge]:
    """Smooth dark ridges within 7 degrees of level. Columns are pooled `block` at a time."""
    blocks = dark.shape[1] // block
    if blocks < SEED_BLOCKS or len(dark) < 3:
        return []
    crest = _crests(dark[:, : blocks * block], blocks, reach=block)
    ridges = []
    for columns, heights in _seeds(crest):
        if np.isnan(crest[np.rint(heights).astype(int), columns]).mean() > 0.5:
            continue  # part of a line already followed
        found = dict(zip(columns.tolist(), heights.tolist(), strict=True))
        for direction in (1, -1):
            _follow(crest, found, direction)
        columns = np.array(sorted(found))
        if (np.ptp(columns) + 1) * block < shortest:
            continue
        heights = np.array([found[column] for column in columns])
        for nearby in (np.floor(heights), np.ceil(heights)):
            crest[nearby.astype(int), columns] = np.nan
        x = np.arange(max(0, columns[0] - 1) * block, min((columns[-1] + 2) * block, dark.shape[1]))
        ridges.append(
            Ridge(x, _smooth_curve((columns + 0.5) * block - 0.5, heights, x, 12 * block))
        )
    return ridges


def _crests(dark: Image, blocks: int, reach: int) -> Floats:
    """At each vertical peak of the pooled image its exact height, and NaN elsewhere."""
    pooled = cv2.resize(dark, (blocks, len(dark)), interpolation=cv2.INTER_AREA)
    pooled = cv2.GaussianBlur(pooled.astype(np.float32), (1, 5), 1)
    standing = cv2.morphologyEx(pooled, cv2.MORPH_TOPHAT, np.ones((2 * reach + 1, 1), np.uint8))
    above, here, below = pooled[:-2], pooled[1:-1], pooled[2:]
    peak = (here > above) & (here >= below) & (standing[1:-1] > FAINTEST_RULE)
    rise, fall = here[peak] - above[peak], here[peak] - below[peak]
    crest = np.full(pooled.shape, np.nan, np.float32)
    crest[1:-1][peak] = np.nonzero(peak)[0] + 1 + 0.499 * (rise - fall) / (rise + fall)
    return crest


def _seeds(crest: Floats) -> list[tuple[Ints, Floats]]:
    """Unbroken, straight chains of crests, the longest first."""
    peak = ~np.isnan(crest)
    count, labels = cv2.connectedComponents(peak.view(np.uint8))
    chain, x, y = labels[peak].astype(int), np.nonzero(peak)[1], crest[peak].astype(float)
    size = np.maximum(np.bincount(chain, minlength=count), 1)

    def mean(values: Floats | Ints) -> Floats:
        return np.bincount(chain, values, count) / size

    dx, dy = x - mean(x)[chain], y - mean(y)[chain]
    scatter = mean(dy * dy) - mean(dx * dy) ** 2 / (mean(dx * dx) + 1e-9)
    straight = np.flatnonzero((size >= SEED_BLOCKS) & (scatter < (0.025 * size + 0.1) ** 2))
    order = np.argsort(chain, kind="stable")
    first = np.searchsorted(chain[order], straight)
    rows = [order[start : start + n] for start, n in zip(first, size[straight], strict=True)]
    return [(x[r], y[r]) for r in sorted(rows, key=len, reverse=True)]


def _follow(crest: Floats, found: dict[int, float], direction: int) -> None:
    """Add to `found` the crests that carry on its course, to the right (1) or left (-1)."""
    trail = sorted(found, reverse=direction < 0)[-16:]
    slope, expected = np.polyfit(
        np.arange(1 - len(trail), 1), [found[c] for c in trail], 1
    ).tolist()
    column, gap = trail[-1] + direction, 1
    while 0 <= column < crest.shape[1] and gap <= LONGEST_GAP + min(len(found) / 4, 14):
        expected += slope
        row = round(expected)
        for height in crest[max(0, row - 1) : max(0, row + 2), column].tolist():
            if abs(height - expected) < 0.7 + 0.05 * gap:
                found[column], gap = height, 0
                slope += SLOPE_GAIN * (height - expected)
                expected += HEIGHT_GAIN * (height - expected)
                break
        column, gap = column + direction, gap + 1


def _smooth_curve(x: Floats | Ints, y: Floats, at: Ints, reach: float) -> Floats:
    """Local straight-line fits, refitted without the points that writing pulled aside."""
    knots = np.linspace(at[0], at[-1], int(2 * len(at) / reach) + 2)
    offset = x - knots[:, None]
    nearness = (1 + (offset / (2 * reach)) ** 2) ** -5  # a long tail, to bridge gaps
    trust = np.ones(len(x))
    for _ in range(3):
        weight = nearness * trust
        weight /= weight.sum(axis=1, keepdims=True)
        centre = (weight * offset).sum(axis=1)
        spread = offset - centre[:, None]
        slope = (weight * spread) @ y / ((weight * spread**2).sum(axis=1) + 1e-9)
        fitted = weight @ y - slope * centre
        trust = 1 / (1 + ((y - np.interp(x, knots, fitted)) / 0.25) ** 2)
    return np.interp(at, knots, fitted)
