"""Telling writers apart by the shapes of their primitive curves (Gupta's thesis, chapter 3)."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.arrays import Floats, Ints, group_sums, members, thinned
from core.document import Document, PageAnalysis

CLUSTERS = 16
MOST_CURVES = 2000  # of one document; further ones change the result very little
MOST_TO_CLUSTER = 4000
PRIOR_CURVES = 16  # a writer's few curves in a cluster are drawn towards everyone's


def curve_shapes(document: Document) -> Floats:
    """One row a curve: the angles of four vectors along it, and their log lengths."""
    shapes = np.concatenate([np.empty((0, 8)), *map(_page_shapes, document.pages)])
    return thinned(shapes, MOST_CURVES).astype(np.float16)


class ShapeClassifier:
    """One classifier of writers for each cluster of curves.

    The clusters are found in these writers' own curves, so every script has its own.
    """

    def __init__(self, writers: Sequence[Floats]) -> None:
        known, totals = _features(np.concatenate(writers)), np.array(list(map(len, writers)))
        writer = np.repeat(np.arange(len(writers)), totals)
        self._writers = len(writers)
        self._clusters: dict[int, _Cluster] = {}
        if len(known) >= CLUSTERS:
            self._centres = _k_means(thinned(known, MOST_TO_CLUSTER))
            for number, rows in enumerate(members(_nearest(known, self._centres), CLUSTERS)):
                if len(rows):
                    self._clusters[number] = _Cluster(known[rows], writer[rows], totals)

    def scores(self, shapes: Floats) -> Floats:
        """For each writer, the curves' mean log likelihood, less that under all the writers."""
        scores, asked = np.zeros(self._writers), _features(shapes)
        if self._clusters:
            nearest = _nearest(asked, self._centres)
            for number, cluster in self._clusters.items():
                scores += cluster.log_ratios(asked[nearest == number])
        return scores / max(1, len(asked))


class _Cluster:
    """How often each writer makes such a curve, and a Gaussian for how they shape it."""

    def __init__(self, known: Floats, writer: Ints, totals: Ints) -> None:
        counts = np.bincount(writer, minlength=len(totals)) + PRIOR_CURVES
        usual = len(known) / totals.sum()
        self._log_shares = np.log(counts / (usual * totals + PRIOR_CURVES))
        self._centre = known.mean(axis=0)
        known = known - self._centre
        spread, axes = np.linalg.eigh(known.T @ known / len(known))
        self._whiten = axes / np.sqrt(spread + 0.01)
        self._means = group_sums(known @ self._whiten, writer, len(totals)) / counts[:, None]
        self._distances = (self._means**2).sum(axis=1)
        # A cluster counts for a writer as far as their mean stands out from sampling noise.
        self._weights = self._distances / (self._distances + len(axes) / counts)

    def log_ratios(self, asked: Floats) -> Floats:
        total = (asked - self._centre).sum(axis=0) @ self._whiten
        shape = self._means @ total - len(asked) * self._distances / 2
        return len(asked) * self._log_shares + self._weights * shape


def _page_shapes(page: PageAnalysis) -> Floats:
    start, middle, end = page.description.curves.cuts.T.astype(int)
    rows = np.column_stack([start, (start + middle) // 2, middle, (middle + end) // 2, end])
    points = page.ink.level[rows] / page.description.size
    backwards = (points[:, -1] - points[:, 0]) @ (1, 0.3) < 0  # a scan has no stroke direction
    points[backwards] = points[backwards, ::-1]
    steps = np.diff(points, axis=1)
    lengths = np.log(np.linalg.norm(steps, axis=2) + 0.05)
    return np.hstack([np.arctan2(steps[..., 1], steps[..., 0]), lengths])


def _features(shapes: Floats) -> Floats:
    angles, lengths = np.hsplit(shapes.astype(np.float32), 2)
    return np.hstack([np.cos(angles), np.sin(angles), lengths])


def _k_means(points: Floats) -> Floats:
    """From evenly spread starts, so that a search is repeatable."""
    start = _nearest(points, thinned(points, CLUSTERS)).astype(np.int32)
    ten_rounds = cv2.TERM_CRITERIA_MAX_ITER, 10, 0
    found = cv2.kmeans(points, CLUSTERS, start, ten_rounds, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return np.asarray(found[2], np.float32)


def _nearest(points: Floats, centres: Floats) -> Ints:
    return np.argmax(points @ centres.T - (centres**2).sum(axis=1) / 2, axis=1)
