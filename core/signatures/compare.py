"""A questioned signature against one signer's knowns: the finding."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.evidence.calibration import MISS_RATES
from core.evidence.distance_tests import FEWEST_DISTANCES, Occurrences, distance_tests
from core.evidence.error_rates import ErrorRates
from core.evidence.finding import DistanceTests, Finding, Rulings, Weight
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.signature_evidence import SignatureEvidence
from core.model import Model
from core.signatures import remarks
from core.signatures.calibration import SIMPLE, Calibrated, limits_for, signature_calibrator
from core.signatures.copies import SAME_SIGNING
from core.signatures.measures import measure_all
from core.signatures.pairs import Described, Distances
from core.signatures.scores import (
    FEWEST_KNOWNS,
    Scores,
    best_matches,
    copied_known,
    discord,
    form_distances,
    score,
)
from core.signatures.shape import LETTERS

MOST_COMPARED = 30  # knowns; the work grows with their square
USUAL_SHARE = 0.97  # of the knowns' own line, which sets their range


def compare_signatures(
    questioned: Described | None,
    knowns: Sequence[Described | None],
    model: Model,
    miss_rate: float = DEFAULT_MISS_RATE,
    rulings: Rulings | None = None,
    distances: Distances | None = None,
) -> Finding:
    """None stands for an exhibit on which no signature was found.

    Giving one `distances` to many comparisons saves working out the knowns' own again.
    """
    calibrator, distances = signature_calibrator(model), distances or Distances()
    usable, notes = _usable(knowns, distances)
    used = list(usable.values())
    found = Finding(
        log10_lr=0.0,
        unbounded_log10_lr=None,
        bounds=(0.0, 0.0),
        decision="refer",
        set_aside_from=np.inf,
        abstention=None,
        limitations=tuple(notes),
        observations=(),
        tests=None,
        ks=Weight(None),
        kl=Weight(None),
        style=Weight(None),
        matches=(),
        error_rates=None,
        model_version=calibrator.version,
        population=f"imitators of the {calibrator.signers} signers that the software was fitted on",
        signature=SignatureEvidence(used=tuple(usable)),
    )
    if questioned is None:
        return _abstaining(found, remarks.NO_SIGNATURE)
    if not used:
        return _abstaining(found, remarks.too_few(0))
    evidence = _evidence(questioned, knowns, usable, distances)
    found = replace(found, signature=evidence)
    if evidence.copy_of:
        return _abstaining(found, remarks.copy(evidence.copy_of, questioned.complexity < SIMPLE))
    if len(used) < FEWEST_KNOWNS:
        return _abstaining(found, remarks.too_few(len(used)))
    scores = score(questioned, used, distances)
    if scores.discord > calibrator.most_discord:
        outliers = tuple(evidence.used[place] for place in discord(used, distances)[1])
        if not (rulings and rulings.references_agree):
            found = replace(found, signature=replace(evidence, outliers=outliers))
            return replace(_abstaining(found, remarks.discord(outliers)), awaits="references_agree")
        found = replace(found, limitations=(*notes, remarks.overruled(outliers)))
    if not (calibrated := calibrator.comparisons.get(scores.comparison)):
        return _abstaining(found, remarks.uncalibrated(scores.comparison))
    table = form_distances([questioned, *used], distances)
    evidence = _with_departures(_with_distances(evidence, table), questioned, used, distances)
    found = replace(found, tests=_tests(table), observations=remarks.observations(evidence))
    return _weighed(found, evidence, scores, calibrated, miss_rate)


def _abstaining(found: Finding, reason: str) -> Finding:
    return replace(found, abstention=reason, limitations=(reason, *found.limitations))


def _usable(
    knowns: Sequence[Described | None], distances: Distances
) -> tuple[dict[int, Described], list[str]]:
    """By number. One signing seen twice would make the signer seem steadier than they are."""
    usable: dict[int, Described] = {}
    notes = []
    for number, known in enumerate(knowns, 1):
        if len(usable) == MOST_COMPARED:
            notes.append(remarks.too_many(MOST_COMPARED))
            break
        if known is None:
            notes.append(remarks.blank(number))
        elif twins := [n for n, k in usable.items() if distances(known, k).misfit < SAME_SIGNING]:
            notes.append(remarks.repeat(number, twins[0]))
        else:
            usable[number] = known
    return usable, notes


def _evidence(
    questioned: Described,
    knowns: Sequence[Described | None],
    usable: dict[int, Described],
    distances: Distances,
) -> SignatureEvidence:
    """What can be said without any calibration."""
    numbers, used = tuple(usable), list(usable.values())
    copied = copied_known(questioned, used, distances)
    # A known that was passed over may still be the one that was copied.
    spare = {n: k for n, k in enumerate(knowns, 1) if k and n not in usable}
    twin = next(
        (n for n, k in spare.items() if distances(questioned, k).misfit < SAME_SIGNING), None
    )
    everyone = [questioned, *used]
    paces = np.array([each.paces.mean() for each in everyone])
    return SignatureEvidence(
        used=numbers,
        complexity=round(float(np.median([known.complexity for known in used])), 1),
        closest=numbers[int(np.argmin([distances(questioned, k).form[LETTERS] for k in used]))],
        copy_of=twin if copied is None else numbers[copied],
        measures=measure_all([x.signature for x in everyone], [x.motion for x in everyone], paces),
    )


def _with_distances(evidence: SignatureEvidence, table: Floats) -> SignatureEvidence:
    within = np.array([table[i, j] for i, j in combinations(range(1, len(table)), 2)])
    within, between = ((d / within.mean()).round(4).tolist() for d in (within, table[0, 1:]))
    return replace(evidence, within=tuple(within), between=tuple(between))


def _with_departures(
    evidence: SignatureEvidence,
    questioned: Described,
    knowns: Sequence[Described],
    distances: Distances,
) -> SignatureEvidence:
    """A point departs if no known is as like it as the knowns nearly everywhere are each other."""
    own, *usual = (best_matches(x, knowns, distances)[:, LETTERS] for x in (questioned, *knowns))
    edge = np.quantile(np.concatenate(usual), USUAL_SHARE)
    points = questioned.signature.on_page[questioned.shape.rows[own > edge]].round(3)
    return replace(
        evidence,
        departures=tuple((x, y) for x, y in points.tolist()),
        departing_share=round(float(np.mean(own > edge)), 3),
        usual_departing_share=round(max(float(np.mean(each > edge)) for each in usual), 3),
    )


def _tests(table: Floats) -> DistanceTests | None:
    found = Occurrences.of(np.zeros(len(table), int), np.arange(len(table)) == 0)
    if found.fewest < FEWEST_DISTANCES:
        return None
    # One cluster, scaled as a word's is.
    return replace(distance_tests(found, table[*found.pairs.T], "words"), unit="signatures")


def _weighed(
    found: Finding,
    evidence: SignatureEvidence,
    scores: Scores,
    calibrated: Calibrated,
    miss_rate: float,
) -> Finding:
    given = np.array([scores.terms]), np.array([scores.knowns]), np.array([scores.complexity])
    imitator, unrelated = calibrated.imitator, calibrated.unrelated
    unbounded, thresholds = imitator.unbounded(*given).item(), calibrated.thresholds
    aside = float(np.interp(unbounded, thresholds, MISS_RATES))
    limits = limits_for(scores.knowns, scores.complexity, scores.crossed, scores.coarse)
    if unbounded >= thresholds[-1] or any(limit.lowest == 0 for limit in limits):
        aside = np.inf  # a difference that sets no level sets nothing aside
    quoted = next(iter(calibrated.rates.values()), None)
    return replace(
        found,
        log10_lr=float(np.clip(unbounded, *imitator.bounds)),
        unbounded_log10_lr=unbounded,
        bounds=imitator.bounds,
        decision="set_aside" if miss_rate >= aside else "refer",
        set_aside_from=aside,
        limitations=(
            *found.limitations,
            *remarks.askew(evidence),
            *remarks.limitations(scores, len(evidence.used), unbounded),
        ),
        error_rates=None
        if quoted is None
        else ErrorRates(
            **vars(quoted),
            comparison=f"signatures, {scores.comparison}",
            data=calibrated.data,
            cross_validated=True,
        ),
        limits=limits,
        terms={k: round(v, 4) for k, v in scores.terms._asdict().items() if not np.isnan(v)},
        signature=replace(
            evidence,
            comparison=scores.comparison,
            log10_lr_unrelated=unrelated.unbounded(*given).clip(*unrelated.bounds).item(),
            bounds_unrelated=unrelated.bounds,
            rates=calibrated.rates,
        ),
    )
