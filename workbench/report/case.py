"""A case's report, and its results as data."""

from datetime import UTC, datetime
from typing import Any

from core.errors import InputError
from core.exhibit import sha256_of
from core.words.edits import page_scale
from workbench import __version__
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.cases.log import Entry
from workbench.cases.records import Observation, Opinion, ReportIssued, Run, Withdrawn
from workbench.charts.specimen import Specimen
from workbench.jobs.progress import Progress, quietly
from workbench.report.content import Listed, Pair, Report, Rows, Signed
from workbench.report.render import moment, render
from workbench.results.finding import (
    FORMAT_VERSION,
    finding_csv,
    finding_json,
    level_text,
    log_lr_text,
)
from workbench.storage.output import json_text


def case_pairs(bench: Bench) -> list[Pair]:
    """Every questioned exhibit against every writer, each with its latest result and opinion."""
    case, pairs = bench.case, []
    for questioned, writer in case.pairs:
        run = _latest_run(case, questioned, writer)
        opinions = [_signed(case, entry) for entry in case.opinions(questioned, writer)]
        pairs.append(
            Pair(
                labels=(questioned, *case.writers[writer]),
                writer=writer,
                finding=bench.finding(run) if run else None,
                miss_rate=run.miss_rate if run else None,
                opinion=opinions[-1] if opinions else None,
                earlier_opinions=opinions[:-1],
                reviews=[_signed(case, e) for e in case.opinions(questioned, writer, True)],
            )
        )
    return pairs


def stale_results(bench: Bench) -> list[str]:
    """Why no report can be made yet: a sentence for each result that is out of date."""
    case = bench.case
    runs = (_latest_run(case, *pair) for pair in case.pairs)
    return [
        f"{run.questioned} against {run.writer}: {reason}"
        for run in runs
        if run and (reason := bench.stale(run))
    ]


def changed_since(case: Case, report: Entry[ReportIssued]) -> bool:
    return any(not isinstance(entry.record, ReportIssued) for entry in case.log[report.number :])


def nothing_to_amend(case: Case) -> bool:
    issued = [entry for entry in case.entries(ReportIssued) if not entry.record.draft]
    return bool(issued) and not changed_since(case, issued[-1])


def issue_report(bench: Bench, draft: bool, progress: Progress = quietly) -> ReportIssued:
    """Make the report and keep it in the case. Without every opinion it is a draft regardless."""
    case, pairs = bench.case, case_pairs(bench)
    if stale := stale_results(bench):
        raise InputError(f"{stale[0]} Run it again before making a report.")
    if not any(pair.finding or pair.opinion for pair in pairs):
        raise InputError("There is nothing to report yet. Run a comparison first.")
    draft = draft or any(pair.awaits_opinion for pair in pairs)
    if not draft and nothing_to_amend(case):
        raise InputError("The report has been issued, and nothing has changed since.")
    earlier = [entry.record for entry in case.entries(ReportIssued)]
    issued = [record.report_id for record in earlier if not record.draft]
    serial = f"D{len(earlier) - len(issued) + 1}" if draft else f"R{len(issued) + 1}"
    specimens = bench.specimens(list(case.exhibits), progress)
    progress("Drawing the charts and setting the pages", 0, 1)
    report = Report(
        id=f"{case.details.reference or case.id[:8]}-{serial}",
        issued=datetime.now(UTC),
        details=case.details,
        exhibits=[_listed(case, specimen) for specimen in specimens],
        pairs=pairs,
        draft=draft,
        replaces=issued[-1] if issued and not draft else "",
        log=(len(case.log), case.head),
        history=_history(case),
    )
    pdf = render(report)
    if bench.file.read().head != case.head:
        raise InputError("The case changed while the report was being made. Make it again.")
    record = ReportIssued(report.id, sha256_of(pdf), report.replaces, draft)
    bench.file.append(record, pdf)
    return record


def results_json(bench: Bench) -> str:
    case = bench.case
    return json_text(
        {
            "format_version": FORMAT_VERSION,
            "software_version": __version__,
            "case": vars(case.details),
            "log": {"length": len(case.log), "head": case.head},
            "exhibits": [
                {"label": x.label, "file": x.file_name, "kind": x.kind, "sha256": x.sha256}
                for x in case.exhibits.values()
            ],
            "comparisons": [
                columns | finding_json(bench.finding(run)) for columns, run in _results(bench)
            ],
        }
    )


def results_csv(bench: Bench) -> bytes:
    log = {"log_length": len(bench.case.log), "log_head": bench.case.head}
    return finding_csv([(columns | log, bench.finding(run)) for columns, run in _results(bench)])


def _results(bench: Bench) -> list[tuple[dict[str, object], Run]]:
    case, results = bench.case, []
    for questioned, writer in case.pairs:
        if run := _latest_run(case, questioned, writer):
            opinions = case.opinions(questioned, writer)
            columns: dict[str, object] = {
                "questioned": questioned,
                "writer": writer,
                "reference": "; ".join(run.references),
                "stale": bench.stale(run),
                "miss_rate": run.miss_rate,
                "opinion_level": opinions[-1].record.level if opinions else None,
                "opinion_by": opinions[-1].by if opinions else None,
            }
            results.append((columns, run))
    return results


def _latest_run(case: Case, questioned: str, writer: str) -> Run | None:
    runs = case.runs(questioned, writer)
    return runs[-1].record if runs else None


def _signed(case: Case, entry: Entry[Opinion]) -> Signed:
    opinion = entry.record
    if opinion.review:
        note = "Recorded blind: the app showed neither the software's result nor the opinion."
    elif case.came_before_machine(entry):
        note = "Recorded before the software's comparison was run in this case."
    else:
        note = "Recorded after the software's comparison had been run."
    references = case.writers[opinion.writer]
    if case.as_of(entry.number).writers.get(opinion.writer) != references:
        note += " The writer's references have changed since."
    return Signed(opinion.level, opinion.reasons, entry.by, entry.at, note)


def _listed(case: Case, specimen: Specimen) -> Listed:
    held, edits = case.exhibits[specimen.label], case.edits(specimen.label)
    facts = held.facts
    return Listed(
        specimen,
        held.file_name,
        held.role.capitalize(),
        {
            "Writer": facts.writer,
            "Obtained": facts.obtained.capitalize(),
            "Form": facts.form.capitalize(),
            "Source": facts.source,
            "Dated": facts.dated,
            "Suitability": facts.suitability,
        },
        scale_set_by_hand=any(page_scale(edits, page.number) for page in specimen.document.pages),
    )


def _history(case: Case) -> dict[str, Rows]:
    return {
        "Every comparison that was run": [
            _stamp(entry)
            | {
                "Compared": f"{run.questioned} with {', '.join(run.references)}",
                "log₁₀ LR": log_lr_text(run.log10_lr),
                "Suggestion": level_text(run.level),
            }
            for entry in case.entries(Run)
            for run in [entry.record]
        ],
        "The examiner's observations": [
            _stamp(entry) | {"Observation": f"{entry.record.exhibit}: {entry.record.text}"}
            for entry in case.entries(Observation)
        ],
        "The examiner's edits that stand": [
            _stamp(entry) | {"Edit": f"{', '.join(entry.record.edits)}: {entry.record.summary}"}
            for entry in case.standing_edits
        ],
        "Exhibits withdrawn": [
            _stamp(entry) | {"Reason": f"{entry.record.exhibit}: {entry.record.reason}"}
            for entry in case.entries(Withdrawn)
        ],
    }


def _stamp(entry: Entry[Any]) -> dict[str, str]:
    return {"Entry": str(entry.number), "When": moment(entry.at)}
