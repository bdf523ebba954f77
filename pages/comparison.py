"""Run the machine's comparison, and read its result."""

import streamlit as st

from core.evidence.finding import Finding
from workbench.app import session
from workbench.app.distances import show_distances
from workbench.app.doubts import ruling_form, show_disagreeing, show_parts, show_rulings
from workbench.app.linking import against_each_other, show_linking
from workbench.app.matched_words import show_matched_words
from workbench.app.pickers import need_pair, pick_pair
from workbench.app.population import show_population
from workbench.app.signatures.choosing import offer_signature_mode
from workbench.app.signatures.showing import show_signature_rates, show_signature_result
from workbench.app.text import (
    attempt,
    bullets,
    count,
    heading,
    moment,
    paragraph,
    plain,
    table,
)
from workbench.app.why import show_why
from workbench.cases.linking import Links
from workbench.cases.log import Entry
from workbench.cases.records import Run
from workbench.cases.wording import outcome, picked_from_many
from workbench.charts.scale import scale_chart
from workbench.results.error_rates import quoted_basis, quoted_rows
from workbench.results.finding import (
    ABOUT_THE_LINES,
    evidence_rows,
    part_rows,
    suggestion_text,
    with_labels,
)
from workbench.results.statement import (
    held_sentence,
    questions,
    reach,
    scope,
    sentence,
    unaddressed,
    unrelated_sentence,
)
from workbench.writers.population import run_pair

bench = session.current_bench()
case = bench.case
UNFINISHED = f"unfinished comparisons of {case.id}"


def run_pairs(pairs: list[tuple[str, str]]) -> None:
    """Any rerun of the screen interrupts this, so what is left to do is remembered."""
    left = st.session_state[UNFINISHED] = list(pairs)
    with attempt(), st.spinner("Comparing"), session.progress() as report:
        while left:
            questioned, writer = left[0]
            try:
                run_pair(session.current_bench(), questioned, writer, progress=report)
            except Exception:  # Streamlit's interruption is not an Exception
                left.clear()
                raise
            del left[0]
        session.done(f"{count(len(pairs), 'comparison')} run and logged")


def is_current(questioned: str, writer: str) -> bool:
    runs = case.runs(questioned, writer)
    return bool(runs) and not bench.stale(runs[-1].record)


def matrix_cell(questioned: str, writer: str) -> str:
    runs = case.runs(questioned, writer)
    if not runs:
        return "not run"
    run = runs[-1].record
    stale = " · stale" if bench.stale(run) else ""
    parts = bench.finding(run).parts if run.abstained else ()
    hands = (
        f"hand {part.label}: {'no result' if found.abstention else suggestion_text(found)}"
        for part in parts
        for found in [part.finding]
    )
    return ("\n".join(hands) or outcome(run, "\n")) + stale


def show_matrix() -> None:
    headings = {
        writer: f"{writer} ({', '.join(labels)})" for writer, labels in case.writers.items()
    }
    rows = [
        {"Questioned": label} | {text: matrix_cell(label, w) for w, text in headings.items()}
        for label in case.questioned
    ]
    waiting = [pair for pair in case.pairs if not is_current(*pair)]
    with st.container(border=True, key="matrix"):
        table(rows)
        if len(waiting) > 1 and st.button(f"Run the {len(waiting)} waiting comparisons"):
            run_pairs(waiting)
        latest = (runs[-1].record for pair in case.pairs if (runs := case.runs(*pair)))
        paragraph(
            f"{questions(map(bench.finding, latest))} No writer is weighed against the others "
            "here. The more pairs are tried, the likelier it is that one agrees by chance.".strip(),
            "muted",
        )


def show_invitation(questioned: str, writer: str) -> None:
    with st.container(border=True, horizontal_alignment="center", key="empty"):
        references = ", ".join(case.writers[writer])
        st.markdown(
            f"**{questioned}** has not been compared with **{plain(writer)}** ({references}).",
            text_alignment="center",
        )
        st.caption(
            "Every run is logged, whatever its result. To keep your own judgement independent, "
            "record your observations and an opinion first.",
            text_alignment="center",
        )
        with st.container(horizontal=True, horizontal_alignment="center"):
            running = st.button("Run the comparison", type="primary", icon=":material/play_arrow:")
            session.next_step("opinion", "Record an opinion first", primary=False)
        if running:
            run_pairs([(questioned, writer)])


def show_verdict(finding: Finding, labels: tuple[str, ...]) -> None:
    with st.container(border=True, key="verdict", horizontal_alignment="center"):
        with st.container(gap="xxsmall"):
            paragraph("The machine's suggestion", "muted")
            paragraph("No result" if finding.abstention else finding.term.capitalize(), "verdict")
            paragraph(with_labels(sentence(finding), labels), "lead")
            if held := held_sentence(finding):
                paragraph(held)
            if unrelated := unrelated_sentence(finding):
                paragraph(unrelated)
        if not finding.abstention:
            st.image(scale_chart(finding.level, reach(finding)), width=900)


def show_provenance(runs: list[Entry[Run]], finding: Finding) -> None:
    if (rates := finding.error_rates) and not finding.abstention:
        with st.expander("Measured error rates for this kind of comparison"):
            if finding.signature:
                show_signature_rates(finding)
            else:
                table(quoted_rows(rates))
                paragraph(quoted_basis(rates), "muted")
    with st.expander(f"{count(len(runs), 'run')} of this comparison"):
        table(
            [
                {
                    "Entry": entry.number,
                    "When": moment(entry.at),
                    "By": entry.by,
                    "References": ", ".join(entry.record.references),
                    "Result": outcome(entry.record),
                    "Model": entry.record.model_version,
                }
                for entry in reversed(runs)
            ]
        )


def warn_of_missed_edits(questioned: str, writer: str) -> None:
    labels = [
        label
        for label in (questioned, *case.writers[writer])
        if any(bench.missed_edits(label, number) for number in bench.page_numbers(label))
    ]
    if labels:
        st.warning(
            f"Some word edits of {', '.join(labels)} no longer find their words, and had no "
            "effect on this result. Check them on the Words screen."
        )


def show_doubts(pair: tuple[str, str], run: Run, finding: Finding) -> None:
    if finding.parts:
        show_parts(bench, pair[0], finding)
    elif finding.disagreeing:
        show_disagreeing(bench, run, finding)
    if finding.awaits:
        ruling_form(bench, pair, finding.awaits, then=lambda: run_pairs([pair]))


def show_result(pair: tuple[str, str], runs: list[Entry[Run]]) -> None:
    run = runs[-1].record
    finding = bench.finding(run)
    if stale := bench.stale(run):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"**This result is stale.** {stale}", icon=":material/update:")
            again = st.button("Run again", type="primary", icon=":material/play_arrow:")
        if again:
            run_pairs([pair])
    else:
        warn_of_missed_edits(*pair)
    meant = case.details.alternative_meant
    if warning := unaddressed(finding, meant):
        st.warning(warning, icon=":material/warning:")
    labels = run.questioned, *run.references
    show_verdict(finding, labels)
    show_rulings(bench, pair)
    if not finding.abstention:
        with st.container(key="evidence"):
            table(evidence_rows(finding), "" if finding.signature else "total")
            if not finding.signature:
                st.caption(ABOUT_THE_LINES)
    elif stale:
        table(part_rows(finding))
    else:
        show_doubts(pair, run, finding)
    if run.library or not (finding.abstention or case.is_signature(pair[0])):
        show_population(bench, pair)
    if finding.observations:
        st.subheader("For the examiner to weigh")
        bullets(finding.observations)
    limitations = [
        with_labels(each, labels) for each in finding.limitations if each != finding.abstention
    ]
    left_out = "" if warning else scope(finding, meant)
    if limitations := [*picked_from_many(case.details), *limitations, *filter(None, [left_out])]:
        st.subheader("Limitations")
        bullets(limitations)
    if finding.signature:
        show_signature_result(bench, run, finding)
    elif not finding.abstention:
        show_why(bench, run, finding)
        show_distances(bench, run, finding)
        show_matched_words(bench, run, finding)
    show_provenance(runs, finding)


header = heading("Comparison")
if against_each_other(case):
    if links := Links.of(bench):
        with header:
            session.next_step("opinion", "Record your opinion")
    show_linking(bench, links)
    st.stop()
need_pair(case)
if unfinished := st.session_state.get(UNFINISHED):
    run_pairs(unfinished)
if len(case.pairs) > 1:
    show_matrix()
pair = pick_pair(case)
with st.container(), attempt():
    offer_signature_mode(bench, pair[0])
pair_runs = case.runs(*pair)
if pair_runs:
    with header:
        session.next_step("opinion", "Record your opinion")
    show_result(pair, pair_runs)
else:
    show_invitation(*pair)
