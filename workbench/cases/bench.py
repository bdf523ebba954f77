"""From a case to the science: its exhibits as read, its edited documents and its comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from core.document import Document, PageAnalysis
from core.errors import InputError
from core.evidence.compare import compare
from core.evidence.finding import Finding
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.exhibit import Exhibit, Page, sha256_of
from core.model import Model
from core.read import read_exhibit
from core.words.edits import WordEdit, chosen_pages, page_scale, page_setup, word_edits
from workbench import __version__
from workbench.cases.case import Case
from workbench.cases.file import CaseFile
from workbench.cases.findings import dump_finding, load_finding
from workbench.cases.records import Run
from workbench.charts.specimen import Specimen
from workbench.documents.analysis import analysed_page
from workbench.jobs.progress import Progress, quietly
from workbench.storage.method import method_version


@dataclass(frozen=True, eq=False)
class Bench:
    """A case at one moment, with a model. After a write, `Bench.of` again shows its effect."""

    file: CaseFile
    case: Case
    model: Model

    @classmethod
    def of(cls, file: CaseFile, model: Model) -> "Bench":
        return cls(file, file.read(), model)

    def exhibit(self, label: str) -> Exhibit:
        held = self.case.exhibits[label]
        columns = tuple(held.columns.items())
        pages = _StoredPages(self.file, held.sha256, held.file_name, columns, held.page_count)
        return Exhibit(held.kind, held.sha256, pages)

    def in_colour(self, label: str, number: int) -> Page:
        """One page as the file shows it, for the eye. It is decoded anew on each call."""
        held = self.case.exhibits[label]
        data = self.file.attachment(held.sha256, f"the original of {label}")
        return read_exhibit(data, held.file_name, held.columns or None, colour=True).pages[number]

    def page(self, label: str, number: int) -> PageAnalysis:
        """One page with the examiner's edits."""
        page, _ = self._replayed(label, number)
        scale = page_scale(self.case.edits(label), number)
        return replace(page, units_per_mm=scale) if scale else page

    def missed_edits(self, label: str, number: int) -> tuple[WordEdit, ...]:
        """The edits whose words are gone, as after a new crop."""
        edited = word_edits(self.case.edits(label), number)
        return self._replayed(label, number)[1] if edited else ()

    def page_numbers(self, label: str) -> list[int]:
        return chosen_pages(self.case.edits(label), self.case.exhibits[label].page_count)

    def documents(self, labels: Sequence[str], progress: Progress = quietly) -> list[Document]:
        """The exhibits' chosen pages, with the examiner's edits."""
        wanted = [(label, number) for label in labels for number in self.page_numbers(label)]
        pages: dict[str, list[PageAnalysis]] = {label: [] for label in labels}
        for done, (label, number) in enumerate(wanted):
            progress("Finding the words on each page", done, len(wanted))
            pages[label].append(self.page(label, number))
        held = [self.case.exhibits[label] for label in labels]
        return [Document(each.kind, each.sha256, tuple(pages[each.label])) for each in held]

    def specimens(self, labels: Sequence[str], progress: Progress = quietly) -> list[Specimen]:
        documents = zip(labels, self.documents(labels, progress), strict=True)
        return [Specimen(label, self.exhibit(label), document) for label, document in documents]

    def run(
        self,
        questioned: str,
        writer: str,
        miss_rate: float = DEFAULT_MISS_RATE,
        progress: Progress = quietly,
    ) -> Run:
        """Compare, and log the result before anyone can see it."""
        if questioned not in self.case.questioned or writer not in self.case.writers:
            raise InputError("Choose a questioned exhibit and a writer who has references.")
        references = self.case.writers[writer]
        labels = (questioned, *references)
        documents = self.documents(labels, progress)
        progress(f"Comparing {questioned} with {', '.join(references)}", 0, 1)
        exhibits = [self.exhibit(label) for label in labels]
        finding = compare(documents[0], documents[1:], self.model, miss_rate, exhibits)
        stored = dump_finding(finding)
        run = Run(
            questioned=questioned,
            writer=writer,
            references=references,
            basis=len(self.case.log),
            miss_rate=miss_rate,
            software_version=__version__,
            model_version=self.model.version,
            log10_lr=float(finding.log10_lr),
            level=finding.level,
            finding=sha256_of(stored),
            method=method_version(self.model),
        )
        self.file.append(run, stored)
        return run

    def finding(self, run: Run) -> Finding:
        return load_finding(self.file.attachment(run.finding, "a stored result"))

    def stale(self, run: Run) -> str | None:
        """Why a result no longer describes the case, as a sentence; None while it does."""
        if not self._can_repeat(run):
            return "The method or its model has changed since this comparison was run."
        return self.case.changed_since(run)

    def run_specimens(self, run: Run, progress: Progress = quietly) -> list[Specimen] | None:
        """The exhibits as that comparison saw them. None if another version made it."""
        if not self._can_repeat(run):
            return None
        then = self.case.as_of(run.basis) if self.case.changed_since(run) else self.case
        return replace(self, case=then).specimens((run.questioned, *run.references), progress)

    def _can_repeat(self, run: Run) -> bool:
        return run.method == method_version(self.model)

    def _replayed(self, label: str, number: int) -> tuple[PageAnalysis, tuple[WordEdit, ...]]:
        held, edits = self.case.exhibits[label], self.case.edits(label)
        setup, corrections = page_setup(edits, number), word_edits(edits, number)
        return analysed_page(
            held.sha256,
            number,
            lambda: self.exhibit(label).pages[number],
            self.model,
            setup,
            corrections,
            held.columns,
        )


@dataclass(frozen=True)
class _StoredPages(Sequence[Page]):
    """Decoded when asked for, so that a case of many scans holds only a few in memory."""

    file: CaseFile
    sha256: str
    name: str
    columns: tuple[tuple[str, str], ...]
    page_count: int

    def __len__(self) -> int:
        return self.page_count

    def __getitem__(self, number: Any) -> Any:
        return _decoded(self, range(self.page_count)[number])


@lru_cache(maxsize=8)
def _decoded(pages: _StoredPages, number: int) -> Page:
    return _opened(pages).pages[number]


@lru_cache(maxsize=2)
def _opened(pages: _StoredPages) -> Exhibit:
    data = pages.file.attachment(pages.sha256, f"the original “{pages.name}”")
    return read_exhibit(data, pages.name, columns=dict(pages.columns) or None)
