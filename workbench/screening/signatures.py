"""Screening signatures: each questioned file against one signer's knowns, into a ranked list."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.evidence.finding import Decision
from core.evidence.miss_rate import check_miss_rate, miss_rate_text
from core.model import Model
from core.read import read_table_at
from core.read.lists import listed_path
from core.signatures.pairs import Distances
from workbench.documents.signed_files import files_in, read_signed, weigh_files
from workbench.documents.sources import sources_in
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure, Workers
from workbench.results.finding import measured, with_labels
from workbench.results.statement import BOUND_WORDS, bound_side
from workbench.storage.output import csv_bytes

AT_A_TIME = 25  # questioned files in one task, which works out the knowns' own distances once
Named = tuple[str, Path]  # as the user gave it, and where it is


class SignatureRow(NamedTuple):
    questioned: str
    reference: str
    log10_lr: float | None = None  # against an imitator; None where a file could not be read
    log10_lr_unrelated: float | None = None
    level: int = 0
    decision: Decision = "refer"
    note: str = ""
    rank: int = 0  # from 1
    at_bound: str = ""
    unbounded_log10_lr: float | None = None


@dataclass(frozen=True)
class SignatureQueue:
    ranked: tuple[SignatureRow, ...]
    miss_rate: float

    def rows(self) -> tuple[SignatureRow, ...]:
        return self.ranked

    def as_csv(self) -> bytes:
        return csv_bytes(SignatureRow._fields, self.ranked)

    def tally(self) -> dict[str, float]:
        referred = sum(row.decision == "refer" for row in self.ranked)
        return {
            "pairs": len(self.ranked),
            "referred": referred,
            "set_aside": len(self.ranked) - referred,
            "unreadable_pairs": sum(row.log10_lr is None for row in self.ranked),
            "miss_rate": self.miss_rate,
        }

    @property
    def sentence(self) -> str:
        counts = self.tally()
        return (
            f"Referred {counts['referred']:,} of {counts['pairs']:,} pairs and set aside "
            f"{counts['set_aside']:,}, at a tolerated miss rate of "
            f"{miss_rate_text(self.miss_rate)}. "
            "Set aside is not eliminated: a signer's own disguise is set aside as an imitation is."
        )


def signature_pairs(first: Path, references: Path | None) -> list[tuple[Named, Named]]:
    """A pair list, or two folders. The second is one signer's, or has a folder for each signer."""
    if references is None:
        if first.is_dir():
            raise InputError(f"{first}: give a second folder, of references, or else a pair list.")
        rows = read_table_at(first, required=("questioned", "reference"))
        if not rows:
            raise InputError(f"{first}: it lists no pairs. Add a row for each, under the header.")

        def named(name: str) -> Named:
            if not name:  # it would stand for the list's own folder
                raise InputError(f"{first}: a row names only one side. Fill it in, or remove it.")
            return name, listed_path(name, first.parent)

        return [(named(row["questioned"]), named(row["reference"])) for row in rows]
    inside = [Path(source.name).relative_to(references).parts for source in sources_in(references)]
    if len({len(parts) > 1 for parts in inside}) > 1:
        raise InputError(
            f"{references}: it holds both files and folders. Give each signer a folder."
        )
    signers = dict.fromkeys(references.joinpath(*parts[:-1][:1]) for parts in inside)
    questioned = [(source.name, Path(source.name)) for source in sources_in(first)]
    return list(product(questioned, [(str(signer), signer) for signer in signers]))


def files_read(pairs: Sequence[tuple[Named, Named]]) -> list[Path]:
    """So that no output is written over one of them."""
    paths = dict.fromkeys(path for pair in pairs for _, path in pair)
    return [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]


def screen_signatures(
    pairs: Sequence[tuple[Named, Named]],
    model: Model,
    miss_rate: float,
    cores: int | None = None,
    progress: Progress = quietly,
) -> SignatureQueue:
    """A pair that cannot be read or weighed is referred, with the reason."""
    check_miss_rate(miss_rate)
    by_signer: dict[Named, list[Named]] = defaultdict(list)
    for questioned, reference in pairs:
        by_signer[reference].append(questioned)
    tasks = [
        (files[start : start + AT_A_TIME], reference)
        for reference, files in by_signer.items()
        for start in range(0, len(files), AT_A_TIME)
    ]
    rows: list[SignatureRow] = []
    with Workers(model, cores) as workers:
        jobs = ((task, (*task, miss_rate)) for task in tasks)
        for (files, (signer, _)), found in workers.map(_rows, jobs):
            if isinstance(found, Failure):
                found = [SignatureRow(name, signer, note=found.reason) for name, _ in files]
            rows += found
            progress("Comparing signatures", len(rows), len(pairs))
    rows.sort(key=lambda row: (row.decision != "refer", -(row.unbounded_log10_lr or 0), row[:2]))
    return SignatureQueue(tuple(row._replace(rank=n) for n, row in enumerate(rows, 1)), miss_rate)


def _rows(
    model: Model, files: Sequence[Named], reference: Named, miss_rate: float
) -> list[SignatureRow]:
    knowns, distances, rows = list(map(read_signed, files_in(reference[1]))), Distances(), []
    for name, path in files:
        try:
            finding, chosen = weigh_files(read_signed(path), knowns, model, miss_rate, distances)
        except InputError as error:
            rows.append(SignatureRow(name, reference[0], note=str(error)))
            continue
        names = [file.path.name for _, file, _ in chosen]
        rows.append(
            SignatureRow(
                name,
                reference[0],
                finding.log10_lr,
                finding.signature.log10_lr_unrelated if finding.signature else None,
                finding.level,
                finding.decision,
                with_labels(finding.abstention or "", names),
                at_bound=BOUND_WORDS[bound_side(measured(finding), finding.bounds)],
                unbounded_log10_lr=finding.unbounded_log10_lr,
            )
        )
    return rows
