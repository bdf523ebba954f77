"""A case's report, and its results as data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from core.errors import InputError
from core.evidence.finding import Finding
from core.exhibit import sha256_of
from workbench import __version__
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.cases.groups import all_groups, group_opinions
from workbench.cases.linking import Links, stale_linking
from workbench.cases.log import Entry
from workbench.cases.opinions import circumstances, is_blind, last_words, outdated
from workbench.cases.records import Opinion, ReportIssued, Run
from workbench.jobs.progress import Progress, quietly
from workbench.report.case_record import changes_since, history, listed
from workbench.report.charts import observed_places, reported_charts
from workbench.report.content import Pair, Report, Signed
from workbench.report.laboratory import load_laboratory
from workbench.report.render import render
from workbench.results.finding import FORMAT_VERSION, finding_csv, finding_json
from workbench.results.statement import unaddressed
from workbench.storage.output import json_text


def case_pairs(bench: Bench) -> list[Pair]:
    """Every questioned exhibit against every writer, and then every group of questioned exhibits.

    Each has its latest result and opinion.
    """
    case, pairs = bench.case, []
    for questioned, writer in case.pairs:
        run = _latest_run(case, questioned, writer)
        others = [other for other in bench.by_population(questioned, writer) if other != run]
        pair = Pair(
            (questioned, *case.writers[writer]),
            writer,
            bench.finding(run) if run else None,
            other_populations=[bench.finding(other) for other in others],
        )
        pairs.append(_with_opinions(case, pair, partial(case.opinions, questioned, writer)))
    links = Links.of(bench)
    for group in all_groups(case):
        weakest, finding = (links and links.weakest(group)) or ((), None)
        pair = Pair(group, "", finding, together=True, weakest=weakest)
        pairs.append(_with_opinions(case, pair, partial(group_opinions, case, group)))
    return pairs


def _with_opinions(case: Case, pair: Pair, given: Callable[[bool], list[Entry[Opinion]]]) -> Pair:
    opinions, reviews = [_signed(case, entry) for entry in given(False)], given(True)
    latest = last_words(reviews)
    return replace(
        pair,
        opinion=opinions[-1] if opinions else None,
        earlier_opinions=opinions[:-1],
        reviews=[_signed(case, entry) for entry in latest],
        earlier_reviews=[_signed(case, entry) for entry in reviews if entry not in latest],
    )


def stale_results(bench: Bench) -> list[str]:
    """Why no report can be made yet: a sentence for each result that is out of date."""
    return [
        f"{questioned} against {writer}: {reason}"
        for questioned, writer in bench.case.pairs
        if (run := _latest_run(bench.case, questioned, writer)) and (reason := bench.stale(run))
    ] + list(filter(None, [stale_linking(bench)]))


def unsigned(pairs: Sequence[Pair]) -> bool:
    """Whether only a draft can be made."""
    return any(pair.awaits_opinion for pair in pairs) or not any(pair.opinion for pair in pairs)


def changed_since(case: Case, report: Entry[ReportIssued]) -> bool:
    return any(not isinstance(entry.record, ReportIssued) for entry in case.log[report.number :])


def nothing_to_amend(case: Case) -> bool:
    issued = _issued(case)
    return bool(issued) and not changed_since(case, issued[-1])


def issue_report(
    bench: Bench,
    draft: bool,
    progress: Progress = quietly,
    *,
    why_amended: str = "",
    why_unreviewed: str = "",
) -> ReportIssued:
    """Make the report and keep it in the case. Without every opinion it is a draft regardless."""
    case, pairs = bench.case, case_pairs(bench)
    if case.reviewer:
        raise InputError("The case is in review, which hides its results. End the review first.")
    if stale := stale_results(bench):
        raise InputError(f"{stale[0]} Run it again before making a report.")
    links = Links.of(bench)
    comparable = pairs or len(case.questioned) > 1
    if not comparable or not (draft or links or any(p.finding or p.opinion for p in pairs)):
        raise InputError("There is nothing to report yet. Add the exhibits, and compare them.")
    draft = draft or unsigned(pairs)
    issued, laboratory = _issued(case), load_laboratory()
    replaced = issued[-1] if issued and not draft else None
    unreviewed = not draft and laboratory.review_required and any(p.awaits_review for p in pairs)
    if replaced and nothing_to_amend(case):
        raise InputError("The report has been issued, and nothing has changed since.")
    if replaced and not why_amended.strip():
        raise InputError("Say why the report is amended.")
    if unreviewed and not why_unreviewed.strip():
        raise InputError(
            "The laboratory requires a review before a report is issued. Have every opinion "
            "reviewed, or say why it is issued without."
        )
    drafts = len(case.entries(ReportIssued)) - len(issued)
    serial = f"D{drafts + 1}" if draft else f"R{len(issued) + 1}"
    specimens = bench.specimens(list(case.exhibits), progress)
    progress("Drawing the charts and setting the pages", 0, 1)
    report = Report(
        id=f"{case.details.reference or case.id[:8]}-{serial}",
        issued=datetime.now(UTC),
        details=case.details,
        exhibits=[listed(case, specimen) for specimen in specimens],
        pairs=pairs,
        draft=draft,
        replaces=replaced.record.report_id if replaced else "",
        log=(len(case.log), case.head),
        history=history(case, laboratory.wording),
        changes=changes_since(case, replaced.number) if replaced else (),
        why_amended=why_amended.strip() if replaced else "",
        why_unreviewed=why_unreviewed.strip() if unreviewed else "",
        charts=reported_charts(bench),
        places=observed_places(bench),
        links=links,
        laboratory=laboratory,
    )
    pdf = render(report)
    record = ReportIssued(
        report.id, sha256_of(pdf), report.replaces, draft, report.why_amended, report.why_unreviewed
    )
    bench.file.append(record, pdf, head=case.head)
    return record


def results_json(bench: Bench) -> str:
    case = bench.case
    links, compared, others, groups = Links.of(bench), [], [], []
    for pair in case_pairs(bench):
        reviews = [_review(pair, review) for review in pair.reviews]
        columns = _columns(bench, pair) | {"reviews": reviews}
        if pair.together:
            own = {
                name: columns[name] for name in columns if name.startswith(("opinion", "review"))
            }
            found = links is not None and pair.labels in links.groups
            groups.append({"exhibits": pair.labels, "found_by_software": found} | own)
        elif pair.finding:
            compared.append(columns | finding_json(pair.finding))
        else:
            others.append(columns)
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
            "comparisons": compared,
            "not_compared": others,
            "groups": groups,
            "links": [columns | finding_json(finding) for columns, finding in _links(bench)],
        }
    )


def results_csv(bench: Bench) -> bytes:
    """The row of a pair has its last standing review, and counts those that disagree."""
    log = {"log_length": len(bench.case.log), "log_head": bench.case.head}
    rows = [
        (_columns(bench, p), p.finding) for p in case_pairs(bench) if p.finding and not p.together
    ]
    rows += _links(bench)
    blank = dict.fromkeys(rows[0][0]) if rows else {}
    return finding_csv([(blank | columns | log, finding) for columns, finding in rows])


def _links(bench: Bench) -> list[tuple[dict[str, Any], Finding]]:
    links, stale = Links.of(bench), stale_linking(bench)
    return [
        ({"questioned": first, "reference": second, "stale": stale}, finding)
        for (first, second), finding in (links.findings.items() if links else ())
    ]


def _columns(bench: Bench, pair: Pair) -> dict[str, Any]:
    questioned, *references = pair.labels
    run, opinion = _latest_run(bench.case, questioned, pair.writer), pair.opinion
    review = pair.second_opinions[-1] if pair.second_opinions else None
    meant = bench.case.details.alternative_meant
    return {
        "questioned": questioned,
        "writer": pair.writer,
        "reference": "; ".join(run.references if run else references),
        "stale": run and bench.stale(run),
        "miss_rate": run and run.miss_rate,
        "alternative": meant or None,
        "unaddressed": (pair.finding and unaddressed(pair.finding, meant)) or None,
        "opinion_level": opinion and opinion.level,
        "opinion_by": opinion and opinion.by,
        "opinion_reasons": opinion and opinion.reasons,
        "opinion_outdated": (opinion and opinion.outdated) or None,
        "review_level": review and review.level,
        "review_by": review and review.by,
        "review_reasons": review and review.reasons,
        "review_blind": review and review.blind,
        "reviews_disagreeing": len(pair.dissent),
    }


def _review(pair: Pair, review: Signed) -> dict[str, Any]:
    return {
        "level": review.level,
        "by": review.by,
        "reasons": review.reasons,
        "blind": review.blind,
        "disagrees": review in pair.dissent,
        "outdated": review.outdated or None,
    }


def _issued(case: Case) -> list[Entry[ReportIssued]]:
    return [entry for entry in case.entries(ReportIssued) if not entry.record.draft]


def _latest_run(case: Case, questioned: str, writer: str) -> Run | None:
    runs = case.runs(questioned, writer)
    return runs[-1].record if runs else None


def _signed(case: Case, entry: Entry[Opinion]) -> Signed:
    opinion = entry.record
    return Signed(
        opinion.level,
        opinion.reasons,
        entry.by,
        entry.at,
        circumstances(case, entry),
        is_blind(case, entry),
        outdated(case, entry),
        opinion.wording,
    )
