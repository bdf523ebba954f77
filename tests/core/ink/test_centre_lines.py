import cv2
import numpy as np
import pytest
from skimage import morphology

from core.ink.centre_lines import centre_lines
from core.ink.normalise import even_directions
from core.ink.paths import tangents
from core.ink.thin import thin


def length(xy, path):
    return np.hypot(*tangents(xy, path).T).sum()


@pytest.mark.parametrize("width", [2, 5, 9])
def test_a_loop_is_traced_once_down_its_middle_whatever_the_pen(width):
    xy, path = centre_lines(cv2.circle(np.zeros((120, 120), np.uint8), (60, 60), 40, 1, width))
    assert np.hypot(*(xy - 60).T) == pytest.approx(40, abs=1.5)
    assert length(xy, path) == pytest.approx(2 * np.pi * 40, rel=0.04)


@pytest.mark.parametrize("seed", range(10))
def test_thinning_keeps_every_mark_and_every_hole(seed):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(80, 80)), (0, 0), 2)
    mask = np.pad((noise > 0).astype(np.uint8), 1)

    def counts():
        return cv2.connectedComponents(mask)[0], cv2.connectedComponents(1 - mask, connectivity=4)[
            0
        ]

    before, ink = counts(), mask.sum()
    thin(mask, np.flatnonzero(mask))
    assert counts() == before
    assert mask.sum() < ink / 2


@pytest.mark.parametrize("seed", range(5))
def test_sheared_and_stretched_writing_is_normalised_to_the_same_place(seed):
    rng = np.random.default_rng(seed)
    tangent = rng.normal(size=(500, 2)) * [0.7, 1]
    changed = np.array([[rng.uniform(0.6, 1.6), rng.uniform(-0.6, 0.6)], [0, 1]])
    undone = even_directions(tangent @ changed.T) @ changed
    assert undone == pytest.approx(even_directions(tangent), abs=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_thinning_agrees_with_scikit_image(seed):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(80, 80)), (0, 0), 2)
    mask = np.pad((noise > 0).astype(np.uint8), 1)
    expected = morphology.thin(mask)
    thin(mask, np.flatnonzero(mask))
    assert np.array_equal(mask, expected)
