"""Run the machine's comparison, and read its result."""

import streamlit as st

from core.evidence.finding import Finding
from core.evidence.miss_rate import DEFAULT_MISS_RATE, OFFERED_MISS_RATES, miss_rate_text
from workbench.app import session
from workbench.app.pickers import need_pair, paged, pick_pair
from workbench.app.text import (
    attempt,
    bullets,
    count,
    facts,
    heading,
    moment,
    paragraph,
    plain,
    table,
)
from workbench.cases.log import Entry
from workbench.cases.records import Run
from workbench.cases.wording import picked_from_many
from workbench.charts.distances import cumulative_chart, distributions_chart
from workbench.charts.scale import scale_chart
from workbench.charts.specimen import Specimen
from workbench.charts.words import match_title, matched_word_chart
from workbench.results.finding import evidence_rows, level_text, log_lr_text

WORDS_SHOWN = 5

bench = session.current_bench()
case = bench.case
UNFINISHED = f"unfinished comparisons of {case.id}"


def run_pairs(pairs: list[tuple[str, str]]) -> None:
    """Any rerun of the screen interrupts this, so what is left to do is remembered."""
    miss_rate = st.session_state.get("miss_rate", DEFAULT_MISS_RATE)
    left = st.session_state[UNFINISHED] = list(pairs)
    with attempt(), st.spinner("Comparing"), session.progress() as report:
        while left:
            questioned, writer = left[0]
            try:
                bench.run(questioned, writer, miss_rate, report)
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
    return f"{level_text(run.level)}\nlog₁₀ LR {log_lr_text(run.log10_lr)}{stale}"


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
        st.caption(
            "Each result weighs one writer against writers at large, not against the others "
            "here. The more pairs are tried, the likelier it is that one agrees by chance."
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


def show_verdict(finding: Finding) -> None:
    with st.container(border=True, key="verdict", horizontal_alignment="center"):
        with st.container(gap="xxsmall"):
            paragraph("The machine's suggestion", "muted")
            paragraph(finding.term.capitalize(), "verdict")
            paragraph(finding.sentence, "lead")
        st.image(scale_chart(finding.level, finding.bounds), width=900)


def show_distances(finding: Finding) -> None:
    st.header("Within and between")
    tests = finding.tests
    if tests is None:
        st.caption("Too little recurs on both sides for the KS and KL tests.")
        return
    basis = (
        f"The tests use {count(tests.clusters, 'cluster')} of whole words."
        if tests.unit == "words"
        else "Whole words recur too rarely, so the tests use letter-sized pieces that read alike."
    )
    st.caption(f"{basis} If one person wrote both, the two curves should lie close together.")
    left, right = st.columns(2)
    left.image(distributions_chart(tests), width="stretch")
    right.image(cumulative_chart(tests), width="stretch")


@st.cache_data(max_entries=100, show_spinner=False)
def word_chart(
    case_id: str, run: Run, rank: int, _finding: Finding, _specimens: list[Specimen]
) -> str:
    """Kept, as drawing it decodes the scans."""
    return matched_word_chart(_finding.matches[rank], _specimens)


def show_words(run: Run, finding: Finding) -> None:
    st.header("Matched words")
    if not finding.matches:
        st.caption("No whole word was found on both sides. If they do share words, name them.")
        session.next_step("words", "Go to the words", primary=False)
        return
    with session.progress() as report:
        specimens = bench.run_specimens(run, report)
    if specimens is None:
        st.caption("Run the comparison again to see its words with this version.")
        return
    st.caption(f"{count(len(finding.matches), 'word')} on both sides, from most to least alike.")
    gallery = st.container()
    ranks = paged(range(len(finding.matches)), WORDS_SHOWN, "matches")
    for rank in ranks:
        with gallery.container(border=True, gap="xsmall"):
            paragraph(match_title(finding.matches, rank), "strong")
            st.image(word_chart(case.id, run, rank, finding, specimens), width=900)


def show_provenance(runs: list[Entry[Run]], finding: Finding) -> None:
    if rates := finding.error_rates:
        with st.expander("Measured error rates for this kind of comparison"):
            facts(
                {
                    "Comparison": rates.comparison,
                    "Data": rates.data,
                    "Tested on": f"{rates.writers:,} writers; {rates.same_pairs:,} same-writer "
                    f"and {rates.different_pairs:,} different-writer pairs",
                    "Equal error rate": f"{rates.eer:.1%}",
                    "Cllr": f"{rates.cllr:.2f}",
                    "Misleading results": f"{rates.misleading_same:.1%} of same-writer pairs, "
                    f"{rates.misleading_different:.1%} of different-writer pairs",
                }
            )
    with st.expander(f"{count(len(runs), 'run')} of this comparison"):
        table(
            [
                {
                    "Entry": entry.number,
                    "When": moment(entry.at),
                    "By": entry.by,
                    "References": ", ".join(entry.record.references),
                    "Result": level_text(entry.record.level),
                    "log₁₀ LR": log_lr_text(entry.record.log10_lr),
                    "Model": entry.record.model_version,
                }
                for entry in reversed(runs)
            ]
        )


def warn_of_missed_edits(run: Run) -> None:
    labels = [
        label
        for label in (run.questioned, *run.references)
        if any(bench.missed_edits(label, number) for number in bench.page_numbers(label))
    ]
    if labels:
        st.warning(
            f"Some word edits of {', '.join(labels)} no longer find their words, and had no "
            "effect on this result. Check them on the Words screen."
        )


def show_result(runs: list[Entry[Run]]) -> None:
    run = runs[-1].record
    finding = bench.finding(run)
    if stale := bench.stale(run):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"**This result is stale.** {stale}", icon=":material/update:")
            again = st.button("Run again", type="primary", icon=":material/play_arrow:")
        if again:
            run_pairs([(run.questioned, run.writer)])
    else:
        warn_of_missed_edits(run)
    show_verdict(finding)
    with st.container(key="evidence"):
        table(evidence_rows(finding), "total")
    fate = "referred to an examiner" if finding.decision == "refer" else "set aside"
    st.caption(
        f"A screening that may miss {miss_rate_text(run.miss_rate)} of same-writer pairs "
        f"would have this pair {fate}."
        + " That is not an elimination."
        * (finding.decision == "set_aside")
    )
    if finding.observations:
        st.subheader("For the examiner to weigh")
        bullets(finding.observations)
    if limitations := [*picked_from_many(case.details), *finding.limitations]:
        st.subheader("Limitations")
        bullets(limitations)
    show_distances(finding)
    show_words(run, finding)
    show_provenance(runs, finding)


header = heading("Comparison")
need_pair(case)
if unfinished := st.session_state.get(UNFINISHED):
    run_pairs(unfinished)
if len(case.pairs) > 1:
    show_matrix()
pair = pick_pair(case)
pair_runs = case.runs(*pair)
with header:
    with st.popover("Screening", icon=":material/tune:"):
        rate = st.select_slider(
            "Share of same-writer pairs that screening may miss",
            OFFERED_MISS_RATES,
            DEFAULT_MISS_RATE,
            format_func=miss_rate_text,
            key="miss_rate",
        )
        st.caption("It decides between “refer” and “set aside”, and changes no likelihood ratio.")
        if (
            pair_runs
            and rate != pair_runs[-1].record.miss_rate
            and st.button("Run with this share")
        ):
            run_pairs([pair])
    if pair_runs:
        session.next_step("opinion", "Record your opinion")
if pair_runs:
    show_result(pair_runs)
else:
    show_invitation(*pair)
