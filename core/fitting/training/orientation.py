"""Training the judge of `core.analysis.orientation`, on upright pages and their mirror images."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from core.analysis.orientation import FLIPS, flipped
from core.arrays import Floats
from core.fitting.training.keypoints import Keypoints
from core.fitting.training.layers import TorchLayers, on_device, optimise
from core.network import uprightness

PAGES, KEYPOINTS_A_PAGE = 256, 2  # in one step; a page's keypoints are judged together


def train_orientation(pages: Sequence[Keypoints], steps: int) -> dict[str, Floats]:
    """The `upright.` weights."""
    torch.manual_seed(0)
    rng, net = np.random.default_rng(0), TorchLayers()
    counts = np.array([len(page.features) for page in pages])

    def losses() -> Tensor:
        drawn = rng.integers(len(pages), size=PAGES).repeat(KEYPOINTS_A_PAGE)
        rows = zip(drawn.tolist(), rng.integers(counts[drawn]), strict=True)
        features = np.array([pages[page].features[row] for page, row in rows])
        logits = uprightness(net, on_device(flipped(features)).float() / 255)
        return -logits.view(PAGES, -1, len(FLIPS)).sum(1).log_softmax(1)[:, 0].mean()

    optimise(net, losses, steps)
    return net.weights("upright.")
