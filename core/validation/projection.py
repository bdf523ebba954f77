"""Finding the space in which one writer's pages lie close, whatever the pen and the text."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, group_sums
from core.evidence.style import project

AXES = 400
FLOOR = 0.3  # of the mean within-writer variance, so that no direction is trusted without limit
BACKGROUND_PAGES = 2  # of each writer


def fit_style(textures: Sequence[Floats], writers: Sequence[str]) -> dict[str, Floats]:
    """Principal axes, then within-class covariance normalisation (Hatch et al. 2006).

    Each entry of `textures` is one file's: as written, then retraced with other pens.
    """
    _, writer = np.unique(writers, return_inverse=True)
    owner = np.repeat(writer, [len(rows) for rows in textures])
    table = np.concatenate(textures)
    mean = table.mean(axis=0)
    table -= mean
    axes = _principal_axes(table, min(AXES, len(textures) // 2))
    reduced = table @ axes
    means = group_sums(reduced, owner, owner.max() + 1) / np.bincount(owner)[:, None]
    variances, directions = np.linalg.eigh(np.cov((reduced - means[owner]).T))
    whitening = directions / np.sqrt(variances / variances.mean() + FLOOR)
    weights = {"style.mean": mean, "style.axes": axes, "style.whitening": whitening}
    pages = [
        n for w in range(writer.max() + 1) for n in np.flatnonzero(writer == w)[:BACKGROUND_PAGES]
    ]
    weights["style.background"] = project(np.array([textures[n][0] for n in pages]), weights)
    return {name: array.astype(np.float16) for name, array in weights.items()}


def _principal_axes(table: Floats, count: int) -> Floats:
    """By seeded subspace iteration, as a full decomposition takes minutes."""
    basis = np.random.default_rng(0).standard_normal((table.shape[1], count + 20), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(table.T @ (table @ basis))[0]
    return basis @ np.linalg.svd(table @ basis, full_matrices=False)[2][:count].T
