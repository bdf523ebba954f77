"""What a search needs of each hand in a file, and whose hand it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.arrays import Floats
from core.document import Document
from core.errors import InputError
from core.evidence.hands import hand_documents
from core.evidence.style import Profiles
from core.model import Model
from core.writers.identification import WriterFeatures, writer_features
from workbench.documents.hands import (
    ANALYSING,
    HandProfiles,
    describe_all,
    with_place,
)
from workbench.documents.sources import Reader, Source, distinct
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure, Workers
from workbench.storage.method import code_version

MAIN_SHARE = 2 / 3  # of a file's writing; a hand with no more may well be someone else's


class FileHand(NamedTuple):
    """One hand of one file."""

    source: Source
    number: int = 0
    place: str = ""  # empty where the file is all in this hand

    @property
    def name(self) -> str:
        return with_place(self.source.name, self.place)


@dataclass(frozen=True, eq=False)
class FileFeatures:
    hands: HandProfiles
    shapes: tuple[Floats, ...]

    def of_hand(self, number: int) -> WriterFeatures:
        return WriterFeatures(self.hands.profiles[number], self.shapes[number])


def file_features(document: Document, model: Model) -> FileFeatures:
    places, hands = zip(*hand_documents(document, model), strict=True)
    features = [writer_features(hand, model) for hand in hands]
    profiles = Profiles.stack([each.profile for each in features])
    return FileFeatures(HandProfiles(places, profiles), tuple(each.shapes for each in features))


def hands_in(source: Source, hands: HandProfiles) -> list[FileHand]:
    return [FileHand(source, number, place) for number, place in enumerate(hands.places)]


def main_hand(hands: HandProfiles) -> int | None:
    """The hand to take for that of the writer under whom the file is filed, if any."""
    amounts = hands.profiles.amount
    clear = len(amounts) == 1 or amounts.max() > MAIN_SHARE * amounts.sum()
    return int(amounts.argmax()) if clear else None


def several_hands_note(writer: str, source: Source, hands: HandProfiles) -> str | None:
    if len(hands.places) == 1:
        return None
    main = main_hand(hands)
    whose = (
        f"None of them dominates, so none is taken for that of {writer}. Each is"
        if main is None
        else f"Only the main one ({hands.places[main]}) is taken for that of {writer}. The rest is"
    )
    return f"{source.name} seems to hold {len(hands.places)} hands. {whose} searched as unnamed."


def all_features(
    sources: Sequence[Source],
    model: Model,
    read: Reader = Source.read,
    progress: Progress = quietly,
) -> list[FileFeatures]:
    """The first file that cannot be read is an error."""
    for source in sources:
        if source.problem:  # known already, so that no one waits for the other files first
            raise InputError(source.problem)
    found = []
    for result in describe_each(sources, file_features, model, read, progress):
        if isinstance(result, Failure):
            raise result.error()
        found.append(result)
    return found


def describe_each[Described](
    sources: Sequence[Source],
    describe: Callable[[Document, Model], Described],
    model: Model,
    read: Reader,
    progress: Progress,
) -> list[Described | Failure]:
    """One result a source. Each content is analysed once, on all cores."""
    first = {source.sha256: source for source in distinct(sources)}
    found: dict[str, Described | Failure] = {}

    def deliver(source: Source, result: Described | Failure) -> None:
        found[source.sha256] = result
        progress(ANALYSING, len(found), len(first))

    def result_of(source: Source) -> Described | Failure:
        if source.problem:
            return Failure(source.problem)
        result = found[source.sha256]
        if isinstance(result, Failure):
            return Failure(result.about(source.name, first[source.sha256].name), result.trace)
        return result

    with Workers(model) as workers:
        version = code_version("writers")
        describe_all(first.values(), describe, model, workers, deliver, read, version)
    return list(map(result_of, sources))
