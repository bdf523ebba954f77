"""Who and what is in a case: its exhibits, their parts and their writers, each with an identity.

A label changes with an exhibit's side, and a name when it is corrected. Results and opinions are
tied to the identities, so they follow.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from core.exhibit import Kind
from workbench.cases import records
from workbench.cases.log import Entry
from workbench.cases.records import Facts, Region, Role

PREFIXES: dict[Role, str] = {"questioned": "Q", "reference": "K"}
FIRST_PART = "a"
NO_WRITER = 0  # of a group, whose other exhibits stand as its references


class ExhibitId(NamedTuple):
    file: int  # the number of the entry that added the file
    part: str = ""  # a letter, or none for the whole

    @property
    def whole(self) -> ExhibitId:
        return ExhibitId(self.file)


@dataclass(frozen=True)
class Held:
    """An exhibit, or one part of one, as it now stands."""

    id: ExhibitId
    label: str
    role: Role
    file_name: str
    sha256: str
    size: int  # bytes
    kind: Kind
    page_count: int
    facts: Facts
    columns: dict[str, str]
    withdrawn: bool = False


@dataclass(frozen=True)
class Subject:
    """What a comparison, a ruling or an opinion was about."""

    questioned: ExhibitId
    writer: int
    references: tuple[ExhibitId, ...]


class Register:
    """Raises KeyError on a log that changes something which it never added."""

    def __init__(self, log: Iterable[Entry[records.Record]]) -> None:
        self.held: dict[ExhibitId, Held] = {}  # withdrawn and divided ones too
        self.ids: dict[str, ExhibitId] = {}  # by every label that was ever given
        self.writer_ids: dict[str, int] = {}  # by present name
        self.regions: dict[int, list[Region]] = defaultdict(list)  # by file
        self.subjects: dict[int, Subject] = {}  # by entry
        self._writers_named = 0
        self._places: dict[ExhibitId, str | None] = {}  # how the machine described a part
        # For each writer, whose their references were before; None for one that was added.
        self._sources: dict[str, set[str | None]] = defaultdict(set)
        for entry in log:
            self._apply(entry.number, entry.record)

    def exhibits(self, withdrawn: bool = False) -> list[Held]:
        """Questioned ones first. A divided exhibit gives way to its parts."""
        listed = (h for h in self.held.values() if h.id.part or not self.parts(h.id))
        return sorted((held for held in listed if held.withdrawn == withdrawn), key=_place)

    def parts(self, exhibit: ExhibitId) -> list[Held]:
        """The parts of the file that this exhibit is, or is a part of."""
        letters = {FIRST_PART, *(region.part for region in self.regions.get(exhibit.file, ()))}
        ids = (ExhibitId(exhibit.file, letter) for letter in sorted(letters))
        return [self.held[each] for each in ids if each in self.held]

    def references(self, writer: str) -> tuple[ExhibitId, ...]:
        known = (held for held in self.exhibits() if held.role == "reference")
        return tuple(held.id for held in known if held.facts.writer == writer)

    def label_for(self, role: Role, exhibit: ExhibitId | None = None) -> str:
        """The label that the exhibit last had on this side, or else the next free one."""
        given = [label for label in self.ids if label.startswith(PREFIXES[role])]
        own = [label for label in given if self.ids[label] == exhibit]
        return own[-1] if own else f"{PREFIXES[role]}{max(map(_serial, given), default=0) + 1}"

    def _apply(self, number: int, record: records.Record) -> None:
        match record:
            case records.ExhibitRecord():
                fields = {name: value for name, value in vars(record).items() if name != "action"}
                self._put(Held(ExhibitId(number), **fields))
                self._sources[record.facts.writer].add(None)
            case records.FactsChanged():
                held = self._named(record.exhibit)
                changes: dict[str, Any] = record.changes
                self._move(held, replace(held, facts=replace(held.facts, **changes)))
            case records.Reassigned():
                held = self._named(record.exhibit)
                facts = replace(held.facts, writer=record.writer)
                self._move(held, replace(held, label=record.label, role=record.role, facts=facts))
            case records.Withdrawn() | records.Restored():
                withdrawn = isinstance(record, records.Withdrawn)
                self._put(replace(self._named(record.exhibit), withdrawn=withdrawn))
            case records.WriterRenamed():
                self._rename(record.writer, record.name)
            case records.Divided():
                self._divide(self.held[self.ids[record.exhibit].whole], record)
            case records.PartsMerged():
                self._merge(self._named(record.part).id, self._named(record.into).id)
            case records.Opinion(together=others) if others:
                ids = tuple(self.ids[label] for label in others)
                self.subjects[number] = Subject(self.ids[record.questioned], NO_WRITER, ids)
            case records.Run() | records.Ruled() | records.Opinion():
                self.subjects[number] = Subject(
                    self.ids[record.questioned],
                    self._writer_id(record.writer),
                    tuple(self.ids[label] for label in record.references)
                    if isinstance(record, records.Run)
                    else self.references(record.writer),
                )

    def _named(self, label: str) -> Held:
        return self.held[self.ids[label]]

    def _put(self, held: Held) -> None:
        self.ids.pop(held.label, None)  # so that its present label is its last
        self.held[held.id], self.ids[held.label] = held, held.id
        if held.role == "reference":
            self._writer_id(held.facts.writer)

    def _writer_id(self, name: str) -> int:
        if name not in self.writer_ids:
            self.writer_ids[name] = self._writers_named = self._writers_named + 1
        return self.writer_ids[name]

    def _move(self, before: Held, after: Held) -> None:
        """A writer whose references have all gone to one new name is that same writer.

        Format 1 had no other way to correct a name.
        """
        self._put(after)
        old, new = before.facts.writer, after.facts.writer
        if old == new or after.role != "reference":
            return
        if self.references(new) == (after.id,):
            self._sources[new].clear()
        self._sources[new].add(old or None)
        if self._sources[new] == {old} and not self.references(old):
            self._sources[new].add(None)
            for number, subject in self.subjects.items():
                if subject.writer == self.writer_ids[old]:
                    self.subjects[number] = replace(subject, writer=self.writer_ids[new])

    def _rename(self, old: str, new: str) -> None:
        self.writer_ids[new] = self.writer_ids.pop(old)
        self._sources[new] = {None}
        for held in list(self.held.values()):
            if held.role == "reference" and held.facts.writer == old:
                self._put(replace(held, facts=replace(held.facts, writer=new)))

    def _divide(self, whole: Held, record: records.Divided) -> None:
        self.regions[whole.id.file] += record.regions
        if not record.proposed:  # a place such as "line 6" may no longer be true of its part
            for held in filter(self._has_place, self.parts(whole.id)):
                self._put(_described(held, ""))
        for letter in sorted({FIRST_PART, *(region.part for region in record.regions)}):
            part = ExhibitId(whole.id.file, letter)
            held = self.held.get(part) or replace(whole, id=part, label=whole.label + letter)
            if letter in record.contents and (self._has_place(held) or not held.facts.content):
                held = _described(held, record.contents[letter])
                self._places[part] = held.facts.content if record.proposed else None
            self._put(held)

    def _has_place(self, held: Held) -> bool:
        return held.facts.content == self._places.get(held.id)

    def _merge(self, part: ExhibitId, into: ExhibitId) -> None:
        regions = self.regions[part.file]
        regions[:] = [replace(r, part=into.part) if r.part == part.part else r for r in regions]
        contents = self.held[into].facts.content, self.held.pop(part).facts.content
        joined = "; ".join(contents) if all(contents) else ""
        self._places[into] = joined if self._has_place(self.held[into]) else None
        self._put(_described(self.held[into], joined))
        if len(self.parts(into)) == 1:
            del self.held[into]
            regions.clear()


def _described(held: Held, content: str) -> Held:
    return replace(held, facts=replace(held.facts, content=content))


def _serial(label: str) -> int:
    return int(re.sub(r"\D", "", label))


def _place(held: Held) -> tuple[str, int, str]:
    return held.role, _serial(held.label), held.label
