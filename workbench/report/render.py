"""A report's content as the text, tables and charts that report.typ lays out."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from core.evidence.finding import Finding
from core.evidence.miss_rate import miss_rate_text
from core.evidence.scale import MEANINGS, STRONGEST_SUGGESTED, TERMS
from workbench import __version__
from workbench.cases.records import Details
from workbench.cases.wording import picked_from_many
from workbench.charts.distances import cumulative_chart, distributions_chart
from workbench.charts.ranges import measurement_rows, ranges_chart, side_by_side
from workbench.charts.scale import scale_chart
from workbench.charts.specimen import Specimen, page_chart
from workbench.charts.svg import WIDTH, number
from workbench.charts.words import extremes, match_title, matched_word_chart
from workbench.report.content import Listed, Pair, Report, Signed
from workbench.report.typeset import TEMPLATES, typeset
from workbench.results.error_rates import quoted_basis, quoted_rows
from workbench.results.finding import evidence_rows, level_text, log_lr_text, scale_text

PICTURED_PAGES = 4  # of one exhibit
CHARTED_WORDS = 4  # of the most alike, and as many of the least


def render(report: Report) -> bytes:
    details = report.details
    specimens = {listed.specimen.label: listed.specimen for listed in report.exhibits}
    compared = [pair for pair in report.pairs if pair.finding or pair.opinion]
    data = {
        "id": report.id,
        "issued": moment(report.issued),
        "draft": report.draft,
        "unsigned": any(pair.awaits_opinion for pair in report.pairs),
        "replaces": report.replaces,
        "details": vars(details),
        "summary": summary_rows(report.pairs),
        "exhibits": [_exhibit(listed) for listed in report.exhibits],
        "pairs": [_pair(pair, [specimens[x] for x in pair.labels], details) for pair in compared],
        "scale": [_scale_row(level) for level in TERMS],
        "software": f"Handwriting Workbench {__version__}",
        "models": sorted({pair.finding.model_version for pair in compared if pair.finding}),
        "log": report.log,
        "history": {title: rows for title, rows in report.history.items() if rows},
    }
    return typeset(TEMPLATES / "report.typ", data)


def moment(at: datetime) -> str:
    """A report travels, so it gives its time zone."""
    return at.astimezone().strftime("%Y-%m-%d %H:%M UTC%z")  # Windows spells a zone's name out


def summary_rows(pairs: Sequence[Pair]) -> list[dict[str, str]]:
    return [
        {
            "Questioned": pair.labels[0],
            "Writer": pair.writer,
            "log₁₀ LR": log_lr_text(pair.finding.log10_lr if pair.finding else None),
            "Software's suggestion": level_text(pair.finding.level) if pair.finding else "not run",
            "Examiner's opinion": level_text(pair.opinion.level) if pair.opinion else "none",
            "Review": level_text(pair.reviews[-1].level) if pair.reviews else "none",
        }
        for pair in pairs
    ]


def _exhibit(listed: Listed) -> dict[str, Any]:
    specimen = listed.specimen
    pages, in_file = specimen.document.pages, len(specimen.exhibit.pages)
    words = [word for page in pages for word in page.words]
    left_out = sum(bool(word.excluded) for word in words)
    writing = f"{len(words) - left_out:,} words found" if len(words) - left_out != 1 else "1 word"
    if in_file > 1:
        writing += f", on {len(pages)} of its {in_file} pages"
    if left_out:
        writing += f"; {left_out:,} more left out"
    facts = {
        "Kind": "Scan or photograph" if specimen.document.kind == "scan" else "Pen data",
        "Scale": _scale_fact(listed),
        "Writing": writing,
        **listed.facts,
    }
    shown = range(min(len(pages), PICTURED_PAGES))
    room = (0.6 if len(pages) == 1 else 0.5) * WIDTH, 460
    return {
        "label": specimen.label,
        "role": listed.role,
        "file": listed.file_name,
        "sha256": specimen.document.sha256,
        "facts": list(facts.items()),
        "pictures": [page_chart(specimen, page, room) for page in shown],
        "unpictured": len(pages) - len(shown),
    }


def _scale_fact(listed: Listed) -> str:
    document = listed.specimen.document
    scales = [page.units_per_mm for page in document.pages]
    shown = dict.fromkeys(scale_text(document.kind, scale) for scale in scales if scale)
    if not shown:
        return "Not known, so nothing is measured in millimetres"
    source = "set by the examiner" if listed.scale_set_by_hand else "as the file states"
    return f"{', '.join(shown)}, {source}{'' if all(scales) else '; not known on some pages'}"


def _pair(pair: Pair, specimens: list[Specimen], details: Details) -> dict[str, Any]:
    measured = side_by_side(specimens)
    return {
        "questioned": pair.labels[0],
        "references": ", ".join(pair.labels[1:]),
        "writer": pair.writer,
        "finding": pair.finding and _finding(pair.finding, specimens, details),
        "miss_rate": None if pair.miss_rate is None else miss_rate_text(pair.miss_rate),
        "measurements": measurement_rows(measured),
        "ranges": ranges_chart(measured),
        "opinion": pair.opinion and _signed(pair.opinion),
        "earlier_opinions": [_signed(each) for each in pair.earlier_opinions],
        "reviews": [_signed(each) for each in pair.reviews],
    }


def _finding(finding: Finding, specimens: list[Specimen], details: Details) -> dict[str, Any]:
    tests, matches = finding.tests, finding.matches
    return {
        "level": level_text(finding.level),
        "sentence": finding.sentence,
        "abstained": finding.abstention is not None,
        "scale": scale_chart(finding.level, finding.bounds),
        "log_lr": log_lr_text(finding.log10_lr),
        "bounds": [log_lr_text(bound) for bound in finding.bounds],
        "evidence": evidence_rows(finding),
        "refer": finding.decision == "refer",
        "tests": tests
        and {
            "unit": tests.unit,
            "clusters": tests.clusters,
            "charts": [distributions_chart(tests), cumulative_chart(tests)],
        },
        "matched": len(matches),
        "words": {
            title: [
                (match_title(matches, rank), matched_word_chart(matches[rank], specimens))
                for rank in ranks
            ]
            for title, ranks in extremes(matches, CHARTED_WORDS).items()
        },
        "observations": finding.observations,
        "limitations": [*finding.limitations, *picked_from_many(details)],
        "error_rates": finding.error_rates
        and (quoted_rows(finding.error_rates), quoted_basis(finding.error_rates)),
    }


def _signed(signed: Signed) -> dict[str, str]:
    return {
        "level": level_text(signed.level),
        "meaning": MEANINGS[signed.level],
        "reasons": signed.reasons,
        "by": signed.by,
        "at": moment(signed.at),
        "note": signed.note,
    }


def _scale_row(level: int) -> dict[str, str]:
    if abs(level) > STRONGEST_SUGGESTED:
        band = "never"
    elif level == 0:
        band = "between −1 and +1"
    else:
        band = f"{number(level, '+d')} or {'more' if level > 0 else 'less'}"
    return {
        "Level": number(level, "+d"),
        "Term": TERMS[level],
        "Meaning": MEANINGS[level],
        "Suggested at log₁₀ LR": band,
    }
