"""What a case's log can hold. These shapes are stored: add fields with defaults, rename none.

A record names an exhibit by its label and a writer by their name, as they were when it was logged.
`workbench.cases.register` follows both through later changes.
"""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Annotated, Literal

from pydantic import Field

from core.area import Area
from core.evidence.finding import Ruling, Rulings
from core.exhibit import Kind
from core.words.edits import Edit
from workbench.cases.format_1 import SetUpPage
from workbench.charts.chart import Clip, Row
from workbench.results.statement import Alternative

Role = Literal["questioned", "reference"]
Examined = Literal["", "text", "signature"]  # what writing is examined as
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
ExhibitLabel = Annotated[str, Field(pattern=r"^[QK][0-9]{1,6}[a-z]?$")]
Letter = Annotated[str, Field(pattern=r"^[a-z]$")]


@dataclass(frozen=True)
class Details:
    """The request. Dates here and below are ISO text, and empty where not known."""

    title: str
    reference: str = ""  # the laboratory's own case number
    laboratory: str = ""
    customer: str = ""
    received: str = ""
    request: str = ""
    same_writer: str = "The writer of the reference writing wrote the questioned writing."
    different_writer: str = "Someone else wrote the questioned writing."
    synthetic: bool = False
    # A case opened from a screening, a search or a pile, and from how many pairs, writers or files.
    picked_by: Literal["", "screening", "search", "grouping"] = ""
    picked_from: int = 0
    alternative: Alternative = ""  # who the "someone else" of the second proposition is
    examined_as: Examined = ""  # running text, if not said

    @property
    def alternative_meant(self) -> Alternative:
        """The stock proposition names nobody in particular. A typed one may mean anyone."""
        stock = self.different_writer == Details.different_writer
        return self.alternative or ("unrelated" if stock else "")


@dataclass(frozen=True)
class Facts:
    """What the examiner knows of an exhibit. `writer` and `obtained` are a reference's."""

    writer: str = ""
    form: Literal["", "original", "copy"] = ""
    source: str = ""
    dated: str = ""
    obtained: Literal["", "requested", "collected"] = ""
    suitability: str = ""
    content: str = ""  # what a part of an exhibit is, such as "the added line"
    examined_as: Examined = ""  # as the case's other exhibits, if not said


@dataclass(frozen=True)
class CaseOpened:
    details: Details
    action: Literal["case_opened"] = "case_opened"


@dataclass(frozen=True)
class DetailsChanged:
    """Only the fields that changed, so that two tabs do not undo each other."""

    changes: dict[str, str]
    action: Literal["details_changed"] = "details_changed"


@dataclass(frozen=True)
class ExhibitRecord:
    label: ExhibitLabel
    role: Role
    file_name: str
    sha256: Sha256
    size: int  # bytes
    kind: Kind
    page_count: int
    facts: Facts
    columns: dict[str, str] = field(default_factory=dict)  # a pen table's, as the examiner mapped
    action: Literal["exhibit_added"] = "exhibit_added"


@dataclass(frozen=True)
class FactsChanged:
    """Only format 1 changed the writer in this way."""

    exhibit: ExhibitLabel
    changes: dict[str, str]
    action: Literal["facts_changed"] = "facts_changed"


@dataclass(frozen=True)
class Withdrawn:
    """The exhibit takes no further part. Its bytes stay in the case."""

    exhibit: ExhibitLabel
    reason: str
    action: Literal["exhibit_withdrawn"] = "exhibit_withdrawn"


@dataclass(frozen=True)
class Restored:
    """A withdrawn exhibit is back, with its work."""

    exhibit: ExhibitLabel
    action: Literal["exhibit_restored"] = "exhibit_restored"


@dataclass(frozen=True)
class Reassigned:
    """The exhibit goes to the other side, under a label of that side, or to another writer."""

    exhibit: ExhibitLabel
    role: Role
    writer: str
    label: ExhibitLabel
    action: Literal["exhibit_reassigned"] = "exhibit_reassigned"


@dataclass(frozen=True)
class WriterRenamed:
    writer: str
    name: str
    action: Literal["writer_renamed"] = "writer_renamed"


@dataclass(frozen=True)
class Region:
    """The writing in an area, or with None on a whole page, belongs to one part."""

    part: Letter
    page: int
    area: Area | None = None


@dataclass(frozen=True)
class Divided:
    """Give regions of an exhibit to its parts, new or not. Part "a" has whatever no other has."""

    exhibit: ExhibitLabel  # the whole, or any of its parts
    regions: tuple[Region, ...]  # where two overlap, the later holds
    contents: dict[Letter, str] = field(default_factory=dict)  # see `Facts.content`
    proposed: bool = False  # they are the hands that the machine found
    action: Literal["exhibit_divided"] = "exhibit_divided"


@dataclass(frozen=True)
class PartsMerged:
    """When only one part is left, the exhibit is whole again, as it was before it was divided."""

    part: ExhibitLabel
    into: ExhibitLabel
    action: Literal["parts_merged"] = "parts_merged"


@dataclass(frozen=True)
class Edited:
    """One step of the examiner's, which may touch several exhibits and is undone as one."""

    summary: str
    edits: dict[ExhibitLabel, tuple[Annotated[Edit | SetUpPage, Field(discriminator="op")], ...]]
    action: Literal["edited"] = "edited"


@dataclass(frozen=True)
class Undone:
    entry: int
    # Whether any page is now different: later edits may have replaced this one. Format 1: None.
    effective: bool | None = None
    action: Literal["undone"] = "undone"


@dataclass(frozen=True)
class Observation:
    exhibit: ExhibitLabel
    text: str
    place: Clip | None = None
    action: Literal["observation"] = "observation"


@dataclass(frozen=True)
class Charted:
    """A chart as it is after one change. A number among `rows` is that row as it was before."""

    chart: int  # from 1
    summary: str
    title: str
    rows: tuple[int | Row, ...] = ()
    reported: bool = True
    removed: bool = False
    undo: bool = False  # it takes back the latest change that stood
    action: Literal["charted"] = "charted"


@dataclass(frozen=True)
class Run:
    """One comparison by the machine. `finding` is the hash of the stored result."""

    questioned: ExhibitLabel
    writer: str
    references: tuple[ExhibitLabel, ...]
    basis: int  # the length of the log when the exhibits were read
    miss_rate: float
    software_version: str
    model_version: str
    log10_lr: float
    level: Annotated[int, Field(ge=-4, le=4)]
    finding: Sha256
    method: str = ""  # the version of the code and model; format 1 did not record it
    rulings: Rulings = field(default_factory=Rulings)
    abstention: bool | None = None  # format 1 showed one only by a ratio of exactly 0
    # As in the finding, so that the log can be read without it.
    bounds: tuple[float, float] | None = None
    population: str = ""
    library: str = ""  # where the population is the writer library, a digest of the files used
    held_by: str = ""  # the names of the limits that hold the level
    action: Literal["comparison_run"] = "comparison_run"

    @property
    def abstained(self) -> bool:
        return self.log10_lr == 0 if self.abstention is None else self.abstention


@dataclass(frozen=True)
class Linked:
    """The questioned exhibits were compared, each with each. `findings` is their results' hash."""

    exhibits: tuple[ExhibitLabel, ...]
    levels: tuple[Annotated[int, Field(ge=-4, le=4)], ...]  # of `pairs`
    groups: tuple[tuple[ExhibitLabel, ...], ...]
    basis: int  # the length of the log when the exhibits were read
    software_version: str
    method: str
    findings: Sha256
    action: Literal["linked"] = "linked"

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.exhibits, 2))


@dataclass(frozen=True)
class Ruled:
    """The examiner overrules a doubt of the machine's, or with `holds` false takes that back."""

    questioned: ExhibitLabel
    writer: str
    ruling: Ruling
    reason: str
    holds: bool = True
    action: Literal["ruled"] = "ruled"


@dataclass(frozen=True)
class Opinion:
    """A person's conclusion on the nine-point scale. The entry says whose, and when."""

    questioned: ExhibitLabel
    writer: str
    level: Annotated[int, Field(ge=-4, le=4)]
    reasons: str
    review: bool = False
    basis: int | None = None  # the length of the log that their screen showed; None: all of it
    wording: Literal["nine-point", "support"] = "nine-point"
    # With these other questioned exhibits and no writer: whether one person wrote them all.
    together: tuple[ExhibitLabel, ...] = ()
    action: Literal["opinion"] = "opinion"

    @property
    def group(self) -> tuple[str, ...]:
        return self.questioned, *self.together


@dataclass(frozen=True)
class ReviewStarted:
    """Until it ends, the app hides results, opinions and observations, in every tab."""

    reviewer: str
    action: Literal["review_started"] = "review_started"


@dataclass(frozen=True)
class ReviewEnded:
    action: Literal["review_ended"] = "review_ended"


@dataclass(frozen=True)
class ReportIssued:
    report_id: str
    sha256: Sha256  # of the PDF, which is stored in the case
    replaces: str = ""
    draft: bool = False
    why_amended: str = ""
    why_unreviewed: str = ""  # where the laboratory requires a review, and there was none
    action: Literal["report_issued"] = "report_issued"


Record = (
    CaseOpened
    | DetailsChanged
    | ExhibitRecord
    | FactsChanged
    | Withdrawn
    | Restored
    | Reassigned
    | WriterRenamed
    | Divided
    | PartsMerged
    | Edited
    | Undone
    | Observation
    | Charted
    | Run
    | Linked
    | Ruled
    | Opinion
    | ReviewStarted
    | ReviewEnded
    | ReportIssued
)


def attachment_of(record: Record) -> str | None:
    """The hash of the stored file that a record refers to."""
    if isinstance(record, ExhibitRecord | ReportIssued):
        return record.sha256
    if isinstance(record, Linked):
        return record.findings
    return record.finding if isinstance(record, Run) else None
