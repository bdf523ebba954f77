"""Telling one piece of writing loaded twice from two pieces by one writer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from heapq import nlargest
from itertools import islice, product
from typing import NamedTuple

import cv2
import numpy as np

from core.arrays import Floats, Image, thinned
from core.document import Document, PageAnalysis
from core.ink.centre_lines import STEP
from core.ink.frame import nearest_finder, transform

FINGERPRINT = 96
SAME_FINGERPRINT = 0.85  # cosine
ALIKE = 0.8  # cosine between two words' identities, for them to be tried as one
SHORTEST_WORD = 0.5  # average words; a stroke or two fits anywhere
SEEDS, SEEDS_OF_A_REPEAT = 8, 2  # pairs of words from which a registration is grown
PAGES_TRIED = 6  # as the original of a repeat: those whose words are most like its own
ON_THE_LINE = 0.08  # heights of the writing, between two tracings of one stroke
# The share of the ink that is on the other's line, and the length of that ink in heights of the
# writing: about three words. No one writes so much twice so exactly, spaces included.
COINCIDING, LEAST_SHARED = 0.8, 32
MOSTLY = 0.35  # the share of a page's ink, found on another, that makes it a repeat

_TURNS = np.arange(FINGERPRINT // 2)
# Oblique waves, to which evenly spaced lines and columns mean nothing.
_WAVES = (8 + _TURNS / 4) * np.exp(1j * (0.25 + _TURNS * 0.618 % 1 + np.pi / 2 * (_TURNS % 2)))


class Landmarks(NamedTuple):
    """A page's handwriting, in heights of the writing."""

    identity: Floats  # (words, d), of the words that are long enough to start from
    words: list[Floats]  # their centre-line points
    xy: Floats  # (n, 2), the points of all words


def fingerprint(page: PageAnalysis) -> Floats:
    """Where the ink lies on the page, whatever its size: cheap enough for every pair of a pile."""
    xy = page.ink.level[
        np.concatenate([word.points[::8] for word in page.words if not word.excluded])
    ]
    x, y = ((xy - xy.mean(axis=0)) / (xy.std(axis=0) + 1)).T
    phases = (np.outer(_WAVES.real, x) + np.outer(_WAVES.imag, y)).astype(np.float32)
    return np.concatenate([np.cos(phases).sum(axis=1), np.sin(phases).sum(axis=1)])


def share_writing(a: Sequence[Document], b: Sequence[Document]) -> bool:
    """Whether some writing of `a` is also in `b`: cropped, rescanned, photographed or traced."""
    pages = [[_landmarks(page) for d in side for page in d.pages] for side in (a, b)]
    return any(_shared(one, other, SEEDS) > 0 for one, other in product(*pages))


def without_repeats(documents: Sequence[Document]) -> tuple[list[Document], bool]:
    """The documents with every further copy of a page emptied, and whether there was any.

    A page that was loaded twice would pass for a writer who never varies.
    """
    pages = [page for document in documents for page in document.pages]
    if len(pages) < 2:
        return list(documents), False
    kept: list[Landmarks] = []
    repeats = set()
    for number in sorted(
        range(len(pages)), key=lambda n: -sum(not word.excluded for word in pages[n].words)
    ):
        landmarks = _landmarks(pages[number])
        likest = nlargest(PAGES_TRIED, kept, key=partial(_likeness, landmarks))
        if any(_shared(landmarks, other, SEEDS_OF_A_REPEAT) > MOSTLY for other in likest):
            repeats.add(number)
        else:
            kept.append(landmarks)
    remaining = (_emptied(page) if n in repeats else page for n, page in enumerate(pages))
    return [replace(d, pages=tuple(islice(remaining, len(d.pages)))) for d in documents], bool(
        repeats
    )


def _likeness(one: Landmarks, other: Landmarks) -> float:
    cosines = (one.identity @ other.identity.T).max(axis=1, initial=0)
    return float(np.sort(cosines)[-SEEDS:].sum())


def _emptied(page: PageAnalysis) -> PageAnalysis:
    words = tuple(replace(word, excluded="repeated") for word in page.words)
    description = replace(page.description, texture=0 * page.description.texture)
    return replace(page, words=words, description=description)


def _landmarks(page: PageAnalysis) -> Landmarks:
    xy = page.ink.level / np.float32(page.description.size)
    words = {row: xy[word.points] for row, word in enumerate(page.words) if not word.excluded}
    long = [row for row in words if page.description.amount[row] > SHORTEST_WORD]
    every = np.concatenate([xy[:0], *words.values()])
    return Landmarks(page.description.identity[long], [words[row] for row in long], every)


def _shared(one: Landmarks, other: Landmarks, seeds: int) -> float:
    """The share of the shorter page's ink that is the other's very ink.

    A form puts two writings of one text in the same places, so only the ink itself decides.
    """
    a, b = sorted((one, other), key=lambda landmarks: len(landmarks.xy))
    if len(a.xy) and np.array_equal(a.xy, b.xy):
        return 1.0
    if not a.words or not b.words:
        return 0.0
    cosines = a.identity @ b.identity.T
    likest = cosines.max(axis=1)
    for word in np.argsort(-likest, kind="stable")[: min(seeds, np.sum(likest > ALIKE))]:
        view = _word_on_word(a.words[word], b.words[cosines[word].argmax()])
        if view is not None and (share := _grown(a.xy, b.xy, a.words[word], view)):
            return share
    return 0.0


def _word_on_word(a: Floats, b: Floats) -> Floats | None:
    """The affine map that lays one word on the other, if any does (iterated closest points;
    Besl and McKay 1992).
    """
    moved = (a - a.mean(axis=0)) * b.std(axis=0) / (a.std(axis=0) + 1e-6) + b.mean(axis=0)
    a, moved, b = thinned(a, 48), thinned(moved, 48), thinned(b, 400)
    terms = np.column_stack([a, np.ones(len(a))])
    fit, lengths = np.linalg.pinv(terms), (b**2).sum(axis=1) / 2
    for _ in range(6):
        nearest = b[(moved @ b.T - lengths).argmax(axis=1)]
        moved = terms @ (fit @ nearest)
    view = np.vstack([(fit @ nearest).T, (0, 0, 1)])
    fits = np.mean(np.hypot(*(moved - nearest).T) < ON_THE_LINE) > COINCIDING
    return view if fits and 0.3 < np.linalg.det(view) < 3 else None


def _grown(a: Floats, b: Floats, seed: Floats, view: Floats) -> float:
    """Spread a registration from one word over the page, for as long as the ink follows it.

    Returns the share of `a` that coincides with `b`, or 0 if that is too little to mean anything.
    Ink that falls where `b` has none nearby, as beyond a crop, counts neither way.
    """
    nearest_in_b, a = nearest_finder(b), a[::2]
    away = np.hypot(*((a - seed.mean(axis=0)) * (1, 2)).T)
    reach, shared = np.ptp(seed[:, 0]) / 2 + 1, 0
    while reach < 2 * away.max() + 2:
        own = a[away < reach]
        for within in 3 * ON_THE_LINE, 2 * ON_THE_LINE, ON_THE_LINE:
            moved = transform(view, own)
            nearest = b[nearest_in_b(moved)]
            apart = np.hypot(*(moved - nearest).T)
            view = _refitted(own[apart < within], nearest[apart < within], view)
        on_the_line = np.sum(apart < ON_THE_LINE)
        if on_the_line <= COINCIDING * np.sum(apart < 1):
            break
        reach, shared = 1.5 * reach, on_the_line
    return shared / len(a) if 2 * shared * STEP > LEAST_SHARED else 0.0


def _refitted(a: Floats, b: Floats, view: Floats) -> Floats:
    """A view of a plane, where the points span several lines; else an affine map."""
    if len(a) < 8:
        return view
    if np.ptp(a, axis=0).min() > 5:
        fitted: Image = cv2.findHomography(thinned(a, 600), thinned(b, 600))[0]
        return view if fitted is None else fitted
    terms = np.column_stack([a, np.ones(len(a))])
    return np.vstack([np.linalg.lstsq(terms, b)[0].T, (0, 0, 1)])
