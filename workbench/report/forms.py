"""The software's own chart: the forms that pull hardest each way, from both sides."""

from collections.abc import Sequence
from typing import Any

from core.evidence.finding import Finding, Form, Place
from core.words.letters import piece_points
from workbench.charts.chart import Clip
from workbench.charts.clips import Origin, clip_around, one_scale, writing_height
from workbench.charts.specimen import Specimen, length_unit
from workbench.report.charts import row_data, scale_sentence
from workbench.results.forms import ABOUT_THE_FORMS, balance, by_direction, form_note

LEADING, OPPOSING = 5, 3  # forms that pull as the result went, and the other way
PICTURES = {"pieces": 4, "words": 2}  # of a form, on each side


def forms_data(finding: Finding, specimens: Sequence[Specimen]) -> dict[str, Any] | None:
    """What findings.typ lays out. `specimens` are the questioned one and then the references."""
    if not finding.forms:
        return None
    directions = zip(by_direction(finding).items(), (LEADING, OPPOSING), strict=True)
    sections = {
        title: [(name, form, _pictures(form, specimens)) for name, form in forms[:most]]
        for (title, forms), most in directions
        if forms
    }
    true = one_scale([at for rows in sections.values() for *_, clips in rows for _, at in clips])

    def row(name: str, form: Form, clips: Sequence[tuple[Clip, Origin]]) -> dict[str, Any]:
        drawn = row_data(name, clips, list(_sides(form)), true)
        return drawn | {"note": form_note(form)}

    return {
        "balance": balance(finding),
        "about": f"{ABOUT_THE_FORMS} {scale_sentence(true)}",
        "sections": {title: [row(*each) for each in rows] for title, rows in sections.items()},
    }


def _sides(form: Form) -> dict[str, Sequence[Place]]:
    """The places that are shown, under each column's heading."""
    sides = (
        ("Questioned", form.questioned[: PICTURES[form.unit]], len(form.questioned)),
        ("References", form.reference[: PICTURES[form.unit]], form.in_references),
    )
    return {f"{name}: {len(shown)} of {total:,}": shown for name, shown, total in sides}


def _pictures(form: Form, specimens: Sequence[Specimen]) -> list[tuple[Clip, Origin]]:
    return [
        _picture(specimens[at[0]], *at[1:], side)
        for side, shown in _sides(form).items()
        for at in shown
    ]


def _picture(
    specimen: Specimen, place: int, word: int, piece: int, side: str
) -> tuple[Clip, Origin]:
    page = specimen.document.pages[place]
    points, line = piece_points(page, word, piece), page.words[word].line + 1
    return clip_around(specimen.label, page, points, line), Origin(
        specimen.page_name(place),
        side,
        lambda: specimen.original(place),
        page.units_per_mm,
        writing_height(page),
        length_unit(page, specimen.document.kind),
    )
