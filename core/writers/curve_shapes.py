"""Text-independent identification from the shapes of primitive curves (Gupta's thesis, chapter 3)."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints, group_sums, members
from core.document import Document, PageAnalysis

CLUSTERS = 16
MOST_CURVES = 2000  # of one document; further ones change the result very little
MOST_TO_CLUSTER = 4000
PRIOR_CURVES = 16  # a writer's few curves in a cluster are drawn towards everyone's


def curve_shapes(document: Document) -> Floats:
    """One row a curve: the angles of four vectors along it, and their log lengths."""
    shapes = np.concatenate([np.empty((0, 8)), *map(_page_shapes, document.pages)])
    return _thinned(shapes, MOST_CURVES).astype(np.float16)


def shape_scores(questioned: Floats, writers: Sequence[Floats]) -> Floats:
    """For each writer, the mean log likelihood of the curves, less that under all the writers.

    The clusters are found in these writers' own curves, so every script has its own.
    """
    known = _features(np.concatenate(writers))
    if not len(questioned) or len(known) < 4 * CLUSTERS:
        return np.zeros(len(writers))
    writer = np.repeat(np.arange(len(writers)), list(map(len, writers)))
    asked = _features(questioned)
    centres = _k_means(_thinned(known, MOST_TO_CLUSTER))
    clusters = (members(_nearest(curves, centres), CLUSTERS) for curves in (known, asked))
    totals = np.bincount(writer, minlength=len(writers))

    scores = np.zeros(len(writers))
    for rows, asked_rows in zip(*clusters, strict=True):
        if len(rows) and len(asked_rows):
            counts = np.bincount(writer[rows], minlength=len(writers))
            usual = len(rows) / len(known)
            share = (counts + PRIOR_CURVES) / (totals + PRIOR_CURVES / usual)
            scores += len(asked_rows) * np.log(share / usual)
            scores += _cluster_scores(asked[asked_rows], known[rows], writer[rows], counts)
    return scores / len(asked)


def _cluster_scores(asked: Floats, known: Floats, writer: Ints, counts: Ints) -> Floats:
    """One Gaussian a writer, each weighted by how far it stands from that of all writers."""
    centre = known.mean(axis=0)
    spread, axes = np.linalg.eigh((known - centre).T @ (known - centre) / len(known))
    whiten = axes / np.sqrt(spread + 0.01)
    known, asked = (known - centre) @ whiten, (asked - centre) @ whiten
    means = group_sums(known, writer, len(counts)) / (counts + PRIOR_CURVES)[:, None]
    distance = (means**2).sum(axis=1)
    log_ratios = means @ asked.sum(axis=0) - len(asked) * distance / 2
    return log_ratios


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


def _thinned(rows: Floats, most: int) -> Floats:
    return rows[np.linspace(0, len(rows), min(len(rows), most), endpoint=False).astype(int)]


def _k_means(points: Floats) -> Floats:
    centres = _thinned(points, CLUSTERS)
    for _ in range(10):
        nearest = _nearest(points, centres)
        counts = np.bincount(nearest, minlength=CLUSTERS)[:, None].astype(np.float32)
        centres = (group_sums(points, nearest, CLUSTERS) + centres) / (counts + 1)
    return centres


def _nearest(points: Floats, centres: Floats) -> Ints:
    return np.argmax(points @ centres.T - (centres**2).sum(axis=1) / 2, axis=1)
