from types import SimpleNamespace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from core.arrays import unit_rows
from core.simulation.pages import as_scan
from core.words.clusters import SAME_WORD, cluster, cluster_documents


def together(numbers):
    return np.equal.outer(numbers, numbers)


@pytest.mark.parametrize("seed", range(8))
def test_clusters_are_those_of_average_linkage(seed):
    vectors = unit_rows(np.random.default_rng(seed).normal(size=(80, 4)))
    expected = fcluster(linkage(vectors, "average", "cosine"), 0.3, "distance")
    assert (together(cluster(vectors, 0.7)) == together(expected)).all()


def test_labels_overrule_likeness():
    vectors = np.array([[1.0, 0], [1, 0], [0, 1], [-1, 0], [-1, 0]])
    assert cluster(vectors, 0.8, ["a", "b", "a", "c", None]).tolist() == [0, 1, 0, 2, 2]


def test_words_are_found_in_order_and_matched_between_scan_and_pen(hand, analysed):
    text = "garden bridge quickly\nbridge garden window\nquickly window garden"
    documents = (
        analysed(as_scan(hand(5, 0, text), np.random.default_rng(0))),
        analysed(hand(5, 1, text)),
    )
    for document in documents:
        assert [word.line for word in document.pages[0].words] == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert list(cluster_documents(documents).values()) == [0, 1, 2, 1, 0, 3, 2, 3, 0] * 2


def read_as(identity, texts=None):
    words = [SimpleNamespace(excluded=None, label=None)] * len(identity)
    description = SimpleNamespace(identity=unit_rows(identity), text=texts or [""] * len(identity))
    return SimpleNamespace(pages=[SimpleNamespace(words=words, description=description)])


def clusters_of(*documents):
    return list(cluster_documents(documents).values())


@pytest.mark.parametrize("block", [7, 1500])
def test_a_poor_copy_is_matched_in_its_order_whichever_document_holds_it(block, monkeypatch):
    monkeypatch.setattr("core.words.clusters.BLOCK", block)
    first, noise = np.random.default_rng(0).normal(size=(2, 12, 400))
    copy = first + 0.9 * noise
    apart = clusters_of(read_as(first), read_as(copy))
    assert apart[2:10] == apart[14:22] == list(range(2, 10))
    assert clusters_of(read_as(np.vstack([first, copy]))) == apart
    assert len(set(clusters_of(read_as(first), read_as(copy[::-1])))) == 24


def test_the_spelling_settles_words_that_are_barely_alike():
    def pair(cosine, texts):
        return clusters_of(read_as(np.array([[1, 0], [cosine, (1 - cosine**2) ** 0.5]]), texts))

    assert pair(SAME_WORD - 0.01, ["bank", "bank"]) == [0, 0]
    assert pair(SAME_WORD + 0.01, ["bank", "lord"]) == [0, 1]
