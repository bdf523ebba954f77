"""Screening: many pairs in, a ranked review queue out."""

from pathlib import Path

import streamlit as st

from core.evidence.miss_rate import DEFAULT_MISS_RATE, OFFERED_MISS_RATES, miss_rate_text
from workbench.app import session
from workbench.app.pickers import paged
from workbench.app.piles import ask_for_pile
from workbench.app.text import attempt, bullets, count, paragraph, plain
from workbench.cases.records import Details
from workbench.screening import background, export
from workbench.screening.batch import Batch, batch_for, list_batches
from workbench.screening.queue import Queue, current_queue
from workbench.screening.request import each_with_each
from workbench.screening.run import ANALYSING, batch_of_paths, compare_now, waiting_pairs

ROWS_A_PAGE = 15
WIDTHS = 0.6, 2.4, 2.4, 0.9, 2, 1.5, 1.7


def begin(batch: Batch) -> None:
    background.start(batch, DEFAULT_MISS_RATE, "referred")
    st.query_params["screening"] = batch.id
    st.rerun()


def new_screening() -> None:
    piles, pair_list = st.tabs(["Each with each", "Pair list"])
    with piles:
        left, right = st.columns(2)
        with left:
            questioned = ask_for_pile("Questioned documents", "questioned")
        with right:
            references = ask_for_pile("Reference documents", "references")
        if st.button("Start screening", type="primary", disabled=not (questioned and references)):
            with attempt(), st.spinner("Listing the files"):
                request = each_with_each(questioned.sources(), references.sources())
                title = f"{questioned.title} against {references.title}"
                uploads = questioned.uploads | references.uploads
                begin(batch_for(request, title, session.model(), uploads))
    with pair_list:
        path = st.text_input(
            "Path of a pair list on this machine",
            help="A CSV file with the columns `questioned` and `reference`. "
            "Its paths are absolute, or relative to the list.",
        ).strip(' "')
        if st.button("Screen the list", type="primary", disabled=not path):
            with attempt(), st.spinner("Listing the files"):
                begin(batch_of_paths(Path(path).expanduser(), None, session.model()))


def earlier_screenings(batches: list[Batch]) -> None:
    if batches:
        st.subheader("Earlier screenings")
    for batch in batches:
        with attempt(), st.container(border=True, horizontal=True, vertical_alignment="center"):
            if batch.fact("title") is None:
                continue
            started = batch.fact("started")[:16].replace("T", " ")
            st.markdown(f"**{plain(batch.fact('title'))}**", width="stretch")
            st.caption(f"{count(batch.fact('pairs'), 'pair')} · {started}", width="content")
            if st.button("Open", key=f"open/{batch.id}"):
                st.query_params["screening"] = batch.id
                st.rerun()
            with st.popover("Delete"):
                st.write("This deletes the results and any uploaded copies. Cases are kept.")
                if st.button("Delete for good", key=f"delete/{batch.id}"):
                    batch.remove()
                    session.done("Screening deleted")


@st.fragment(run_every=1)
def show_progress(batch: Batch, had_queue: bool, tested: int) -> None:
    if not background.is_active(batch) or batch.is_analysed() != had_queue:
        st.rerun()
    stage, done, total = batch.fact("progress") or (ANALYSING, 0, 0)
    with st.container(horizontal=True, vertical_alignment="center"):
        so_far = f"{stage}: {done:,} of {total:,}." if total else "Starting."
        st.progress(done / max(total, 1), f"{so_far} You can close this tab.")
        if had_queue and st.button("Update the queue", disabled=batch.counts()[1] == tested):
            st.rerun()
        st.button("Stop", on_click=background.stop, args=(batch,))


def choose_miss_rate(batch: Batch) -> float:
    chosen = batch.fact("miss_rate")
    return st.select_slider(
        "Tolerated miss rate",
        sorted({*OFFERED_MISS_RATES, chosen}),
        chosen,
        format_func=miss_rate_text,
        key=f"miss_rate/{batch.id}",
        on_change=lambda: batch.note(miss_rate=st.session_state[f"miss_rate/{batch.id}"]),
        help="The share of same-writer pairs, disguised ones included, that may be set aside.",
    )


def show_workload(batch: Batch, active: bool) -> Queue:
    left, right = st.columns([3, 2], gap="large")
    with left:
        queue = current_queue(batch, choose_miss_rate(batch))
        tally = export.tally(queue)
        with st.container(horizontal=True):
            st.metric("Pairs", f"{tally.pairs:,}")
            st.metric("Referred", f"{tally.referred:,}")
            st.metric("Workload saved", f"{tally.set_aside * 1000 // tally.pairs / 10:g}%")
        st.caption(
            f"Style evidence built this queue. The word tests have run on {tally.word_tested:,} "
            f"of its pairs. {export.CAUTIONS[0]}"
        )
        with st.container(horizontal=True):
            waiting = 0 if active else len(waiting_pairs(queue, "referred"))
            if waiting and st.button(f"Run the word tests on {count(waiting, 'pair')}"):
                background.start(batch, queue.miss_rate, "referred")
                st.rerun()
            for label, name, content in (
                ("Results as CSV", "csv", lambda: b"".join(export.csv_chunks(queue))),
                ("Summary as PDF", "pdf", lambda: export.summary_pdf(batch, queue)),
            ):
                file_name = f"screening-{batch.id}.{name}"
                st.download_button(
                    label, content, file_name, on_click="ignore", icon=":material/download:"
                )
    right.caption("Measured in validation, on whole pages")
    right.image(export.chart(batch, queue), width="stretch")
    return queue


def open_pair(batch: Batch, queue: Queue, pair: int) -> None:
    questioned, reference = queue.sources(pair)
    names = Path(questioned.name).name, Path(reference.name).name
    compare_now(batch, queue, pair)
    session.open_as_case(
        Details(" against ".join(names), picked_by="screening", picked_from=len(queue)),
        (names[0], batch.read(questioned)),
        [(names[1], batch.read(reference))],
        f"Writer of {names[1]}",
    )


def show_queue(batch: Batch, queue: Queue) -> None:
    if queue.problems:
        title = f"{count(len(queue.problems), 'file')} could not be read. Such pairs are referred."
        with st.expander(title, expanded=len(queue.problems) <= 3, icon=":material/warning:"):
            bullets(list(queue.problems.values()))
    referred = int(queue.refer.sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Review queue", width="stretch")
        part = st.segmented_control(
            "Show",
            ["Referred", "Set aside"],
            default="Referred",
            required=True,
            label_visibility="collapsed",
        )
    pairs = queue.order[:referred] if part == "Referred" else queue.order[referred:]
    if not len(pairs):
        paragraph(f"No pair is {part.lower()}.", "muted")
        return
    listing = st.container(gap="xxsmall")
    pairs = pairs[list(paged(range(len(pairs)), ROWS_A_PAGE, f"queue/{part}"))]
    rows = export.table(queue, pairs)
    with listing:
        for column, heading in zip(st.columns(WIDTHS), rows[0], strict=False):
            column.caption(heading)
        for pair, row, result in zip(pairs, rows, queue.rows(pairs), strict=True):
            *columns, last = st.columns(WIDTHS, vertical_alignment="center")
            for column, value in zip(columns, row.values(), strict=True):
                with column:
                    paragraph(value)
            # Keyed by pair, not by place: the queue reorders as word tests finish.
            if last.button(
                "Open as a case",
                key=f"pair/{pair}",
                help=plain(result.note) or None,
                disabled=bool(queue.contents[pair] < 0),
            ):
                with attempt(), st.spinner("Opening the case"):
                    open_pair(batch, queue, pair)


def show_batch(batch: Batch) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(batch.fact('title'))}**", width="stretch")
        if st.button("All screenings", icon=":material/arrow_back:"):
            del st.query_params["screening"]
            st.rerun()
    active, analysed = background.is_active(batch), batch.is_analysed()
    if active:
        show_progress(batch, analysed, batch.counts()[1])
    elif error := batch.fact("error"):
        st.error(plain(error))
    if analysed:
        queue = show_workload(batch, active)
        show_queue(batch, queue)
    elif not active:
        st.info(
            "This screening was stopped, or the model or software has changed since it ran. "
            f"Analysed so far: {count(batch.counts()[0], 'file')}."
        )
        if st.button("Resume", type="primary"):
            background.start(batch, batch.fact("miss_rate") or DEFAULT_MISS_RATE, "referred")
            st.rerun()


st.title("Screening")
batches = list_batches(session.model())
chosen = [batch for batch in batches if batch.id == st.query_params.get("screening")]
if chosen:
    show_batch(chosen[0])
else:
    st.caption("Find the few pairs in a pile of documents that deserve an examiner's time.")
    new_screening()
    earlier_screenings(batches)
