"""Error rates for each collection, kind of comparison and form of the writing."""

from dataclasses import dataclass

import numpy as np

from core.evaluation import metrics
from core.evaluation.pairs import Pairs

Interval = tuple[float, float] | None  # 95%, from resampling writers; None with fewer than 20


@dataclass(frozen=True)
class Rates:
    """Fractions. An abstention counts as LR = 1."""

    data: str
    comparison: str
    form: str
    writers: int
    same_pairs: int
    different_pairs: int  # those that the weighted sample stands for
    eer: float
    eer_interval: Interval
    cllr: float
    cllr_interval: Interval
    cllr_min: float
    style_eer: float
    ks_eer: float
    kl_eer: float
    misleading_same: float  # wrong at "indications" or stronger
    misleading_different: float
    badly_wrong_same: float  # wrong at "probable" or stronger
    badly_wrong_different: float
    abstained: float
    kept: float  # same-writer pairs that default screening refers
    set_aside: float  # different-writer pairs that it does not


def summarise(pairs: Pairs) -> list[Rates]:
    data = np.where(pairs.rendered, np.char.add(pairs.collection, " (rendered)"), pairs.collection)
    keys = sorted(
        set(zip(data.tolist(), pairs.comparison.tolist(), pairs.form.tolist(), strict=True))
    )
    groups = {
        k: pairs[(data == k[0]) & (pairs.comparison == k[1]) & (pairs.form == k[2])] for k in keys
    }
    return [rates(group, *key) for key, group in groups.items() if 0 < group.same.mean() < 1]


def rates(pairs: Pairs, data: str, comparison: str, form: str) -> Rates:
    same, weight, writers = pairs.same, pairs.weight, (pairs.writer_a, pairs.writer_b)
    scored = pairs.log10_lr, same, weight
    return Rates(
        data,
        comparison,
        form,
        len(np.union1d(*writers)),
        int(same.sum()),
        round(weight[~same].sum()),
        metrics.eer(*scored),
        metrics.interval(metrics.eer, pairs.log10_lr, *writers, weight),
        metrics.cllr(*scored),
        metrics.interval(metrics.cllr, pairs.log10_lr, *writers, weight),
        metrics.cllr_min(*scored),
        metrics.eer(pairs.style_log10_lr, same, weight),
        metrics.eer(pairs.ks_log10_lr, same, weight),
        metrics.eer(pairs.kl_log10_lr, same, weight),
        *metrics.misleading(*scored),
        *metrics.misleading(*scored, level=2),
        float(np.average(pairs.abstained, weights=weight)),
        float(pairs.referred[same].mean()),
        float(np.average(~pairs.referred[~same], weights=weight[~same])),
    )
