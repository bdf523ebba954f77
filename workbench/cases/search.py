"""Finding letters and words in a case, and the pages that their pictures are cut from."""

import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from core.document import PageAnalysis
from core.evidence.finding import Place
from core.words.clusters import SAME_WORD
from core.words.letters import letter_points, piece_points, spans_of, sureness, text_of
from core.words.transcript import label_of
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.cases.charts import holder
from workbench.cases.clusters import Clustering
from workbench.cases.records import Run
from workbench.charts.chart import Clip
from workbench.charts.clips import Origin, clip_around, writing_height
from workbench.charts.specimen import length_unit
from workbench.jobs.progress import Progress, quietly

ALPHABET = [
    *(form for small in string.ascii_lowercase for form in (small.upper(), small)),
    *string.digits,
]
# A reading that is less sure, and has this share of its letters right, may be of the word sought.
UNSURE, NEARLY = 0.7, 0.66


def sides(case: Case) -> dict[str, tuple[str, ...]]:
    """The columns of a chart: each questioned exhibit, then each writer with their references."""
    known = {f"{writer} ({_span(labels)})": labels for writer, labels in case.writers.items()}
    return {f"{label}, questioned": (label,) for label in case.questioned} | known


def _span(labels: Sequence[str]) -> str:
    return ", ".join(labels) if len(labels) < 4 else f"{len(labels)} references"


class Occurrence(NamedTuple):
    """A word, or some of its letters."""

    label: str
    page: PageAnalysis
    word: int
    letters: range | None = None
    piece: int = -1  # on its page, for a part that a comparison used

    @property
    def text(self) -> str:
        return text_of(self.page, self.word)

    @property
    def sureness(self) -> float:
        return sureness(self.page, self.word)

    def clip(self, whole_word: bool = False) -> Clip:
        word = self.page.words[self.word]
        points = piece_points(self.page, self.word, self.piece)
        if self.letters and not whole_word:
            points = letter_points(self.page, self.word, self.letters)
        return clip_around(self.label, self.page, points, word.line + 1)


def occurrences_at(bench: Bench, run: Run, places: Iterable[Place]) -> dict[str, list[Occurrence]]:
    """Places in a result that is not stale: the questioned side's, and then the writer's."""
    case = bench.case
    labels = [case.register.held[case.id_of(x)].label for x in (run.questioned, *run.references)]
    side_of = {label: side for side, own in sides(case).items() for label in own}
    found: dict[str, list[Occurrence]] = {side_of[label]: [] for label in labels}
    for document, place, word, piece in places:
        label = labels[document]
        page = bench.page(label, bench.page_numbers(label)[place])
        found[side_of[label]].append(Occurrence(label, page, word, piece=piece))
    return found


@dataclass(frozen=True, eq=False)
class Concordance:
    """Every word in use, side by side, with what it says where that is known."""

    words: dict[str, list[Occurrence]]

    @classmethod
    def of(cls, bench: Bench, progress: Progress = quietly) -> Concordance:
        labels = list(bench.case.exhibits)
        documents = dict(zip(labels, bench.documents(labels, progress), strict=True))

        def words(own: Sequence[str]) -> Iterator[Occurrence]:
            for label, page in ((each, page) for each in own for page in documents[each].pages):
                rows = (row for row, word in enumerate(page.words) if not word.excluded)
                yield from (Occurrence(label, page, row) for row in rows)

        return cls({side: list(words(own)) for side, own in sides(bench.case).items()})

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        return {side: [word.text for word in words] for side, words in self.words.items()}

    @cached_property
    def distinct(self) -> set[str]:
        return {text for texts in self.texts.values() for text in texts}

    @property
    def unread(self) -> int:
        return sum(texts.count("") for texts in self.texts.values())

    def find(
        self, wanted: str, whole: bool = False, cased: bool = True
    ) -> dict[str, list[Occurrence]]:
        """Every occurrence of some letters, or with `whole` of a word, in reading order."""
        wanted = unicodedata.normalize("NFC", wanted)
        likely = (text for text in self.distinct if not cased or wanted in text)
        spans = {text: spans_of(wanted, text, whole, cased) for text in likely}
        return {
            side: [
                word._replace(letters=None if whole else letters)
                for word, text in zip(words, self.texts[side], strict=True)
                if text in spans
                for letters in spans[text]
            ]
            for side, words in self.words.items()
        }

    def misread(self, wanted: str, cased: bool = True) -> dict[str, list[Occurrence]]:
        """The words that `find` passes over and that may yet be this one, the likeliest first."""
        matcher, near = SequenceMatcher(b=wanted.lower()), {}
        for text in self.distinct:
            matcher.set_seq1(text.lower())
            if matcher.quick_ratio() >= NEARLY and not spans_of(wanted, text, True, cased):
                near[text] = matcher.ratio()
        return {
            side: sorted(
                (
                    word
                    for word, text in zip(words, self.texts[side], strict=True)
                    if near.get(text, 0) >= NEARLY and word.sureness < UNSURE
                ),
                key=lambda word: -near[word.text],
            )
            for side, words in self.words.items()
        }

    def shared_words(self, clustering: Clustering) -> dict[str, dict[str, list[Occurrence]]]:
        """By name, each cluster that several sides have, the largest first."""
        side_of = {word.label: side for side, words in self.words.items() for word in words}
        shared = {}
        for cluster in sorted(clustering.clusters, key=lambda each: -len(each.members)):
            found: dict[str, list[Occurrence]] = {side: [] for side in self.words}
            for at in cluster.members:
                label = clustering.labels[at.document]
                found[side_of[label]].append(Occurrence(label, clustering.page(at), at.word))
            if sum(map(bool, found.values())) > 1:
                shared[cluster.name] = found
        return shared

    def copies(self, of: Occurrence) -> dict[str, list[Occurrence]]:
        """The words that say the same, or are shaped as the same word and not named otherwise."""
        name, identity = of.page.words[of.word].label, of.page.description.identity[of.word]
        says = label_of(of.text).casefold()

        def same(word: Occurrence, text: str) -> bool:
            if says and label_of(text).casefold() == says:
                return True
            if name and (other := word.page.words[word.word].label):
                return other == name
            return bool(word.page.description.identity[word.word] @ identity >= SAME_WORD)

        return {
            side: [
                word for word, text in zip(words, self.texts[side], strict=True) if same(word, text)
            ]
            for side, words in self.words.items()
        }


class Origins:
    """The pages of a case, as clips are cut from them. No original is decoded until it is drawn."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._sides = {label: side for side, own in sides(bench.case).items() for label in own}
        self._known: dict[tuple[str, int], Origin] = {}

    def of(self, clip: Clip) -> Origin | None:
        """None if its exhibit is withdrawn."""
        held = holder(self._bench.case, clip)
        return self.page(held.label, clip.page) if held else None

    def page(self, label: str, number: int) -> Origin:
        if (label, number) not in self._known:
            held, page = self._bench.case.exhibits[label], self._bench.whole_page(label, number)
            exhibit = self._bench.exhibit(label, colour=True)
            self._known[label, number] = Origin(
                label + f" p. {number + 1}" * (held.page_count > 1),
                self._sides[label],
                lambda: exhibit.pages[number],
                page.units_per_mm,
                writing_height(page),
                length_unit(page, held.kind),
            )
        return self._known[label, number]
