"""Grouping the occurrences of one word, within a document and across documents.

Nothing here looks at which document a word is from: the permutation tests depend on that.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.document import Document, PageAnalysis, WordAt

SAME_WORD = 0.82  # mean cosine between two clusters' words
BLOCK = 1500  # words that are linked at a time


def included_words(documents: Sequence[Document]) -> Iterator[tuple[WordAt, PageAnalysis]]:
    """Each word that is not excluded, with its page."""
    for d, document in enumerate(documents):
        for p, page in enumerate(document.pages):
            for w, word in enumerate(page.words):
                if word.excluded is None:
                    yield WordAt(d, p, w), page


def cluster_documents(documents: Sequence[Document]) -> dict[WordAt, int]:
    """Clusters are numbered in the order in which they first occur."""
    words = list(included_words(documents))
    if not words:
        return {}
    identity = np.array([page.description.identity[at.word] for at, page in words])
    labels = [page.words[at.word].label for at, page in words]
    clusters = cluster(identity, SAME_WORD, labels)
    return {at: int(number) for (at, _), number in zip(words, clusters, strict=True)}


def cluster(vectors: Floats, least: float, labels: Sequence[str | None] | None = None) -> Ints:
    """Average linkage on unit vectors, down to a mean cosine of `least`.

    Equal labels start out together, and unequal ones never meet.
    """
    named: dict[str | int, int] = {}
    keys = [
        row if label is None else label for row, label in enumerate(labels or [None] * len(vectors))
    ]
    start = np.array([named.setdefault(key, len(named)) for key in keys])
    sums = np.zeros((len(named), vectors.shape[1]), np.float32)
    np.add.at(sums, start, vectors)
    sizes = np.bincount(start).astype(np.float32)
    labelled = np.array([isinstance(key, str) for key in named])
    parent, open_ = np.arange(len(named)), np.arange(len(named))
    # The mean cosine of two clusters is the product of their means. Mutual nearest neighbours
    # can all merge at once, and a cluster with no neighbour near enough will never gain one.
    while len(open_) > 1:
        nearest, cosine = _nearest(sums[open_] / sizes[open_, None], labelled[open_])
        rows = np.arange(len(open_))
        merging = (cosine >= least) & (nearest[nearest] == rows) & (rows < nearest)
        if not merging.any():
            break
        kept, gone = open_[merging], open_[nearest[merging]]
        sums[kept] += sums[gone]
        sizes[kept] += sizes[gone]
        labelled[kept] |= labelled[gone]
        parent[gone] = kept
        open_ = np.setdiff1d(open_[cosine >= least], gone)
    while (parent != parent[parent]).any():
        parent = parent[parent]
    return np.unique(parent[start], return_inverse=True)[1]


def _nearest(means: Floats, labelled: Ints) -> tuple[Ints, Floats]:
    nearest, cosine = np.empty(len(means), int), np.empty(len(means))
    for start in range(0, len(means), BLOCK):
        rows = np.arange(start, min(start + BLOCK, len(means)))
        cosines = means[rows] @ means.T
        cosines[np.ix_(labelled[rows], labelled)] = -1
        cosines[rows - start, rows] = -1
        nearest[rows], cosine[rows] = cosines.argmax(axis=1), cosines.max(axis=1)
    return nearest, cosine
