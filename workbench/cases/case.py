"""A case as it stands: everything here is worked out from the log."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from core.words.edits import Edit, chosen_pages, page_setup
from workbench.cases.format_1 import SetUpPage, as_changes
from workbench.cases.log import Entry
from workbench.cases.records import (
    CaseOpened,
    Details,
    DetailsChanged,
    Edited,
    Observation,
    Opinion,
    Record,
    Region,
    ReviewEnded,
    ReviewStarted,
    Ruled,
    Run,
    Undone,
)
from workbench.cases.register import FIRST_PART, ExhibitId, Held, Register


@dataclass(frozen=True, eq=False)
class Case:
    """Exhibits are asked for by label and writers by name, both as they now are."""

    id: str
    log: tuple[Entry[Record], ...]
    head: str  # the SHA-256 of the last entry

    def entries[R](self, kind: type[R]) -> list[Entry[R]]:
        """The entries of one kind of record, oldest first."""
        return [entry for entry in self.log if isinstance(entry.record, kind)]  # type: ignore[misc]

    def as_of(self, length: int) -> Case:
        """The case as it stood when the log had this many entries."""
        if length >= len(self.log):
            return self
        if length not in self._earlier:
            self._earlier[length] = Case(self.id, self.log[:length], self.log[length].previous)
        return self._earlier[length]

    @cached_property
    def _earlier(self) -> dict[int, Case]:
        return {}

    def length_at(self, head: str) -> int | None:
        """The length at which the log had this head, which may be given as it was printed."""
        heads = [*(entry.previous for entry in self.log[1:]), self.head]
        wanted = "".join(head.split()).lower()
        return heads.index(wanted) + 1 if wanted in heads else None

    @cached_property
    def details(self) -> Details:
        changes: dict[str, Any] = {}
        for entry in self.entries(DetailsChanged):
            changes |= entry.record.changes
        return replace(self.entries(CaseOpened)[0].record.details, **changes)

    @cached_property
    def register(self) -> Register:
        return Register(self.log)

    @cached_property
    def exhibits(self) -> dict[str, Held]:
        """By label, questioned ones first, with parts in place of an exhibit that is divided."""
        return {held.label: held for held in self.register.exhibits()}

    @property
    def withdrawn(self) -> dict[str, Held]:
        return {held.label: held for held in self.register.exhibits(withdrawn=True)}

    @property
    def questioned(self) -> list[str]:
        return [label for label, held in self.exhibits.items() if held.role == "questioned"]

    @cached_property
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

    def examined_as(self, label: str) -> str:
        """Empty until the examiner has said, and then it is taken for text."""
        return self.register.held[self.id_of(label)].facts.examined_as or self.details.examined_as

    def is_signature(self, label: str) -> bool:
        return self.examined_as(label) == "signature"

    def id_of(self, label: str) -> ExhibitId:
        """Any label that the exhibit has ever had will do."""
        return self.register.ids[label]

    def whole_of(self, label: str) -> Held:
        return self.register.held[self.id_of(label).whole]

    def parts(self, label: str) -> list[Held]:
        """All the parts of this exhibit's file; none if it is not divided."""
        return self.register.parts(self.id_of(label))

    def regions(self, label: str, number: int) -> list[Region]:
        """How one page is divided: first the part that has it all, then what others take of it."""
        regions = [Region(FIRST_PART, number)]
        for region in self.register.regions.get(self.id_of(label).file, ()):
            if region.page == number:
                regions = [*regions, region] if region.area else [region]
        return regions

    def page_numbers(self, label: str) -> list[int]:
        """The pages in use, and for a part those of them on which it has a region."""
        chosen = chosen_pages(self.edits(label), self.whole_of(label).page_count)
        letter = self.id_of(label).part
        own = [n for n in chosen if any(r.part == letter for r in self.regions(label, n))]
        return own or chosen

    @cached_property
    def standing_edits(self) -> list[Entry[Edited]]:
        undone = {entry.record.entry for entry in self.entries(Undone)}
        return [entry for entry in self.entries(Edited) if entry.number not in undone]

    def steps(self, label: str) -> list[Entry[Edited]]:
        """The standing entries that edit this exhibit's file, which all its parts share."""
        numbers = {number for number, _ in self._changes.get(self.id_of(label).file, ())}
        return [entry for entry in self.standing_edits if entry.number in numbers]

    def edits(self, label: str) -> tuple[Edit, ...]:
        changes = self._changes.get(self.id_of(label).file, ())
        return tuple(edit for _, step in changes for edit in step)

    @cached_property
    def _changes(self) -> dict[int, list[tuple[int, list[Edit]]]]:
        """For each file, the number and the edits of each standing entry."""
        undone = {entry.record.entry: entry.record for entry in self.entries(Undone)}
        changes: dict[int, list[tuple[int, list[Edit]]]] = defaultdict(list)
        made: dict[int, list[Edit]] = defaultdict(list)
        for entry in self.entries(Edited):
            # What an undo of format 1 left in a later set-up is that later step's from now on.
            if entry.number in undone and undone[entry.number].effective is None:
                continue
            for label, edits in entry.record.edits.items():
                file = self.id_of(label).file
                first = len(made[file])
                for edit in edits:
                    if isinstance(edit, SetUpPage):
                        made[file] += as_changes(edit, page_setup(made[file], edit.page))
                    else:
                        made[file].append(edit)
                if entry.number not in undone:
                    changes[file].append((entry.number, made[file][first:]))
        return changes

    def observations(self, label: str) -> list[Entry[Observation]]:
        """Those on the exhibit, and for a part those on the whole as well."""
        own = self.id_of(label), self.id_of(label).whole
        noted = ((e, self.id_of(e.record.exhibit)) for e in self.entries(Observation))
        return [entry for entry, on in noted if on in own or on.whole == own[0]]

    def on_pair[OnPair: (Run, Ruled, Opinion)](
        self, kind: type[OnPair], questioned: str, writer: str
    ) -> list[Entry[OnPair]]:
        """The entries of one kind on this exhibit and writer, under whatever label and name."""
        register = self.register
        wanted = register.ids.get(questioned), register.writer_ids.get(writer)
        subjects = ((entry, register.subjects[entry.number]) for entry in self.entries(kind))
        return [entry for entry, on in subjects if (on.questioned, on.writer) == wanted]

    def runs(self, questioned: str, writer: str) -> list[Entry[Run]]:
        return self.on_pair(Run, questioned, writer)

    def opinions(self, questioned: str, writer: str, review: bool = False) -> list[Entry[Opinion]]:
        """The examiner's opinions on a pair, or the reviewers', oldest first."""
        return [e for e in self.on_pair(Opinion, questioned, writer) if e.record.review == review]

    @property
    def reviewer(self) -> str | None:
        """Who is reviewing at present, if anyone."""
        for entry in reversed(self.log):
            if isinstance(entry.record, ReviewStarted):
                return entry.record.reviewer
            if isinstance(entry.record, ReviewEnded):
                break
        return None
