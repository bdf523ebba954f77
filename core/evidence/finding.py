"""The result of comparing a questioned document with one writer's references."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.document import WordAt
from core.evidence.error_rates import ErrorRates
from core.evidence.limits import Limit, suggested_level
from core.evidence.scale import TERMS, level_of
from core.evidence.signature_evidence import SignatureEvidence

Decision = Literal["refer", "set_aside"]
Ruling = Literal["one_hand", "references_agree", "separate_writings"]
Unit = Literal["words", "pieces", "signatures"]
Place = tuple[int, int, int, int]  # a WordAt, and the piece on its page or -1 for the word


@dataclass(frozen=True)
class Weight:
    """One line of evidence as a bounded likelihood ratio; None where none can be given."""

    log10_lr: float | None
    bounds: tuple[float, float] | None = None  # its own, where they are not the finding's

    @property
    def level(self) -> int:
        return level_of(self.log10_lr)


@dataclass(frozen=True, eq=False)
class DistanceTests:
    """Within and between distances, scaled to a mean near 1, and the tests of their difference."""

    unit: Unit
    clusters: int
    within: Floats
    between: Floats
    ks_statistic: float
    ks_signed: float  # the widest gap where between is the longer, less the widest where it is not
    ks_location: float  # the distance at which the cumulative curves are furthest apart
    ks_p_value: float
    kl_divergence: float
    kl_p_value: float
    # For each distance, within ones first, two rows of `places`. Release 0.1 kept neither.
    ends: Ints | None = None
    places: Ints | None = None  # (n, 4), each a Place

    @property
    def fewest(self) -> int:
        return min(len(self.within), len(self.between))

    def renumbered(self, documents: Sequence[int]) -> DistanceTests:
        """With each document's number replaced by its entry in `documents`."""
        if self.places is None:
            return self
        numbers = np.take(documents, self.places[:, 0])
        return replace(self, places=np.column_stack([numbers, self.places[:, 1:]]))


@dataclass(frozen=True)
class MatchedWord:
    """One word found on both sides."""

    label: str | None
    questioned: tuple[WordAt, ...]
    reference: tuple[WordAt, ...]
    distance: float  # mean word distance across the two sides
    closest: tuple[WordAt, WordAt]

    def renumbered(self, documents: Sequence[int]) -> MatchedWord:
        """With each document's number replaced by its entry in `documents`."""

        def moved(*places: WordAt) -> tuple[WordAt, ...]:
            return tuple(at._replace(document=documents[at.document]) for at in places)

        first, second = moved(*self.closest)
        return replace(
            self, reference=tuple(sorted(moved(*self.reference))), closest=(first, second)
        )


@dataclass(frozen=True)
class Form:
    """A letter or a word as the questioned writer makes it, and its part in the style score."""

    unit: Unit
    name: str  # empty where it was not read
    pull: float  # its share of all the letters' pulls; negative if away from one writer
    as_close: int  # the population's documents that are as close to it as the references are
    population: int
    questioned: tuple[Place, ...]  # the most typical first
    reference: tuple[Place, ...]  # likewise, and only the first few
    in_references: int

    def renumbered(self, documents: Sequence[int]) -> Form:
        """With each document's number replaced by its entry in `documents`."""
        return replace(self, reference=tuple((documents[at[0]], *at[1:]) for at in self.reference))


@dataclass(frozen=True)
class Rulings:
    """What the examiner has settled, against the product's own view. The result says so."""

    one_hand: bool = False  # the questioned writing is all by one person
    references_agree: bool = False  # the references are all by one person
    separate_writings: bool = False  # the two sides are not one writing seen twice


@dataclass(frozen=True, eq=False)
class Part:
    """One hand of a questioned exhibit that has several, weighed on its own."""

    label: str  # "a", "b" and so on, to follow the exhibit's label
    place: str  # such as "page 2, lines 1 to 4"
    words: tuple[WordAt, ...]
    finding: Finding


@dataclass(frozen=True, eq=False)
class Finding:
    log10_lr: float  # 0 where the product abstains
    unbounded_log10_lr: float | None
    bounds: tuple[float, float]
    decision: Decision
    set_aside_from: float  # the least tolerated miss rate that sets this pair aside; inf if none
    abstention: str | None  # the reason, which also leads `limitations`
    limitations: tuple[str, ...]
    observations: tuple[str, ...]  # signs of disguise or simulation, for the examiner to weigh
    tests: DistanceTests | None
    ks: Weight
    kl: Weight
    style: Weight
    matches: tuple[MatchedWord, ...]  # from most to least alike
    error_rates: ErrorRates | None
    model_version: str
    parts: tuple[Part, ...] = ()  # where there are any, the finding itself abstains
    disagreeing: tuple[WordAt, ...] = ()  # reference words in another hand than the rest
    awaits: Ruling | None = None  # the field of Rulings that would lift the abstention
    limits: tuple[Limit, ...] = ()  # on the level: those that apply, whether or not they bind
    population: str = ""  # of the unrelated writers, as a noun phrase
    terms: dict[str, float] = field(default_factory=dict)  # of the equation in docs/method.md
    # Of a signature: `log10_lr` is then against an imitator, and no words are matched.
    signature: SignatureEvidence | None = None
    forms: tuple[Form, ...] = ()  # where asked for; from towards one writer to away

    @property
    def level(self) -> int:
        return suggested_level(self.log10_lr, self.limits)

    @property
    def term(self) -> str:
        return TERMS[self.level]
