"""Making the report, and taking the results away as data."""

import re
from functools import partial

import streamlit as st

from workbench.app import session
from workbench.app.drafts import draft_text
from workbench.app.opinions import Question, next_question
from workbench.app.pickers import need_pair, paged, pick
from workbench.app.text import attempt, facts, heading, moment, paragraph, plain, table
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.cases.charts import charts
from workbench.cases.groups import latest_linking
from workbench.cases.records import ReportIssued
from workbench.report.case import (
    case_pairs,
    changed_since,
    issue_report,
    nothing_to_amend,
    results_csv,
    results_json,
    stale_results,
    unsigned,
)
from workbench.report.content import Pair
from workbench.report.laboratory import load_laboratory
from workbench.report.preview import page_count, page_pictures
from workbench.report.render import summary_rows
from workbench.results.statement import questions

PREVIEWED_PAGES = 4


def file_name(text: str, extension: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-")[-80:] + extension


def ask_reasons(case: Case, amended: bool, unreviewed: bool) -> dict[str, str]:
    """What `issue_report` needs to be told."""
    questions = {
        "why_amended": ("Why the report is amended", amended),
        "why_unreviewed": ("Why it is issued without a review", unreviewed),
    }
    if unreviewed:
        st.info(
            "This laboratory requires a second examiner's review of each opinion. Start one on "
            "the Opinion screen, or give a reason here, which is logged and printed.",
            icon=":material/group:",
        )
    issues = sum(not entry.record.draft for entry in case.entries(ReportIssued))
    return {
        name: draft_text(label, f"{case.id}/{name}/{issues}", 68)
        for name, (label, asked) in questions.items()
        if asked
    }


def show_actions(bench: Bench, pairs: list[Pair], stale: bool, review_required: bool) -> None:
    issued = any(not entry.record.draft for entry in bench.case.entries(ReportIssued))
    draft_only = unsigned(pairs)
    unreviewed = review_required and any(pair.awaits_review for pair in pairs)
    closed = draft_only or stale or nothing_to_amend(bench.case)
    reasons = {} if closed else ask_reasons(bench.case, issued, unreviewed)
    final = "Issue an amended report" if issued else "Issue the report"
    name = f"results {bench.case.details.reference or bench.case.id[:8]}"
    with st.container(horizontal=True):
        issue = st.button(final, type="primary", disabled=closed)
        draft = st.button(
            "Make a draft", type="primary" if draft_only else "secondary", disabled=stale
        )
        if any(pair.finding for pair in pairs) or latest_linking(bench.case):
            for label, make, extension, mime in (
                ("Results as JSON", results_json, ".json", "application/json"),
                ("Results as CSV", results_csv, ".csv", "text/csv"),
            ):
                st.download_button(
                    label,
                    partial(make, bench),
                    file_name(name, extension),
                    mime,
                    on_click="ignore",
                    icon=":material/download:",
                )
    if issue or draft:
        with attempt():
            with session.progress() as report:
                made = issue_report(bench, draft, report, **reasons)
            session.done(f"Report {made.report_id} is ready.")


def show_reports(bench: Bench) -> None:
    case = bench.case
    entries = {entry.number: entry for entry in reversed(case.entries(ReportIssued))}
    if not entries:
        return
    st.subheader("Reports made")
    replaced = {entry.record.replaces for entry in entries.values()}

    def title(number: int) -> str:
        made = entries[number].record
        state = "draft" if made.draft else "replaced" if made.report_id in replaced else "issued"
        return f"{made.report_id} · {state} · {moment(entries[number].at)}"

    left, right = st.columns([3, 1], vertical_alignment="bottom")
    with left:
        # Keyed by the count, so that a report just made is the one shown.
        number = pick(case, f"report/{len(entries)}", "Report", list(entries), title)
    made = entries[number].record
    pdf = bench.file.attachment(made.sha256, "a stored report")
    right.download_button(
        "Download the PDF",
        pdf,
        file_name(f"report {made.report_id}", ".pdf"),
        "application/pdf",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        width="stretch",
    )
    facts({"Made by": entries[number].by, "Replaces": made.replaces, "SHA-256": made.sha256})
    if changed_since(case, entries[number]):
        st.warning("The case has changed since this report was made.", icon=":material/history:")
    shown = paged(range(page_count(pdf)), PREVIEWED_PAGES, f"report/{made.sha256}")
    pictures = page_pictures(pdf, tuple(shown))
    for first in range(0, len(pictures), 2):
        for column, picture in zip(st.columns(2), pictures[first : first + 2], strict=False):
            column.image(picture, width="stretch")


header = heading("Report")
current = session.current_bench()
if len(current.case.questioned) < 2:
    need_pair(current.case)
pairs = case_pairs(current)
begun = current.case.entries(ReportIssued) or charts(current.case) or latest_linking(current.case)
if not begun and not any(pair.finding or pair.opinion for pair in pairs):
    session.dead_end("There is nothing to report yet.", "comparison", "Go to the comparison")

laboratory = load_laboratory()
table(summary_rows(pairs, laboratory.wording))
paragraph(questions(pair.finding for pair in pairs), "muted")
out_of_date = stale_results(current)
awaited = [
    Question.on(pair.labels) if pair.together else Question(pair.labels[0], pair.writer)
    for pair in pairs
    if pair.awaits_opinion
]
for sentence in out_of_date:
    st.warning(f"{plain(sentence)} Run it again before making a report.", icon=":material/history:")
if out_of_date:
    with header:
        session.next_step("comparison", "Go to the comparison")
elif unsigned(pairs):
    with header:
        if awaited:
            next_question(current.case, awaited[0])
        else:
            session.next_step("opinion", "Record your opinion")
    st.info(
        "Until each comparison has a current opinion, with reasons, from a named examiner, "
        "only a draft can be made.",
        icon=":material/rate_review:",
    )
for pair in pairs:
    if pair.dissent:
        st.warning(
            f"The examiner and the reviewer disagree on {pair.labels[0]} against "
            f"{plain(pair.writer or ', '.join(pair.labels[1:]))}. The report will say so.",
            icon=":material/call_split:",
        )
if not laboratory.name:
    st.caption("Set the laboratory's name, address and declaration once, on the Laboratory screen.")
if not current.case.details.customer:
    st.caption(
        "The request names no customer, and the report will say so. "
        "You can edit the request on the Cases screen."
    )
show_actions(current, pairs, bool(out_of_date), laboratory.review_required)
show_reports(current)
