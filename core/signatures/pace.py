"""How fast a line looks to have been drawn, from its ink alone.

A slow line wavers, and turns where a fast one sweeps. Two small networks learnt this from
signings that were recorded on paper and on a tablet at once, each from half of the signers.
Comparisons use the first. The second lets fitting judge the signers whom the first has seen.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from core.arrays import Floats, Image
from core.ink.frame import transform
from core.network import Layers, NumpyLayers, Weights, widened
from core.signatures.signature import Signature, sampled

WEIGHTS_FILE = Path(__file__).with_name("pace.npz")
HALVES = 2
STRIDE = 8
USUAL = 2.5  # log speed, so that an untrained network starts near it


def pace_network(net: Layers, half: int, ink: Any) -> Any:
    """Levelled darkness -> log speed, in the signature's sizes a second, at every STRIDE pixels."""
    x = net.conv(f"pace{half}.half", ink, 16, size=5, stride=2)
    x = net.conv(f"pace{half}.quarter", x, 32, stride=2)
    x = x + net.conv(f"pace{half}.quarter2", x, 32)
    x = net.conv(f"pace{half}.eighth", x, 48, stride=2)
    for layer in range(2):
        x = x + net.conv(f"pace{half}.context{layer}", x, 48)
    return net.linear(f"pace{half}.out", x, 1) + USUAL


def levelled(dark: Image) -> Floats:
    """About 1 on the firmer strokes, whatever the pen."""
    return dark.astype(np.float32) / np.float32(np.quantile(dark[dark > dark.max() // 12], 0.9))


def apparent_pace(signature: Signature, half: int) -> Floats:
    """(n,): log speed at each point of the line, by one of the networks."""
    speeds = pace_network(NumpyLayers(_weights()), half, levelled(signature.dark)[..., None])
    return sampled(speeds[..., 0], transform(signature.to_dark, signature.on_page) / STRIDE)


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as stored:
        return widened(stored)
