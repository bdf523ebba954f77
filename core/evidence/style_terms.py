"""What the style LR is a weighted sum of: the score, and the circumstances that colour it."""

from typing import Any, NamedTuple

import numpy as np

from core.evidence.calibration import LEAST_AMOUNT
from core.evidence.style import Profiles, shared_content, style_scores

# One writer's pages usually differ by less than this in slant, and in log breadth.
USUAL_SLANT_CHANGE, USUAL_BREADTH_CHANGE = 0.13, 0.17
USUAL_ATYPICALITY = 0.7
AMPLE = 120  # average words
# A writer's habits alone share this much content. Beyond it, the text or the language is shared.
TEXT_IN_COMMON = (0.2, 0.65)


class StyleTerms(NamedTuple):
    """Each is (len(a), len(b)) or a constant."""

    score: Any
    score_if_thin: Any
    thin: Any
    agreement: Any
    content: Any
    text_in_common: Any
    strange: Any
    arabic: Any
    constant: Any = 1


def text_in_common(content: Any) -> Any:
    """The part of `shared_content` that a writer's habits do not explain."""
    return np.clip(content, *TEXT_IN_COMMON) - TEXT_IN_COMMON[0]


def style_terms(a: Profiles, b: Profiles) -> StyleTerms:
    """The terms for each of `a` against each of `b`."""
    score = style_scores(a, b)
    scarcity_a, scarcity_b = (1 / np.clip(side.amount, LEAST_AMOUNT, AMPLE) for side in (a, b))
    thin = np.sqrt(scarcity_a[:, None] + scarcity_b)
    # Gross features can only agree or not: a disguise costs no more than a moderate difference.
    slant = (a.slant[:, None] - b.slant) / USUAL_SLANT_CHANGE
    breadth = (a.breadth[:, None] - b.breadth) / USUAL_BREADTH_CHANGE
    content = shared_content(a, b)
    atypicality = np.minimum(a.atypicality[:, None], b.atypicality)
    return StyleTerms(
        score=score,
        score_if_thin=score * thin,
        thin=thin,
        agreement=np.exp(-(slant**2 + breadth**2) / 2),
        content=content,
        text_in_common=text_in_common(content),
        strange=np.maximum(atypicality - USUAL_ATYPICALITY, 0),
        arabic=(a.in_arabic[:, None] & b.in_arabic).astype(np.float32),
    )
