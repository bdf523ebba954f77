"""A report's content as the text, tables and charts that report.typ lays out."""

import base64
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from core.evidence.finding import Finding
from core.evidence.scale import STRONGEST_SUGGESTED, TERMS
from workbench import __version__
from workbench.cases.groups import group_name
from workbench.cases.linking import HOW_GROUPED, Links
from workbench.cases.wording import field_text, picked_from_many
from workbench.charts.svg import number
from workbench.report.content import Pair, Report, Signed
from workbench.report.exhibits import exhibit_data
from workbench.report.laboratory import LOGO_PIXELS
from workbench.report.results import measurement_data, result_data
from workbench.report.typeset import TEMPLATES, typeset
from workbench.report.wording import (
    WORDINGS,
    Wording,
    conclusion,
    group_conclusion,
    meaning,
    numbered_term,
    term,
)
from workbench.results.error_rates import MEANINGS
from workbench.results.finding import NO_RESULT, held_text, ratio_text
from workbench.results.statement import (
    Alternative,
    held_by,
    is_earlier,
    limit_names,
    questions,
    scope,
    sentence,
    unaddressed,
)


def render(report: Report) -> bytes:
    laboratory = report.laboratory
    examined = [pair for pair in report.pairs if pair.examined]
    given = [each.wording for pair in examined for _, each in _opinions(pair)]
    data = {
        "id": report.id,
        "issued": moment(report.issued),
        "draft": report.draft,
        "unsigned": any(pair.awaits_opinion for pair in report.pairs),
        "replaces": report.replaces,
        "changes": list(report.changes),
        "why_amended": report.why_amended,
        "why_unreviewed": report.why_unreviewed,
        "details": vars(report.details)
        | {"alternative": field_text("alternative", report.details.alternative)},
        "warnings": _on_findings(report, unaddressed),
        "scope": _on_findings(report, scope),
        "question": questions(pair.finding for pair in examined),
        "laboratory": laboratory.model_dump(exclude={"logo", "qualifications"})
        | {"logo": _logo(laboratory.logo)},
        "exhibits": [exhibit_data(listed, report) for listed in report.exhibits],
        "pairs": [_pair(pair, report) for pair in examined],
        "unexamined": [(p.labels[0], p.writer) for p in report.pairs if not p.examined],
        "charts": list(report.charts),
        "places": list(report.places),
        "links": report.links and _links(report.links),
        "picked": picked_from_many(report.details),
        "scales": [_scale(wording) for wording in dict.fromkeys([laboratory.wording, *given])],
        "signers": _signers(report),
        "summary": summary_rows(report.pairs, laboratory.wording),
        "rate_meanings": list(MEANINGS.items()),
        "software": f"Handwriting Workbench {__version__}",
        "models": sorted({pair.finding.model_version for pair in examined if pair.finding}),
        "log": report.log,
        "history": {title: rows for title, rows in report.history.items() if rows},
    }
    return typeset(TEMPLATES / "report.typ", data)


def _on_findings(report: Report, say: Callable[[Finding, Alternative], str]) -> list[str]:
    """Each different thing that is said of a finding under the case's alternative."""
    meant = report.details.alternative_meant
    said = (say(pair.finding, meant) for pair in report.pairs if pair.finding)
    return list(dict.fromkeys(filter(None, said)))


def moment(at: datetime) -> str:
    """A report travels, so it gives its time zone."""
    text = at.astimezone().isoformat(" ", "minutes")  # Windows spells a zone's name out
    return f"{text[:16]} UTC{text[16:].removesuffix('+00:00')}"


def summary_rows(pairs: Sequence[Pair], wording: Wording) -> list[dict[str, str]]:
    """A row for each pair, and one more for each hand where the software found several."""
    rows = []
    for pair in pairs:
        questioned, writer = pair.labels[0], pair.writer or ", ".join(pair.labels[1:])
        if pair.together:
            questioned, writer = ", ".join(pair.labels), "each other, by their weakest pair"
        opinion = pair.standing_opinion
        reviews = [_level(r) + ", disagrees" * (r in pair.dissent) for r in pair.second_opinions]
        no_review = "outdated" if any(each.outdated for each in pair.reviews) else "none"
        rows.append(
            _software_row(questioned, writer, pair.finding, wording)
            | {
                "Examiner's opinion": _level(opinion)
                if opinion
                else "outdated"
                if pair.opinion
                else "none",
                "Review": "; ".join(reviews) or no_review,
            }
        )
        rows += [
            _software_row(f"{questioned}, hand {part.label}", writer, part.finding, wording)
            | {"Examiner's opinion": "–", "Review": "–"}
            for part in (pair.finding.parts if pair.finding else ())
        ]
    return rows


def _software_row(
    questioned: str, writer: str, finding: Finding | None, wording: Wording
) -> dict[str, str]:
    ratio, suggestion = "–", NO_RESULT if finding else "not run"
    if finding and not finding.abstention:
        ratio = ratio_text(finding) + " (earlier method)" * is_earlier(finding)
        held = held_text(limit_names(held_by(finding)))
        suggestion = numbered_term(finding.level, wording) + held
    return {
        "Questioned": questioned,
        "Writer": writer,
        "log₁₀ LR": ratio,
        "Software's suggestion": suggestion,
    }


def _level(signed: Signed) -> str:
    return numbered_term(signed.level, signed.wording)


def _opinions(pair: Pair) -> list[tuple[str, Signed]]:
    """Every opinion and review of the pair, each with its giver's role."""
    own = [*pair.earlier_opinions, *filter(None, [pair.opinion])]
    reviews = [*pair.earlier_reviews, *pair.reviews]
    return [*(("Examiner", each) for each in own), *(("Reviewer", each) for each in reviews)]


def _pair(pair: Pair, report: Report) -> dict[str, Any]:
    listed = {each.specimen.label: each for each in report.exhibits}
    specimens = [listed[label].specimen for label in pair.weakest or pair.labels]
    questioned, references = pair.labels[0], group_name(pair.labels[1:])
    finding, opinion = pair.finding, pair.standing_opinion

    def signed(each: Signed, **more: object) -> dict[str, object]:
        return vars(each) | {
            "level": _level(each),
            "conclusion": group_conclusion(each.level, each.wording, group_name(pair.labels))
            if pair.together
            else conclusion(each.level, each.wording, questioned, references),
            "at": moment(each.at),
            **more,
        }

    signature = specimens[0].is_signature
    standing = [opinion, *pair.standing_reviews]
    return {
        "questioned": questioned,
        "file": listed[questioned].file_name,
        "part_of": listed[questioned].part_of,
        "part": listed[questioned].facts.get("Part", ""),
        "references": references,
        "group": pair.together and group_name(pair.labels),
        "files": [(label, listed[label].file_name) for label in pair.labels],
        "weakest": " against ".join(pair.weakest),
        "writer": pair.writer,
        "opinion": opinion and signed(opinion),
        "outdated": pair.opinion.outdated if pair.opinion else "",
        "reviews": [
            signed(each, second=each in pair.second_opinions, dissents=each in pair.dissent)
            for each in pair.standing_reviews
        ],
        "review_outdated": any(each.outdated for each in pair.reviews),
        "earlier": [
            signed(
                each, role=role, replaced=all(each is not x for x in (pair.opinion, *pair.reviews))
            )
            for role, each in _opinions(pair)
            if all(each is not other for other in standing)
        ],
        "result": finding
        and result_data(finding, specimens, report.laboratory.wording, not report.charts),
        "other_populations": list(map(sentence, pair.other_populations)),
        "measurements": None
        if signature or pair.together or (finding and finding.parts)
        else measurement_data(specimens),
        "signature": signature,
    }


def _links(links: Links) -> dict[str, Any]:
    columns = [links.exhibits[first : first + 8] for first in range(0, len(links.exhibits), 8)]
    return {
        "groups": links.group_rows(),
        "alone": group_name(links.alone) if links.alone else "",
        "how": HOW_GROUPED,
        "question": questions(links.findings.values()),
        "matrices": list(map(links.matrix, columns)),
        "abstentions": links.abstentions(),
    }


def _signers(report: Report) -> list[dict[str, str]]:
    laboratory = report.laboratory
    signers = [
        *(("Examiner", p.standing_opinion.by) for p in report.pairs if p.standing_opinion),
        *(("Reviewer", each.by) for pair in report.pairs for each in pair.second_opinions),
        ("Authorised for release", laboratory.authoriser),
    ]
    return [
        {"role": role, "name": name, "qualifications": laboratory.qualifications_of(name)}
        for role, name in dict.fromkeys(signers)
        if name
    ]


def _scale(wording: Wording) -> dict[str, Any]:
    def suggested(level: int) -> str:
        if abs(level) > STRONGEST_SUGGESTED:
            return "never"
        return f"{10 ** abs(level):,} times or more" if level else "under 10 times"

    rows = [
        {
            "Level": number(level, "+d"),
            "Term": term(level, wording),
            "Meaning": meaning(level, wording),
            "Suggested at": suggested(level),
        }
        for level in TERMS
    ]
    return {"wording": wording, "title": WORDINGS[wording], "rows": rows}


def _logo(png: bytes) -> str | None:
    """As SVG, like every other picture, set against the right of its box."""
    if not png:
        return None
    width, height = LOGO_PIXELS
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<image width="{width}" height="{height}" preserveAspectRatio="xMaxYMin" '
        f'href="data:image/png;base64,{base64.b64encode(png).decode()}"/></svg>'
    )
