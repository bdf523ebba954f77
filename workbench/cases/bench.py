"""From a case to the science: its exhibits as read, its edited documents and its comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from core.analysis.page import ANOTHER_PART, with_words
from core.document import Document, PageAnalysis, PageSetup
from core.errors import InputError
from core.evidence.compare import compare
from core.evidence.finding import Finding, Rulings
from core.evidence.hands import find_hands
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.population import Population
from core.exhibit import Exhibit, Page, sha256_of
from core.model import Model
from core.read import read_exhibit
from core.read.layers import LAYER
from core.signatures.compare import compare_signatures
from core.signatures.offer import with_offer
from core.words.edits import WordEdit, page_scale, page_setup, word_edits
from workbench import __version__
from workbench.cases.case import Case
from workbench.cases.changes import changed_since_run, rulings, settings, weighed
from workbench.cases.division import Hand, parts_of_words
from workbench.cases.file import CaseFile
from workbench.cases.findings import dump_finding, load_finding
from workbench.cases.records import Run, Undone
from workbench.cases.signatures import signature_setup
from workbench.charts.exhibit import page_picture
from workbench.charts.specimen import Specimen
from workbench.documents.analysis import analysed_page
from workbench.documents.signatures import Signed, as_page, likely, signed_on
from workbench.jobs.progress import Progress, quietly
from workbench.results.statement import EARLIER_METHOD, held_by, limit_names
from workbench.storage import cache
from workbench.storage.method import method_version


class OwnPopulation(NamedTuple):
    """A laboratory's writers, in place of the model's."""

    population: Population
    digest: str  # of their files


@dataclass(frozen=True, eq=False)
class Bench:
    """A case at one moment, with a model. After a write, `Bench.of` again shows its effect."""

    file: CaseFile
    case: Case
    model: Model

    @classmethod
    def of(cls, file: CaseFile, model: Model) -> Bench:
        return cls(file, file.read(), model)

    def exhibit(self, label: str, colour: bool = False) -> Exhibit:
        """The file of an exhibit or a part. `colour` adds the colours, for the eye."""
        held = self.case.whole_of(label)
        # Format 1 drew a PDF's pen strokes into its scan without asking.
        columns = ({LAYER: "both"} if held.kind == "scan" else {}) | held.columns
        pages = _StoredPages(
            self.file, held.sha256, held.file_name, tuple(columns.items()), held.page_count, colour
        )
        return Exhibit(held.kind, held.sha256, pages)

    def whole_page(self, label: str, number: int) -> PageAnalysis:
        """One page with the examiner's edits, and with the words of every part."""
        page, _ = self._replayed(label, number)
        scale = page_scale(self.case.edits(label), number)
        return replace(page, units_per_mm=scale) if scale else page

    def page(self, label: str, number: int) -> PageAnalysis:
        """One page as it is compared: for a part, the other parts' words are left out."""
        page, letter = self.whole_page(label, number), self.case.id_of(label).part
        letters = parts_of_words(page, self.case.regions(label, number)) if letter else []
        if set(letters) <= {letter}:
            return page
        words = [
            word if part == letter or word.excluded else replace(word, excluded=ANOTHER_PART)
            for word, part in zip(page.words, letters, strict=True)
        ]
        key = "part", self.contents(label), number, self.model.version
        description = cache.cached(key, lambda: with_words(page, words, self.model).description)
        return replace(page, words=tuple(words), description=description)

    def contents(self, label: str) -> tuple[object, ...]:
        """Names an exhibit's words, for the cache of what is derived from them."""
        held = self.case.exhibits[label]
        return held.sha256, held.columns, weighed(self.case, label)

    def found_page(self, label: str, number: int) -> PageAnalysis:
        """The page as the machine would turn it, within the examiner's crop and masks."""
        setup = replace(page_setup(self.case.edits(label), number), rotation=None, mirrored=False)
        return self._analysed(label, number, setup, ())[0]

    def missed_edits(self, label: str, number: int) -> tuple[WordEdit, ...]:
        """The edits whose words are gone, as after a new crop."""
        edited = word_edits(self.case.edits(label), number)
        return self._replayed(label, number)[1] if edited else ()

    def page_numbers(self, label: str) -> list[int]:
        return self.case.page_numbers(label)

    def undo(self, number: int) -> bool:
        """Take back one entry's edits, and say whether any page is different for it."""
        case = self.case
        step = next((e for e in case.standing_edits if e.number == number), None)
        if step is None:
            raise InputError("That edit has been undone already.")
        trial = replace(step, number=len(case.log) + 1, record=Undone(number, True))  # type: ignore[arg-type]
        after = replace(self, case=replace(case, log=(*case.log, trial)))
        effective = any(
            settings(case, label) != settings(after.case, label)
            or any(self._words(label, n) != after._words(label, n) for n in pages)
            for label, edits in step.record.edits.items()
            for pages in [{edit.page for edit in edits if isinstance(edit, WordEdit)}]
        )
        self.file.append(Undone(number, effective), head=case.head)
        return effective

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
        return [
            Specimen(
                label,
                self.exhibit(label),
                document,
                self._source(label),
                self.signed(label),
                self.case.is_signature(label),
            )
            for label, document in documents
        ]

    def signatures(self, label: str) -> list[Signed]:
        """What could be the signature of an exhibit that is examined as one, in reading order."""
        case, found = self.case, []
        dated = case.register.held[case.id_of(label)].facts.dated
        for number in self.page_numbers(label) if case.is_signature(label) else ():
            scale = page_scale(case.edits(label), number)
            for each in self._signed_on(label, number, signature_setup(case, label, number)):
                found.append(replace(each.at_scale(scale) if scale else each, dated=dated))
        return likely(found)

    def signed(self, label: str) -> Signed | None:
        """None also where there are several, until the examiner has chosen."""
        found = self.signatures(label)
        return found[0] if len(found) == 1 else None

    def hands(self, label: str, progress: Progress = quietly) -> list[Hand]:
        """The hands of an exhibit that has several; none if it has one."""
        if self.case.is_signature(label):
            return []

        def find() -> list[Hand]:
            found = find_hands(self.documents([label], progress)[0], self.model)
            hands = range(found.count if found.count > 1 else 0)
            return [(found.place(hand), found.words(hand)) for hand in hands]

        return cache.cached(("hands", self.contents(label), self.model.version), find)

    def run(
        self,
        questioned: str,
        writer: str,
        miss_rate: float = DEFAULT_MISS_RATE,
        progress: Progress = quietly,
        own: OwnPopulation | None = None,
    ) -> Run:
        """Compare, and log the result before anyone can see it."""
        if questioned not in self.case.questioned or writer not in self.case.writers:
            raise InputError("Choose a questioned exhibit and a writer who has references.")
        references = self.case.writers[writer]
        labels = (questioned, *references)
        ruled = rulings(self.case, questioned, writer)
        if self.case.is_signature(questioned):
            finding = self._weigh_signatures(labels, miss_rate, ruled, progress)
        else:
            finding = self._weigh_text(labels, miss_rate, ruled, progress, own)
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
            rulings=ruled,
            abstention=finding.abstention is not None,
            bounds=finding.bounds,
            population=finding.population,
            library=own.digest if own else "",
            held_by=limit_names(held_by(finding)),
        )
        self.file.append(run, stored)
        return run

    def _weigh_text(
        self,
        labels: Sequence[str],
        miss_rate: float,
        ruled: Rulings,
        progress: Progress,
        own: OwnPopulation | None,
    ) -> Finding:
        documents = self.documents(labels, progress)
        progress(f"Comparing {labels[0]} with {', '.join(labels[1:])}", 0, 1)
        # The pen's movement is measured on a whole file, and so says nothing of one part.
        divided = any(self.case.id_of(label).part for label in labels)
        exhibits = [] if divided else [self.exhibit(label) for label in labels]
        found = compare(
            documents[0],
            documents[1:],
            self.model,
            miss_rate,
            exhibits,
            rulings=ruled,
            explained=True,
            population=own.population if own else None,
        )
        return found if self.case.examined_as(labels[0]) else with_offer(found, documents[0].pages)

    def _weigh_signatures(
        self, labels: Sequence[str], miss_rate: float, ruled: Rulings, progress: Progress
    ) -> Finding:
        described = []
        for done, label in enumerate(labels):
            progress("Finding the signatures", done, len(labels))
            if len(found := self.signatures(label)) > 1:
                raise InputError(
                    f"{label} has {len(found)} pieces of handwriting that could be signatures. "
                    "Choose among them on the Signatures screen."
                )
            described.append(found[0].described if found else None)
        return compare_signatures(described[0], described[1:], self.model, miss_rate, ruled)

    def finding(self, run: Run) -> Finding:
        return load_finding(self.file.attachment(run.finding, "a stored result"))

    def stale(self, run: Run) -> str | None:
        """Why a result no longer describes the case, as a sentence; None while it does."""
        if not run.method:
            return EARLIER_METHOD
        if not self._can_repeat(run):
            return "The method or its model has changed since this comparison was run."
        return changed_since_run(self.case, run)

    def by_population(self, questioned: str, writer: str) -> list[Run]:
        """The pair's latest current result under each population tried, the standing one last."""
        latest: dict[str, Run] = {}
        for entry in self.case.runs(questioned, writer):
            latest.pop(entry.record.library, None)
            latest[entry.record.library] = entry.record
        return [run for run in latest.values() if not self.stale(run)]

    def run_specimens(self, run: Run, progress: Progress = quietly) -> list[Specimen] | None:
        """The exhibits as that comparison saw them. None if another version made it."""
        if not self._can_repeat(run):
            return None
        labels = run.questioned, *run.references
        current = set(labels) <= set(self.case.exhibits) and not self.stale(run)
        then = self if current else replace(self, case=self.case.as_of(run.basis))
        return then.specimens(labels, progress)

    def _source(self, label: str) -> tuple[object, ...]:
        held = self.case.whole_of(label)
        return held.sha256, held.columns

    def _can_repeat(self, run: Run) -> bool:
        return run.method == method_version(self.model)

    def _words(self, label: str, number: int) -> list[object]:
        words = self.whole_page(label, number).words
        return [(word.points.tolist(), word.label, word.excluded) for word in words]

    def _replayed(self, label: str, number: int) -> tuple[PageAnalysis, tuple[WordEdit, ...]]:
        edits = self.case.edits(label)
        return self._analysed(label, number, page_setup(edits, number), word_edits(edits, number))

    def _analysed(
        self, label: str, number: int, setup: PageSetup, edits: Sequence[WordEdit]
    ) -> tuple[PageAnalysis, tuple[WordEdit, ...]]:
        held = self.case.whole_of(label)

        def read() -> Page:
            page = self.exhibit(label).pages[number]
            if held.kind == "scan":  # for the report, while the page is decoded
                page_picture(self._source(label), number, lambda: page)
            return page

        if not self.case.is_signature(label):
            return analysed_page(held.sha256, number, read, self.model, setup, edits, held.columns)
        own = signature_setup(self.case, label, number)
        own = replace(own, rotation=setup.rotation, mirrored=setup.mirrored)

        def page() -> PageAnalysis:
            best = max(self._signed_on(label, number, own), key=lambda s: s.merit, default=None)
            return as_page(best, number, read(), own, self.model)

        key = "signed page", held.sha256, held.columns, number, own, self.model.version
        return cache.cached(key, page), ()

    def _signed_on(self, label: str, number: int, setup: PageSetup) -> tuple[Signed, ...]:
        held, pages = self.case.whole_of(label), self.exhibit(label).pages
        return signed_on(held.sha256, number, lambda: pages[number], setup, held.columns)


@dataclass(frozen=True)
class _StoredPages(Sequence[Page]):
    """Decoded when asked for, so that a case of many scans holds only a few in memory."""

    file: CaseFile
    sha256: str
    name: str
    columns: tuple[tuple[str, str], ...]
    page_count: int
    colour: bool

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
    return read_exhibit(data, pages.name, dict(pages.columns) or None, colour=pages.colour)
