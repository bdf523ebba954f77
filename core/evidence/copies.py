"""Telling one piece of writing loaded twice from two pieces by one writer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

import cv2
import numpy as np

from core.arrays import Floats
from core.document import Document, PageAnalysis

FINGERPRINT = 96
SAME_FINGERPRINT = 0.85  # cosine
FEWEST_WORDS = 4
IN_PLACE = 0.12  # heights of the writing; no one writes a text twice so exactly
MOSTLY = 0.35  # the share of a page's words, found in place on another, that makes it a copy
_TURNS = np.arange(FINGERPRINT // 2)
# Oblique waves, to which evenly spaced lines and columns mean nothing.
_WAVES = (8 + _TURNS / 4) * np.exp(1j * (0.25 + _TURNS * 0.618 % 1 + np.pi / 2 * (_TURNS % 2)))

Landmarks = tuple[Floats, Floats]


def fingerprint(page: PageAnalysis) -> Floats:
    """Where the ink lies on the page, whatever its size: cheap enough for every pair of a pile."""
    xy = page.ink.level[np.concatenate([word.points[::8] for word in page.words])]
    x, y = ((xy - xy.mean(axis=0)) / (xy.std(axis=0) + 1)).T
    phases = (np.outer(_WAVES.real, x) + np.outer(_WAVES.imag, y)).astype(np.float32)
    return np.concatenate([np.cos(phases).sum(axis=1), np.sin(phases).sum(axis=1)])


def share_writing(a: Sequence[Document], b: Sequence[Document]) -> bool:
    """Whether a page of `a` is also in `b`, as a crop, a rescan or a stretched copy might be."""
    pages = [[_landmarks(page) for d in side for page in d.pages] for side in (a, b)]
    return any(_is_copy(one, other) for one, other in product(*pages))


def without_repeats(documents: Sequence[Document]) -> tuple[list[Document], bool]:
    """The documents with every further copy of a page emptied, and whether there was any.

    A page that was loaded twice would pass for a writer who never varies.
    """
    pages = [page for document in documents for page in document.pages]
    if len(pages) < 2:
        return list(documents), False
    kept: list[Landmarks] = []
    repeats = set()
    for number in sorted(range(len(pages)), key=lambda n: -len(pages[n].words)):
        landmarks = _landmarks(pages[number])
        if any(_is_copy(landmarks, other) for other in kept):
            repeats.add(number)
        else:
            kept.append(landmarks)
    remaining = (_emptied(page) if n in repeats else page for n, page in enumerate(pages))
    return [replace(d, pages=tuple(islice(remaining, len(d.pages)))) for d in documents], bool(
        repeats
    )


def _emptied(page: PageAnalysis) -> PageAnalysis:
    words = tuple(replace(word, excluded="repeated") for word in page.words)
    description = replace(page.description, texture=0 * page.description.texture)
    return replace(page, words=words, description=description)


def _is_copy(a: Landmarks, b: Landmarks) -> bool:
    fewer, more = sorted((a, b), key=lambda landmarks: len(landmarks[0]))
    if not len(fewer[0]):
        return False
    return np.array_equal(a[0], b[0]) or _in_place(*fewer, *more) > MOSTLY * len(fewer[0])


def _landmarks(page: PageAnalysis) -> Landmarks:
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
