"""Training the judge of `core.words.orientation`, on upright pages and their mirror images."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from core.arrays import Floats
from core.network import uprightness
from core.validation.training.layers import TorchLayers, on_device, optimise
from core.validation.training.spots import Spots
from core.words.orientation import FLIPS, flipped

PAGES, SPOTS_A_PAGE = 256, 2  # in one step; a page's spots are judged together


def train_orientation(pages: Sequence[Spots], steps: int) -> dict[str, Floats]:
    torch.manual_seed(0)
    rng, net = np.random.default_rng(0), TorchLayers()
    counts = np.array([len(page.features) for page in pages])

    def losses() -> Tensor:
        drawn = rng.integers(len(pages), size=PAGES).repeat(SPOTS_A_PAGE)
        rows = zip(drawn.tolist(), rng.integers(counts[drawn]), strict=True)
        features = np.array([pages[page].features[row] for page, row in rows])
        logits = uprightness(net, on_device(flipped(features)).float() / 255)
        return -logits.view(PAGES, -1, len(FLIPS)).sum(1).log_softmax(1)[:, 0].mean()

    optimise(net, losses, steps)
    return net.weights("upright.")
