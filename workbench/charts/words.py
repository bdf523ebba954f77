"""The occurrences of one word, questioned beside reference."""

from collections.abc import Sequence
from dataclasses import replace

from core.arrays import Floats
from core.document import WordAt
from core.evidence.finding import MatchedWord
from workbench.charts.specimen import Specimen, draw_region, draw_scale_bar, extent, millimetres
from workbench.charts.svg import MUTED, QUESTIONED, REFERENCE, RULE, WIDTH, Canvas

_DIVIDE = 0.42 * WIDTH  # the references are usually the more numerous
_PAD, _HEADING, _CAPTION = 10, 24, 24
_NARROWEST = 156  # leaves room for a caption and its scale bar
_TALLEST = 84


def matched_word_chart(
    match: MatchedWord, specimens: Sequence[Specimen], most: int | None = 4
) -> str:
    """At most `most` occurrences a side, the closest pair first. None shows them all.

    Words are at one magnification where every scale is known, and otherwise at one writing size.
    """
    sides = [
        sorted(side, key=lambda at: at not in match.closest)
        for side in (match.questioned, match.reference)
    ]
    regions = {at: _region(specimens, at) for side in sides for at in side[:most]}
    columns = [(0.0, _DIVIDE - _PAD), (_DIVIDE + _PAD, float(WIDTH))]
    zooms = _zooms(specimens, regions, _DIVIDE - _PAD - 2)

    canvas = Canvas()
    bottom = 0.0
    headings = ("Questioned", QUESTIONED), ("Reference", REFERENCE)
    for side, (left, right), (title, colour) in zip(sides, columns, headings, strict=True):
        shown = side[:most]
        count = f"{len(shown)} of {len(side)}" if len(shown) < len(side) else len(side)
        canvas.text(left + 1, 15, f"{title} ({count})", 13, fill=colour, font_weight="bold")
        x, y, row_height = left + 1, float(_HEADING), 0.0
        for at in shown:
            specimen = specimens[at.document]
            width, height = regions[at][1] * zooms[at]
            slot = max(width, _NARROWEST)
            if x + slot > right:
                x, y, row_height = left + 1, y + row_height, 0.0
            draw_region(canvas, specimen, at.page, regions[at], (x, y), zooms[at])
            canvas.text(x, y + height + 14, place_name(specimens, at), 11, fill=MUTED)
            draw_scale_bar(canvas, specimen, at.page, x + slot - 1, y + height + 13, zooms[at], 36)
            x, row_height = x + slot + 2 * _PAD, max(row_height, height + _CAPTION)
        bottom = max(bottom, y + row_height)
    canvas.line(_DIVIDE, 2, _DIVIDE, bottom - 4, RULE)
    return canvas.svg(WIDTH, bottom)


def place_name(specimens: Sequence[Specimen], at: WordAt) -> str:
    specimen = specimens[at.document]
    line = specimen.document.pages[at.page].words[at.word].line + 1
    several = len(specimen.exhibit.pages) > 1
    return f"{specimen.page_name(at.page)} {'l.' if several else 'line'} {line}"


def _region(specimens: Sequence[Specimen], at: WordAt) -> tuple[Floats, Floats]:
    page = specimens[at.document].document.pages[at.page]
    return extent(page.ink.level[page.words[at.word].points], 0.25)


def _zooms(
    specimens: Sequence[Specimen], regions: dict[WordAt, tuple[Floats, Floats]], widest: float
) -> dict[WordAt, float]:
    scales = {at: millimetres(specimens[at.document].document.pages[at.page]) for at in regions}
    known = {at: scale for at, scale in scales.items() if scale}
    # Writing on a whiteboard would shrink writing on paper to a dot.
    alike = len(known) == len(scales) and max(known.values()) < 2.5 * min(known.values())
    relative = known if alike else dict.fromkeys(regions, 1.0)
    fit = min(
        min(widest / size[0], _TALLEST / size[1], 36) / relative[at]
        for at, (_, size) in regions.items()
    )
    return {at: float(fit * relative[at]) for at in regions}


def match_title(matches: Sequence[MatchedWord], rank: int) -> str:
    """A heading for one word's chart. It may hold the examiner's own text."""
    match = matches[rank]
    name = f": {match.label}" if match.label else ""
    return f"Word {rank + 1} of {len(matches)}{name}, mean distance {match.distance:.2f}"


def extremes(matches: Sequence[MatchedWord], count: int) -> dict[str, range]:
    """The ranks of the `count` most alike words and of the `count` least, by heading."""
    ranks = range(len(matches))
    if len(ranks) > 2 * count:
        return {
            "The words that agree most": ranks[:count],
            "The words that differ most": ranks[-count:],
        }
    return {"The shared words, from most to least alike": ranks} if ranks else {}


def with_copies(match: MatchedWord, copies: Sequence[WordAt]) -> MatchedWord:
    """The tests take only a few copies of a frequent word. This puts the others back."""
    everywhere = sorted({*match.questioned, *match.reference, *copies})
    return replace(
        match,
        questioned=tuple(at for at in everywhere if at.document == 0),
        reference=tuple(at for at in everywhere if at.document > 0),
    )
