"""What a finding holds about a signature. `core.signatures.compare` works it out.

Cases store these values: add fields with defaults, and rename none.
"""

from dataclasses import dataclass, field

from core.evidence.error_rates import Rates


@dataclass(frozen=True)
class Measured:
    """One feature, for the questioned signature and then each known. None where it has none."""

    name: str
    unit: str
    values: tuple[float | None, ...]


@dataclass(frozen=True)
class SignatureEvidence:
    """Knowns are numbered from 1, in the order in which they were given."""

    comparison: str = ""  # one of core.signatures.scores.COMPARISONS
    used: tuple[int, ...] = ()  # the knowns that were weighed
    log10_lr_unrelated: float = 0.0  # bounded, and 0 where the product abstains
    bounds_unrelated: tuple[float, float] = (0.0, 0.0)
    complexity: float | None = None  # of the knowns: see core.signatures.measures
    within: tuple[float, ...] = ()  # each pair of knowns, over the mean of these
    between: tuple[float, ...] = ()  # the questioned one against each of `used`, likewise
    closest: int | None = None
    copy_of: int | None = None
    outliers: tuple[int, ...] = ()  # knowns that disagree with the rest
    departures: tuple[tuple[float, float], ...] = ()  # on the questioned page: like no known
    departing_share: float | None = None  # of the questioned line
    usual_departing_share: float | None = None  # the most of any known, against the others
    measures: tuple[Measured, ...] = ()
    rates: dict[str, Rates] = field(default_factory=dict)  # by what was tested
