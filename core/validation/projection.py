"""Finding the space in which one writer's pages lie close, whatever the pen and the text."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from core.arrays import Floats, group_sums
from core.evidence.style import project
from core.validation.samples import NATURAL, SHORT, Sample

AXES = 400
FLOOR = 0.3  # of the mean within-writer variance, so that no direction is trusted without limit
BACKGROUND_PAGES = 2  # of each writer


def fit_style(
    textures: Sequence[Floats], contents: Floats, writers: Sequence[str]
) -> dict[str, Floats]:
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
    weights["style.contents"] = contents[pages]
    return {name: array.astype(np.float16) for name, array in weights.items()}


def fit_usual(files: Sequence[Sequence[Sample]]) -> dict[str, Floats]:
    """Axes on which pages vary by 1, and how much more one word varies on each."""
    pages, noise = [], []
    for samples in files:
        described = {s.form: s.document.pages[0].description for s in samples}
        pages += [
            d.surroundings for form, d in described.items() if form != SHORT and len(d.amount)
        ]
        if {SHORT, NATURAL} <= described.keys():
            short, whole = described[SHORT], described[NATURAL]
            noise.append((short.surroundings - whole.surroundings) * np.sqrt(short.amount.sum()))
    floor = 1e-6 * (1 + 2000 / len(pages)) * np.eye(len(pages[0]))
    variances, axes = eigh(np.cov(np.array(noise).T), np.cov(np.array(pages).T) + floor)
    fitted = {"usual": np.mean(pages, axis=0), "usual_axes": axes, "usual_noise": variances.clip(0)}
    return {f"style.{name}": array.astype(np.float32) for name, array in fitted.items()}


def _principal_axes(table: Floats, count: int) -> Floats:
    """By seeded subspace iteration, as a full decomposition takes minutes."""
    basis = np.random.default_rng(0).standard_normal((table.shape[1], count + 20), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(table.T @ (table @ basis))[0]
    return basis @ np.linalg.svd(table @ basis, full_matrices=False)[2][:count].T
