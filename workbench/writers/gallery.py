"""Known writers' files as a gallery, in which each hand has a row of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.evidence.style import Profiles
from core.model import Model
from core.read import read_table_at
from core.writers.identification import Gallery
from workbench.documents.hands import HandProfiles
from workbench.documents.sources import Source, source_at
from workbench.jobs.progress import Progress, quietly
from workbench.writers.features import FileHand, all_features, hands_in, main_hand


@dataclass(frozen=True, eq=False)
class Known:
    """A gallery, with what lies behind each of its rows."""

    gallery: Gallery
    hands: Sequence[FileHand]
    filed_under: Sequence[str]

    def is_named(self, row: int) -> bool:
        """Whether the hand is taken for that of the writer under whom its file is filed."""
        return self.gallery.writers[self.gallery.writer[row]] == self.filed_under[row]


def known_of(
    files: Sequence[tuple[str, Source, HandProfiles]], shapes: Callable[[int], Sequence[Floats]]
) -> Known:
    """`files` gives each file's writer too, and `shapes` those of each hand in the nth file."""
    numbers: dict[str, int] = {}
    hands, filed_under, file_of_row, writer_of_row = [], [], [], []
    for position, (writer, source, found) in enumerate(files):
        main = main_hand(found)
        for hand in hands_in(source, found):
            named = hand.number == main
            name = writer if named else f"Unnamed hand in {hand.name} (filed under {writer})"
            hands.append(hand)
            filed_under.append(writer)
            file_of_row.append(position)
            writer_of_row.append(numbers.setdefault(name, len(numbers)))
    gallery = Gallery(
        tuple(numbers),
        np.array(writer_of_row),
        Profiles.stack([found.profiles for _, _, found in files]),
        lambda row: shapes(file_of_row[row])[hands[row].number],
    )
    return Known(gallery, hands, filed_under)


def read_gallery(index: Path, model: Model, progress: Progress = quietly) -> Known:
    """A file that cannot be read is an error: its writer might be the one sought."""
    samples = read_samples(index)
    features = all_features([source for _, source in samples], model, progress=progress)
    files = [(*sample, each.hands) for sample, each in zip(samples, features, strict=True)]
    return known_of(files, lambda file: features[file].shapes)


def read_samples(index: Path) -> list[tuple[str, Source]]:
    """The writer and the file in each row of a gallery index."""
    rows = read_table_at(index, required=("file", "writer"))
    if not rows:
        raise InputError(f"{index}: it lists no files. Add a row for each, with its writer.")
    for row in rows:
        if not row["writer"]:
            raise InputError(
                f"{index}: {row['file']} has no writer. Fill it in, or remove the row."
            )
    return [(row["writer"], source_at(row["file"], index.parent)) for row in rows]
