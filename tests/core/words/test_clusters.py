import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from core.arrays import unit_rows
from core.simulation.pages import as_scan
from core.words.clusters import cluster, cluster_documents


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
