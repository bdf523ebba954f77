"""Fitting the judges of `core.words.orientation`, on upright pages and their mirror images."""

from collections.abc import Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier

from core.arrays import Floats
from core.validation.training.spots import Spots
from core.words.orientation import FLIPPED_COLUMNS

SPOTS_IN_A_MEAN = 150
TRAINING_SPOTS = 160_000
HIDDEN, EPOCHS, BATCH = 128, 8, 256
GAIN = 3  # brings the features to about unit spread


def fit_orientation(spots: Sequence[Spots]) -> dict[str, Floats]:
    pages = [page.features for page in spots if len(page.features) >= SPOTS_IN_A_MEAN]
    fitted = {"linear": _discriminant(pages), **_network(pages)}
    return {
        f"codebook.orientation.{name}": value.astype(np.float32) for name, value in fitted.items()
    }


def _discriminant(pages: Sequence[Floats]) -> Floats:
    runs = (np.array_split(page, len(page) // SPOTS_IN_A_MEAN)[:8] for page in pages)
    means = np.array([run.mean(axis=0) / 255 for page in runs for run in page])
    flipped = [means[:, columns] for columns in FLIPPED_COLUMNS]
    within = np.mean([np.cov(each.T) for each in flipped], axis=0)
    within += 1e-3 * np.trace(within) / len(within) * np.eye(len(within))
    return np.linalg.solve(within, flipped[0].mean(axis=0) - np.mean(flipped, axis=(0, 1)))


def _network(pages: Sequence[Floats]) -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    network = MLPClassifier((HIDDEN,), batch_size=BATCH, learning_rate_init=2e-3, random_state=0)
    middle = np.mean([page.mean() for page in pages]) / 255
    for _ in range(EPOCHS):
        drawn = np.concatenate([rng.choice(page, TRAINING_SPOTS // len(pages)) for page in pages])
        flips = rng.integers(len(FLIPPED_COLUMNS), size=len(drawn))
        flipped = np.empty((len(drawn), FLIPPED_COLUMNS.shape[1]), np.float32)
        for flip, columns in enumerate(FLIPPED_COLUMNS):
            flipped[flips == flip] = GAIN * (
                drawn[flips == flip][:, columns] / np.float32(255) - middle
            )
        network.partial_fit(flipped, flips, classes=range(len(FLIPPED_COLUMNS)))
    hidden = GAIN * network.coefs_[0]
    return {
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - middle * hidden.sum(axis=0),
        "out": network.coefs_[1],
        "out_bias": network.intercepts_[1],
    }
