"""Style evidence for every pair of a request. A file counts by its best hand."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.evidence.conditions import COMPARISONS, comparison_of
from core.evidence.screening import REASONS, screen
from core.evidence.style import Profiles
from core.model import Model
from workbench import __version__
from workbench.documents.hands import HandProfiles
from workbench.jobs.workers import Failure
from workbench.screening.request import Request
from workbench.screening.results import Legend, PairStyles, StyleResults
from workbench.storage.method import method_version


class Weighed(NamedTuple):
    """Some hands against some others, each with each. See PairStyles."""

    log10_lr: Floats
    score: Floats
    set_aside_from: Floats
    reason: Ints
    kind: Ints  # of comparison
    level: Ints
    bound: Ints


def weigh_style(
    request: Request, found: Mapping[str, HandProfiles | Failure], model: Model
) -> StyleResults:
    """`found` goes by SHA-256."""
    problems = problems_of(request, found)
    results = (found.get(source.sha256) for source in request.sources)
    files = {at: each for at, each in enumerate(results) if isinstance(each, HandProfiles)}
    hands = np.zeros(len(request.sources), np.int32)
    hands[list(files)] = [len(each.places) for each in files.values()]
    stack = Profiles.stack([each.profiles for each in files.values()]) if files else None

    def weigh(rows: Ints, columns: Ints) -> Weighed:
        assert stack is not None
        a, b = stack[rows], stack[columns]
        screened = screen(a, b, model)
        kind = comparison_of(a, b)
        ratio, score, reason = screened.log10_lr, screened.score, screened.reason
        bound = np.sign(np.round(score - ratio, 4)) * (reason == 0)
        return Weighed(ratio, score, screened.set_aside_from, reason, kind, screened.level, bound)

    pairs, kinds = best_hands(request, hands, weigh)
    legend = Legend(
        method=method_version(model),
        software_version=__version__,
        model_version=model.version,
        reasons=REASONS,
        kinds=tuple(COMPARISONS[kind] for kind in kinds),
        problems=problems,
        places={at: each.places for at, each in files.items() if hands[at] > 1},
    )
    return StyleResults(legend, pairs)


def problems_of(request: Request, found: Mapping[str, object]) -> dict[int, str]:
    """Why a file has no result, by its position in the request's sources."""
    problems, first_names = {}, dict[str, str]()
    for position, source in enumerate(request.sources):
        if source.problem:
            problems[position] = Failure(source.problem).about(source.name)
        elif isinstance(result := found[source.sha256], Failure):
            first = first_names.setdefault(source.sha256, source.name)
            problems[position] = result.about(source.name, known_as=first)
    return problems


def best_hands(
    request: Request, hands: Ints, weigh: Callable[[Ints, Ints], Weighed]
) -> tuple[PairStyles, list[int]]:
    """Each pair's best result, and the kinds of comparison among the pairs.

    `hands` counts each source's hands, and `weigh` takes their numbers in one run through all.
    """
    first_hand = np.cumsum(hands) - hands
    questioned, reference = request.pairs()
    results, kinds = PairStyles.blank(len(request)), set[int]()
    counts = hands[questioned] * hands[reference]
    readable = np.flatnonzero(counts)
    # A block is weighed each with each, which wastes work on a list of unrelated pairs.
    size, ends = 2**18 if request.crossed else 2**8, np.cumsum(counts[readable])
    for block in np.split(
        readable, np.searchsorted(ends, range(size, counts.sum(), size), "right")
    ):
        if not len(block):
            continue
        starts = np.cumsum(counts[block]) - counts[block]
        pair = np.repeat(block, counts[block])
        turn = np.arange(len(pair)) - np.repeat(starts, counts[block])
        a, b = np.divmod(turn, hands[reference[pair]])
        rows, at_row = _distinct(first_hand[questioned[pair]] + a)
        columns, at_column = _distinct(first_hand[reference[pair]] + b)
        weighed = Weighed._make(matrix[at_row, at_column] for matrix in weigh(rows, columns))

        best = starts
        if len(pair) > len(block):
            best = np.lexsort((-weighed.score, -weighed.log10_lr, pair))[starts]
        results.log10_lr[block], results.score[block] = weighed.log10_lr[best], weighed.score[best]
        results.set_aside_from[block] = np.maximum.reduceat(weighed.set_aside_from, starts)
        results.reason[block] = weighed.reason[best]
        results.level[block], results.bound[block] = weighed.level[best], weighed.bound[best]
        results.questioned_hand[block], results.reference_hand[block] = a[best], b[best]
        kinds.update(_distinct(weighed.kind)[0].tolist())
    return results, sorted(kinds)


def _distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, but with no sort."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[numbers]
