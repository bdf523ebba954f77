"""Grouping the hands in a pile of documents by likely writer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import members
from core.errors import InputError
from core.evidence.screening import REASONS
from core.evidence.style import Profiles
from core.model import Model
from core.writers.identification import group
from workbench.documents.hands import hand_profiles
from workbench.documents.sources import Reader, Source
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure
from workbench.storage.output import csv_bytes
from workbench.writers.features import FileHand, describe_each, hands_in

MOST_TO_GROUP = 5000  # grouping weighs every pair


@dataclass(frozen=True)
class Groups:
    groups: tuple[tuple[FileHand, ...], ...]  # the largest first
    left_out: tuple[tuple[FileHand, str], ...]  # each with the reason

    def as_csv(self) -> bytes:
        rows: list[tuple[str, int | None, str, str]] = [
            (hand.source.name, number, "", hand.place)
            for number, hands in enumerate(self.groups, 1)
            for hand in hands
        ]
        rows += [(hand.source.name, None, reason, hand.place) for hand, reason in self.left_out]
        return csv_bytes(("file", "group", "note", "part"), rows)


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
    hands, profiles, left_out = [], [], []
    results = describe_each(sources, hand_profiles, model, read, progress)
    for source, found in zip(sources, results, strict=True):
        if isinstance(found, Failure):
            left_out.append((FileHand(source), found.reason))
        else:
            hands += hands_in(source, found)
            profiles.append(found.profiles)
    numbers = group(Profiles.stack(profiles), model) if profiles else np.zeros(0, int)
    groups = [
        tuple(hands[row] for row in rows) for rows in members(numbers, len(hands)) if len(rows)
    ]
    for row in np.flatnonzero(numbers < 0):
        left_out.append((hands[row], f"{hands[row].name}: {REASONS[-numbers[row]]}"))
    return Groups(tuple(groups), tuple(left_out))
