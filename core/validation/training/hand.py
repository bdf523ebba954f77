"""Training the network that tells hands apart."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.ink.surroundings import mirrored_order
from core.network import hand_reader
from core.validation.training.layers import DEVICE, TorchLayers, on_device, optimise
from core.validation.training.spots import Spots

PAGES, SPOTS_OF_A_PAGE = 128, 48
MARGIN, SHARPNESS = 0.15, 24
MIRRORINGS = 2
EMBEDDING = 192


def train_hand(writers: Sequence[str], spots: Sequence[Sequence[Spots]], steps: int) -> TorchLayers:
    """Name the writer from a scattering of a page's spots (the loss is CosFace, Wang et al. 2018)."""
    torch.manual_seed(0)
    rng, net = np.random.default_rng(0), TorchLayers()
    table = on_device(np.concatenate([tracing.features for page in spots for tracing in page]))
    counts = np.array([[len(tracing.word) for tracing in page] for page in spots])
    starts = np.cumsum(counts).reshape(counts.shape) - counts
    names, writer = np.unique(writers, return_inverse=True)
    odds = counts[:, 0] / np.bincount(writer, counts[:, 0])[writer] ** 0.65
    # A mirrored hand counts as another writer, which doubles the hands to tell apart.
    mirror = on_device(mirrored_order(True, False))
    centres = torch.nn.Parameter(
        torch.randn(MIRRORINGS * len(names), EMBEDDING, device=DEVICE) / 20
    )
    net.register_parameter("centres", centres)
    plain = PAGES // MIRRORINGS

    def losses(done: float) -> Tensor:
        page = rng.choice(len(spots), PAGES, p=odds / odds.sum())
        tracing = rng.integers(counts.shape[1], size=PAGES)
        rows = starts[page, tracing] + rng.integers(
            counts[page, tracing], size=(SPOTS_OF_A_PAGE, PAGES)
        )
        features = table[on_device(rows.T)]
        features[plain:] = features[plain:][..., mirror]
        pooled = (
            hand_reader(net, features.flatten(0, 1) / 255).view(PAGES, SPOTS_OF_A_PAGE, -1).mean(1)
        )
        hands = net.linear(
            "embedding", (pooled - pooled.mean(0)) / (pooled.std(0) + 1e-3), EMBEDDING
        )
        truth = on_device(writer[page] + len(names) * (np.arange(PAGES) >= plain))
        cosines = functional.normalize(hands) @ functional.normalize(centres).T
        cosines = cosines - MARGIN * min(1, 3 * done) * functional.one_hot(truth, len(centres))
        return functional.cross_entropy(SHARPNESS * cosines, truth)

    optimise(net, losses, steps)
    return net
