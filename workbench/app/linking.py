"""Notes with no suspect: the questioned exhibits against each other."""

from typing import Literal

import streamlit as st

from workbench.app import session
from workbench.app.pickers import remember
from workbench.app.text import attempt, bullets, count, paragraph, table
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.cases.linking import HOW_GROUPED, Links, run_linking, stale_linking
from workbench.cases.wording import picked_from_many
from workbench.results.statement import questions, scope

Against = Literal["Against known writers", "Against each other"]
WRITERS: Against = "Against known writers"
EACH_OTHER: Against = "Against each other"


def against_each_other(case: Case) -> bool:
    """Whether the screen is about groups. Asks only where the case has known writers too."""
    if len(case.questioned) < 2 or not case.writers:
        return len(case.questioned) > 1
    st.session_state.against = st.session_state.get(f"chosen/{case.id}/against", WRITERS)
    return (
        st.segmented_control(
            "The questioned exhibits",
            [WRITERS, EACH_OTHER],
            required=True,
            key="against",
            label_visibility="collapsed",
            on_change=lambda: remember(case, "against", st.session_state.against),
        )
        == EACH_OTHER
    )


def show_linking(bench: Bench, links: Links | None) -> None:
    if links is None:
        _invite(bench)
        return
    if stale := stale_linking(bench):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"**This result is stale.** {stale}", icon=":material/update:")
            again = st.button("Run again", type="primary", icon=":material/play_arrow:")
        if again:
            _run(bench)
    with st.container(border=True, key="groups"):
        paragraph("The machine's suggestion", "muted")
        alone = f", and {count(len(links.alone), 'exhibit')} in none" * bool(links.alone)
        found = count(len(links.groups), "group") + alone
        paragraph(found if links.groups else "No two exhibits are linked", "verdict")
        table(links.group_rows())
    paragraph(HOW_GROUPED, "muted")
    st.header("Every pair")
    with st.container(key="links"):
        table(links.matrix(links.exhibits))
    paragraph(questions(links.findings.values()), "muted")
    details = bench.case.details
    left_out = dict.fromkeys(scope(f, details.alternative_meant) for f in links.findings.values())
    if limits := [*picked_from_many(details), *links.abstentions(), *filter(None, left_out)]:
        st.subheader("Limitations")
        bullets(limits)


def _invite(bench: Bench) -> None:
    with st.container(border=True, horizontal_alignment="center", key="empty"):
        st.markdown(
            f"The {len(bench.case.questioned)} questioned exhibits have not been compared with "
            "each other.",
            text_alignment="center",
        )
        st.caption(
            "Every run is logged, whatever its result. To keep your own judgement independent, "
            "record your opinions first.",
            text_alignment="center",
        )
        with st.container(horizontal=True, horizontal_alignment="center"):
            running = st.button("Compare each with each", type="primary", icon=":material/hub:")
            session.next_step("opinion", "Record an opinion first", primary=False)
        if running:
            _run(bench)


def _run(bench: Bench) -> None:
    with attempt(), st.spinner("Comparing"), session.progress() as report:
        made = run_linking(bench, report)
        session.done(f"{count(len(made.levels), 'comparison')} run and logged")
