"""A screening's review queue on the screen, open at the place where it was left."""

import streamlit as st

from core.errors import InputError
from workbench.app import session
from workbench.app.text import attempt, bullets, count, paragraph, plain
from workbench.screening import export
from workbench.screening.batch import Batch
from workbench.screening.opening import case_of_pair, opened_case
from workbench.screening.queue import Queue

ROWS_A_PAGE = 15
WIDTHS = 0.7, 2.2, 2.2, 1.4, 2, 1.5, 1.8
PARTS = "Referred", "Set aside"


def keep(batch: Batch, **choices: object) -> None:
    """Save the examiner's choices. They hold in this tab even if the disk refuses them."""
    try:
        batch.note(**choices)
    except InputError as error:
        st.toast(plain(error), icon=":material/error:")


def show_files(queue: Queue) -> None:
    if queue.problems:
        title = f"{count(len(queue.problems), 'file')} could not be analysed."
        with st.expander(
            f"{title} Such pairs are referred.", len(queue.problems) <= 3, icon=":material/warning:"
        ):
            bullets(list(queue.problems.values()))
    if duplicates := export.duplicates(queue):
        title = f"{count(len(duplicates), 'set')} of duplicate files. {export.DUPLICATES}"
        with st.expander(title, len(duplicates) <= 3, icon=":material/file_copy:"):
            bullets(duplicates)


def show_queue(batch: Batch, queue: Queue) -> None:
    state, referred = batch.state(), int(queue.refer.sum())
    part_key = f"part/{batch.id}"
    st.session_state.setdefault(part_key, PARTS[state.showing_set_aside])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Review queue", width="stretch")
        st.segmented_control(
            "Show",
            PARTS,
            required=True,
            label_visibility="collapsed",
            key=part_key,
            on_change=lambda: keep(
                batch, showing_set_aside=st.session_state[part_key] != PARTS[0], queue_page=1
            ),
        )
    part = st.session_state[part_key]
    pairs = queue.order[:referred] if part == PARTS[0] else queue.order[referred:]
    if not len(pairs):
        paragraph(f"No pair is {part.lower()}.", "muted")
        return
    listing = st.container(gap="xxsmall")
    page = _turn_to(batch, state.queue_page, -(-len(pairs) // ROWS_A_PAGE), part)
    pairs = pairs[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]
    rows = export.table(queue, pairs)
    st.caption(export.ON_RATIOS)
    with listing:
        for column, heading in zip(st.columns(WIDTHS), rows[0], strict=False):
            column.caption(heading)
        for pair, row, result in zip(pairs, rows, queue.rows(pairs), strict=True):
            *columns, last = st.columns(WIDTHS, vertical_alignment="center")
            for column, value in zip(columns, row.values(), strict=True):
                with column:
                    paragraph(value)
            opened = opened_case(batch, queue, pair)
            # Keyed by pair, not by place: the queue reorders as word tests finish.
            if last.button(
                "Go to its case" if opened else "Open as a case",
                key=f"pair/{batch.id}/{pair}",
                icon=":material/check:" if opened else None,
                help=plain(result.note) or None,
                disabled=bool(queue.contents[pair] < 0),
                width="stretch",
            ):
                with attempt(), st.spinner("Opening the case"):
                    session.choose_case(case_of_pair(batch, queue, pair, session.examiner()))
                    session.go_to("exhibits")


def _turn_to(batch: Batch, kept: int, pages: int, part: str) -> int:
    if pages == 1:
        return 1
    key = f"page/{batch.id}/{part}"
    st.session_state[key] = min(st.session_state.get(key, kept), pages)
    return st.pagination(
        pages, key=key, on_change=lambda: keep(batch, queue_page=st.session_state[key])
    )
