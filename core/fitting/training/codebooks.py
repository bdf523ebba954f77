"""The common shapes that textures are measured against. No labels are used."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.vq import kmeans2
from sklearn.decomposition import PCA

from core.arrays import Floats
from core.features.descriptors import DIRECTIONS, SPOKES
from core.features.texture import LETTER_SHARPNESS, local_letters, local_shapes, shares
from core.fitting.training.keypoints import Keypoints
from core.network import NumpyLayers, Weights, letter_features, stroke_features

RINGS = 3  # the widest ring tells more of the word than of the hand
AXES, SHAPE_CENTRES, LETTER_CENTRES = 48, 56, 96


def fit_codebooks(pages: Sequence[Keypoints], reader: Weights) -> dict[str, Floats]:
    """The `codebook.` arrays: principal axes, and k-means centres of shapes and of letters."""
    rng, net = np.random.default_rng(0), NumpyLayers(reader)
    features = np.concatenate([rng.choice(page.features, 100) for page in pages]) / np.float32(255)
    text = letter_features(net, stroke_features(net, features))
    near = np.arange(features.shape[1]) < (1 + RINGS * SPOKES) * DIRECTIONS
    book = {}
    book["codebook.mean"], book["codebook.axes"] = _whitening(features * near, AXES)
    book["codebook.text_mean"], book["codebook.text_axes"] = _whitening(text, AXES)
    shapes, letters = local_shapes(features, book), local_letters(text, book)
    centres = kmeans2(shapes, SHAPE_CENTRES, 25, minit="points", rng=rng)[0]
    book["codebook.letters"] = kmeans2(letters, LETTER_CENTRES, 25, minit="points", rng=rng)[0]
    of_letter = shares(letters, book["codebook.letters"], LETTER_SHARPNESS)
    usual_shapes = of_letter.T @ shapes / of_letter.sum(axis=0)[:, None]
    book["codebook.centres"] = np.vstack([centres, usual_shapes])
    return {name: array.astype(np.float32) for name, array in book.items()}


def _whitening(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """Partial, so that the faintest axes do not fill with noise."""
    axes = PCA(count, svd_solver="covariance_eigh").fit(rows)
    return axes.mean_, axes.components_.T / axes.explained_variance_**0.35
