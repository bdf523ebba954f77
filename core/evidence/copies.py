"""Telling one piece of writing loaded twice from two pieces by one writer."""

import cv2
import numpy as np

from core.arrays import Floats
from core.document import Document, PageAnalysis

FINGERPRINT = 96
SAME_FINGERPRINT = 0.85  # cosine
FEWEST_WORDS = 4
IN_PLACE = 0.12  # heights of the writing; no one writes a text twice so exactly
_TURNS = np.arange(FINGERPRINT // 2)
# Oblique waves, to which evenly spaced lines and columns mean nothing.
_WAVES = (8 + _TURNS / 4) * np.exp(1j * (0.25 + _TURNS * 0.618 % 1 + np.pi / 2 * (_TURNS % 2)))


def fingerprint(page: PageAnalysis) -> Floats:
    """Where the ink lies on the page, whatever its size: cheap enough for every pair of a pile."""
    xy = page.ink.level[np.concatenate([word.points[::8] for word in page.words])]
    x, y = ((xy - xy.mean(axis=0)) / (xy.std(axis=0) + 1)).T
    phases = (np.outer(_WAVES.real, x) + np.outer(_WAVES.imag, y)).astype(np.float32)
    return np.concatenate([np.cos(phases).sum(axis=1), np.sin(phases).sum(axis=1)])


def copied_share(a: Document, b: Document) -> float:
    """The share of `a`'s words that `b` holds too, as a crop, a rescan or a stretched copy might."""
    if a.sha256 == b.sha256 and _included(a) == _included(b):
        return 1.0
    others = [_landmarks(page) for page in b.pages]
    words = copied = 0
    for identity, middles in map(_landmarks, a.pages):
        words += len(identity)
        copied += max((_in_place(identity, middles, *other) for other in others), default=0)
    return copied / max(1, words)


def _included(document: Document) -> list[tuple[float, ...]]:
    return [(p.number, *w.box) for p in document.pages for w in p.words if w.excluded is None]


def _landmarks(page: PageAnalysis) -> tuple[Floats, Floats]:
    """Each word's identity, and the middle of its ink in heights of the writing."""
    rows = [row for row, word in enumerate(page.words) if word.excluded is None]
    xy = page.ink.level / page.description.size
    middles = [xy[page.words[row].points].mean(axis=0) for row in rows]
    return page.description.identity[rows], np.array(middles, np.float32).reshape(-1, 2)


def _in_place(identity: Floats, middles: Floats, other_identity: Floats, other: Floats) -> int:
    """How many words one affine map carries onto their look-alikes."""
    if min(len(middles), len(other)) < FEWEST_WORDS:
        return 0
    cosines = identity @ other_identity.T
    alike = cosines.max(axis=1) > 0.9
    if alike.sum() < max(FEWEST_WORDS, 0.4 * min(len(middles), len(other))):
        return 0
    ends = middles[alike], other[cosines.argmax(axis=1)[alike]]
    # One line of writing cannot fix an affine map, but it can fix a similarity.
    fits = (
        estimate(*ends, ransacReprojThreshold=IN_PLACE, maxIters=200)[1]
        for estimate in (cv2.estimateAffine2D, cv2.estimateAffinePartial2D)
    )
    count = max(0 if inliers is None else int(inliers.sum()) for inliers in fits)
    return count if count > FEWEST_WORDS else 0
