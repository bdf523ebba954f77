"""What the style LR is a weighted sum of: the score, and the circumstances that colour it."""

from typing import Any

import numpy as np

from core.evidence.calibration import LEAST_AMOUNT
from core.evidence.style import Profiles, shared_content, style_scores

# One writer's pages usually differ by less than this in slant, and in log breadth.
USUAL_SLANT_CHANGE, USUAL_BREADTH_CHANGE = 0.13, 0.17
USUAL_STRANGENESS = 0.7
AMPLE = 120  # average words


def style_terms(a: Profiles, b: Profiles) -> list[Any]:
    """Each term is (len(a), len(b)) or a constant. The first is the score itself."""
    score = style_scores(a, b)
    scarcity_a, scarcity_b = (1 / np.clip(side.amount, LEAST_AMOUNT, AMPLE) for side in (a, b))
    thin = np.sqrt(scarcity_a[:, None] + scarcity_b)
    # Gross features can only agree or not: a disguise costs no more than a moderate difference.
    slant = (a.slant[:, None] - b.slant) / USUAL_SLANT_CHANGE
    breadth = (a.breadth[:, None] - b.breadth) / USUAL_BREADTH_CHANGE
    agreement = np.exp(-(slant**2 + breadth**2) / 2)
    strange = np.maximum(np.minimum(a.strangeness[:, None], b.strangeness) - USUAL_STRANGENESS, 0)
    return [
        score,
        score * thin,
        thin,
        agreement,
        shared_content(a, b),
        strange,
        1,
    ]
