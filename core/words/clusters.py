"""Grouping the occurrences of one word, within a document and across documents.

Nothing here looks at which document a word is from: the permutation tests depend on that.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints, unit_rows
from core.document import Document, PageAnalysis, WordAt
from core.words.transcript import plain_letters

SAME_WORD = 0.81  # mean cosine between two clusters' words
SPELLING_SHARE = 0.1  # of a word's vector; the rest is the reader's sense of which word it is
SPELLING_SLOTS = 256
# Mean cosines of two runs of words, and of their middle words, that make one a copy of the other.
SAME_PASSAGE, LEAST_IN_PASSAGE = 0.58, 0.5
PASSAGE_REACH = 2  # words on either side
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
    texts = [page.description.text[at.word] for at, page in words]
    spelt = [label or text for label, text in zip(labels, texts, strict=True)]
    clusters = cluster(_with_spelling(_with_copies(identity), spelt), SAME_WORD, labels)
    return {at: int(number) for (at, _), number in zip(words, clusters, strict=True)}


def _with_copies(identity: Floats) -> Floats:
    """Each word averaged with its copies: like words that stand among like neighbours.

    So a passage that was dictated or repeated matches word for word, though some read badly.
    """
    count, reach = len(identity), PASSAGE_REACH
    padded, summed = np.pad(identity, ((reach, reach), (0, 0))), identity.copy()
    for start in range(0, count, BLOCK):
        rows = min(BLOCK, count - start)
        cosines = padded[start : start + rows + 2 * reach] @ padded.T
        shifted = [cosines[k : k + rows, k : k + count] for k in range(2 * reach + 1)]
        copies = (sum(shifted) >= SAME_PASSAGE * len(shifted)) & (
            shifted[reach] >= LEAST_IN_PASSAGE
        )
        np.fill_diagonal(copies[:, start:], False)
        summed[start : start + rows] += copies.astype(np.float32) @ identity
    return unit_rows(summed)


def _with_spelling(identity: Floats, texts: Sequence[str]) -> Floats:
    """Adds each text's letters and pairs of letters, hashed. A word with no text gains nothing."""
    spelling = np.zeros((len(texts), SPELLING_SLOTS), np.float32)
    for row, text in zip(spelling, texts, strict=True):
        if letters := plain_letters(text):
            for part in [*letters, *map("".join, pairwise(f" {letters} ")), f"={text}"]:
                row[zlib.crc32(part.encode(errors="replace")) % SPELLING_SLOTS] += 1
    share = SPELLING_SHARE
    return unit_rows(np.hstack([identity * (1 - share) ** 0.5, unit_rows(spelling) * share**0.5]))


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
