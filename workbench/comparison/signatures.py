"""A questioned signature against known ones, from files."""

from collections.abc import Sequence
from pathlib import Path

from core.document import Document, PageSetup
from core.evidence.finding import Finding
from core.model import Model
from core.signatures.pairs import Distances
from workbench.charts.specimen import Specimen
from workbench.documents.signatures import Signed, as_page
from workbench.documents.signed_files import SignedFile, files_in, read_signed, weigh_files


def compare_signature_files(
    files: Sequence[Path], model: Model, miss_rate: float, layer: str | None
) -> tuple[Finding, tuple[Path, ...], tuple[Specimen, ...]]:
    """The questioned file comes first. A sheet of knowns is listed once for each of them."""
    paths = [files[0], *(path for reference in files[1:] for path in files_in(reference))]
    questioned, *knowns = (read_signed(path, layer) for path in paths)
    finding, chosen = weigh_files(questioned, knowns, model, miss_rate, Distances())
    specimens = tuple(_specimen(*each, model) for each in chosen)
    return finding, tuple(file.path for _, file, _ in chosen), specimens


def _specimen(label: str, file: SignedFile, signed: Signed | None, model: Model) -> Specimen:
    exhibit, number = file.exhibit, signed.page if signed else 0
    page = as_page(signed, number, exhibit.pages[number], PageSetup(), model)
    return Specimen(
        label,
        exhibit,
        Document(exhibit.kind, exhibit.sha256, (page,)),
        signed=signed,
        is_signature=True,
    )
