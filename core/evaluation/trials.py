"""Pairs of known origin, with their scores before calibration."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats, Ints
from core.document import Document
from core.evaluation.dataset import Row
from core.evaluation.variants import (
    BOTH_FEW,
    BOTH_SHORT,
    DISGUISED,
    FEW,
    NATURAL,
    POOLED,
    REAL_DISGUISE,
    SHORT,
    TRACED,
    UNFORESEEN,
    Variant,
)
from core.evidence.conditions import comparison_of, lesser_amount, stratum_of
from core.evidence.hands import hands_in
from core.evidence.recurrence import recurrence
from core.evidence.screening import Reason, reasons, unsuitable
from core.evidence.statistic_ratios import UNITS
from core.evidence.style import Profiles, profile_with
from core.evidence.style_terms import style_terms
from core.features.scripts import GREEK, LATIN
from core.model import Model
from core.network import Weights

# Word tests are slow, so different-writer pairs are sampled: all of the most alike, whose weight
# is 1, and some of the rest, which stand for them all.
MOST_ALIKE_SHARE, MOST_ALIKE = 0.03, 200
THOROUGH, BRIEF = (12, 150), (4, 50)  # the most pairs of one writer, and of the rest


@dataclass(frozen=True, eq=False)
class Trials(Columns):
    collection: NDArray[np.str_]
    form: NDArray[np.str_]
    fold: Ints
    novel: Bools  # scored without any of its collection, as a new laboratory's writing would be
    writer_a: NDArray[np.str_]
    writer_b: NDArray[np.str_]
    weight: Floats
    kind: Ints
    rendered: Bools
    amount: Floats
    reason: Ints
    stratum: Ints
    writing: Ints  # of the questioned side
    unmeasured: Bools  # the population has too little of a side's writing
    terms: Floats  # see StyleTerms
    tests: Floats  # see Recurrence.scores

    @property
    def same(self) -> Bools:
        return self.writer_a == self.writer_b


@dataclass(frozen=True, eq=False)
class Side:
    rows: tuple[Row, ...]
    documents: tuple[Document, ...]


def forms_wanted(rows: Sequence[Row]) -> list[frozenset[str]]:
    """Each writer's first file, a rendered one if there is one, is also shortened and disguised."""
    first = {row.writer: row for row in sorted(rows, key=lambda row: not row.rendered)[::-1]}
    sheets = Counter(writer for writer, _ in {(row.writer, row.sheet) for row in rows})
    repeats = Counter((row.writer, row.text) for row in rows if row.text)
    wanted = []
    for row in rows:
        forms = set()
        if first[row.writer] is row and sheets[row.writer] > 1:
            forms |= {DISGUISED, UNFORESEEN}
        if sheets[row.writer] > 1:
            forms |= {SHORT, FEW}
        if repeats[row.writer, row.text] > 1 and first[row.writer] is not row:
            forms.add(TRACED)
        wanted.append(frozenset(forms))
    return wanted


def trials_of(model: Model, samples: Sequence[Variant], spaces: Sequence[Weights]) -> list[Trials]:
    """The pairs of one collection and fold.

    The first style space has not seen these writers. A second has seen none of their collection.
    """

    @cache
    def tested(*documents: Document) -> Floats:
        return recurrence(documents, permutations=0).scores

    trials = []
    for novel, weights in enumerate(spaces):
        profiled = cache(partial(profile_with, weights=weights))
        divided = cache(partial(_in_several_hands, weights=weights))
        for data, form, questioned, references in _by_script(samples):
            if novel and form in (POOLED, UNFORESEEN):
                continue
            a, b = (
                Profiles.stack([profiled(s.documents) for s in sides])
                for sides in (questioned, references)
            )
            a, b = (_taken_for_latin(side) if novel else side for side in (a, b))
            writer_a, writer_b = (
                np.array([s.rows[0].writer for s in sides]) for sides in (questioned, references)
            )
            terms = np.stack(np.broadcast_arrays(*style_terms(a, b)), axis=-1, dtype=np.float32)
            several = {
                Reason.SEVERAL_HANDS: [[divided(side.documents)] for side in questioned],
                Reason.MIXED_REFERENCES: [divided(side.documents) for side in references],
            }
            allowed = np.array([[_may_pair(q, r) for r in references] for q in questioned])
            allowed = np.triu(allowed) if questioned is references else allowed
            i, j, weight = _sampled(allowed, writer_a, writer_b, terms[..., 0], form == NATURAL)
            tests = [
                tested(*questioned[q].documents, *references[r].documents)
                for q, r in zip(i, j, strict=True)
            ]
            trials.append(
                Trials(
                    collection=np.full(len(i), data),
                    form=np.full(len(i), form),
                    fold=np.full(len(i), samples[0].row.fold),
                    novel=np.full(len(i), bool(novel)),
                    writer_a=writer_a[i],
                    writer_b=writer_b[j],
                    weight=weight,
                    kind=comparison_of(a, b)[i, j],
                    rendered=np.array([side.rows[0].rendered for side in questioned])[i],
                    amount=lesser_amount(a, b)[i, j],
                    reason=reasons(a, b, several)[i, j],
                    stratum=stratum_of(a, b)[i, j],
                    writing=a.writing[i],
                    unmeasured=unsuitable(a)[Reason.NO_POPULATION][i]
                    | unsuitable(b)[Reason.NO_POPULATION][j],
                    terms=terms[i, j],
                    tests=np.reshape(tests, (-1, len(UNITS), 3)),
                )
            )
    return trials


def _taken_for_latin(side: Profiles) -> Profiles:
    """Greek without its population stands in for a script that passes for Latin unnoticed."""
    alone = (side.writing == GREEK) & np.isnan(side.centre[:, GREEK])
    return replace(side, writing=np.where(alone, LATIN, side.writing))


def _in_several_hands(documents: Sequence[Document], weights: Weights) -> bool:
    return hands_in(documents, weights).count > 1


def _by_script(samples: Sequence[Variant]) -> Iterator[tuple[str, str, list[Side], list[Side]]]:
    """Each line-up with the name of its data. A collection in two scripts is three sets."""
    collection, scripts = samples[0].row.collection, sorted({s.row.script for s in samples})
    own = {script: [s for s in samples if s.row.script == script] for script in scripts}
    for script in scripts:
        data = f"{collection}, {script.title()}" if len(scripts) > 1 else collection
        yield from ((data, *line_up) for line_up in _line_ups(own[script]))
    for one, other in combinations(scripts, 2):
        data = f"{collection}, {one.title()} against {other.title()}"
        references = _sides(own[other], NATURAL)
        for form in NATURAL, SHORT, DISGUISED, UNFORESEEN:
            if references and (questioned := _sides(own[one], form)):
                yield data, form, questioned, references
            elif (questioned := _sides(own[other], form)) and _sides(own[one], NATURAL):
                yield data, form, questioned, _sides(own[one], NATURAL)


def _sides(samples: Sequence[Variant], form: str) -> list[Side]:
    return [Side((s.row,), (s.document,)) for s in samples if s.form == form]


def _line_ups(samples: Sequence[Variant]) -> Iterator[tuple[str, list[Side], list[Side]]]:
    """Questioned and reference sides that are compared each with each."""

    def sides(form: str, kind: str) -> list[Side]:
        return _sides([s for s in samples if s.document.kind == kind], form)

    scans, pens = sides(NATURAL, "scan"), sides(NATURAL, "pen")
    real_scans = [side for side in scans if not side.rows[0].rendered]
    for kind, written, references in (
        ("scan", scans, real_scans),
        ("scan", scans, pens),
        ("pen", pens, pens),
    ):
        line_ups = [
            (NATURAL, references if references is real_scans else written, references),
            (POOLED, written, _pooled(references)),
            *(
                (form, sides(form, kind), references)
                for form in (SHORT, FEW, DISGUISED, UNFORESEEN, REAL_DISGUISE)
            ),
        ]
        yield from (line_up for line_up in line_ups if all(line_up))
    for kind, (form, both) in product(("scan", "pen"), ((SHORT, BOTH_SHORT), (FEW, BOTH_FEW))):
        if short := [side for side in sides(form, kind) if not side.rows[0].rendered]:
            yield both, short, short
    if traced := sides(TRACED, "pen"):
        yield TRACED, scans, traced


def _pooled(sides: Sequence[Side]) -> list[Side]:
    """For each writer of three files or more, up to three of them after the first."""
    writers: dict[str, list[Side]] = {}
    for side in sides:
        writers.setdefault(side.rows[0].writer, []).append(side)
    return [
        Side(tuple(s.rows[0] for s in own[1:4]), tuple(s.documents[0] for s in own[1:4]))
        for own in writers.values()
        if len(own) > 2
    ]


def _may_pair(questioned: Side, reference: Side) -> bool:
    row = questioned.rows[0]
    return all((row.writer, row.sheet) != (other.writer, other.sheet) for other in reference.rows)


def _sampled(
    allowed: Bools, writer_a: Any, writer_b: Any, score: Floats, thorough: bool
) -> tuple[Ints, Ints, Floats]:
    most, of_the_rest = THOROUGH if thorough else BRIEF
    i, j = np.random.default_rng(0).permutation(np.argwhere(allowed)).T
    same = writer_a[i] == writer_b[j]
    kept = [np.flatnonzero(same & (writer_a[i] == w))[:most] for w in np.unique(writer_a)]
    different = np.flatnonzero(~same)
    alike = different[np.argsort(-score[i, j][different], kind="stable")]
    alike = alike[: min(MOST_ALIKE, int(MOST_ALIKE_SHARE * len(different)))]
    rest = np.setdiff1d(different, alike)
    chosen = np.concatenate([*kept, alike, rest[:of_the_rest]])
    weight = np.where(np.isin(chosen, rest), max(1, len(rest) / of_the_rest), 1.0)
    return i[chosen], j[chosen], weight
