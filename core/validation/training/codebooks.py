"""The common shapes that textures are measured against. No labels are used."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.vq import kmeans2

from core.arrays import Floats, group_sums, unit_rows
from core.ink.surroundings import DIRECTIONS, SPOKES
from core.network import NumpyLayers, Weights, text_reader
from core.validation.training.spots import Spots

RINGS, AXES, CENTRES = 3, 56, 88  # the widest ring tells more of the word than of the hand
PIECE_AXES = 48


def fit_codebooks(spots: Sequence[Spots], text_weights: Weights) -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    features = np.concatenate([rng.choice(page.features, 60) for page in spots]) / np.float32(255)
    near = np.arange(features.shape[1]) < (1 + RINGS * SPOKES) * DIRECTIONS
    mean, axes = _whitening(features * near, AXES)
    centres = kmeans2(unit_rows((features - mean) @ axes), CENTRES, 25, minit="points", rng=rng)[0]

    pieces = []
    for page in spots[::5]:
        text = text_reader(NumpyLayers(text_weights), page.features[:400] / np.float32(255))
        thirds = 3 * page.word[:400] + (2.99 * page.place[:400]).astype(int)
        _, piece = np.unique(thirds, return_inverse=True)
        pieces.append(unit_rows(group_sums(text, piece, piece.max() + 1)))
    piece_mean, piece_axes = _whitening(np.concatenate(pieces), PIECE_AXES)
    arrays = {
        "mean": mean,
        "axes": axes,
        "centres": centres,
        "piece_mean": piece_mean,
        "piece_axes": piece_axes,
    }
    return {f"codebook.{name}": array.astype(np.float32) for name, array in arrays.items()}


def _whitening(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """Partial, so that the faintest axes do not fill with noise."""
    variances, directions = np.linalg.eigh(np.cov(rows.T))
    return rows.mean(axis=0), directions[:, -count:] / variances[-count:] ** 0.35
