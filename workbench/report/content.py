"""What a report says, whether it comes from a case or straight from files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from core.evidence.finding import Finding
from workbench.cases.records import Details
from workbench.charts.specimen import Specimen

Rows = Sequence[dict[str, str]]


@dataclass(frozen=True)
class Listed:
    """One exhibit. `facts` are named values, printed in order."""

    specimen: Specimen
    file_name: str
    role: str
    facts: dict[str, str] = field(default_factory=dict)
    scale_set_by_hand: bool = False


@dataclass(frozen=True)
class Signed:
    """A person's opinion."""

    level: int
    reasons: str
    by: str
    at: datetime
    note: str  # what they had and had not seen


@dataclass(frozen=True)
class Pair:
    """One questioned exhibit against one writer. `finding` is None if they were not compared."""

    labels: Sequence[str]  # the questioned exhibit's first
    writer: str
    finding: Finding | None
    miss_rate: float | None = None
    opinion: Signed | None = None
    earlier_opinions: Sequence[Signed] = ()
    reviews: Sequence[Signed] = ()

    @property
    def awaits_opinion(self) -> bool:
        """An opinion counts only with a name to it."""
        return not self.opinion.by if self.opinion else self.finding is not None


@dataclass(frozen=True)
class Report:
    id: str
    issued: datetime
    details: Details
    exhibits: Sequence[Listed]
    pairs: Sequence[Pair]
    draft: bool = True
    replaces: str = ""
    log: tuple[int, str] | None = None  # the length of the case's log, and its head
    history: dict[str, Rows] = field(default_factory=dict)  # tables from the log, by title
