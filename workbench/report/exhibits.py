"""An exhibit in the report: its facts, and pictures that show what was and was not compared."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from core.area import Area, corners
from core.document import PageAnalysis, PageSetup, WordAt
from core.exhibit import ScanPage
from workbench.charts.exhibit import Marks, exhibit_chart, is_mirrored, key_chart, quarter_turns
from workbench.charts.svg import BLUE, HAND_COLOURS, MUTED, VERMILION
from workbench.report.content import Listed, Pair, Report
from workbench.results.finding import scale_text

PICTURED_PAGES = 4  # of one exhibit, and more where it takes more to show every hand
_TURNS = ("", "a quarter turn clockwise", "half a turn", "a quarter turn anticlockwise")


class Highlighted(NamedTuple):
    """Words of one exhibit that a finding singles out."""

    legend: str
    words: Sequence[WordAt]
    colour: str
    tag: str


def exhibit_data(listed: Listed, report: Report) -> dict[str, Any]:
    specimen, pairs = listed.specimen, report.pairs
    pages = specimen.document.pages
    # Each writer's comparison finds the same hands.
    highlighted = list({h.legend: h for h in _highlighted(specimen.label, pairs)}.values())
    shown = _pages_to_picture(pages, highlighted)
    facts = {
        "Part of": listed.part_of,
        "Part": "",  # holds the place of a fact that the case may give
        "Kind": "Scan or photograph" if specimen.document.kind == "scan" else "Pen data",
        "Scale": _scale_fact(listed),
        "Writing": _writing_fact(listed),
        "Quality": _damage_fact(pages),
        "Prepared": _prepared_fact(listed),
        **listed.facts,
    }
    return {
        "label": specimen.label,
        "role": listed.role,
        "file": listed.file_name,
        "sha256": specimen.document.sha256,
        "facts": list(facts.items()),
        "pictures": _signed_pictures(listed, report.exhibits)
        if specimen.signed
        else [_picture(listed, page, highlighted) for page in shown],
        "unpictured": len(pages) - (1 if specimen.signed else len(shown)),
    }


def _highlighted(label: str, pairs: Sequence[Pair]) -> Iterator[Highlighted]:
    for pair in pairs:
        if pair.finding and label in pair.labels:
            document = pair.labels.index(label)
            for part, colour in zip(pair.finding.parts * (document == 0), cycle(HAND_COLOURS)):
                legend = f"Hand {part.label}, as the software divides the writing: {part.place}"
                yield Highlighted(legend, part.words, colour, part.label)
            if words := [at for at in pair.finding.disagreeing if at.document == document]:
                legend = "Seems to the software to be in another hand than the other references"
                yield Highlighted(legend, words, VERMILION, "?")


def _pages_to_picture(pages: Sequence[PageAnalysis], highlighted: list[Highlighted]) -> list[int]:
    needed = {min(at.page for at in each.words) for each in highlighted}
    written = [n for n, page in enumerate(pages) if any(not word.excluded for word in page.words)]
    others = [number for number in written or range(len(pages)) if number not in needed]
    return sorted([*needed, *others[: max(0, PICTURED_PAGES - len(needed))]])


def _signed_pictures(listed: Listed, exhibits: Sequence[Listed]) -> list[dict[str, Any]]:
    """A sheet of signatures is pictured once, with a box around each."""
    own = listed.specimen
    assert own.signed
    on_page = {
        each.specimen.label: signed.area
        for each in exhibits
        if (signed := each.specimen.signed)
        and (each.specimen.document.sha256, signed.page) == (own.document.sha256, own.signed.page)
    }
    if next(iter(on_page)) != own.label:
        return []
    page = own.signed_page
    original, wide = own.original(page), np.ptp(corners(own.signed.area), axis=0).max()
    if len(on_page) == 1 and (
        not isinstance(original, ScanPage) or wide > 0.6 * max(original.grey.shape)
    ):
        return [_picture(listed, page, []) | {"share": 0.5}]  # the file holds nothing else
    legend = f"Where {', '.join(on_page)} {'was' if len(on_page) == 1 else 'were'} taken from"
    boxes = {legend: Marks(list(on_page.values()), "dashes", BLUE)}
    return [_picture(listed, page, [], boxes) | {"share": 0.75}]


def _picture(
    listed: Listed, page: int, highlighted: list[Highlighted], more: Mapping[str, Marks] = {}
) -> dict[str, Any]:
    analysis = listed.specimen.document.pages[page]
    marks = _marks(analysis, listed.setups.get(analysis.number, PageSetup())) | dict(more)
    for legend, words, colour, tag in highlighted:
        boxes = [analysis.words[at.word].box for at in words if at.page == page]
        marks[legend] = Marks(boxes, "highlight", colour, tag)
    marks = {legend: each for legend, each in marks.items() if each.areas}
    turn = _TURNS[quarter_turns(analysis)]
    notes = {
        f"Pictured after {turn}.": turn,
        "The writing was examined as its mirror image.": is_mirrored(analysis),
        "The marks that are listed here were added for this report.": marks,
    }
    return {
        "chart": exhibit_chart(listed.specimen, page, list(marks.values())),
        "key": [(key_chart(each), legend) for legend, each in marks.items()],
        "share": 1,  # of the page's width, at most
        "note": " ".join(note for note, holds in notes.items() if holds),
    }


def _marks(page: PageAnalysis, setup: PageSetup) -> dict[str, Marks]:
    """By their legends."""
    veiled: dict[str, list[Area]] = defaultdict(list)
    for word in page.words:
        if word.excluded:
            veiled[word.excluded].append(word.box)
    untraced = " or ".join(dict.fromkeys(each.reason for each in page.left_out))
    return {
        "Cropped by hand: the shaded area was not compared": Marks(
            [setup.crop] if setup.crop else [], "crop", BLUE
        ),
        "Masked by hand, and not compared": Marks(setup.masks, "cross", VERMILION),
        "Marked by hand as all handwriting": Marks(setup.keeps, "dashes", BLUE),
        f"Holds marks that the software took for {untraced}, and left out": Marks(
            [each.box for each in page.left_out], "dashes", MUTED
        ),
        f"Words left out: {'; '.join(veiled)}": Marks(
            [box for boxes in veiled.values() for box in boxes], "veil", MUTED
        ),
    }


def _writing_fact(listed: Listed) -> str:
    if listed.specimen.is_signature:
        return "A signature" if listed.specimen.signed else "No signature was found"
    pages, in_file = listed.specimen.document.pages, len(listed.specimen.exhibit.pages)
    kept = [sum(not word.excluded for word in page.words) for page in pages]
    left_out = sum(len(page.words) for page in pages) - sum(kept)
    return (
        f"{sum(kept):,} word{'s' * (sum(kept) != 1)} found"
        + f", on {sum(map(bool, kept))} of the file's {in_file} pages" * (in_file > 1)
        + f"; {left_out:,} more left out" * bool(left_out)
    )


def _damage_fact(pages: Sequence[PageAnalysis]) -> str:
    found = dict.fromkeys(phrase for page in pages for phrase in page.damage)
    return f"Noted by the software: {'; '.join(found)}" if found else ""


def _prepared_fact(listed: Listed) -> str:
    """It covers the pages that are not pictured, too."""
    done: dict[str, list[int]] = defaultdict(list)
    for page in listed.specimen.document.pages:
        setup = listed.setups.get(page.number, PageSetup())
        steps = {"cropped": setup.crop, "masked": setup.masks, "ink kept by hand": setup.keeps}
        steps |= {f"{each.reason} left out by the software": (each.box,) for each in page.left_out}
        for step in filter(steps.get, steps):
            done[step].append(page.number + 1)
    several = len(listed.specimen.exhibit.pages) > 1
    text = "; ".join(
        step + f" (p. {', '.join(map(str, numbers))})" * several for step, numbers in done.items()
    )
    return text[:1].upper() + text[1:]


def _scale_fact(listed: Listed) -> str:
    document = listed.specimen.document
    scales = [page.units_per_mm for page in document.pages]
    shown = dict.fromkeys(scale_text(document.kind, scale) for scale in scales if scale)
    if not shown:
        return "Not known, so nothing is measured in millimetres"
    source = "set by hand" if listed.scale_set_by_hand else "as the file states"
    return f"{', '.join(shown)}, {source}{'' if all(scales) else '; not known on some pages'}"
