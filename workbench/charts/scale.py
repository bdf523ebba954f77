"""The nine-point scale, with a result marked on it."""

import textwrap
from collections.abc import Mapping

from core.evidence.scale import STRONGEST_SUGGESTED, TERMS
from workbench.charts.svg import BLUE, INK, MUTED, RULE, VERMILION, WIDTH, Attribute, Canvas, number

_TOP, _CELL_HEIGHT, _GAP = 34, 84, 4


def scale_chart(
    level: int, reach: tuple[int, int] | None = None, terms: Mapping[int, str] = TERMS
) -> str:
    """`reach` has the lowest and highest level that the software could give. The rest are empty."""
    canvas = Canvas()
    lowest, highest = reach or (-4, 4)
    cell = WIDTH / len(terms)
    for step, term in terms.items():
        left, middle = (step + 4) * cell + _GAP / 2, (step + 4.5) * cell
        colour = BLUE if step > 0 else VERMILION if step < 0 else MUTED
        chosen, open_ = step == level, lowest <= step <= highest
        tint = 1 if chosen else 0.14 + 0.04 * abs(step)
        look: dict[str, Attribute] = {"fill": colour, "fill_opacity": tint}
        if not (chosen or open_):
            look = {"fill": "none", "stroke": RULE, "stroke_dasharray": "4 3"}
        canvas.rect(left, _TOP, cell - _GAP, _CELL_HEIGHT, rx=4, **look)
        shade = "white" if chosen else INK if open_ else MUTED
        canvas.text(middle, _TOP + 23, number(step, "+d"), 17, "middle", shade, font_weight="bold")
        rows = textwrap.wrap(term, 11, break_long_words=False)
        for row, words in enumerate(rows):
            y = _TOP + 60 + 15 * (row - len(rows) / 2) + 5
            canvas.text(middle, y, words, 13, "middle", shade, font_weight=700 if chosen else 400)
        if chosen:
            canvas.add("path", d=f"M{middle - 10} {_TOP - 14}h20l-10 12z", fill=INK)
    canvas.text(2, 14, "Towards different writers", 13, fill=MUTED)
    canvas.text(WIDTH - 2, 14, "Towards one writer", 13, "end", MUTED)
    height = _TOP + _CELL_HEIGHT + 2
    if reach:
        limited = min(-lowest, highest) < STRONGEST_SUGGESTED
        note = "The two ends are the examiner's alone."
        if limited:
            note += " The other empty steps lie beyond what was validated for this comparison."
        canvas.text(WIDTH / 2, height + 17, note, 13, "middle", MUTED)
        height += 24
    return canvas.svg(WIDTH, height)
