"""The review queue: every pair's result as it stands, and the order in which to look at them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evidence.calibration import COMPARISONS
from core.evidence.finding import Decision
from core.evidence.scale import level_of
from core.evidence.screening import REASONS, comparison_of, screen
from core.evidence.style import Profiles
from core.model import Model
from workbench.documents.sources import Source
from workbench.jobs.workers import Failure
from workbench.screening.batch import Batch, Tested
from workbench.screening.request import Request

STYLE_ONLY = "Style evidence only: the word tests have not been run on this pair."
NOT_ANALYSED = Failure("It has not been analysed yet.")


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


@dataclass(frozen=True, eq=False)
class Queue:
    """Arrays hold one value a pair, in the order of the request."""

    request: Request
    miss_rate: float
    questioned: Ints  # positions in `request.sources`
    reference: Ints
    log10_lr: Floats  # NaN where a file could not be read
    refer: Bools
    style_score: Floats
    reason: Ints  # why style evidence abstains; see REASONS
    contents: Ints  # one number for each pair of contents; -1 where a file could not be read
    tested: Bools
    tests: dict[int, Tested]  # by `contents`
    problems: dict[int, str]  # by position in `request.sources`
    kinds: tuple[str, ...]  # of comparison, among the pairs

    def __len__(self) -> int:
        return len(self.refer)

    @cached_property
    def order(self) -> Ints:
        """Referred pairs first, each part from the strongest support for one writer downwards."""
        return np.lexsort((-self.style_score, -self.log10_lr, ~self.refer))

    def sources(self, pair: int) -> tuple[Source, Source]:
        listed = self.request.sources
        return listed[self.questioned[pair]], listed[self.reference[pair]]

    def rows(self, pairs: Ints | None = None) -> Iterator[QueueRow]:
        """By default, a pair list in its own order, and two piles in the order of the queue."""
        if pairs is None:
            pairs = self.order if self.request.crossed else np.arange(len(self))
        ranks = np.empty(len(self), np.int32)
        ranks[self.order] = np.arange(1, len(self) + 1)
        columns = self.questioned, self.reference, self.log10_lr, self.refer, self.reason
        for start in range(0, len(pairs), 10_000):
            part = pairs[start : start + 10_000]
            values = (column[part].tolist() for column in (*columns, self.contents, ranks))
            yield from map(self._row, *values)

    def _row(
        self, a: int, b: int, log10_lr: float, refer: bool, reason: int, contents: int, rank: int
    ) -> QueueRow:
        names = self.request.sources[a].name, self.request.sources[b].name
        decision: Decision = "refer" if refer else "set_aside"
        if contents < 0:
            note = " ".join(
                self.problems[at] for at in dict.fromkeys((a, b)) if at in self.problems
            )
            return QueueRow(*names, None, 0, decision, None, None, note, rank)
        if test := self.tests.get(contents):
            words = test.ks_log10_lr, test.kl_log10_lr
            return QueueRow(
                *names, test.log10_lr, level_of(test.log10_lr), decision, *words, test.note, rank
            )
        note = f"{REASONS[reason]} {STYLE_ONLY}" if reason else STYLE_ONLY
        return QueueRow(*names, log10_lr, level_of(log10_lr), decision, None, None, note, rank)


def current_queue(batch: Batch, miss_rate: float) -> Queue:
    """As `build_queue`, but built again only when the batch has moved on."""
    return _queue_at(batch, miss_rate, batch.revision())


@lru_cache(maxsize=1)
def _queue_at(batch: Batch, miss_rate: float, revision: object) -> Queue:
    return build_queue(batch, miss_rate)


def build_queue(batch: Batch, miss_rate: float) -> Queue:
    request, found = batch.request, batch.profiles()
    rows, profiles, problems = _profile_rows(request, found)
    questioned, reference = request.pairs()
    a, b = rows[questioned], rows[reference]
    readable = (a >= 0) & (b >= 0)
    contents = np.where(readable, _pair_numbers(request, questioned, reference), -1)

    results: dict[str, Any] = {
        "log10_lr": np.full(len(a), np.nan),
        "score": np.zeros(len(a), np.float32),
        "refer": np.ones(len(a), bool),
        "reason": np.zeros(len(a), np.int8),
        "kind": np.full(len(a), -1, np.int8),
    }
    if profiles:
        stack = Profiles.stack(profiles)
        # A block is screened each with each, which wastes work on a list of unrelated pairs.
        size = 2**18 if request.crossed else 2**8
        pairs = np.flatnonzero(readable)
        for block in np.split(pairs, range(size, len(pairs), size)):
            for name, values in _screened(stack, a[block], b[block], batch.model, miss_rate):
                results[name][block] = values

    tests = batch.tests()
    tested = np.isin(contents, list(tests))
    for pair in np.flatnonzero(tested):
        test = tests[contents[pair]]
        results["log10_lr"][pair] = test.log10_lr
        results["refer"][pair] = miss_rate < test.set_aside_from
    log10_lr, score, refer, reason, kind = results.values()
    kinds = tuple(name for number, name in enumerate(COMPARISONS) if number in kind)
    return Queue(
        request,
        miss_rate,
        questioned,
        reference,
        log10_lr,
        refer,
        score,
        reason,
        contents,
        tested,
        tests,
        problems,
        kinds,
    )


def _profile_rows(
    request: Request, found: dict[str, Profiles | Failure]
) -> tuple[Ints, list[Profiles], dict[int, str]]:
    """Each source's row among the profiles or -1, the profiles, and the other sources' faults."""
    rows = np.full(len(request.sources), -1, np.int32)
    profiles: list[Profiles] = []
    problems = {}
    first_names: dict[str, str] = {}
    for position, source in enumerate(request.sources):
        result = (
            Failure(source.problem) if source.problem else found.get(source.sha256, NOT_ANALYSED)
        )
        first = first_names.setdefault(source.sha256, source.name) if source.sha256 else source.name
        if isinstance(result, Failure):
            problems[position] = result.about(source.name, known_as=first)
        else:
            rows[position] = len(profiles)
            profiles.append(result)
    return rows, profiles, problems


def _pair_numbers(request: Request, questioned: Ints, reference: Ints) -> Ints:
    """Equal for pairs with equal contents, so that copies of a file are compared once."""
    seen: dict[str, int] = {}
    first = np.array([seen.setdefault(each.sha256, at) for at, each in enumerate(request.sources)])
    return first[questioned] * len(first) + first[reference]


def _screened(
    profiles: Profiles, a: Ints, b: Ints, model: Model, miss_rate: float
) -> Iterator[tuple[str, Any]]:
    if len(a):
        (rows, at_row), (columns, at_column) = (
            np.unique(side, return_inverse=True) for side in (a, b)
        )
        sides = profiles[rows], profiles[columns]
        screened = screen(*sides, model, miss_rate)
        yield "kind", comparison_of(*sides)[at_row, at_column]
        for name in ("log10_lr", "score", "refer", "reason"):
            yield name, getattr(screened, name)[at_row, at_column]
