"""Pairs of known origin, with their scores before calibration."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats, Ints
from core.document import Document
from core.evaluation.dataset import Row
from core.evaluation.variants import (
    BOTH_SHORT,
    DISGUISED,
    NATURAL,
    POOLED,
    REAL_DISGUISE,
    SHORT,
    TRACED,
    UNFORESEEN,
    Variant,
)
from core.evidence.calibration import UNITS, Calibrator
from core.evidence.hands import hands_in
from core.evidence.recurrence import recurrence
from core.evidence.screening import Reason, both_unusual, comparison_of, lesser_amount, reasons
from core.evidence.style import Profiles, profile_with
from core.evidence.style_terms import style_terms
from core.model import Model
from core.network import Weights

# Word tests are slow, so different-writer pairs are sampled: all of the most alike, whose weight
# is 1, and some of the rest, which stand for them all.
MOST_ALIKE_SHARE, MOST_ALIKE = 0.03, 200
THOROUGH, BRIEF = (12, 110), (4, 25)  # the most pairs of one writer, and of the rest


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
    unusual: Bools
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
            forms.add(SHORT)
        if repeats[row.writer, row.text] > 1 and first[row.writer] is not row:
            forms.add(TRACED)
        wanted.append(frozenset(forms))
    return wanted


def trials_of(
    model: Model, samples: Sequence[Variant], spaces: Sequence[Weights], calibrator: Calibrator
) -> list[Trials]:
    """The pairs of one collection and fold. Of `calibration`, only abstention is used.

    The first style space has not seen these writers. A second has seen none of their collection.
    """

    @cache
    def tested(*documents: Document) -> Floats:
        return recurrence(documents, permutations=0).scores

    trials = []
    for novel, weights in enumerate(spaces):
        profiled = cache(partial(profile_with, weights=weights))
        divided = cache(partial(_in_several_hands, weights=weights))
        for form, questioned, references in _line_ups(samples):
            if novel and form in (POOLED, UNFORESEEN):
                continue
            a, b = (
                Profiles.stack([profiled(s.documents) for s in sides])
                for sides in (questioned, references)
            )
            writer_a, writer_b = (
                np.array([s.rows[0].writer for s in sides]) for sides in (questioned, references)
            )
            terms = np.stack(np.broadcast_arrays(*style_terms(a, b)), axis=-1)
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
            row = samples[0].row
            trials.append(
                Trials(
                    collection=np.full(len(i), row.collection),
                    form=np.full(len(i), form),
                    fold=np.full(len(i), row.fold),
                    novel=np.full(len(i), bool(novel)),
                    writer_a=writer_a[i],
                    writer_b=writer_b[j],
                    weight=weight,
                    kind=comparison_of(a, b)[i, j],
                    rendered=np.array([side.rows[0].rendered for side in questioned])[i],
                    amount=lesser_amount(a, b)[i, j],
                    reason=reasons(a, b, calibrator, several)[i, j],
                    unusual=both_unusual(a, b, calibrator)[i, j],
                    terms=terms[i, j],
                    tests=np.reshape(tests, (-1, len(UNITS), 3)),
                )
            )
    return trials


def _in_several_hands(documents: Sequence[Document], weights: Weights) -> bool:
    return hands_in(documents, weights).count > 1


def _line_ups(samples: Sequence[Variant]) -> Iterator[tuple[str, list[Side], list[Side]]]:
    """Questioned and reference sides that are compared each with each."""

    def sides(form: str, kind: str) -> list[Side]:
        return [
            Side((s.row,), (s.document,))
            for s in samples
            if (s.form, s.document.kind) == (form, kind)
        ]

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
                for form in (SHORT, DISGUISED, UNFORESEEN, REAL_DISGUISE)
            ),
        ]
        yield from (line_up for line_up in line_ups if all(line_up))
    for kind in "scan", "pen":
        if short := [side for side in sides(SHORT, kind) if not side.rows[0].rendered]:
            yield BOTH_SHORT, short, short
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
