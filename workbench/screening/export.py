"""A queue as counts, as a table, as CSV and as a summary PDF."""

import codecs
import os
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from core.arrays import Ints
from core.evidence.miss_rate import miss_rate_text
from core.evidence.scale import level_of
from workbench.charts.workload import BASIS, workload_plot
from workbench.documents.hands import with_place
from workbench.results.finding import level_text, log_lr_text
from workbench.results.statement import question
from workbench.screening.batch import Batch
from workbench.screening.queue import Queue, QueueRow
from workbench.storage.output import csv_bytes

LISTED_IN_SUMMARY = 100
DUPLICATES = "Their pairs repeat each other, and are not separate evidence."
ON_RATIOS = (
    question("the model's reference population")
    + " A “limited” level is held short of its ratio: the pair's full comparison says why."
)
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
    duplicate_files: int  # beyond the first of each content
    files_with_several_hands: int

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
    copies = sum(len(names) - 1 for names in queue.request.duplicates)
    unread, mixed = len(queue.problems), len(queue.legend.places)
    return Tally(pairs, referred, pairs - referred, tested, unread, queue.miss_rate, copies, mixed)


def duplicates(queue: Queue) -> list[str]:
    return [f"{' and '.join(names)} are identical." for names in queue.request.duplicates]


def several_hands(queue: Queue) -> str:
    """A sentence, or nothing if every file is in one hand."""
    if not (files := len(queue.legend.places)):
        return ""
    return (
        f"Several hands were found in {files:,} of the files. A pair with such a file is placed by "
        "its two most alike hands, and names where they are."
    )


def earlier_method(queue: Queue) -> str:
    return (
        f"These results are from an earlier method (version {queue.legend.software_version}, "
        f"model {queue.legend.model_version}). A comparison made today may give other numbers."
    )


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
    texts += [test.note for test in queue.tests.values()]
    if not all(map(str.isascii, texts)):
        yield codecs.BOM_UTF8
    yield csv_bytes(QueueRow._fields, [])
    for row in queue.rows():
        yield b"%b,%b,%b,%d,%b,%b,%b,%b,%d,%b,%b,%b,%b\r\n" % (
            text(row.questioned),
            text(row.reference),
            number(row.log10_lr),
            row.level,
            text(row.decision),
            number(row.ks_log10_lr),
            number(row.kl_log10_lr),
            text(row.note),
            row.rank,
            text(row.questioned_part),
            text(row.reference_part),
            number(row.repeats_rank),
            text(row.at_bound),
        )


def table(queue: Queue, pairs: Ints) -> list[dict[str, str]]:
    """Some rows of the queue as text, the same on the screen and in the summary."""
    sides = queue.request.questioned, queue.request.reference
    questioned, reference = (_shared_folder(queue, side) for side in sides)
    return [
        {
            "Rank": f"{row.rank:,}",
            "Questioned": with_place(row.questioned.removeprefix(questioned), row.questioned_part),
            "Reference": with_place(row.reference.removeprefix(reference), row.reference_part),
            **result_cells(row, _abstained(queue, pair, row)),
            "Evidence": _basis(queue, pair, row),
        }
        for pair, row in zip(pairs, queue.rows(pairs), strict=True)
    ]


def result_cells(row: QueueRow, abstained: bool) -> dict[str, str]:
    if row.log10_lr is None or abstained:
        return {"log₁₀ LR": log_lr_text(None), "Scale": "no result"}
    return {
        "log₁₀ LR": f"{row.at_bound} {log_lr_text(row.log10_lr)}".strip(),
        "Scale": level_text(row.level) + ", limited" * (row.level != level_of(row.log10_lr)),
    }


def _shared_folder(queue: Queue, side: tuple[int, ...]) -> str:
    names = [queue.request.sources[at].name for at in set(side)]
    folder, last = min(names), max(names)
    while not last.startswith(folder) or folder[-1:] not in ("", "/", os.sep):
        folder = folder[:-1]
    return folder


def _abstained(queue: Queue, pair: int, row: QueueRow) -> bool:
    return bool(row.note if queue.tested[pair] else queue.style.reason[pair])


def _basis(queue: Queue, pair: int, row: QueueRow) -> str:
    if row.log10_lr is None:
        return "not compared"
    if row.repeats_rank:
        return f"duplicate of rank {row.repeats_rank:,}"
    if _abstained(queue, pair, row):
        return "unsuitable"
    return "style and words" if queue.tested[pair] else "style only"


def summary_pdf(batch: Batch, queue: Queue) -> bytes:
    from workbench.report.typeset import TEMPLATES, typeset

    counts, state, legend = tally(queue), batch.state(), queue.legend
    current = batch.is_current()
    listed = queue.order[: min(counts.referred, LISTED_IN_SUMMARY)]
    sides = (len(np.unique(side)) for side in (queue.request.questioned, queue.request.reference))
    data = {
        "title": state.title,
        "id": batch.id,
        "sentence": counts.sentence,
        "facts": [
            ("Screened", state.started[:10]),
            ("Summary made", date.today().isoformat()),
            ("Documents", "{:,} questioned, {:,} reference".format(*sides)),
            (
                "Word tests",
                f"Run on {counts.word_tested:,} of {counts.pairs:,} pairs. "
                "Any other pair is placed by style evidence alone.",
            ),
            (
                "Software",
                f"Handwriting Workbench {legend.software_version}, model {legend.model_version}",
            ),
        ],
        "notes": list(
            filter(None, ("" if current else earlier_method(queue), several_hands(queue)))
        ),
        "chart": current and workload_plot(batch.model, legend.kinds, queue.miss_rate).svg(),
        "basis": BASIS,
        "duplicates": duplicates(queue),
        "on_duplicates": DUPLICATES,
        "cautions": CAUTIONS,
        "on_ratios": ON_RATIOS,
        "queue": table(queue, listed),
        "unlisted": f"{counts.referred - len(listed):,}",
        "problems": list(queue.problems.values()),
    }
    return typeset(TEMPLATES / "screening.typ", data)
