"""The results of a screening that release 0.1 made.

That release stored each file's profile, and weighed the pairs whenever it showed them. So this
module repeats its arithmetic, with the calibration of its shipped model in format_1.json. It must
not follow `core`, and must not be changed.
"""

import functools
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from pydantic import BaseModel

from core.arrays import Floats, Ints
from core.model import Model
from workbench.documents.sources import distinct
from workbench.jobs.workers import Failure
from workbench.screening.batch import Batch
from workbench.screening.results import Legend, PairStyles, StyleResults
from workbench.screening.style import Weighed, best_hands, problems_of
from workbench.storage.packing import unpack

SHIPPED_MODEL = "bdfac09cbd19"
KINDS = ("scan against scan", "scan against pen", "pen against pen")
MISS_RATES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5]
REASONS = (
    "",
    "An exhibit holds machine print, and little or no handwriting.",
    "No writing was found on an exhibit.",
    "There is too little writing: each side needs at least one full line.",
    "The two sides are one piece of writing, loaded twice, copied or traced.",
    "An exhibit seems to lie sideways, upside down or mirrored. Set it upright and compare again.",
    "The two sides are in different scripts, which cannot be compared.",
    "One side is in capitals and the other is not, and only like can be compared with like.",
    "The writing is unlike any on which the model was validated.",
    "The model was not validated for this kind of comparison with this amount of writing.",
)


class _Band(BaseModel):
    bounds: tuple[float, float]
    thresholds: list[float]


class _Kind(BaseModel):
    style: list[list[float]]
    scripts: list[str]
    bands: list[_Band | None]


class _Calibration(BaseModel):
    comparisons: list[_Kind | None]
    scripts: list[str]
    unusual: float
    unfamiliar: float
    probably_not: float = -2.0


def converted(batch: Batch) -> tuple[StyleResults, bool] | None:
    """The style results, and whether they are whole. None if the files were not all analysed."""
    runs: dict[str, dict[str, Any]] = {}
    with batch.open() as db:
        for method, sha256, packed in db.execute("SELECT method, sha256, packed FROM profiles"):
            runs.setdefault(method, {})[sha256] = _profile(packed)
    request = batch.request
    finished = [name for name, run in runs.items() if len(run) == len(distinct(request.sources))]
    if not finished:
        return None
    known = batch.model.version, SHIPPED_MODEL
    method = max(finished, key=lambda name: [name.startswith(each) for each in known])
    version = method.split()[0]
    problems = problems_of(request, runs[method])
    hands = np.array([at not in problems for at in range(len(request.sources))], np.int32)
    profiles = [runs[method][request.sources[at].sha256] for at in np.flatnonzero(hands)]
    legend = functools.partial(
        Legend, method=method, software_version="0.1.0", model_version=version, problems=problems
    )

    if version not in known:
        pairs = PairStyles.blank(len(request))
        pairs.reason[:] = 1
        lacking = f"Its style result can be shown only with the model that gave it, {version}."
        return StyleResults(legend(reasons=("", lacking)), pairs), False

    calibration = _calibration(version, batch.model)
    columns = {name: np.concatenate([p[name] for p in profiles]) for name in [*profiles, {}][0]}

    def side(rows: Ints) -> SimpleNamespace:
        return SimpleNamespace(**{name: column[rows] for name, column in columns.items()})

    pairs, kinds = best_hands(request, hands, lambda a, b: _weigh(side(a), side(b), calibration))
    return StyleResults(
        legend(reasons=REASONS, kinds=tuple(KINDS[kind] for kind in kinds)), pairs
    ), True


def _profile(packed: bytes) -> dict[str, Floats] | Failure:
    try:
        fields = unpack(packed, as_dicts=True)
    except ValueError:
        return Failure("Its stored profile is damaged. Run the screening again.")
    return Failure(fields["reason"]) if "reason" in fields else fields


def _calibration(version: str, model: Model) -> _Calibration:
    if version == SHIPPED_MODEL:
        return _Calibration.model_validate_json(Path(__file__).with_suffix(".json").read_bytes())
    return _Calibration.model_validate_json(str(model.arrays("calibration")["calibration"]))


def _weigh(a: SimpleNamespace, b: SimpleNamespace, calibration: _Calibration) -> Weighed:
    media = a.kinds[:, None] | b.kinds
    kinds = np.select([media == 1, media == 2], [0, 2], 1)
    sizes = np.searchsorted((14, 35), np.minimum(a.amount[:, None], b.amount))
    unusual = np.minimum(a.strangeness[:, None], b.strangeness) > calibration.unusual
    terms = _terms(a, b)
    score = np.zeros(kinds.shape, np.float32)
    lower, upper, least = np.full((3, *kinds.shape), np.nan, np.float32)
    for number, kind in enumerate(calibration.comparisons):
        if kind and (pairs := kinds == number).any():
            each = [sum(w * t for w, t in zip(ws, terms, strict=True)) for ws in kind.style]
            weakest = np.clip(0, np.min(each, axis=0), np.max(each, axis=0))
            score[pairs] = (weakest + 0.1 * (np.mean(each, axis=0) - weakest))[pairs]
            unusual |= pairs & ~np.isin(_script(a), kind.scripts)[:, None]
            for size, band in enumerate(kind.bands):
                if band:
                    at = pairs & (sizes == size)
                    lower[at], upper[at] = band.bounds
                    least[at] = np.interp(score[at], band.thresholds, MISS_RATES, right=np.inf)
    upper = np.where(unusual, np.minimum(upper, 1.9), upper)
    slower = -1 + (score + 1) / (-1 - calibration.probably_not)
    stated = np.clip(np.maximum(score, np.minimum(slower, -1)), lower, upper)
    reason = _reasons(a, b, terms[0], np.isnan(lower), calibration)
    weighed = reason == 0
    ratio, least = np.where(weighed, stated, 0), np.where(weighed, least, np.inf)
    level = np.trunc(ratio).clip(-3, 3)
    return Weighed(ratio, score, least, reason, kinds, level, np.zeros_like(level))


def _terms(a: SimpleNamespace, b: SimpleNamespace) -> list[Any]:
    cosines = a.vector @ b.vector.T
    score = (
        (cosines - a.centre[:, None]) / a.spread[:, None] + (cosines - b.centre) / b.spread
    ) / 2
    thin = np.sqrt(1 / np.clip(a.amount, 5, 120)[:, None] + 1 / np.clip(b.amount, 5, 120))
    slant, breadth = (a.slant[:, None] - b.slant) / 0.13, (a.breadth[:, None] - b.breadth) / 0.17
    content = a.content @ b.content.T - (a.content_centre[:, None] + b.content_centre) / 2
    return [
        score,
        score * thin,
        thin,
        np.exp(-(slant**2 + breadth**2) / 2),
        content,
        np.clip(content, 0.2, 0.65) - 0.2,
        np.maximum(np.minimum(a.strangeness[:, None], b.strangeness) - 0.7, 0),
        ((a.arabic > 0.3)[:, None] & (b.arabic > 0.3)).astype(np.float32),
        1,
    ]


def _reasons(
    a: SimpleNamespace, b: SimpleNamespace, likeness: Any, untried: Any, calibration: _Calibration
) -> Ints:
    def either(test: Any) -> Any:
        return test(a)[:, None] | test(b)

    holds = [
        either(lambda s: (s.printed > s.amount) & (s.amount < np.maximum(5, s.printed / 8))),
        either(lambda s: s.amount == 0),
        either(lambda s: s.amount < 5),
        a.fingerprint @ b.fingerprint.T > 0.85,
        either(lambda s: ~s.upright) & (likeness < 3.5),
        _script(a)[:, None] != _script(b),
        np.abs(a.capitals[:, None] - b.capitals) > 0.45,
        either(lambda s: s.strangeness > calibration.unfamiliar)
        | either(lambda s: ~np.isin(_script(s), calibration.scripts)),
        untried,
    ]
    return np.select(holds, list(range(1, len(REASONS))))


def _script(side: SimpleNamespace) -> Any:
    return np.where(side.arabic > 0.3, "arabic", "latin")
