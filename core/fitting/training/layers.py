"""The networks' layers in PyTorch, and what the training loops share."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.arrays import Floats, Ints

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class TorchLayers(nn.Module):
    """Makes each layer when it is first used."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleDict()

    def _layer(self, name: str, make: Callable[[], nn.Module]) -> Any:
        key = name.replace(".", "/")
        if key not in self.layers:
            layer: Any = make()
            self.layers[key] = layer.to(DEVICE, memory_format=torch.channels_last)
        return self.layers[key]

    def conv(self, name: str, x: Tensor, channels: int, size: int = 3, stride: int = 1) -> Tensor:
        def make() -> nn.Module:
            conv = nn.Conv2d(x.shape[1], channels, size, stride, size // 2, bias=False)
            return nn.Sequential(conv, nn.BatchNorm2d(channels), nn.ReLU(inplace=True))

        return self._layer(name, make)(x)

    def with_neighbours(self, x: Tensor) -> Tensor:
        return torch.cat([x.roll(1, 0), x, x.roll(-1, 0)], dim=1)

    def linear(self, name: str, x: Tensor, channels: int) -> Tensor:
        layer = self._layer(name, lambda: nn.Linear(x.shape[1], channels))
        return layer(x.movedim(1, -1)).movedim(-1, 1)

    def dense(self, name: str, x: Tensor, channels: int) -> Tensor:
        def make() -> nn.Module:
            linear = nn.Linear(x.shape[1], channels, bias=False)
            return nn.Sequential(linear, nn.BatchNorm1d(channels), nn.ReLU(inplace=True))

        return self._layer(name, make)(x)

    def doubled(self, x: Tensor) -> Tensor:
        return functional.interpolate(x, scale_factor=2)

    @torch.no_grad()
    def weights(self, prefix: str) -> dict[str, Floats]:
        """Plain arrays for `NumpyLayers`, with batch normalisation folded in."""
        arrays = {}
        layer: Any
        for key, layer in self.layers.items():
            if isinstance(layer, nn.Linear):
                kernel, bias = layer.weight.T, layer.bias
            else:
                conv, norm, _ = layer
                gain = norm.weight / (norm.running_var + norm.eps).sqrt()
                kernel = conv.weight.movedim(1, -1).flatten(1).T * gain
                bias = norm.bias - gain * norm.running_mean
            name = key.replace("/", ".")
            if name.startswith(prefix):
                arrays[f"{name}.kernel"] = np.ascontiguousarray(kernel.half().cpu().numpy())
                arrays[f"{name}.bias"] = bias.half().cpu().numpy()
        return arrays


def optimise(net: TorchLayers, losses: Callable[[], Tensor], steps: int) -> None:
    """`losses` draws a batch, and returns the terms to be summed."""
    net.train()
    losses()  # makes the layers
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.15)
    for _ in range(steps):
        optimiser.zero_grad()
        losses().sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        optimiser.step()
        schedule.step()
    net.eval()


def on_device(array: Any, dtype: Any = None) -> Tensor:
    """An array as a tensor on the training device."""
    return torch.from_numpy(np.ascontiguousarray(array, dtype)).to(DEVICE, non_blocking=True)


def runs(starts: Ints, counts: Ints) -> tuple[Tensor, Tensor]:
    """The rows of these runs one after another, and the run that each is from."""
    total = int(counts.sum())
    owner = torch.repeat_interleave(on_device(counts, np.int64), output_size=total)
    offsets = on_device(starts - (np.cumsum(counts) - counts), np.int64)
    return torch.arange(total, device=DEVICE) + offsets[owner], owner


def splat(x: Tensor, y: Tensor, lengths: Tensor, rows: int, columns: int) -> Tensor:
    """`core.ink.draw.splat`, on the training device."""
    lengths = lengths * ((x >= 0) & (y >= 0) & (x < columns - 1) & (y < rows - 1))
    # Points outside add nothing; wrapping them keeps them from queueing at one border pixel.
    left, top = x.floor(), y.floor()
    cell = top.long() % (rows - 1) * columns + left.long() % (columns - 1)
    right, down = x - left, y - top
    image = torch.zeros(rows * columns, device=DEVICE)
    for offset, share in (0, 1 - down), (columns, down):
        image.index_add_(0, cell + offset, lengths * share * (1 - right))
        image.index_add_(0, cell + offset + 1, lengths * share * right)
    return image.clamp_(max=1).view(rows, columns)
