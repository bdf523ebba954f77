"""Trials of questioned signatures against knowns, from an index with `genuine` and `simulated`."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats, Ints
from core.document import PageSetup
from core.errors import InputError
from core.evaluation.dataset import Row
from core.evaluation.validate import Map
from core.model import Model
from core.signatures.locate import find_signatures
from core.signatures.pace import HALVES
from core.signatures.pairs import Described, Distances, describe
from core.signatures.scores import FEWEST_KNOWNS, score
from core.signatures.signature import Signature

GENUINE, SIMULATED, DISGUISED, UNRELATED = "genuine", "simulated", "disguised", "unrelated"
SIZES = (3, 5, 8)  # of the set of knowns; a signer with too few signatures has a smaller one
MOST = {GENUINE: 12, SIMULATED: 16, DISGUISED: 24, UNRELATED: 4}  # signings, for one signer
MOST_OF_ONE_SIGNER = 40  # of each label, where the collection has no other signer

type Texts = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class SignatureTrials(Columns):
    """One entry for each questioned signature and set of knowns. See `Scores`."""

    collection: Texts
    signer: Texts
    fold: Ints
    set_aside: Bools
    truth: Texts
    size: Ints  # of SIZES
    comparison: Texts
    terms: Floats
    knowns: Ints
    complexity: Floats
    discord: Floats
    copied: Bools
    crossed: Floats
    coarse: Bools


def read_signature(row: Row) -> Signature | None:
    places = find_signatures(row.exhibit().pages[0], PageSetup())
    return max(places, key=lambda place: place.merit).signature if places else None


def unseen_halves(rows: Sequence[Row]) -> dict[str, int]:
    """For each imitated signer, which of the pace networks is trained without them."""
    imitated = sorted({row.writer for row in rows if row.label == SIMULATED and not row.set_aside})
    return {writer: number % HALVES for number, writer in enumerate(imitated)}


def signature_trials(
    rows: Sequence[Row], map_: Map, halves: dict[str, int] | None = None
) -> SignatureTrials:
    """`halves` says which network judges these signers' pace: see `unseen_halves`."""
    by_signer: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: hashlib.sha256(row.sheet.encode()).digest()):
        if row.writer:
            by_signer[row.writer].append(replace(row, label=row.label or GENUINE))
    jobs = []
    for signer, own in by_signer.items():
        peers = [w for w, its in by_signer.items() if _group(its[0]) == _group(own[0])]
        place = peers.index(signer)
        others = (peers[place + 1 :] + peers[:place])[: MOST[UNRELATED]]
        alone = sum(its[0].collection == own[0].collection for its in by_signer.values()) == 1
        most = dict.fromkeys(MOST, MOST_OF_ONE_SIGNER) if alone else MOST
        chosen = [row for label, count in most.items() for row in _first(own, label, count)]
        for other in others:
            chosen += [replace(r, label=UNRELATED) for r in _first(by_signer[other], GENUINE, 1)]
        if len({row.sheet for row in chosen if row.label == GENUINE}) > FEWEST_KNOWNS:
            jobs.append((chosen, (halves or {}).get(signer, 0)))
    parts = [part for part in map_("Comparing signatures", trials_of_signer, jobs) if part]
    if not parts:
        raise InputError(
            f"the index has no signer with more than {FEWEST_KNOWNS} genuine signatures. Add "
            "files, name the signer of each in `writer`, and label imitations `simulated`."
        )
    return SignatureTrials.stack(parts)


def _group(row: Row) -> tuple[str, bool]:
    return row.collection, row.set_aside


def _first(rows: Sequence[Row], label: str, sheets: int) -> list[Row]:
    wanted = list(dict.fromkeys(row.sheet for row in rows if row.label == label))[:sheets]
    return [row for row in rows if row.sheet in wanted and row.label == label]


def trials_of_signer(_: Model, rows: Sequence[Row], half: int) -> SignatureTrials | None:
    """The first row is the signer's own."""
    read = [(row, describe(ink, half)) for row in rows if (ink := read_signature(row))]
    first, distances, made = rows[0], Distances(), []
    for row, size, questioned, knowns in _drawn(read):
        found = score(questioned, knowns, distances)
        whose = first.collection, first.writer, first.fold, first.set_aside
        made.append((*whose, row.label, size, *vars(found).values()))
    return SignatureTrials(*map(np.array, zip(*made, strict=True))) if made else None


def _drawn(
    read: Sequence[tuple[Row, Described]],
) -> Iterator[tuple[Row, int, Described, list[Described]]]:
    """Knowns come from a small pool, so that their distances serve many trials.

    Every trial of a signer has as many knowns, or their number would give the truth away.
    """
    for kind, (number, (row, questioned)) in product(("scan", "pen"), enumerate(read)):
        pool = [(r, x) for r, x in read if r.label == GENUINE and x.signature.kind == kind]
        pool = pool[: max(SIZES) + 1]
        if len(pool) > FEWEST_KNOWNS:
            start = number % len(pool)
            others = [x for r, x in pool[start:] + pool[:start] if r.sheet != row.sheet]
            for before, size in zip((0, *SIZES), SIZES, strict=False):
                if len(knowns := others[: min(size, len(pool) - 1)]) > max(
                    before, FEWEST_KNOWNS - 1
                ):
                    yield row, size, questioned, knowns
