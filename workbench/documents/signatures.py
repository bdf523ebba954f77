"""From a file's pages to the signatures on them, each page read once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.analysis.page import AS_FOUND
from core.area import Area
from core.document import Ink, PageAnalysis, PageSetup
from core.exhibit import MM_PER_INCH, Exhibit, Page, ScanPage
from core.features.describe import describe as describe_words
from core.ink.frame import scaling, turning
from core.model import Model
from core.signatures.locate import RIVAL, find_signatures
from core.signatures.pairs import Described, Distances, describe
from core.signatures.shape import LETTERS
from workbench.documents.analysis import ColumnRoles
from workbench.storage import cache


@dataclass(frozen=True, eq=False)
class Signed:
    """One signature, and where it is."""

    page: int
    area: Area
    merit: float
    described: Described
    dated: str = ""

    def at_scale(self, units_per_mm: float) -> Signed:
        signature = replace(self.described.signature, units_per_mm=units_per_mm)
        return replace(self, described=replace(self.described, signature=signature))


def signed_on(
    sha256: str,
    number: int,
    read_page: Callable[[], Page],
    setup: PageSetup = AS_FOUND,
    columns: ColumnRoles = None,
) -> tuple[Signed, ...]:
    """What could be signatures on one page. `read_page` is called only if the cache lacks it."""

    def find() -> tuple[Signed, ...]:
        places = find_signatures(read_page(), setup)
        return tuple(Signed(number, p.area, p.merit, describe(p.signature)) for p in places)

    return cache.cached(("signed", sha256, sorted((columns or {}).items()), number, setup), find)


def signed_in(exhibit: Exhibit, columns: ColumnRoles = None) -> list[Signed]:
    """What could be signatures in a whole file."""
    pages = range(len(exhibit.pages))
    return likely(
        [
            each
            for number in pages
            for each in signed_on(
                exhibit.sha256, number, partial(exhibit.pages.__getitem__, number), columns=columns
            )
        ]
    )


def likely(found: Sequence[Signed]) -> list[Signed]:
    """Without the small marks that are the best of their own pages."""
    best = max((each.merit for each in found), default=0)
    return [each for each in found if each.merit >= RIVAL * best]


def likest(found: Sequence[Signed], others: Sequence[Signed], distances: Distances) -> Signed:
    """Of several on one document, the one that purports to be the signer's, and not a witness's."""

    def apart(one: Signed) -> float:
        pairs = (distances(one.described, other.described) for other in others[:5])
        return min((pair.form[LETTERS] for pair in pairs), default=-one.merit)

    return found[0] if len(found) == 1 else min(found, key=apart)


def as_page(
    signed: Signed | None, number: int, original: Page, setup: PageSetup, model: Model
) -> PageAnalysis:
    """For the viewers and the report: a page whose ink is the signature's, and has no words."""
    if signed:
        own = signed.described.signature
        ink = Ink(own.on_page.astype(np.float32), own.path, scaling(2) @ own.to_frame)
    else:
        upright = turning(setup.rotation or 0, setup.mirrored)
        ink = Ink(np.zeros((0, 2), np.float32), np.zeros(0, np.int32), upright)
    if isinstance(original, ScanPage):
        scale, strokes = original.dpi and original.dpi / MM_PER_INCH, None
    else:
        scale, strokes = original.units_per_mm, len(original.strokes)
    description = describe_words(ink, [], model.weights)
    return PageAnalysis(number, ink, (), description, False, True, scale, strokes)
