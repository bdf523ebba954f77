"""Each network is written once. PyTorch, which trains it, and NumPy, which runs it, must agree."""

import numpy as np
import pytest

from core.network import NumpyLayers, cell_reader, ink_separator, widened, word_finder

torch = pytest.importorskip("torch", reason="the train extra is not installed")


@pytest.mark.parametrize(
    ("network", "shapes"),
    [
        (word_finder, [(64, 96, 1)]),
        (ink_separator, [(64, 96, 2), (32, 48, 2)]),
        (lambda net, cells: cell_reader(net, cells, 1), [(160,)]),
    ],
)
def test_training_and_running_give_the_same_numbers(network, shapes):
    from core.fitting.training.layers import TorchLayers, on_device, optimise

    torch.manual_seed(0)
    rng, net = np.random.default_rng(0), TorchLayers()
    batches = [rng.random((4, *shape), np.float32) for shape in shapes]

    def outputs(found):
        return found if isinstance(found, tuple) else (found,)

    def run():
        return outputs(network(net, *(on_device(batch).movedim(-1, 1) for batch in batches)))

    optimise(net, lambda: sum((each - 1).square().mean() for each in run()), steps=30)
    given = [batch[0] if batch.ndim == 4 else batch for batch in batches]
    ran = outputs(network(NumpyLayers(widened(net.weights(""))), *given))
    for trained, values in zip(run(), ran, strict=True):
        expected = trained.movedim(1, -1).detach().cpu().numpy()
        expected = expected[0] if expected.ndim == 4 else expected
        assert expected.std() > 0.01
        # Stored weights have half precision.
        assert values.reshape(expected.shape) == pytest.approx(expected, abs=0.01)
