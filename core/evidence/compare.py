"""The main job: weighing a questioned document against one writer's references."""

from collections.abc import Sequence

import numpy as np

from core.document import Document
from core.evidence.calibration import MISS_RATES, Band, band_of, calibrator_of
from core.evidence.copies import share_writing, without_repeats
from core.evidence.distance_tests import PERMUTATIONS
from core.evidence.finding import Finding, Weight
from core.evidence.limitations import Circumstances, limitations
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.observations import disguise_signs, fluency_signs
from core.evidence.recurrence import recurrence
from core.evidence.screening import (
    REASONS,
    Reason,
    both_unusual,
    comparison_of,
    lesser_amount,
    screen,
)
from core.evidence.style import profile_with
from core.exhibit import Exhibit
from core.model import Model


def compare(
    questioned: Document,
    references: Sequence[Document],
    model: Model,
    miss_rate: float = DEFAULT_MISS_RATE,
    exhibits: Sequence[Exhibit] = (),
    permutations: int = PERMUTATIONS,
) -> Finding:
    """`exhibits`, questioned first, add observations on pen movement and change no number.

    `permutations` affects only the p-values.
    """
    # In the order of their contents, so that the order in which they were given changes nothing.
    order = sorted(range(len(references)), key=lambda n: references[n].sha256)
    documents, repeats = without_repeats([questioned])
    known, known_repeats = without_repeats([references[n] for n in order])
    documents += known
    a, b = profile_with(documents[:1], model.weights), profile_with(known, model.weights)
    screened = screen(a, b, model, copies=share_writing(documents[:1], known))
    reason = Reason(screened.reason.item())
    found = recurrence(documents, permutations)
    tests = found.tests

    kind, amount = comparison_of(a, b)[0], lesser_amount(a, b)[0]
    band = calibrator_of(model).band(kind.item(), band_of(amount).item())
    fused = ks = kl = style = None
    if not reason:
        style = screened.score.item()
        lines = calibrator_of(model).fused(kind, screened.score[0], found.scores[None])
        fused, ks, kl = (None if np.isnan(line) else float(line) for line in lines[:, 0])
    lower, upper, _ = calibrator_of(model).limits(
        kind, amount, both_unusual(a, b, calibrator_of(model))[0], miss_rate
    )
    bounds = (round(lower.item(), 2), round(upper.item(), 2)) if band else (0.0, 0.0)

    def bounded(log10_lr: float | None) -> float | None:
        return None if log10_lr is None else float(calibrator_of(model).reported(log10_lr, *bounds))

    set_aside_from = np.inf if fused is None or not band else _least_miss_rate(fused, band)
    circumstances = Circumstances(
        documents, a, b, reason, tests, fused, style, bounds, repeats or known_repeats
    )
    return Finding(
        log10_lr=bounded(fused) or 0.0,
        unbounded_log10_lr=fused,
        bounds=bounds,
        decision="set_aside" if miss_rate >= set_aside_from else "refer",
        set_aside_from=set_aside_from,
        abstention=REASONS[reason] or None,
        limitations=limitations(circumstances, calibrator_of(model)),
        observations=()
        if reason
        else (*disguise_signs(circumstances), *fluency_signs(documents, exhibits)),
        tests=tests,
        ks=Weight(bounded(ks)),
        kl=Weight(bounded(kl)),
        style=Weight(bounded(style)),
        matches=tuple(match.renumbered([0, *(n + 1 for n in order)]) for match in found.matches),
        error_rates=band.rates if band else None,
        model_version=model.version,
    )


def _least_miss_rate(log10_lr: float, band: Band) -> float:
    if log10_lr >= band.thresholds[-1]:
        return np.inf
    above = int(np.searchsorted(band.thresholds, log10_lr, side="right"))
    span = slice(max(0, above - 1), above + 1)
    return float(np.interp(log10_lr, band.thresholds[span], MISS_RATES[span]))
