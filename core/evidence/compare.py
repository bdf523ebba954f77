"""The main job: weighing a questioned document against one writer's references."""

from collections.abc import Sequence

import numpy as np

from core.document import Document
from core.evidence.calibration import MISS_RATES, Band, band_of, scores_of
from core.evidence.copies import copied_share
from core.evidence.finding import Finding, Weight
from core.evidence.limitations import Circumstances, limitations
from core.evidence.observations import disguise_signs, fluency_signs
from core.evidence.recurrence import recurrence
from core.evidence.screening import (
    DEFAULT_MISS_RATE,
    REASONS,
    Reason,
    comparison_of,
    lesser_amount,
    screen,
)
from core.evidence.style import profile
from core.exhibit import Exhibit
from core.model import Model

MOSTLY = 0.35  # the share of a document's words, found in place in another, that makes it a copy


def compare(
    questioned: Document,
    references: Sequence[Document],
    model: Model,
    miss_rate: float = DEFAULT_MISS_RATE,
    exhibits: Sequence[Exhibit] = (),
) -> Finding:
    """`exhibits`, questioned first, add observations on pen movement and change no number."""
    # In the order of their contents, so that the order in which they were given changes nothing.
    order = sorted(range(len(references)), key=lambda n: references[n].sha256)
    counted = _without_copies(order, references)
    documents = [questioned, *(references[n] for n in counted)]
    a, b = profile(documents[:1], model), profile(documents[1:], model)
    screened = screen(a, b, model, copies=any(_overlap(questioned, r) for r in documents[1:]))
    reason = Reason(screened.reason.item())
    found = recurrence(documents, model)
    tests = found.tests

    kind = comparison_of(a, b)[0]
    band = model.calibration.band(kind.item(), band_of(lesser_amount(a, b)).item())
    fused = ks = kl = style = None
    if not reason:
        style = screened.score.item()
        lines = model.calibration.fused(kind, screened.score[0], np.array([scores_of(tests)]))
        fused, ks, kl = (None if np.isnan(line) else float(line) for line in lines[:, 0])
    bounds = band.bounds if band else (0.0, 0.0)

    def bounded(log10_lr: float | None) -> float | None:
        return None if log10_lr is None else float(np.clip(log10_lr, *bounds))

    set_aside_from = np.inf if fused is None or not band else _least_miss_rate(fused, band)
    circumstances = Circumstances(
        documents, a, b, reason, tests, fused, style, bounds, len(references) - len(counted)
    )
    return Finding(
        log10_lr=bounded(fused) or 0.0,
        unbounded_log10_lr=fused,
        bounds=bounds,
        decision="set_aside" if miss_rate >= set_aside_from else "refer",
        set_aside_from=set_aside_from,
        abstention=REASONS[reason] or None,
        limitations=limitations(circumstances, model.calibration),
        observations=()
        if reason
        else (*disguise_signs(circumstances), *fluency_signs(documents, exhibits)),
        tests=tests,
        ks=Weight(bounded(ks)),
        kl=Weight(bounded(kl)),
        style=Weight(bounded(style)),
        matches=tuple(match.renumbered([0, *(n + 1 for n in counted)]) for match in found.matches),
        error_rates=band.rates if band else None,
        model_version=model.version,
    )


def _overlap(a: Document, b: Document) -> bool:
    return max(copied_share(a, b), copied_share(b, a)) > MOSTLY


def _without_copies(order: Sequence[int], references: Sequence[Document]) -> list[int]:
    """A reference loaded twice would pass for a writer who never varies."""
    counted: list[int] = []
    by_size = sorted(order, key=lambda n: -sum(len(page.words) for page in references[n].pages))
    for n in by_size:
        if not any(copied_share(references[n], references[m]) > MOSTLY for m in counted):
            counted.append(n)
    return counted


def _least_miss_rate(log10_lr: float, band: Band) -> float:
    if log10_lr >= band.thresholds[-1]:
        return np.inf
    above = int(np.searchsorted(band.thresholds, log10_lr, side="right"))
    span = slice(max(0, above - 1), above + 1)
    return float(np.interp(log10_lr, band.thresholds[span], MISS_RATES[span]))
