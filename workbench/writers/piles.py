"""Piles that have been grouped, kept in the data folder with the files that were uploaded."""

import secrets
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from core.errors import InputError
from core.read import read_file
from workbench.cases.records import Details
from workbench.cases.store import new_case
from workbench.documents.sources import Source
from workbench.storage.home import data_folder
from workbench.storage.output import refusal, write_file
from workbench.writers.features import FileHand
from workbench.writers.grouping import Groups

RESULT = "groups.json"


@dataclass(frozen=True)
class GroupedPile:
    """This shape is stored: add fields with defaults."""

    id: str
    title: str
    at: datetime
    method: str
    found: Groups

    @property
    def folder(self) -> Path:
        return data_folder("piles") / self.id

    @property
    def placed(self) -> list[FileHand]:
        return [hand for group in self.found.groups for hand in group]

    def read(self, source: Source) -> bytes:
        return (
            source.read() if source.path else source.checked(read_file(self.folder / source.sha256))
        )

    def remove(self) -> None:
        try:
            shutil.rmtree(self.folder)
        except OSError as error:
            raise refusal(self.folder, error) from error

    def open_case(self, hands: Sequence[FileHand], title: str, by: str) -> str:
        """Their files become the questioned exhibits of a new case. Returns its id."""
        sources = sorted((hand.source for hand in hands), key=lambda source: source.name)
        details = Details(
            title,
            same_writer="One person wrote all the exhibits of a group.",
            different_writer="Different people wrote them.",
            alternative="unrelated",
            picked_by="grouping",
            picked_from=len(self.placed),
        )
        with new_case(details, by) as file:
            for source in {each.sha256: each for each in sources}.values():
                name = Path(source.name).name
                file.add_exhibit(self.read(source), name, "questioned", columns=source.columns)
        return file.id


_STORED = TypeAdapter(GroupedPile)


def keep_pile(title: str, found: Groups, method: str, uploads: Mapping[str, bytes]) -> GroupedPile:
    """`uploads` are by SHA-256. The result is written last, so no pile is listed in part."""
    pile = GroupedPile(secrets.token_hex(6), title, datetime.now(UTC), method, found)
    folder = data_folder("piles", pile.id)
    for sha256 in {hand.source.sha256 for hand in pile.placed} & set(uploads):
        write_file(folder / sha256, uploads[sha256])
    write_file(folder / RESULT, _STORED.dump_json(pile))
    return pile


def kept_piles() -> tuple[list[GroupedPile], list[InputError]]:
    """The latest first; and an error for each that cannot be read."""
    piles, failures = [], []
    for path in data_folder("piles").glob(f"*/{RESULT}"):
        try:
            piles.append(replace(_STORED.validate_json(path.read_bytes()), id=path.parent.name))
        except OSError, ValidationError:
            failures.append(InputError(f"{path} cannot be read. Group that pile again."))
    return sorted(piles, key=lambda pile: pile.at, reverse=True), failures
