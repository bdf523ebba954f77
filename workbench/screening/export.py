"""A queue as counts, as a table, as CSV and as a summary PDF."""

import codecs
import os
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from core.arrays import Ints
from core.evidence.miss_rate import miss_rate_text
from core.evidence.screening import operating_points
from workbench import __version__
from workbench.charts.validation import workload_chart
from workbench.results.finding import level_text, log_lr_text
from workbench.screening.batch import Batch
from workbench.screening.queue import Queue, QueueRow
from workbench.storage.output import csv_bytes

LISTED_IN_SUMMARY = 100
CAUTIONS = (
    "A pair that is set aside is not an elimination, and a referred pair is not an identification.",
    "Among many pairs, some score highly by chance. Weigh a pair's result against the number "
    "of pairs from which it was picked.",
    "The miss rate was measured on other writers. A real disguise may be missed more often.",
)


class Tally(NamedTuple):
    pairs: int
    referred: int
    set_aside: int
    word_tested: int
    unreadable_files: int
    miss_rate: float

    @property
    def sentence(self) -> str:
        return (
            f"Referred {self.referred:,} of {self.pairs:,} pairs and set aside {self.set_aside:,}, "
            f"at a tolerated miss rate of {miss_rate_text(self.miss_rate)}. "
            "Set aside is not eliminated."
        )


def tally(queue: Queue) -> Tally:
    referred, tested = int(queue.refer.sum()), int(queue.tested.sum())
    pairs = len(queue)
    return Tally(pairs, referred, pairs - referred, tested, len(queue.problems), queue.miss_rate)


def csv_chunks(queue: Queue) -> Iterator[bytes]:
    """Names and notes recur thousands of times, so each is escaped once."""
    cells: dict[str, bytes] = {}

    def text(value: str) -> bytes:
        if value not in cells:
            cell = csv_bytes(["", value], []).removeprefix(codecs.BOM_UTF8)
            cells[value] = cell.removeprefix(b",").removesuffix(b"\r\n")
        return cells[value]

    def number(value: float | None) -> bytes:
        return b"" if value is None else b"%r" % value

    texts = [source.name for source in queue.request.sources] + list(queue.problems.values())
    if not all(map(str.isascii, texts)):
        yield codecs.BOM_UTF8
    yield csv_bytes(QueueRow._fields, [])
    for row in queue.rows():
        yield b"%b,%b,%b,%d,%b,%b,%b,%b,%d\r\n" % (
            text(row.questioned),
            text(row.reference),
            number(row.log10_lr),
            row.level,
            text(row.decision),
            number(row.ks_log10_lr),
            number(row.kl_log10_lr),
            text(row.note),
            row.rank,
        )


def table(queue: Queue, pairs: Ints) -> list[dict[str, str]]:
    """Some rows of the queue as text, the same on the screen and in the summary."""
    sides = queue.request.questioned, queue.request.reference
    questioned, reference = (_shared_folder(queue, side) for side in sides)
    return [
        {
            "Rank": f"{row.rank:,}",
            "Questioned": row.questioned.removeprefix(questioned),
            "Reference": row.reference.removeprefix(reference),
            "log₁₀ LR": log_lr_text(row.log10_lr),
            "Scale": level_text(row.level),
            "Evidence": _basis(queue, pair, row),
        }
        for pair, row in zip(pairs, queue.rows(pairs), strict=True)
    ]


def _shared_folder(queue: Queue, side: tuple[int, ...]) -> str:
    names = [queue.request.sources[at].name for at in set(side)]
    folder, last = min(names), max(names)
    while not last.startswith(folder) or folder[-1:] not in ("", "/", os.sep):
        folder = folder[:-1]
    return folder


def _basis(queue: Queue, pair: int, row: QueueRow) -> str:
    if row.log10_lr is None:
        return "not compared"
    if row.note if queue.tested[pair] else queue.reason[pair]:
        return "unsuitable"
    return "style and words" if queue.tested[pair] else "style only"


def chart(batch: Batch, queue: Queue) -> str:
    """What each miss rate saved in validation, on the kinds of pair in this queue."""
    curves = {kind: operating_points(batch.model, kind) for kind in queue.kinds}
    return workload_chart(curves, queue.miss_rate)


def summary_pdf(batch: Batch, queue: Queue) -> bytes:
    from workbench.report.typeset import TEMPLATES, typeset

    counts = tally(queue)
    listed = queue.order[: min(counts.referred, LISTED_IN_SUMMARY)]
    sides = (len(np.unique(side)) for side in (queue.request.questioned, queue.request.reference))
    data = {
        "title": batch.fact("title"),
        "id": batch.id,
        "sentence": counts.sentence,
        "facts": [
            ("Date", date.today().isoformat()),
            ("Documents", "{:,} questioned, {:,} reference".format(*sides)),
            (
                "Word tests",
                f"Run on {counts.word_tested:,} of {counts.pairs:,} pairs. "
                "Any other pair is placed by style evidence alone.",
            ),
            ("Software", f"Handwriting Workbench {__version__}, model {batch.model.version}"),
        ],
        "chart": chart(batch, queue),
        "cautions": CAUTIONS,
        "queue": table(queue, listed),
        "unlisted": f"{counts.referred - len(listed):,}",
        "problems": list(queue.problems.values()),
    }
    return typeset(TEMPLATES / "screening.typ", data)
