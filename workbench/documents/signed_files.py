"""Files of signatures outside a case: which of their signatures to compare, and comparing them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_lowercase

from core.evidence.finding import Finding
from core.exhibit import Exhibit
from core.model import Model
from core.read import read_exhibit, read_file
from core.read.layers import LAYER
from core.signatures.compare import compare_signatures
from core.signatures.locate import SHEET
from core.signatures.pairs import Distances
from workbench.documents.signatures import Signed, likest, signed_in
from workbench.documents.sources import sources_in


@dataclass(frozen=True, eq=False)
class SignedFile:
    path: Path
    exhibit: Exhibit
    found: list[Signed]


def read_signed(path: Path, layer: str | None = None) -> SignedFile:
    columns = {LAYER: layer} if layer else None
    exhibit = read_exhibit(read_file(path), str(path), columns)
    return SignedFile(path, exhibit, signed_in(exhibit, columns))


def files_in(reference: Path) -> list[Path]:
    """A folder stands for all the files in it."""
    return [Path(s.name) for s in sources_in(reference)] if reference.is_dir() else [reference]


def weigh_files(
    questioned: SignedFile,
    knowns: Sequence[SignedFile],
    model: Model,
    miss_rate: float,
    distances: Distances,
) -> tuple[Finding, list[tuple[str, SignedFile, Signed | None]]]:
    """The finding, and each signature that it rests on, with a label and its file."""
    sure = [each for file in knowns if not 1 < len(file.found) < SHEET for each in file.found]
    chosen: list[tuple[str, SignedFile, Signed | None]] = []
    notes = []
    for number, file in enumerate((questioned, *knowns)):
        label, found = f"K{number}" if number else "Q1", file.found
        if number and len(found) >= SHEET:
            chosen += [(label + c, file, s) for c, s in zip(ascii_lowercase, found, strict=False)]
            notes.append(f"{label} holds {len(found)} signatures. All were taken as known ones.")
            continue
        chosen.append((label, file, likest(found, sure, distances) if found else None))
        if len(found) > 1:
            notes.append(
                f"{label} has {len(found)} pieces of handwriting that could be signatures. The one "
                "most like the known signatures was compared. Check in the report that it is the "
                "right one."
            )
    first, *others = (signed.described if signed else None for _, _, signed in chosen)
    finding = compare_signatures(first, others, model, miss_rate, distances=distances)
    return replace(finding, limitations=(*finding.limitations, *notes)), chosen
