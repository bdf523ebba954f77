"""Searching a gallery of known writers, and grouping a pile of unknown documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.arrays import Floats, members
from core.document import Document
from core.errors import InputError
from core.evidence.screening import REASONS
from core.evidence.style import Profiles
from core.model import Model
from core.read import read_file
from core.read.table import read_table
from core.writers.identification import (
    Gallery,
    Ranking,
    WriterFeatures,
    group,
    rank,
    writer_features,
)
from workbench.documents.sources import (
    ANALYSING,
    Source,
    analyse_all,
    distinct,
    source_at,
)
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure, Workers
from workbench.storage import cache

MOST_TO_GROUP = 5000  # grouping weighs every pair

Reader = Callable[[Source], bytes]


@dataclass(frozen=True, eq=False)
class Known:
    """A gallery, with the file behind each of its rows."""

    gallery: Gallery
    sources: Sequence[Source]


@dataclass(frozen=True)
class Search:
    file: str
    ranking: Ranking
    closest_files: tuple[str, ...]  # for each candidate
    enrolled_as: tuple[str, ...]  # writers under whom this very file is enrolled

    @property
    def sentence(self) -> str:
        if self.enrolled_as:
            writers = " and ".join(self.enrolled_as)
            return f"This very file is enrolled under {writers}, so that match shows nothing."
        return self.ranking.sentence

    def as_dict(self) -> dict[str, Any]:
        """What `workbench identify --json` prints for one file."""
        listed = zip(self.ranking.candidates, self.closest_files, strict=True)
        return {
            "file": self.file,
            "candidates": [
                {
                    "writer": each.writer,
                    "score": each.score,
                    "fits": each.fits,
                    "closest_file": file,
                }
                for each, file in listed
            ],
            "fits": self.ranking.fits,
            "writers_searched": self.ranking.searched,
            "abstention": self.ranking.abstention,
            "note": self.sentence,
        }


@dataclass(frozen=True)
class Groups:
    groups: tuple[tuple[Source, ...], ...]  # the largest first
    left_out: tuple[tuple[Source, str], ...]  # each with the reason


def search(
    source: Source, hand: WriterFeatures, known: Known, model: Model, most: int | None
) -> Search:
    gallery = known.gallery
    ranking = rank(hand, gallery, model, most)
    copies = [row for row, each in enumerate(known.sources) if each.sha256 == source.sha256]
    return Search(
        source.name,
        ranking,
        tuple(known.sources[each.closest].name for each in ranking.candidates),
        tuple(dict.fromkeys(gallery.writers[gallery.writer[row]] for row in copies)),
    )


def read_gallery(index: Path, model: Model, progress: Progress = quietly) -> Known:
    """A file that cannot be read is an error: its writer might be the one sought."""
    writers, sources = zip(*read_samples(index), strict=True)
    hands = all_hands(sources, model, progress=progress)
    profiles = Profiles.stack([hand.profile for hand in hands])
    return known_of(writers, sources, profiles, lambda row: hands[row].shapes)


def read_samples(index: Path) -> list[tuple[str, Source]]:
    """The writer and the file in each row of a gallery index."""
    rows = read_table(read_file(index), str(index), required=("file", "writer"))
    if not rows:
        raise InputError(f"{index}: it lists no files. Add a row for each, with its writer.")
    for row in rows:
        if not (row["file"] and row["writer"]):
            lack = f"{row['file']} has no writer" if row["file"] else "a row has no file"
            raise InputError(f"{index}: {lack}. Fill it in, or remove the row.")
    return [(row["writer"], source_at(row["file"], index.parent)) for row in rows]


def known_of(
    writers: Sequence[str],
    sources: Sequence[Source],
    profiles: Profiles,
    shapes: Callable[[int], Floats],
) -> Known:
    numbers: dict[str, int] = {}
    writer = np.array([numbers.setdefault(name, len(numbers)) for name in writers])
    return Known(Gallery(tuple(numbers), writer, profiles, shapes), sources)


def group_files(
    sources: Sequence[Source],
    model: Model,
    read: Reader = Source.read,
    progress: Progress = quietly,
) -> Groups:
    if len(sources) > MOST_TO_GROUP:
        raise InputError(
            f"Up to {MOST_TO_GROUP:,} files can be grouped, not {len(sources):,}. Split the pile."
        )
    usable, profiles, left_out = [], [], []
    for source, hand in zip(sources, hands_of(sources, model, read, progress), strict=True):
        if isinstance(hand, Failure):
            left_out.append((source, hand.reason))
        else:
            usable.append(source)
            profiles.append(hand.profile)
    numbers = group(Profiles.stack(profiles), model) if profiles else np.zeros(0, int)
    groups = [
        tuple(usable[row] for row in rows) for rows in members(numbers, len(usable)) if len(rows)
    ]
    for row in np.flatnonzero(numbers < 0):
        left_out.append((usable[row], f"{usable[row].name}: {REASONS[-numbers[row]]}"))
    return Groups(tuple(groups), tuple(left_out))


def all_hands(
    sources: Sequence[Source],
    model: Model,
    read: Reader = Source.read,
    progress: Progress = quietly,
) -> list[WriterFeatures]:
    """As `hands_of`, but the first file that cannot be read is an error."""
    for source in sources:
        if source.problem:  # known already, so that no one waits for the other files first
            raise InputError(source.problem)
    hands = []
    for hand in hands_of(sources, model, read, progress):
        if isinstance(hand, Failure):
            raise hand.error()
        hands.append(hand)
    return hands


def hands_of(
    sources: Sequence[Source],
    model: Model,
    read: Reader = Source.read,
    progress: Progress = quietly,
) -> list[WriterFeatures | Failure]:
    """One result a source. Each content is analysed once, on all cores."""
    first = {source.sha256: source for source in distinct(sources)}
    recalled = {sha256: cache.recall(("hand", sha256, model.version)) for sha256 in first}
    found = {sha256: hand for sha256, hand in recalled.items() if hand}

    def deliver(source: Source, result: Document | Failure) -> None:
        key = "hand", source.sha256, model.version
        found[source.sha256] = (
            result
            if isinstance(result, Failure)
            else cache.keep(key, writer_features(result, model))
        )
        progress(ANALYSING, len(found), len(first))

    def result_of(source: Source) -> WriterFeatures | Failure:
        if source.problem:
            return Failure(source.problem)
        result = found[source.sha256]
        return (
            Failure(result.about(source.name, first[source.sha256].name), result.trace)
            if isinstance(result, Failure)
            else result
        )

    with Workers(model) as workers:
        missing = [source for sha256, source in first.items() if sha256 not in found]
        analyse_all(missing, model, workers, deliver, read)
    return list(map(result_of, sources))
