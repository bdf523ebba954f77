"""A case as it stands: everything here is worked out from the log."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

from core.words.edits import Edit, SetScale
from workbench.cases.log import Entry
from workbench.cases.records import (
    CaseOpened,
    Details,
    DetailsChanged,
    Edited,
    ExhibitRecord,
    FactsChanged,
    Opinion,
    Record,
    ReviewEnded,
    ReviewStarted,
    Run,
    Undone,
    Withdrawn,
)

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Case:
    id: str
    log: tuple[Entry[Record], ...]
    head: str  # the SHA-256 of the last entry

    def entries(self, kind: type[R]) -> list[Entry[R]]:
        """The entries of one kind of record, oldest first."""
        return [entry for entry in self.log if isinstance(entry.record, kind)]  # type: ignore[misc]

    def as_of(self, length: int) -> "Case":
        """The case as it stood when the log had this many entries."""
        if length >= len(self.log):
            return self
        return Case(self.id, self.log[:length], self.log[length].previous)

    @cached_property
    def details(self) -> Details:
        changes: dict[str, Any] = {}
        for entry in self.entries(DetailsChanged):
            changes |= entry.record.changes
        return replace(self.entries(CaseOpened)[0].record.details, **changes)

    @cached_property
    def exhibits(self) -> dict[str, ExhibitRecord]:
        """By label, questioned ones first. Withdrawn exhibits are left out."""
        held = {entry.record.label: entry.record for entry in self.entries(ExhibitRecord)}
        for entry in self.entries(FactsChanged):
            exhibit = held[entry.record.exhibit]
            changes: dict[str, Any] = entry.record.changes
            held[exhibit.label] = replace(exhibit, facts=replace(exhibit.facts, **changes))
        gone = {entry.record.exhibit for entry in self.entries(Withdrawn)}
        ordered = sorted(held.values(), key=lambda exhibit: exhibit.role)
        return {exhibit.label: exhibit for exhibit in ordered if exhibit.label not in gone}

    @property
    def questioned(self) -> list[str]:
        return [label for label, held in self.exhibits.items() if held.role == "questioned"]

    @property
    def writers(self) -> dict[str, tuple[str, ...]]:
        """The labels of each known writer's references."""
        labels = defaultdict(list)
        for label, held in self.exhibits.items():
            if held.role == "reference":
                labels[held.facts.writer].append(label)
        return {writer: tuple(references) for writer, references in labels.items()}

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each questioned exhibit's label with each known writer."""
        return list(product(self.questioned, self.writers))

    @cached_property
    def standing_edits(self) -> list[Entry[Edited]]:
        undone = {entry.record.entry for entry in self.entries(Undone)}
        return [entry for entry in self.entries(Edited) if entry.number not in undone]

    def edits(self, label: str) -> tuple[Edit, ...]:
        steps = (entry.record.edits.get(label, ()) for entry in self.standing_edits)
        return tuple(edit for step in steps for edit in step)

    def runs(self, questioned: str, writer: str) -> list[Entry[Run]]:
        return [
            entry
            for entry in self.entries(Run)
            if (entry.record.questioned, entry.record.writer) == (questioned, writer)
        ]

    def opinions(self, questioned: str, writer: str, review: bool = False) -> list[Entry[Opinion]]:
        """The examiner's opinions on a pair, or the reviewers', oldest first. The last stands."""
        wanted = (questioned, writer, review)
        return [
            entry
            for entry in self.entries(Opinion)
            if (entry.record.questioned, entry.record.writer, entry.record.review) == wanted
        ]

    def came_before_machine(self, opinion: Entry[Opinion]) -> bool:
        """Whether no comparison of its questioned exhibit had been run when it was recorded."""
        return not any(
            run.number < opinion.number and run.record.questioned == opinion.record.questioned
            for run in self.entries(Run)
        )

    @property
    def reviewer(self) -> str | None:
        """Who is reviewing blind at present, if anyone."""
        for entry in reversed(self.log):
            if isinstance(entry.record, ReviewStarted):
                return entry.record.reviewer
            if isinstance(entry.record, ReviewEnded):
                break
        return None

    def changed_since(self, run: Run) -> str | None:
        """What has changed that a comparison rested on, as a sentence."""
        if run.questioned not in self.exhibits:
            return f"{run.questioned} has been withdrawn since this comparison was run."
        if self.writers.get(run.writer) != run.references:
            return "The writer's references have changed since this comparison was run."
        then = self.as_of(run.basis)
        edited = [
            label
            for label in (run.questioned, *run.references)
            if self._weighed_edits(label) != then._weighed_edits(label)
        ]
        if edited:
            verb = "has" if len(edited) == 1 else "have"
            return f"{', '.join(edited)} {verb} been edited since this comparison was run."
        return None

    def _weighed_edits(self, label: str) -> list[Edit]:
        return [edit for edit in self.edits(label) if not isinstance(edit, SetScale)]
