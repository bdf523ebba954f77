"""Screening: many pairs in, a ranked review queue out."""

from datetime import datetime

import streamlit as st

from core.errors import InputError
from core.evidence.miss_rate import OFFERED_MISS_RATES, miss_rate_text
from workbench.app import session
from workbench.app.confirm import confirm_removal
from workbench.app.piles import ask_for_path, ask_for_pile
from workbench.app.plots import show_plot
from workbench.app.review_queue import keep, show_files, show_queue
from workbench.app.signatures.screening import screen_signatures_here
from workbench.app.text import attempt, count, moment, plain
from workbench.charts.workload import BASIS, workload_plot
from workbench.documents.hands import ANALYSING
from workbench.screening import background, export
from workbench.screening.batch import Batch, BatchState, Revision, batch_for, list_batches
from workbench.screening.queue import Queue, stored_queue
from workbench.screening.request import each_with_each
from workbench.screening.run import batch_again, batch_of_paths
from workbench.screening.word_tests import waiting_pairs

DOWNLOAD = ":material/download:"


def choose(batch: Batch | None) -> None:
    """This tab comes back to the screening from other screens, and after a reload."""
    st.session_state.screening = batch.id if batch else ""
    st.query_params.pop("screening", None)
    st.rerun()


def begin(batch: Batch, name: str = "") -> None:
    if name.strip():
        batch.rename(name)
    background.start(batch)
    choose(batch)


def ask_for_name(key: str) -> str:
    return st.text_input("Name", key=key, placeholder="Optional: the job or its reference")


def new_screening() -> None:
    piles, pair_list, signatures = st.tabs(["Each with each", "Pair list", "Signatures"])
    with signatures:
        screen_signatures_here()
    with piles, st.form("piles", border=False, enter_to_submit=False):
        name = ask_for_name("piles_name")
        left, right = st.columns(2)
        with left:
            questioned = ask_for_pile("Questioned documents", "questioned")
        with right:
            references = ask_for_pile("Reference documents", "references")
        if st.form_submit_button("Start screening", type="primary"):
            with attempt(), st.spinner("Listing the files"):
                request = each_with_each(questioned.sources(), references.sources())
                title = f"{questioned.title} against {references.title}"
                uploads = questioned.uploads | references.uploads
                begin(batch_for(request, title, session.model(), uploads), name)
    with pair_list, st.form("pair_list", border=False, enter_to_submit=False):
        name = ask_for_name("list_name")
        path = ask_for_path(
            "Path of a pair list on this machine",
            help="A CSV file with the columns `questioned` and `reference`. "
            "Its paths are absolute, or relative to the list.",
        )
        if st.form_submit_button("Screen the list", type="primary"):
            with attempt(), st.spinner("Listing the files"):
                if path is None:
                    raise InputError("No pair list is named. Type its path.")
                begin(batch_of_paths(path, None, session.model()), name)


def earlier_screenings(batches: list[Batch]) -> None:
    if batches:
        st.subheader("Earlier screenings")
    states = {}
    for batch in batches:
        with attempt():
            states[batch] = batch.state()
    for batch in sorted(states, key=lambda batch: states[batch].started, reverse=True):
        if states[batch].started:  # or else it is still being made
            list_screening(batch, states[batch])


def list_screening(batch: Batch, state: BatchState) -> None:
    about = f"{count(state.pairs, 'pair')} · {moment(datetime.fromisoformat(state.started))}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=batch.id):
        st.markdown(f"**{plain(state.title)}**", width="stretch")
        if not batch.is_current():
            st.badge("Earlier method", color="gray")
        st.caption(about, width="content")
        if st.button("Open", key=f"open/{batch.id}"):
            choose(batch)
        if st.button("Delete", key=f"delete/{batch.id}"):
            confirm_removal(
                "Delete the screening",
                f"Delete “{state.title}” ({about})? This deletes its results and any uploaded "
                "copies. Cases are kept.",
                "Delete for good",
                batch.remove,
                f"“{state.title}” deleted",
            )


@st.dialog("Rename the screening")
def rename(batch: Batch) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", batch.state().title)
        if st.form_submit_button("Save the name", type="primary"):
            with attempt():
                batch.rename(name)
                session.done("Screening renamed")


@st.dialog("Summary as PDF")
def offer_summary(batch: Batch, queue: Queue) -> None:
    """Made before it is offered: a download that fails cannot say why."""
    with attempt():
        with st.spinner("Writing the summary"):
            pdf = export.summary_pdf(batch, queue)
        st.write(plain(export.tally(queue).sentence))
        name = f"screening-{batch.id}.pdf"
        st.download_button("Download", pdf, name, on_click="ignore", type="primary", icon=DOWNLOAD)


@st.fragment(run_every=1)
def show_progress(batch: Batch, shown: Revision) -> None:
    revision = batch.revision()
    if not background.is_active(batch) or revision.style != shown.style:
        st.rerun()
    stage, done, total = batch.state().progress or (ANALYSING, 0, 0)
    with st.container(horizontal=True, vertical_alignment="center"):
        so_far = f"{stage}: {done:,} of {total:,}." if total else "Starting."
        st.progress(done / max(total, 1), f"{so_far} You can close this tab.")
        if shown.style and st.button("Update the queue", disabled=revision == shown):
            st.rerun()
        st.button("Stop", on_click=background.stop, args=(batch,))


def choose_miss_rate(batch: Batch, rate: float, key: str) -> None:
    st.select_slider(
        "Tolerated miss rate",
        sorted({*OFFERED_MISS_RATES, rate}),
        format_func=miss_rate_text,
        key=key,
        on_change=lambda: keep(batch, miss_rate=st.session_state[key]),
        help="The share of same-writer pairs, disguised ones included, that may be set aside.",
    )


def show_counts(batch: Batch, queue: Queue, can_run: bool) -> None:
    tally = export.tally(queue)
    with st.container(horizontal=True):
        st.metric("Pairs", f"{tally.pairs:,}")
        st.metric("Referred", f"{tally.referred:,}")
        st.metric("Workload saved", f"{tally.set_aside * 1000 // tally.pairs / 10:g}%")
    st.caption(
        f"Style evidence built this queue. The word tests have run on {tally.word_tested:,} "
        f"of its pairs. {export.several_hands(queue)} {export.CAUTIONS[0]}"
    )
    with st.container(horizontal=True):
        waiting = len(waiting_pairs(queue, "referred")) if can_run else 0
        if waiting and st.button(f"Run the word tests on {count(waiting, 'pair')}"):
            begin(batch)
        st.download_button(
            "Results as CSV",
            lambda: b"".join(export.csv_chunks(queue)),
            f"screening-{batch.id}.csv",
            on_click="ignore",
            icon=DOWNLOAD,
        )
        if st.button("Summary as PDF", icon=DOWNLOAD):
            offer_summary(batch, queue)


def show_batch(batch: Batch) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.container(width="stretch")
        if st.button("Rename"):
            rename(batch)
        if st.button("All screenings", icon=":material/arrow_back:"):
            choose(None)
    state, current, active = batch.state(), batch.is_current(), background.is_active(batch)
    title.markdown(f"**{plain(state.title)}**")
    if active:
        show_progress(batch, batch.revision())
    elif state.error:
        st.error(plain(state.error))
    rate_key = f"miss_rate/{batch.id}"
    queue = stored_queue(batch, st.session_state.setdefault(rate_key, state.miss_rate))
    if not current:
        with st.container(horizontal=True, vertical_alignment="center"):
            unfinished = "An earlier method began this screening, and its results are not whole."
            st.info(plain(export.earlier_method(queue) if queue else unfinished))
            if st.button("Run again", help="As a new screening. This one is kept."):
                begin(batch_again(batch))
    elif not queue and not active:
        st.info("This screening has no queue yet. Any file that was analysed is not done again.")
        if st.button("Resume", type="primary"):
            begin(batch)
    if not queue:
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        choose_miss_rate(batch, queue.miss_rate, rate_key)
        show_counts(batch, queue, current and not active)
    if current:  # today's validation says nothing about another method
        with right:
            show_plot(workload_plot(batch.model, queue.legend.kinds, queue.miss_rate), "workload")
            st.caption("Measured in validation, on whole pages", help=BASIS)
    show_files(queue)
    show_queue(batch, queue)


st.title("Screening")
batches = list_batches(session.model())
chosen_id = st.query_params.get("screening") or st.session_state.get("screening")
if chosen := [batch for batch in batches if batch.id == chosen_id]:
    st.session_state.screening = chosen_id
    if st.query_params.get("screening") != chosen_id:
        st.query_params["screening"] = chosen[0].id
    show_batch(chosen[0])
else:
    st.caption("Find the few pairs in a pile of documents that deserve an examiner's time.")
    new_screening()
    earlier_screenings(batches)
