"""The hands of many files, each content analysed and described once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from core.analysis.page import analyse
from core.document import Document
from core.errors import InputError
from core.evidence.hands import hand_documents
from core.evidence.style import Profiles, profile
from core.model import Model
from core.read import read_exhibit
from workbench.documents.analysis import keep_document, recall_document
from workbench.documents.sources import Reader, Source
from workbench.jobs.workers import Failure, Job, Workers
from workbench.storage import cache
from workbench.storage.packing import pack, unpack

ANALYSING = "Analysing files"


@dataclass(frozen=True, eq=False)
class HandProfiles:
    """One file's hands, a row each."""

    places: tuple[str, ...]  # such as "page 2"; a file in one hand has the one place ""
    profiles: Profiles


def hand_profiles(document: Document, model: Model) -> HandProfiles:
    places, hands = zip(*hand_documents(document, model), strict=True)
    return HandProfiles(places, Profiles.stack([profile([hand], model) for hand in hands]))


def with_place(name: str, place: str) -> str:
    return f"{name}, {place}" if place else name


def describe_all[Described](
    sources: Iterable[Source],
    describe: Callable[[Document, Model], Described],
    model: Model,
    workers: Workers,
    deliver: Callable[[Source, Described | Failure], object],
    read: Reader = Source.read,
    version: str = "",
) -> None:
    """Hand each file's description to `deliver`, from the cache or as the workers finish it.

    `version` names any code that `describe` uses beyond a comparison's.
    """

    def key(source: Source) -> tuple[str, ...]:
        return describe.__name__, version, source.sha256, source.layer, model.version

    def jobs() -> Iterator[Job]:
        for source in sources:
            if described := cache.recall(key(source)):
                deliver(source, described)
                continue
            try:
                content = recall_document(source.sha256, model, source.columns) or read(source)
            except InputError as error:
                deliver(source, Failure(str(error)))
            else:
                yield source, (describe, content, source)

    for source, result in workers.map(_describe, jobs()):
        if isinstance(result, Failure):
            deliver(source, result)
            continue
        new_document, described = result
        if new_document:
            keep_document(new_document, model, source.columns)
        deliver(source, cache.keep(key(source), described))


def _describe(
    model: Model,
    describe: Callable[[Document, Model], Any],
    content: Document | bytes,
    source: Source,
) -> tuple[Document | None, Any]:
    if isinstance(content, Document):
        return None, describe(content, model)
    # Laid out in memory as the cache will return it, since that decides the last digits of a sum.
    document = unpack(pack(analyse(read_exhibit(content, source.name, source.columns), model)))
    return document, describe(document, model)
