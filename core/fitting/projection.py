"""Finding the space in which one writer's pages lie close, whatever the pen and the text."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from sklearn.utils.extmath import randomized_svd

from core.arrays import Floats, group_sums, members
from core.evaluation.variants import NATURAL, SHORT, Variant
from core.evidence.style import OWN_PAGES, project

AXES = 1024
FLOOR = 0.5  # of the mean within-writer variance, so that no direction is trusted without limit


def fit_style(
    textures: Sequence[Floats], contents: Floats, writers: Sequence[str]
) -> dict[str, Floats]:
    """Principal axes, then within-class covariance normalisation (Hatch et al. 2006).

    Each entry of `textures` is one file's, (forms, d): as written, then in its other forms.
    `contents` is (files, k). The result holds the mean (d,), the axes (d, at most AXES) as bytes
    with a gain for each, and the background pages in that space with their contents.
    """
    _, writer = np.unique(writers, return_inverse=True)
    owner = np.repeat(writer, [len(rows) for rows in textures])
    table = np.concatenate(textures)
    mean = table.mean(axis=0)
    table -= mean
    count = min(AXES, len(table) // 4)
    # Randomised, as a full decomposition takes minutes.
    axes = randomized_svd(table, count, n_oversamples=20, n_iter=3, random_state=0)[2].T
    reduced = table @ axes
    means = group_sums(reduced, owner, owner.max() + 1) / np.bincount(owner)[:, None]
    variances, directions = np.linalg.eigh(np.cov((reduced - means[owner]).T))
    axes = axes @ (directions / np.sqrt(variances / variances.mean() + FLOOR)).astype(np.float32)
    gains = np.abs(axes).max(axis=0) / 127  # the axes are most of a model: one byte a number
    weights = {
        "style.mean": mean,
        "style.axes": np.rint(axes / gains).astype(np.int8),
        "style.gains": gains,
    }
    pages = np.concatenate([own[:OWN_PAGES] for own in members(writer, writer.max() + 1)])
    background = project(np.array([textures[page][0] for page in pages]), weights)
    return weights | {
        "style.background": background.astype(np.float16),
        "style.contents": contents[pages].astype(np.float16),
    }


def fit_usual(files: Sequence[Sequence[Variant]]) -> dict[str, Floats]:
    """Axes on which pages vary by 1, and how much more one word varies on each."""
    pages, noise = [], []
    for samples in files:
        described = {s.form: s.document.pages[0].description for s in samples}
        pages += [d.descriptors for form, d in described.items() if form != SHORT and len(d.amount)]
        if {SHORT, NATURAL} <= described.keys():
            short, whole = described[SHORT], described[NATURAL]
            noise.append((short.descriptors - whole.descriptors) * np.sqrt(short.amount.sum()))
    floor = 1e-6 * (1 + 2000 / len(pages)) * np.eye(len(pages[0]))
    variances, axes = eigh(np.cov(np.array(noise).T), np.cov(np.array(pages).T) + floor)
    fitted = {"usual": np.mean(pages, axis=0), "usual_axes": axes, "usual_noise": variances.clip(0)}
    return {f"style.{name}": array.astype(np.float32) for name, array in fitted.items()}
