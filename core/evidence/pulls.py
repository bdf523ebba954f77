"""Dealing a style vector out among the parts of the writing that made it.

Textures are sums over keypoints and hands are means over ink, and both are projected linearly.
With the whole's damping and lengths held fixed, the parts' vectors add up to the whole's, and so
their products with another style vector add up to the cosine that was weighed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, members
from core.document import PageAnalysis
from core.evidence.calibration import Calibrator
from core.evidence.style import Pooled, Profiles, offsets, pooled, project, written
from core.evidence.style_terms import style_terms
from core.features.describe import Keypoints, describe_to_keypoints
from core.features.texture import texture
from core.network import Weights


@dataclass(frozen=True, eq=False)
class Makings:
    """What a style vector was made of: a row for each keypoint of the words in use."""

    keypoints: Keypoints
    page: Ints
    ink: Floats  # its share of the whole's
    hand: Floats  # its word's, since the reader gives no finer one
    whole: Pooled
    damping: Floats  # (centres, 1), from the sums of residuals to the whole's texture

    @classmethod
    def of(cls, pages: Sequence[PageAnalysis], weights: Weights) -> Self:
        """The pages are read again, since their keypoints are too many to keep."""
        whole, found, columns = pooled(pages, weights), [], []
        for number, page in enumerate(pages):
            if (amount := written(page)).any():
                every = describe_to_keypoints(page.ink, page.words, weights)[1]
                found.append(used := every[amount[every.word] > 0])
                ink = amount[used.word] / np.bincount(used.word)[used.word] / whole.amount
                columns.append((np.full(len(used), number), ink, page.description.hand[used.word]))
        sums = np.sum([page.description.texture for page in pages], axis=0)
        after, before = np.linalg.norm([whole.texture.reshape(sums.shape), sums], axis=-1)
        numbers, ink, hand = map(np.concatenate, zip(*columns, strict=True))
        damping = (after / np.maximum(before, 1e-12))[:, None]
        return cls(Keypoints.stack(found), numbers, ink, hand, whole, damping)

    def dealt(self, part: Ints, count: int, weights: Weights) -> tuple[Floats, Floats]:
        """Each part's share of the style vector, (count, d), and of the ink, (count,).

        `part` numbers each keypoint's, or is -1.
        """
        rows, (shapes, letters) = (
            members(part, count),
            (self.keypoints.shapes, self.keypoints.letters),
        )
        ink = np.array([self.ink[own].sum() for own in rows], np.float32)[:, None]
        textures = np.array([texture(shapes[own], letters[own], weights) for own in rows])
        hands = np.array([self.ink[own] @ self.hand[own] for own in rows], np.float32)
        mean = 1 / np.maximum(ink, 1e-9)
        parts = offsets((textures * self.damping).reshape(count, -1) * mean, hands * mean, weights)
        wholes = offsets(self.whole.texture, self.whole.hand, weights)
        halves = np.split(project(self.whole.texture, self.whole.hand, weights), [len(wholes[0])])
        gains = [np.linalg.norm(a) / np.linalg.norm(b) for a, b in zip(halves, wholes, strict=True)]
        return ink * np.hstack([p * g for p, g in zip(parts, gains, strict=True)]), ink[:, 0]


def neutral_cosine(a: Profiles, b: Profiles, calibrator: Calibrator) -> float:
    """The cosine at which these two sides' style would have favoured neither proposition."""
    at_0, at_1 = (
        calibrator.style(style_terms(a, replace(b, vector=cosine * a.vector))).item()
        for cosine in (0, 1)
    )
    return at_0 / (at_0 - at_1)
