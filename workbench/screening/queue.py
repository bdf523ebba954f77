"""The review queue: every pair's result as it stands, and the order in which to look at them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isnan
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.evidence.finding import Decision
from core.evidence.scale import level_of
from workbench.documents.sources import Source
from workbench.results.statement import BOUND_WORDS
from workbench.screening.batch import Batch, Revision
from workbench.screening.request import Request
from workbench.screening.results import Legend, PairStyles, StyleResults, Tested

STYLE_ONLY = "Style evidence only: the word tests have not been run on this pair."


class QueueRow(NamedTuple):
    questioned: str
    reference: str
    log10_lr: float | None
    level: int
    decision: Decision
    ks_log10_lr: float | None
    kl_log10_lr: float | None
    note: str
    rank: int  # from 1
    questioned_part: str  # where the best hand is, in a file that has several
    reference_part: str
    repeats_rank: int | None  # of an earlier pair of files with the very same contents
    at_bound: str  # "at least" or "at most", where the ratio is at a bound


@dataclass(frozen=True, eq=False)
class Queue:
    """Arrays hold one value a pair, in the order of the request."""

    request: Request
    miss_rate: float
    legend: Legend
    style: PairStyles
    questioned: Ints  # positions in `request.sources`
    reference: Ints
    log10_lr: Floats  # NaN where there is no result
    refer: Bools
    contents: Ints  # one number for each pair of contents; -1 where a file has a problem
    tested: Bools
    tests: dict[int, Tested]  # by `contents`

    def __len__(self) -> int:
        return len(self.refer)

    @property
    def problems(self) -> dict[int, str]:
        return self.legend.problems

    @cached_property
    def order(self) -> Ints:
        """Referred pairs first, each part from the strongest support for one writer downwards."""
        return np.lexsort((-self.style.score, -self.log10_lr, ~self.refer))

    def sources(self, pair: int) -> tuple[Source, Source]:
        listed = self.request.sources
        return listed[self.questioned[pair]], listed[self.reference[pair]]

    def rows(self, pairs: Ints | None = None) -> Iterator[QueueRow]:
        """By default, a pair list in its own order, and two piles in the order of the queue."""
        if pairs is None:
            pairs = self.order if self.request.crossed else np.arange(len(self))
        style = self.style
        columns = (
            *(self.questioned, self.reference, style.questioned_hand, style.reference_hand),
            *(self.log10_lr, self.refer, style.reason, self.contents, self._ranks, self._repeats),
            *(style.level, style.bound),
        )
        for start in range(0, len(pairs), 10_000):
            part = pairs[start : start + 10_000]
            yield from map(self._row, *(column[part].tolist() for column in columns), strict=True)

    @cached_property
    def _ranks(self) -> Ints:
        ranks = np.empty(len(self), np.int32)
        ranks[self.order] = np.arange(1, len(self) + 1)
        return ranks

    @cached_property
    def _repeats(self) -> Ints:
        """The rank of the first pair with the same contents, or 0 for that pair itself."""
        if self.request.crossed and not self.request.duplicates:
            return np.zeros(len(self), np.int32)
        _, group = np.unique(self.contents, return_inverse=True)
        first = np.full(group.max() + 1, len(self), np.int32)
        np.minimum.at(first, group, self._ranks)
        return np.where((first[group] < self._ranks) & (self.contents >= 0), first[group], 0)

    def _row(
        self,
        a: int,
        b: int,
        hand_a: int,
        hand_b: int,
        log10_lr: float,
        refer: bool,
        reason: int,
        contents: int,
        rank: int,
        repeats: int,
        level: int,
        bound: int,
    ) -> QueueRow:
        sources, places = self.request.sources, self.legend.places
        ratio, ks, kl, part_a, part_b = None if isnan(log10_lr) else log10_lr, None, None, "", ""
        if contents < 0:
            note = " ".join(filter(None, map(self.problems.get, dict.fromkeys((a, b)))))
        elif test := self.tests.get(contents):
            _, ks, kl, _, note, part_a, part_b, _, bound = test
            level = level_of(ratio) if test.level is None else test.level
        else:
            note = f"{self.legend.reasons[reason]} {STYLE_ONLY}" if reason else STYLE_ONLY
            part_a = places[a][hand_a] if a in places else ""
            part_b = places[b][hand_b] if b in places else ""
        return QueueRow(
            sources[a].name,
            sources[b].name,
            ratio,
            level,
            "refer" if refer else "set_aside",
            ks,
            kl,
            note,
            rank,
            part_a,
            part_b,
            repeats or None,
            BOUND_WORDS[bound],
        )


def stored_queue(batch: Batch, miss_rate: float) -> Queue | None:
    """The queue from what is saved, by whichever method; None until every file is analysed."""
    return _queue_at(batch, miss_rate, batch.revision())


@lru_cache(maxsize=1)
def _queue_at(batch: Batch, miss_rate: float, revision: Revision) -> Queue | None:
    style = batch.style() or _from_format_1(batch)
    return build_queue(batch, style, miss_rate) if style else None


def _from_format_1(batch: Batch) -> StyleResults | None:
    from workbench.screening.format_1 import converted

    if batch.state().method or not (found := converted(batch)):
        return None
    style, whole = found
    if whole:
        with suppress(InputError):  # a full disk must not hide them
            batch.save_style(style)
    return style


def build_queue(batch: Batch, style: StyleResults, miss_rate: float) -> Queue:
    request, legend = batch.request, style.legend
    questioned, reference = request.pairs()
    sound = ~np.isin(np.arange(len(request.sources)), list(legend.problems))
    numbers = _pair_numbers(request, questioned, reference)
    contents = np.where(sound[questioned] & sound[reference], numbers, -1)
    log10_lr = style.pairs.log10_lr.astype(float)
    refer = np.float32(miss_rate) < style.pairs.set_aside_from
    tests = batch.tests(legend.method)
    tested = np.isin(contents, list(tests))
    for pair in np.flatnonzero(tested):
        test = tests[contents[pair]]
        log10_lr[pair], refer[pair] = test.log10_lr, miss_rate < test.set_aside_from
    return Queue(
        request,
        miss_rate,
        legend,
        style.pairs,
        questioned,
        reference,
        log10_lr,
        refer,
        contents,
        tested,
        tests,
    )


def _pair_numbers(request: Request, questioned: Ints, reference: Ints) -> Ints:
    """Equal for pairs with equal contents, so that copies of a file are compared once."""
    seen: dict[str, int] = {}
    first = np.array([seen.setdefault(each.sha256, at) for at, each in enumerate(request.sources)])
    return first[questioned] * len(first) + first[reference]
