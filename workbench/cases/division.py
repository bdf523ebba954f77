"""Dividing an exhibit: from regions to the words of each part, and from words to regions."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase

import numpy as np

from core.area import inside
from core.document import PageAnalysis, WordAt
from core.errors import InputError
from workbench.cases.case import Case
from workbench.cases.records import Divided, Region
from workbench.cases.register import FIRST_PART

Hand = tuple[str, Sequence[WordAt]]  # its place on the exhibit, and its words


def parts_of_words(page: PageAnalysis, regions: Sequence[Region]) -> list[str]:
    """For each word, the letter of the part that has most of its ink.

    Going by ink keeps a division true through a later split, merge, crop or new model.
    """
    owner = np.zeros(len(page.ink.xy), int)
    for region in regions:
        held = inside(page.ink.xy, region.area) if region.area else slice(None)
        owner[held] = ascii_lowercase.index(region.part)
    return [ascii_lowercase[np.bincount(owner[word.points]).argmax()] for word in page.words]


def free_letters(case: Case, label: str) -> list[str]:
    taken = {FIRST_PART, *(part.id.part for part in case.parts(label))}
    return [letter for letter in ascii_lowercase if letter not in taken]


def divide_by_hands(
    case: Case, label: str, pages: Sequence[PageAnalysis], hands: Sequence[Hand]
) -> Divided:
    """The record that makes a part of each hand. `pages` hold the words of every part.

    Where the exhibit is itself a part, its first hand stays in it.
    """
    letters = [case.id_of(label).part or FIRST_PART, *free_letters(case, label)]
    if len(hands) > len(letters):
        raise InputError("An exhibit can have 26 parts at most. Put fewer of its pages in use.")
    found = {
        at[1:]: letter for letter, (_, words) in zip(letters, hands, strict=False) for at in words
    }
    regions = []
    for place, page in enumerate(pages):
        so_far = enumerate(parts_of_words(page, case.regions(label, page.number)))
        parts = {
            row: found.get((place, row), of) for row, of in so_far if not page.words[row].excluded
        }
        regions += _regions(page, parts)
    places = {letter: place for letter, (place, _) in zip(letters, hands, strict=False)}
    return Divided(label, tuple(regions), places, proposed=True)


def _regions(page: PageAnalysis, parts: Mapping[int, str]) -> list[Region]:
    """Regions that divide the page anew, so that each of these rows of words goes to its part."""

    def size(row: int) -> float:
        left, top, right, bottom = page.words[row].box
        return (right - left) * (bottom - top)

    letters = set(parts.values())
    # A small word may lie inside a large one's box, so the small ones come last.
    rows = sorted(parts, key=size, reverse=True) if len(letters) > 1 else []
    return [
        Region(min(letters, default=FIRST_PART), page.number),
        *(Region(parts[row], page.number, page.words[row].box) for row in rows),
    ]
