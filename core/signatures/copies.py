"""Laying one signature over another, to find a tracing or a pasted copy.

Nobody signs twice in just the same way. A copy may be moved, turned, rescaled and stretched,
so those are undone, and nothing else is.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, thinned
from core.ink.frame import nearest_finder, transform, turning
from core.signatures.shape import squared_distances
from core.signatures.signature import Signature

ANGLES = np.arange(-180, 180, 7.5)
LEANING = 20  # degrees: up to here a signature lies as it was signed
CLEARLY_TURNED = 0.6  # of the misfit as it lies
SAME_SIGNING = 0.016  # misfit; a scan and the pen record of one signing mostly lie closer
TRACED, TRACED_SHARE = 0.024, 0.5  # misfit, and its share of the least between two knowns
LEAST_STRETCH = 0.5
_TURNS = np.array([turning(angle) for angle in ANGLES])


@dataclass(frozen=True, eq=False)
class Overlay:
    misfit: float  # the mean gap between the closer 85% of the two lines, in the frame
    turned: float  # degrees clockwise that set the first as the second lies; 0 if it does already
    matrix: Floats  # 3 x 3, from the first one's frame to the second's


def overlay(a: Signature, b: Signature) -> Overlay:
    """The best turn is refined by iterated closest points (Besl and McKay 1992)."""
    few = thinned(a.xy, 40) @ _TURNS[:, :2, :2].transpose(0, 2, 1)
    gaps = squared_distances(few.reshape(-1, 2), thinned(b.xy, 150)).min(axis=1).clip(0)
    misfits = np.sqrt(gaps).reshape(len(ANGLES), -1).mean(axis=1)
    best = misfits.argmin()
    turned = misfits[best] < CLEARLY_TURNED * misfits[np.abs(ANGLES) <= LEANING].min()

    points, nearest, matrix = thinned(a.xy, 150), nearest_finder(b.xy), _TURNS[best].copy()
    rows = np.column_stack([points, np.ones(len(points))])
    for step in range(40):
        moved = rows @ matrix[:2].T
        pull = b.xy[nearest(moved)] - moved
        squares = (pull * pull).sum(axis=1)
        if step >= 10 and not SAME_SIGNING / 2 < np.sqrt(np.median(squares)) < 2 * TRACED:
            break  # only a doubtful fit is worth more work
        weighted = rows.T / (1 + squares / (2 * squares.mean() + 1e-9))
        # Closest points slide along a line, so a plain step falls well short.
        matrix[:2] += 1.7 * np.linalg.solve(weighted @ rows + np.eye(3), weighted @ pull).T
    if np.linalg.svd(matrix[:2, :2], compute_uv=False)[1] < LEAST_STRETCH:
        matrix = _TURNS[best]  # squashed flat, anything would lie on a straight line
    moved, others = transform(matrix, a.xy), thinned(b.xy, 150)
    misfit = max(
        _closer_gaps(thinned(moved, 150), b.xy[nearest(thinned(moved, 150))]),
        _closer_gaps(others, moved[nearest_finder(moved)(others)]),
    )
    return Overlay(misfit, float(ANGLES[best]) if turned else 0.0, matrix)


def _closer_gaps(xy: Floats, nearest: Floats) -> float:
    """A copy loses some of its line where it was lifted from print, or was tidied."""
    gaps = np.sort(np.hypot(*(xy - nearest).T))
    return float(gaps[: int(0.85 * len(gaps))].mean())


def is_copy(misfit: float, among_knowns: Floats) -> bool:
    """Merely the closest pair would be the questioned one by chance, twice in n + 1 times."""
    closest = float(among_knowns.min(initial=np.inf))
    if not len(among_knowns):
        return misfit < SAME_SIGNING
    return misfit < min(SAME_SIGNING, closest) or misfit < min(TRACED, TRACED_SHARE * closest)
