"""Finding what recurs on both sides, words or else pieces of words, and testing its distances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints, members, thinned
from core.document import Document, WordAt
from core.evidence.distance_tests import FEWEST_DISTANCES, PERMUTATIONS, Occurrences, distance_tests
from core.evidence.finding import DistanceTests, MatchedWord, Place
from core.evidence.statistic_ratios import share_of_words, words_lead
from core.evidence.word_distance import Stretch, curves_of, distances
from core.words.clusters import cluster, cluster_documents

SAME_PIECE = 0.5  # mean cosine between two clusters' pieces
LOOK_ALIKES = 16  # of each piece
MOST_OF_A_SIDE = 8  # occurrences in one cluster, so that "the" does not drown the rest
MOST_OCCURRENCES = 1500
MOST_PIECES_OF_A_SIDE = 600


@dataclass(frozen=True, eq=False)
class Recurrence:
    words: DistanceTests | None
    pieces: DistanceTests | None  # None also where words recur often enough to stand alone
    matches: tuple[MatchedWord, ...]

    @property
    def tests(self) -> DistanceTests | None:
        """Those that weigh more."""
        on_words = self.words and words_lead(self.words.fewest)
        return self.words if on_words else self.pieces or self.words

    @property
    def scores(self) -> Floats:
        """For each of UNITS: signed KS, KL, and the count of the scarcer distances, 0 if none."""
        return np.array(
            [
                (tests.ks_signed, tests.kl_divergence, tests.fewest) if tests else (0.0, 0.0, 0.0)
                for tests in (self.words, self.pieces)
            ]
        )


def recurrence(documents: Sequence[Document], permutations: int = PERMUTATIONS) -> Recurrence:
    """The first document is the questioned one, and the rest are pooled as one side."""
    clusters = cluster_documents(documents)
    places = list(clusters)
    rows, found = _on_both_sides(
        np.array(list(clusters.values()), int), np.array([at.document == 0 for at in places], bool)
    )
    matches: tuple[MatchedWord, ...] = ()
    words = None
    if len(rows):
        chosen = [places[row] for row in rows]
        stretches = [curves_of(documents[at.document].pages[at.page], at.word) for at in chosen]
        apart = distances(stretches, found.pairs)
        matches = _matches(documents, chosen, found, apart)
        testable, kept = found.testable()
        if testable.fewest >= FEWEST_DISTANCES:
            words = distance_tests(testable, apart[kept], "words", permutations)
            words = replace(words, places=np.array([(*at, -1) for at in chosen]))
    enough = words and share_of_words(words.fewest) == 1
    return Recurrence(words, None if enough else _piece_tests(documents, permutations), matches)


def _on_both_sides(clusters: Ints, questioned: Bools) -> tuple[Ints, Occurrences]:
    """The occurrences to compare, cluster by cluster. A long list is thinned out evenly."""
    count = int(clusters.max(initial=-1)) + 1
    sides = [members(np.where(questioned == side, clusters, -1), count) for side in (True, False)]
    groups = [
        np.concatenate([thinned(q, MOST_OF_A_SIDE), thinned(r, MOST_OF_A_SIDE)])
        for q, r in zip(*sides, strict=True)
        if len(q) and len(r)
    ]
    sizes = np.array([len(group) for group in groups], int)
    sizes = sizes[np.cumsum(sizes) <= MOST_OCCURRENCES]
    rows = np.concatenate([np.zeros(0, int), *groups[: len(sizes)]])
    return rows, Occurrences.of(np.repeat(np.arange(len(sizes)), sizes), questioned[rows])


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
    questioned, reference = _pieces(documents[:1], 0), _pieces(documents[1:], 1)
    if not questioned or not reference:
        return None
    stretches, texts, places = zip(*questioned, *reference, strict=True)
    vectors = np.array(texts)
    sides = np.arange(len(texts)) < len(questioned)
    found = Occurrences(cluster(vectors, SAME_PIECE), sides, _look_alikes(vectors))
    if found.fewest < FEWEST_DISTANCES:
        return None
    tests = distance_tests(found, distances(stretches, found.pairs), "pieces", permutations)
    return replace(tests, places=np.array(places))


def _look_alikes(vectors: Floats) -> Ints:
    """(p, 2): each piece with those that read most like it, on either side.

    A rescan changes few of these pairs, where it would deal the pieces into other clusters.
    """
    count = min(LOOK_ALIKES, max(1, len(vectors) // 4))
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    paired = np.zeros(cosines.shape, bool)
    np.put_along_axis(paired, np.argpartition(cosines, -count)[:, -count:], True, axis=1)
    return np.argwhere(np.triu(paired | paired.T))


def _pieces(documents: Sequence[Document], first: int) -> list[tuple[Stretch, Floats, Place]]:
    pieces = []
    for document, each in enumerate(documents, first):
        for number, page in enumerate(each.pages):
            curves, texts = page.description.curves, page.description.piece_text
            included = np.array([word.excluded is None for word in page.words], bool)[curves.word]
            for piece, rows in enumerate(members(np.where(included, curves.piece, -1), len(texts))):
                if 2 <= len(rows) <= 30:
                    place = document, number, curves.word[rows[0]], piece
                    pieces.append(((curves, rows), texts[piece], place))
    return [pieces[row] for row in thinned(np.arange(len(pieces)), MOST_PIECES_OF_A_SIDE)]
