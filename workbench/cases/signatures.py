"""The signatures of a case: where each is, and dividing a sheet of them into parts."""

from collections.abc import Sequence
from dataclasses import replace

from core.document import PageSetup
from core.errors import InputError
from core.words.edits import page_setup
from workbench.cases.case import Case
from workbench.cases.division import free_letters
from workbench.cases.records import Divided, Region
from workbench.cases.register import FIRST_PART
from workbench.documents.signatures import Signed


def signature_setup(case: Case, label: str, number: int) -> PageSetup:
    """A part's latest region is where its signature is. Without one, it has what others leave."""
    setup, letter = page_setup(case.edits(label), number), case.id_of(label).part
    regions = [(r.part == letter, r.area) for r in case.regions(label, number) if r.area]
    if own := [area for is_own, area in regions if is_own]:
        return replace(setup, crop=own[-1])
    return replace(setup, masks=(*setup.masks, *(area for _, area in regions if letter)))


def divide_by_signatures(case: Case, label: str, found: Sequence[Signed]) -> Divided:
    """The record that makes a part of each."""
    letters = [case.id_of(label).part or FIRST_PART, *free_letters(case, label)]
    if len(found) > len(letters):
        raise InputError("An exhibit can have 26 parts at most. Crop it, or use fewer pages.")
    parts = list(zip(letters, found, strict=False))
    regions = tuple(Region(letter, each.page, each.area) for letter, each in parts)
    return Divided(label, regions, {c: f"signature {n}" for n, (c, _) in enumerate(parts, 1)})
