"""The same-word clusters of some exhibits, and the edits that correct them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Box, Ints
from core.document import Document, PageAnalysis, Word, WordAt
from core.words.clusters import cluster_documents
from core.words.edits import Edit, Label
from core.words.transcript import label_of
from workbench.cases.bench import Bench
from workbench.jobs.progress import Progress, quietly
from workbench.storage import cache


@dataclass(frozen=True)
class Cluster:
    number: int  # from 1, in reading order; it changes as words are corrected
    label: str | None
    members: tuple[WordAt, ...]
    shared: bool  # found in both questioned and reference writing

    @property
    def name(self) -> str:
        return self.label or f"#{self.number}"


@dataclass(frozen=True, eq=False)
class Clustering:
    """`labels` name the exhibits, in the order of `WordAt.document`."""

    labels: tuple[str, ...]
    documents: Sequence[Document]
    clusters: list[Cluster]  # those with a name or with several words
    cluster_at: dict[WordAt, Cluster]

    @classmethod
    def of(cls, bench: Bench, labels: Sequence[str], progress: Progress = quietly) -> Clustering:
        documents = bench.documents(labels, progress)
        groups = defaultdict(list)
        for group, *at in _grouped(bench, labels, documents).tolist():
            groups[group].append(WordAt(*at))
        clusters: list[Cluster] = []
        for members in groups.values():
            words = (documents[at.document].pages[at.page].words[at.word] for at in members)
            label = next((word.label for word in words if word.label), None)
            roles = {bench.case.exhibits[labels[at.document]].role for at in members}
            if label or len(members) > 1:
                clusters.append(Cluster(len(clusters) + 1, label, tuple(members), len(roles) > 1))
        cluster_at = {at: cluster for cluster in clusters for at in cluster.members}
        return cls(tuple(labels), documents, clusters, cluster_at)

    def places(self, label: str, number: int) -> list[WordAt]:
        """Every word of one page."""
        document = self.labels.index(label)
        pages = self.documents[document].pages
        page = [page.number for page in pages].index(number)
        return [WordAt(document, page, word) for word in range(len(pages[page].words))]

    def page(self, at: WordAt) -> PageAnalysis:
        return self.documents[at.document].pages[at.page]

    def word(self, at: WordAt) -> Word:
        return self.page(at).words[at.word]

    def reading(self, *places: WordAt) -> str:
        """What the machine reads most of these words as; empty if it reads none."""
        read = Counter(label_of(self.page(at).description.text[at.word]) for at in places)
        return next((text for text, _ in read.most_common() if text), "")

    def naming(self, places: Iterable[WordAt], name: str | None) -> dict[str, list[Edit]]:
        """The edits, by exhibit, that give these words one name."""
        boxes: dict[tuple[str, int], list[Box]] = defaultdict(list)
        for at in sorted(set(places)):
            boxes[self.labels[at.document], self.page(at).number].append(self.word(at).box)
        edits: dict[str, list[Edit]] = defaultdict(list)
        for (label, page), words in boxes.items():
            edits[label].append(Label(page, tuple(words), name))
        return edits

    def moving(
        self, places: Sequence[WordAt], to: Cluster | None, spare: str
    ) -> dict[str, list[Edit]]:
        """Move words into a cluster, or with None into a new one.

        Only a name holds a cluster together against the machine, so one without takes `spare`.
        """
        if to and to.label:
            return self.naming(places, to.label)
        return self.naming([*places, *(to.members if to else ())], spare)


def _grouped(bench: Bench, labels: Sequence[str], documents: Sequence[Document]) -> Ints:
    """A row for each word: its group, then its place. Cached, as every click asks again."""

    def group() -> Ints:
        found = sorted(cluster_documents(documents).items())
        return np.array([(number, *at) for at, number in found], int)

    contents = [bench.contents(label) for label in labels]
    return cache.cached(("clusters", bench.model.version, contents), group)
