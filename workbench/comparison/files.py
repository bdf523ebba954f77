"""The main job, from files: one questioned document against one writer's references."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.evidence.compare import compare as compare_documents
from core.evidence.finding import Finding
from core.evidence.miss_rate import DEFAULT_MISS_RATE, check_miss_rate
from core.model import Model, load_model
from core.read import read_exhibit, read_file
from core.read.layers import LAYER
from core.signatures.offer import with_offer
from workbench import __version__
from workbench.charts.specimen import Specimen
from workbench.documents.analysis import analysed_document
from workbench.jobs.progress import Progress, quietly
from workbench.results.finding import finding_csv, finding_json

FilePath = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`files` and `specimens` run in step: the questioned exhibit, then the references."""

    finding: Finding
    files: tuple[Path, ...]
    specimens: tuple[Specimen, ...]
    miss_rate: float
    explained: Callable[[], Finding]  # the same with its `forms`, which take time to work out

    def as_dict(self) -> dict[str, Any]:
        """What `workbench compare --json` prints."""
        exhibits = [
            {
                "label": s.label,
                "file": str(file),
                "kind": s.exhibit.kind,
                "sha256": s.exhibit.sha256,
            }
            for file, s in zip(self.files, self.specimens, strict=True)
        ]
        return finding_json(self.finding) | {
            "exhibits": exhibits,
            "miss_rate": self.miss_rate,
            "software_version": __version__,
        }

    def as_csv(self) -> bytes:
        questioned, *references = map(str, self.files)
        names = {"questioned": questioned, "reference": "; ".join(references)}
        return finding_csv([(names, self.finding)])

    def as_pdf(self, laboratory: str = "", customer: str = "") -> bytes:
        """The report, marked a draft: an opinion can only be recorded in a case."""
        from workbench.cases.records import Details
        from workbench.report.files import report_on_files

        names = [file.name for file in self.files]
        details = Details("", laboratory=laboratory, customer=customer)
        return report_on_files(self.explained(), self.specimens, names, details)


def compare(
    questioned: FilePath,
    references: FilePath | Iterable[FilePath],
    model: Model | None = None,
    miss_rate: float = DEFAULT_MISS_RATE,
    progress: Progress = quietly,
    layer: str | None = None,
    signature: bool = False,
) -> Comparison:
    """`progress` is told a file's name, how many of its pages are done, and how many it has.

    `layer` chooses between the picture and the pen strokes of a PDF that has both. With
    `signature`, each file holds one signature, and a reference may be a folder or a sheet of them.
    """
    several = [references] if isinstance(references, str | PathLike) else list(references)
    if not several:
        raise InputError("No reference was given. Name at least one file of known writing.")
    check_miss_rate(miss_rate)
    files = tuple(map(Path, [questioned, *several]))
    if signature:
        from workbench.comparison.signatures import compare_signature_files

        found = compare_signature_files(files, model or load_model(), miss_rate, layer)
        return Comparison(*found, miss_rate, lambda: found[0])
    # Every file is opened before any is analysed, so that a bad last one costs no wait.
    contents = [read_file(file) for file in files]
    columns = {LAYER: layer} if layer else None
    exhibits = [
        read_exhibit(data, str(file), columns) for file, data in zip(files, contents, strict=True)
    ]
    model = model or load_model()
    documents = [
        analysed_document(data, str(file), model, progress, exhibit, columns)
        for file, data, exhibit in zip(files, contents, exhibits, strict=True)
    ]

    def weigh(explained: bool = False) -> Finding:
        first, *known = documents
        finding = compare_documents(first, known, model, miss_rate, exhibits, explained=explained)
        return with_offer(finding, first.pages)

    labels = ["Q1", *(f"K{count}" for count in range(1, len(files)))]
    specimens = tuple(map(Specimen, labels, exhibits, documents, strict=True))
    return Comparison(weigh(), files, specimens, miss_rate, partial(weigh, explained=True))
