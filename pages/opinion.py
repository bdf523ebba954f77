"""The examiner's own opinion, and a second examiner's blind review."""

import streamlit as st

from core.evidence.scale import MEANINGS, TERMS
from workbench.app import session
from workbench.app.pickers import next_opinion, pick_pair
from workbench.app.text import attempt, count, heading, moment, paragraph, plain
from workbench.cases.log import Entry
from workbench.cases.records import Opinion, ReviewEnded, ReviewStarted
from workbench.results.finding import level_text

bench = session.current_bench()
case = bench.case


def opinion_form(questioned: str, writer: str, revising: bool) -> None:
    review = case.reviewer is not None
    recorded = len(case.opinions(questioned, writer, review))
    with st.form(f"opinion/{case.id}/{questioned}/{writer}/{review}/{recorded}", border=False):
        level = st.radio(
            f"Did {plain(writer)} write {questioned}?",
            list(TERMS),
            None,
            format_func=lambda step: f"**{level_text(step).capitalize()}** :gray[{MEANINGS[step]}]",
        )
        reasons = st.text_area(
            "Reasons",
            height=130,
            placeholder="The agreements, differences and limits that you weighed",
        )
        name = case.reviewer or session.examiner() or st.text_input("Your name").strip()
        action = "Record the revised opinion" if revising else "Record the opinion"
        if not st.form_submit_button(action, type="primary"):
            return
    if level is None or not name:
        st.error("Choose a point on the scale." if level is None else "An opinion needs your name.")
        return
    with attempt():
        if not review:
            session.set_examiner(name)
        opinion = Opinion(questioned, writer, level, reasons.strip(), review)
        session.current_bench().file.append(opinion)
        session.done("The opinion was recorded")


def show_opinion(entry: Entry[Opinion], note: str = "") -> None:
    with st.container(border=True, gap="xsmall"):
        paragraph(level_text(entry.record.level).capitalize(), "strong")
        if entry.record.reasons:
            paragraph(entry.record.reasons)
        paragraph(f"{entry.by}, {moment(entry.at)}. {note}", "muted")


def show_own(opinions: list[Entry[Opinion]]) -> None:
    st.subheader("Examiner's opinion")
    if not opinions:
        st.caption("None yet. Until there is one, the report is marked as a draft.")
    for entry in reversed(opinions):
        order = "before" if case.came_before_machine(entry) else "after"
        replaced = "" if entry is opinions[-1] else " Since revised."
        show_opinion(entry, f"Recorded {order} the machine's result.{replaced}")


def show_reviews(reviews: list[Entry[Opinion]], own: list[Entry[Opinion]]) -> None:
    st.subheader("Blind review")
    for entry in reversed(reviews):
        note = ""
        if own:
            steps = abs(entry.record.level - own[-1].record.level)
            note = (
                f"{count(steps, 'step')} from the examiner."
                if steps
                else "Agrees with the examiner."
            )
        show_opinion(entry, note)
    st.caption(
        "A second examiner sees the exhibits and nothing of your opinion or the machine's result, "
        "in any tab, until they end the review."
    )
    with st.form("review", border=False):
        reviewer = st.text_input("Reviewer's name")
        if st.form_submit_button("Start a blind review", icon=":material/visibility_off:"):
            with attempt():
                bench.file.append(ReviewStarted(" ".join(reviewer.split())))
                session.done("The blind review has started")


def during_review(questioned: str, writer: str) -> None:
    started = case.entries(ReviewStarted)[-1].number
    reviews = {
        pair: [entry for entry in case.opinions(*pair, True) if entry.number > started]
        for pair in case.pairs
    }
    given, waiting = reviews[questioned, writer], [pair for pair in reviews if not reviews[pair]]
    if given and waiting:
        with header:
            next_opinion(case, waiting[0])
    with left:
        opinion_form(questioned, writer, bool(given))
    with right:
        st.subheader("Blind review")
        st.caption(
            "Examine the writing on the Exhibits, Words and Measurements screens, and record "
            "your opinion here. Ending the review shows the examiner's work, and is logged."
        )
        for entry in reversed(given):
            show_opinion(entry)
        if st.button("End the review", type="secondary" if waiting else "primary"):
            bench.file.append(ReviewEnded())
            session.done("The blind review has ended")


header = heading("Reviewer's opinion" if case.reviewer else "Opinion")
pair = pick_pair(case)
left, right = st.columns([2, 1], gap="large")
if case.reviewer:
    during_review(*pair)
else:
    standing = case.opinions(*pair)
    if standing:
        with header:
            if others := [other for other in case.pairs if not case.opinions(*other)]:
                next_opinion(case, others[0])
            elif case.runs(*pair):
                session.next_step("report", "Go to the report")
            else:
                session.next_step("comparison", "Go to the comparison")
    with left:
        opinion_form(*pair, revising=bool(standing))
    with right:
        show_own(standing)
        show_reviews(case.opinions(*pair, review=True), standing)
