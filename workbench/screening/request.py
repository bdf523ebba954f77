"""Which pairs to screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.read import read_table_at
from workbench.documents.sources import Source, source_at, sources_in

MOST_PAIRS = 10_000_000


@dataclass(frozen=True)
class Request:
    """`questioned` and `reference` hold positions in `sources`.

    Where `crossed`, each of the one meets each of the other. Otherwise they are the columns of a
    pair list.
    """

    sources: tuple[Source, ...]
    questioned: tuple[int, ...]
    reference: tuple[int, ...]
    crossed: bool

    def __post_init__(self) -> None:
        if len(self) > MOST_PAIRS:
            raise InputError(
                f"That makes {len(self):,} pairs, and one screening takes {MOST_PAIRS:,}. "
                "Screen the questioned documents in several parts."
            )

    def __len__(self) -> int:
        return len(self.questioned) * (len(self.reference) if self.crossed else 1)

    @cached_property
    def duplicates(self) -> list[list[str]]:
        """The names of each set of different files that hold the very same bytes."""
        files: dict[str, dict[object, str]] = {}
        for position, source in enumerate(self.sources):
            if source.sha256:
                files.setdefault(source.sha256, {})[source.path or position] = source.name
        return [list(names.values()) for names in files.values() if len(names) > 1]

    def pairs(self) -> tuple[Ints, Ints]:
        questioned = np.array(self.questioned, np.int32)
        reference = np.array(self.reference, np.int32)
        if not self.crossed:
            return questioned, reference
        return np.repeat(questioned, len(reference)), np.tile(reference, len(questioned))


def each_with_each(questioned: Sequence[Source], references: Sequence[Source]) -> Request:
    positions = tuple(range(len(questioned) + len(references)))
    sides = positions[: len(questioned)], positions[len(questioned) :]
    return Request((*questioned, *references), *sides, crossed=True)


def from_folders(questioned: Path, references: Path) -> Request:
    return each_with_each(sources_in(questioned), sources_in(references))


def from_pair_list(path: Path) -> Request:
    if path.is_dir():
        raise InputError(f"{path}: give a second folder, of references, or else a pair list.")
    rows = read_table_at(path, required=("questioned", "reference"))
    if not rows:
        raise InputError(f"{path}: it lists no pairs. Add a row for each, under the header.")
    positions: dict[str, int] = {}
    questioned, reference = (
        tuple(positions.setdefault(row[side], len(positions)) for row in rows)
        for side in ("questioned", "reference")
    )
    sources = tuple(source_at(name, path.parent) for name in positions)
    return Request(sources, questioned, reference, crossed=False)
