"""The examiner's own opinion, and a second examiner's review."""

import streamlit as st

from workbench.app import session
from workbench.app.exporting import export_button
from workbench.app.opinions import (
    Question,
    next_question,
    opinion_form,
    pick_question,
    questions_of,
    show_opinion,
)
from workbench.app.text import attempt, count, heading
from workbench.cases.groups import latest_linking
from workbench.cases.log import Entry
from workbench.cases.opinions import last_words, outdated
from workbench.cases.records import Opinion, ReviewEnded, ReviewStarted
from workbench.cases.wording import review_title

bench = session.current_bench()
case = bench.case


def show_own(opinions: list[Entry[Opinion]]) -> None:
    st.subheader("Examiner's opinion")
    if not opinions:
        st.caption("None yet. Until there is one, the report is marked as a draft.")
    for entry in reversed(opinions):
        show_opinion(case, entry, entry is opinions[-1])


def show_reviews(question: Question | None) -> None:
    st.subheader("Review")
    reviews = question.opinions(case, review=True) if question else []
    own = question.opinions(case)[-1] if question and not question.is_open(case) else None
    latest = last_words(reviews)
    for entry in reversed(reviews):
        note = ""
        if own and entry in latest and not outdated(case, entry):
            steps = abs(entry.record.level - own.record.level)
            apart = f"Disagrees: {count(steps, 'step')} from the examiner."
            note = apart if steps else "Agrees with the examiner."
        show_opinion(case, entry, entry in latest, note)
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


def show_form(question: Question | None) -> None:
    if question:
        opinion_form(case, question)
    else:
        st.info("Choose two or more exhibits, to say whether one person wrote them.")


def during_review(question: Question | None) -> None:
    given = question.opinions(case, review=True) if question else []
    if given and waiting and waiting[0] != question:
        with header:
            next_question(case, waiting[0])
    with left:
        show_form(question)
    with right:
        st.subheader(review_title(case))
        st.caption(
            "Examine the writing on the Exhibits, Words and Examine screens, and record "
            "your opinion here. Ending the review shows the examiner's work, and is logged."
        )
        for entry in reversed(given):
            show_opinion(case, entry, entry is given[-1])
        if st.button("End the review", type="secondary" if waiting or not given else "primary"):
            with attempt():
                bench.file.append(ReviewEnded())
                session.done("The review has ended")
        st.caption(
            "To review on another machine, export the case and import it there: it arrives in "
            "review. Then bring it back in the same way."
        )
        export_button(bench.file)


header = heading("Reviewer's opinion" if case.reviewer else "Opinion")
asked = pick_question(case)
waiting = [each for each in questions_of(case) if each.is_open(case)]
left, right = st.columns([2, 1], gap="large")
if case.reviewer:
    during_review(asked)
else:
    if asked and not asked.is_open(case):
        with header:
            if waiting:
                next_question(case, waiting[0])
            elif (
                latest_linking(case)
                if asked.together
                else case.runs(asked.questioned, asked.writer)
            ):
                session.next_step("report", "Go to the report")
            else:
                session.next_step("comparison", "Go to the comparison")
    with left:
        show_form(asked)
    with right:
        show_own(asked.opinions(case) if asked else [])
        show_reviews(asked)
