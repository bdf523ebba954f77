"""Pairs of known origin, with their scores before calibration."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints
from core.document import Document
from core.evidence.calibration import Calibration, scores_of
from core.evidence.recurrence import recurrence
from core.evidence.screening import comparison_of, lesser_amount, pair_terms, reasons
from core.evidence.style import Profiles, profile_with
from core.model import Model
from core.network import Weights
from core.validation.dataset import Row
from core.validation.samples import (
    DISGUISED,
    NATURAL,
    POOLED,
    REAL_DISGUISE,
    SHORT,
    TRACED,
    UNFORESEEN,
    Sample,
)

MOST_PAIRS_OF_A_WRITER = 12
# Word tests are slow, so different-writer pairs are sampled: all of the most alike, whose weight
# is 1, and some of the rest, which stand for them all.
MOST_ALIKE_SHARE, MOST_ALIKE = 0.03, 200
OF_THE_REST = {NATURAL: 110}


@dataclass(frozen=True, eq=False)
class Trials:
    collection: NDArray[np.str_]
    form: NDArray[np.str_]
    fold: Ints
    writer_a: NDArray[np.str_]
    writer_b: NDArray[np.str_]
    weight: Floats
    kind: Ints
    rendered: Bools
    amount: Floats
    reason: Ints
    terms: Floats  # see style_terms
    tests: Floats  # see scores_of

    @property
    def same(self) -> Bools:
        return self.writer_a == self.writer_b

    def __getitem__(self, rows: Any) -> "Trials":
        return Trials(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def stack(cls, parts: Sequence["Trials"]) -> "Trials":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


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
    model: Model, samples: Sequence[Sample], weights: Weights, calibration: Calibration
) -> list[Trials]:
    """`samples` are from one collection and fold. Of `calibration`, only abstention is used."""
    rng, trials = np.random.default_rng(0), []
    profiles: dict[tuple[Document, ...], Profiles] = {}
    for form, questioned, references in _line_ups(samples):
        for side in (*questioned, *references):
            if side.documents not in profiles:
                profiles[side.documents] = profile_with(side.documents, weights)
        a, b = (
            Profiles.stack([profiles[s.documents] for s in sides])
            for sides in (questioned, references)
        )
        writer_a, writer_b = (
            np.array([s.rows[0].writer for s in sides]) for sides in (questioned, references)
        )
        terms = np.stack(np.broadcast_arrays(*pair_terms(a, b)), axis=-1)
        allowed = np.array([[_may_pair(q, r) for r in references] for q in questioned])
        allowed = np.triu(allowed) if questioned is references else allowed
        i, j, weight = _sampled(
            allowed, writer_a, writer_b, terms[..., 0], OF_THE_REST.get(form, 25), rng
        )
        tests = [
            scores_of(
                recurrence([*questioned[q].documents, *references[r].documents], model, 0).tests
            )
            for q, r in zip(i, j, strict=True)
        ]
        row = samples[0].row
        trials.append(
            Trials(
                *(np.full(len(i), value) for value in (row.collection, form, row.fold)),
                writer_a[i],
                writer_b[j],
                weight,
                comparison_of(a, b)[i, j],
                np.array([side.rows[0].rendered for side in questioned])[i],
                lesser_amount(a, b)[i, j],
                reasons(a, b, calibration)[i, j],
                terms[i, j],
                np.reshape(tests, (-1, 4)),
            )
        )
    return trials


def _line_ups(samples: Sequence[Sample]) -> Iterator[tuple[str, list[Side], list[Side]]]:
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
    allowed: Bools,
    writer_a: Any,
    writer_b: Any,
    score: Floats,
    of_the_rest: int,
    rng: np.random.Generator,
) -> tuple[Ints, Ints, Floats]:
    i, j = rng.permutation(np.argwhere(allowed)).T
    same = writer_a[i] == writer_b[j]
    most = MOST_PAIRS_OF_A_WRITER if of_the_rest > 100 else MOST_PAIRS_OF_A_WRITER // 3
    kept = [np.flatnonzero(same & (writer_a[i] == w))[:most] for w in np.unique(writer_a)]
    different = np.flatnonzero(~same)
    alike = different[np.argsort(-score[i, j][different], kind="stable")]
    alike = alike[: min(MOST_ALIKE, int(MOST_ALIKE_SHARE * len(different)))]
    rest = np.setdiff1d(different, alike)
    chosen = np.concatenate([*kept, alike, rest[:of_the_rest]])
    weight = np.where(np.isin(chosen, rest), max(1, len(rest) / of_the_rest), 1.0)
    return i[chosen], j[chosen], weight
