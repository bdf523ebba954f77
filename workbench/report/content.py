"""What a report says, whether it comes from a case or straight from files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from core.document import PageSetup
from core.evidence.finding import Finding
from workbench.cases.linking import Links
from workbench.cases.records import Details
from workbench.charts.specimen import Specimen
from workbench.report.laboratory import Laboratory, load_laboratory
from workbench.report.wording import Wording

Rows = Sequence[dict[str, str]]


@dataclass(frozen=True)
class Listed:
    """One exhibit. `facts` are named values, printed in order."""

    specimen: Specimen
    file_name: str
    role: str
    facts: dict[str, str] = field(default_factory=dict)
    scale_set_by_hand: bool = False
    # The examiner's crops, masks and turns, by page number from 0. A region is a crop.
    setups: Mapping[int, PageSetup] = field(default_factory=dict)
    part_of: str = ""  # for a region such as Q1a, the label of the exhibit that it lies in


@dataclass(frozen=True)
class Signed:
    """A person's opinion."""

    level: int
    reasons: str
    by: str
    at: datetime
    note: str  # what they had and had not seen
    blind: bool = False  # a review by someone else, who had seen neither result nor opinion
    outdated: str = ""  # a sentence on what has changed since, if it no longer rests on the case
    wording: Wording = "nine-point"  # of the scale from which they chose


@dataclass(frozen=True)
class Pair:
    """One questioned exhibit against one writer. `finding` is None if they were not compared."""

    labels: Sequence[str]  # the questioned exhibit's first
    writer: str
    finding: Finding | None
    opinion: Signed | None = None
    earlier_opinions: Sequence[Signed] = ()
    reviews: Sequence[Signed] = ()  # each reviewer's latest
    earlier_reviews: Sequence[Signed] = ()  # those that their reviewer has since replaced
    other_populations: Sequence[Finding] = ()  # the same comparison against each that was tried
    # For a group of questioned exhibits, which has no writer: its finding is its weakest pair's.
    together: bool = False
    weakest: Sequence[str] = ()

    @property
    def examined(self) -> bool:
        return bool(self.finding or self.opinion or self.reviews)

    @property
    def standing_opinion(self) -> Signed | None:
        return self.opinion if self.opinion and not self.opinion.outdated else None

    @property
    def standing_reviews(self) -> list[Signed]:
        return [review for review in self.reviews if not review.outdated]

    @property
    def awaits_opinion(self) -> bool:
        """An opinion counts only with a name and reasons, and on the case as it now is."""
        if opinion := self.standing_opinion:
            return not (opinion.by and opinion.reasons.strip())
        return self.finding is not None or self.opinion is not None

    @property
    def second_opinions(self) -> list[Signed]:
        """The standing reviews by a named person other than the examiner."""
        examiner = self.opinion.by.casefold() if self.opinion else ""
        return [r for r in self.standing_reviews if r.by.casefold() not in ("", examiner)]

    @property
    def awaits_review(self) -> bool:
        return self.opinion is not None and not self.second_opinions

    @property
    def dissent(self) -> list[Signed]:
        """The second opinions at another level than the examiner's."""
        opinion = self.standing_opinion
        return [r for r in self.second_opinions if opinion and r.level != opinion.level]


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
    changes: Sequence[str] = ()  # a sentence for each change since the report that it replaces
    why_amended: str = ""
    why_unreviewed: str = ""  # the logged reason for issuing it without a required review
    # The examiner's own, as report.charts draws them. A chart takes the place of the software's.
    charts: Sequence[Mapping[str, object]] = ()
    places: Sequence[Mapping[str, object]] = ()
    links: Links | None = None  # of the questioned exhibits with each other
    laboratory: Laboratory = field(default_factory=load_laboratory)
