"""The examiner's own opinion, and a second examiner's review."""

import streamlit as st

from core.errors import InputError
from core.evidence.scale import TERMS
from workbench.app import session
from workbench.app.drafts import draft_text
from workbench.app.exporting import export_button
from workbench.app.pickers import next_opinion, pick_pair
from workbench.app.text import attempt, count, heading, moment, paragraph, plain
from workbench.cases.log import Entry
from workbench.cases.opinions import circumstances, latest_reviews, outdated, standing
from workbench.cases.records import Opinion, ReviewEnded, ReviewStarted
from workbench.cases.wording import review_title
from workbench.report.laboratory import load_laboratory
from workbench.report.wording import meaning, numbered_term

bench = session.current_bench()
case = bench.case


def opinion_form(questioned: str, writer: str, given: list[Entry[Opinion]]) -> None:
    """What is typed here stays through a visit to other screens, and through a change of name."""
    wording, last = load_laboratory().wording, given[-1] if given else None
    pair = case.id_of(questioned), case.register.writer_ids[writer]
    key = f"opinion/{case.id}/{pair}/{case.reviewer}/{last and last.number}"
    if f"{key}/record" not in st.session_state:  # they have just come to this screen
        st.session_state[f"{key}/basis"] = len(case.log)
    level = st.radio(
        f"Did {plain(writer)} write {questioned}?",
        list(TERMS),
        list(TERMS).index(last.record.level) if last else None,
        lambda step: (
            f"**{numbered_term(step, wording).capitalize()}** :gray[{meaning(step, wording)}]"
        ),
        key=f"{key}/level",
        persist_state="session",
    )
    reasons = draft_text(
        "Reasons",
        f"{key}/reasons",
        130,
        last.record.reasons if last else "",
        "The agreements, differences and limits that you weighed",
    ).strip()
    name = case.reviewer or session.examiner() or st.text_input("Your name").strip()
    action = "Record the revised opinion" if last else "Record the opinion"
    if not st.button(action, type="primary", key=f"{key}/record"):
        return
    basis = st.session_state[f"{key}/basis"]
    st.session_state[f"{key}/basis"] = len(case.log)
    with attempt():
        if level is None:
            raise InputError("Choose a point on the scale.")
        if not name:
            raise InputError("An opinion needs your name.")
        if not case.reviewer:
            session.set_examiner(name)
        same = last and (last.by, last.record.level, last.record.reasons) == (name, level, reasons)
        if last and same and not outdated(case, last):
            session.done("This opinion is recorded already")
        opinion = Opinion(questioned, writer, level, reasons, bool(case.reviewer), basis, wording)
        session.current_bench().file.append(opinion)
        session.done("The opinion was recorded")


def show_opinion(entry: Entry[Opinion], stands: bool, note: str = "") -> None:
    opinion = entry.record
    with st.container(border=True, gap="xsmall"):
        term = numbered_term(opinion.level, opinion.wording).capitalize()
        paragraph(term if stands else f"Since revised: {term}", "strong" if stands else "muted")
        if opinion.reasons:
            paragraph(opinion.reasons)
        paragraph(f"{entry.by}, {moment(entry.at)}. {circumstances(case, entry)} {note}", "muted")
        if stands and (change := outdated(case, entry)):
            st.warning(f"{change} It must be recorded again.", icon=":material/history:")


def show_own(opinions: list[Entry[Opinion]]) -> None:
    st.subheader("Examiner's opinion")
    if not opinions:
        st.caption("None yet. Until there is one, the report is marked as a draft.")
    for entry in reversed(opinions):
        show_opinion(entry, entry is opinions[-1])


def show_reviews(questioned: str, writer: str) -> None:
    st.subheader("Review")
    own, latest = standing(case, questioned, writer), latest_reviews(case, questioned, writer)
    for entry in reversed(case.opinions(questioned, writer, review=True)):
        note = ""
        if own and entry in latest and not outdated(case, entry):
            steps = abs(entry.record.level - own.record.level)
            apart = f"Disagrees: {count(steps, 'step')} from the examiner."
            note = apart if steps else "Agrees with the examiner."
        show_opinion(entry, entry in latest, note)
    st.caption(
        "A second examiner sees the exhibits and nothing of your opinion or the machine's result, "
        "in any tab, until they end the review."
    )
    with st.form("review", border=False):
        reviewer = st.text_input("Reviewer's name")
        if st.form_submit_button("Start a blind review", icon=":material/visibility_off:"):
            with attempt():
                bench.file.append(ReviewStarted(" ".join(reviewer.split())))
                session.done("The review has started")


def during_review(questioned: str, writer: str) -> None:
    started = case.entries(ReviewStarted)[-1].number
    reviews = {
        pair: [entry for entry in case.opinions(*pair, True) if entry.number > started]
        for pair in case.pairs
    }
    given = reviews[questioned, writer]
    waiting = [pair for pair, own in reviews.items() if not own or outdated(case, own[-1])]
    if given and waiting and waiting[0] != (questioned, writer):
        with header:
            next_opinion(case, waiting[0])
    with left:
        opinion_form(questioned, writer, given)
    with right:
        st.subheader(review_title(case))
        st.caption(
            "Examine the writing on the Exhibits, Words and Examine screens, and record "
            "your opinion here. Ending the review shows the examiner's work, and is logged."
        )
        for entry in reversed(given):
            show_opinion(entry, entry is given[-1])
        if st.button("End the review", type="secondary" if waiting else "primary"):
            with attempt():
                bench.file.append(ReviewEnded())
                session.done("The review has ended")
        st.caption(
            "To review on another machine, export the case and import it there: it arrives in "
            "review. Then bring it back in the same way."
        )
        export_button(bench.file)


header = heading("Reviewer's opinion" if case.reviewer else "Opinion")
pair = pick_pair(case)
left, right = st.columns([2, 1], gap="large")
if case.reviewer:
    during_review(*pair)
else:
    if standing(case, *pair):
        with header:
            if others := [other for other in case.pairs if not standing(case, *other)]:
                next_opinion(case, others[0])
            elif case.runs(*pair):
                session.next_step("report", "Go to the report")
            else:
                session.next_step("comparison", "Go to the comparison")
    with left:
        opinion_form(*pair, case.opinions(*pair))
    with right:
        show_own(case.opinions(*pair))
        show_reviews(*pair)
