"""The terms of the LR's equation that style gives: the score, and what colours it."""

from typing import Any, NamedTuple

import numpy as np

from core.evidence.conditions import (
    LEAST_AMOUNT,
    MIXED,
    PENS,
    across_scripts,
    comparison_of,
    either_in,
)
from core.evidence.population import CAPITALS, DIGITS
from core.evidence.style import Profiles, shared_content, style_scores
from core.features.scripts import ARABIC

# One writer's pages usually differ by less than this in slant, and in log breadth.
USUAL_SLANT_CHANGE, USUAL_BREADTH_CHANGE = 0.13, 0.17
AMPLE = 120  # average words
# A writer's habits alone share this much content. Beyond it, the text or the language is shared.
TEXT_IN_COMMON = (0.2, 0.65)


class StyleTerms(NamedTuple):
    """Each is (len(a), len(b)) or a constant. docs/method.md defines them."""

    score: Any
    thin: Any
    very_thin: Any
    agreement: Any
    content: Any
    text_in_common: Any
    mixed: Any
    pens: Any
    arabic: Any
    across_scripts: Any
    score_across_scripts: Any
    capitals: Any
    digits: Any
    constant: Any = 1


def text_in_common(content: Any) -> Any:
    """The part of `shared_content` that a writer's habits do not explain."""
    return np.clip(content, *TEXT_IN_COMMON) - TEXT_IN_COMMON[0]


def style_terms(a: Profiles, b: Profiles) -> StyleTerms:
    """The terms for each of `a` against each of `b`."""
    score, kind, across = style_scores(a, b), comparison_of(a, b), across_scripts(a, b)
    scarcity_a, scarcity_b = (1 / np.clip(side.amount, LEAST_AMOUNT, AMPLE) for side in (a, b))
    thin = np.sqrt(scarcity_a[:, None] + scarcity_b)
    # Gross features can only agree or not: a disguise costs no more than a moderate difference.
    slant = (a.slant[:, None] - b.slant) / USUAL_SLANT_CHANGE
    breadth = (a.breadth[:, None] - b.breadth) / USUAL_BREADTH_CHANGE
    content = shared_content(a, b)
    return StyleTerms(
        score=score,
        thin=thin,
        very_thin=thin**2,
        agreement=np.exp(-(slant**2 + breadth**2) / 2),
        content=content,
        text_in_common=text_in_common(content) / thin,
        mixed=kind == MIXED,
        pens=kind == PENS,
        arabic=either_in(ARABIC, a, b),
        across_scripts=across,
        score_across_scripts=score * across,
        capitals=either_in(CAPITALS, a, b),
        digits=either_in(DIGITS, a, b),
    )
