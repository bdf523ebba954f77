"""Finding what recurs on both sides, words or else pieces of words, and testing its distances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints, members
from core.document import Document
from core.evidence.distance_tests import FEWEST_DISTANCES, PERMUTATIONS, Occurrences, distance_tests
from core.evidence.finding import DistanceTests, MatchedWord, WordAt
from core.evidence.word_distance import Stretch, curves_of, distances
from core.model import Model
from core.words.clusters import cluster, cluster_documents

ENOUGH_DISTANCES = 40  # of each kind; with fewer, pieces give the steadier test
SAME_PIECE = (0.5, 0.35, 0.2)  # mean cosine between two clusters' pieces, eased for short texts
MOST_OF_A_SIDE = 8  # occurrences in one cluster, so that "the" does not drown the rest
MOST_OCCURRENCES = 1500
MOST_PIECES_OF_A_SIDE = 1500


@dataclass(frozen=True, eq=False)
class Recurrence:
    tests: DistanceTests | None
    matches: tuple[MatchedWord, ...]


def recurrence(
    documents: Sequence[Document], model: Model, permutations: int = PERMUTATIONS
) -> Recurrence:
    """The first document is the questioned one, and the rest are pooled as one side."""
    clusters = cluster_documents(documents, model)
    places = list(clusters)
    rows, found = _on_both_sides(
        np.array(list(clusters.values()), int), np.array([at.document == 0 for at in places], bool)
    )
    matches: tuple[MatchedWord, ...] = ()
    word_tests = None
    if len(rows):
        chosen = [places[row] for row in rows]
        stretches = [curves_of(documents[at.document].pages[at.page], at.word) for at in chosen]
        apart = distances(stretches, found.pairs)
        matches = _matches(documents, chosen, found, apart)
        testable, kept = found.testable()
        if testable.fewest >= FEWEST_DISTANCES:
            word_tests = distance_tests(testable, apart[kept], "words", permutations)
        if testable.fewest >= ENOUGH_DISTANCES:
            return Recurrence(word_tests, matches)
    return Recurrence(_piece_tests(documents, permutations) or word_tests, matches)


def _on_both_sides(clusters: Ints, questioned: Bools) -> tuple[Ints, Occurrences]:
    """The occurrences to compare, cluster by cluster. A long list is thinned out evenly."""
    count = int(clusters.max(initial=-1)) + 1
    sides = [members(np.where(questioned == side, clusters, -1), count) for side in (True, False)]
    groups = [
        np.concatenate([_thinned(q, MOST_OF_A_SIDE), _thinned(r, MOST_OF_A_SIDE)])
        for q, r in zip(*sides, strict=True)
        if len(q) and len(r)
    ]
    sizes = np.array([len(group) for group in groups], int)
    sizes = sizes[np.cumsum(sizes) <= MOST_OCCURRENCES]
    rows = np.concatenate([np.zeros(0, int), *groups[: len(sizes)]])
    return rows, Occurrences.of(np.repeat(np.arange(len(sizes)), sizes), questioned[rows])


def _thinned(rows: Ints, most: int) -> Ints:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]


def _matches(
    documents: Sequence[Document], places: list[WordAt], found: Occurrences, apart: Floats
) -> tuple[MatchedWord, ...]:
    count = int(found.cluster.max()) + 1
    across = members(np.where(found.between, found.cluster[found.pairs[:, 0]], -1), count)
    matches = []
    for rows, pairs in zip(members(found.cluster, count), across, strict=True):
        words = [places[row] for row in rows]
        labels = (documents[at.document].pages[at.page].words[at.word].label for at in words)
        first, second = found.pairs[pairs[apart[pairs].argmin()]]
        matches.append(
            MatchedWord(
                label=next(filter(None, labels), None),
                questioned=tuple(at for at in words if at.document == 0),
                reference=tuple(at for at in words if at.document > 0),
                distance=float(apart[pairs].mean()),
                closest=(places[first], places[second]),
            )
        )
    return tuple(sorted(matches, key=lambda match: match.distance))


def _piece_tests(documents: Sequence[Document], permutations: int) -> DistanceTests | None:
    questioned, reference = _pieces(documents[:1]), _pieces(documents[1:])
    if not questioned or not reference:
        return None
    stretches, texts = zip(*questioned, *reference, strict=True)
    for least in SAME_PIECE:
        clusters = cluster(np.array(texts), least)
        rows, found = _on_both_sides(clusters, np.arange(len(texts)) < len(questioned))
        found, _ = found.testable()
        if found.fewest >= ENOUGH_DISTANCES:
            break
    if found.fewest < FEWEST_DISTANCES:
        return None
    apart = distances([stretches[row] for row in rows], found.pairs)
    return distance_tests(found, apart, "pieces", permutations)


def _pieces(documents: Sequence[Document]) -> list[tuple[Stretch, Floats]]:
    pieces = []
    for page in (page for document in documents for page in document.pages):
        curves, texts = page.description.curves, page.description.piece_text
        included = np.array([word.excluded is None for word in page.words], bool)[curves.word]
        for rows, text in zip(
            members(np.where(included, curves.piece, -1), len(texts)), texts, strict=True
        ):
            if 2 <= len(rows) <= 30:
                pieces.append(((curves, rows), text))
    return [pieces[row] for row in _thinned(np.arange(len(pieces)), MOST_PIECES_OF_A_SIDE)]
