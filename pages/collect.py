"""Collect: a writer copies prompts on the pen pad while the app is locked to this screen."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core.errors import InputError
from core.words.edits import page_transcript
from workbench.app import session
from workbench.app.pad import pen_pad
from workbench.app.pickers import paged, remember
from workbench.app.text import attempt, count, heading, plain
from workbench.app.writer_field import ask_writer
from workbench.cases.bench import Bench
from workbench.charts.specimen import page_chart
from workbench.collection import sitting as collect
from workbench.collection.lock import is_locked
from workbench.collection.prompts import (
    MOST_ROUNDS,
    SIGNINGS,
    prompt_lines,
    prompt_sheet,
    rounds_needed,
)
from workbench.collection.rounds import SOURCE


def show_prompt(sitting: collect.Sitting) -> None:
    number, total = collect.line_on_pad(), len(sitting.prompts)
    if number >= total:
        st.success("That was the last line. Thank you. Please hand the device to the examiner.")
        return
    told = f"Line {number + 1} of {total}. Copy it in your usual handwriting."
    st.progress(
        number / total, f"Signature {number + 1} of {total}." if sitting.signature else told
    )
    if take := pen_pad(
        f"collect-{number}-{len(sitting.reopened)}",
        "Next",
        sitting.prompts[number],
        draft=collect.draft_of(number),
        keep_draft=partial(collect.keep_draft, number),
    ):
        collect.keep_take(number, take)
        st.rerun()


def offer_going_back(sitting: collect.Sitting) -> None:
    last = collect.line_on_pad() - 1
    if collect.may_reopen(sitting, last) and st.button(
        f"Go back to line {last + 1}", icon=":material/undo:"
    ):
        collect.reopen(last)
        st.rerun()


def ask_pin() -> None:
    with st.popover("Examiner", icon=":material/lock:"), st.form("pin", True, border=False):
        pin = st.text_input("PIN", type="password", autocomplete="off")
        if st.form_submit_button("End the sitting"):
            with attempt():
                st.session_state.saved_sitting = collect.unlock(pin)
                st.rerun()


def offer_unsaved(sitting: collect.Sitting) -> None:
    st.warning(f"The sitting of {plain(sitting.writer)} is not yet in its case.")
    with st.container(horizontal=True):
        saving = st.button("Save it to its case", type="primary")
        with st.popover("Discard it"):
            if st.button(f"Delete this writing by {plain(sitting.writer)} for good"):
                collect.discard()
                st.rerun()
    if saving:
        session.choose_case(sitting.case_id)
        st.session_state.saved_sitting = collect.save()
        st.rerun()


def show_saved(saved: collect.Saved) -> None:
    if not saved.labels:
        st.warning("Nothing was written in this sitting, so nothing was added to the case.")
        return
    whole = saved.written == saved.asked and not saved.unfinished
    said = f"Saved {saved.written} of {count(saved.asked, 'line')} as {', '.join(saved.labels)}."
    if saved.unfinished:
        said += f" Left on the pad, and perhaps unfinished: {count(saved.unfinished, 'line')}."
    (st.success if whole else st.warning)(said)


def offer_questioned(bench: Bench) -> None:
    """Hidden until asked for, since the writer may be sitting beside the examiner."""
    if bench.case.questioned and st.toggle(
        "Show the questioned writing. The writer must not see it."
    ):
        with session.progress() as report:
            specimens = bench.specimens(bench.case.questioned, report)
        pages = [
            (specimen, n) for specimen in specimens for n in range(len(specimen.document.pages))
        ]
        for specimen, page in paged(pages, 1, "questioned pages"):
            st.image(page_chart(specimen, page, (640, 330)))


def transcript_of(bench: Bench, labels: list[str]) -> str:
    pages = (
        page_transcript(bench.case.edits(label), number)
        for label in labels
        for number in bench.page_numbers(label)
    )
    return "\n".join(filter(None, pages))


def asks_for_signatures(bench: Bench) -> bool:
    case = bench.case
    kinds = set(map(case.is_signature, case.questioned)) or {
        case.details.examined_as == "signature"
    }
    return kinds.pop() if len(kinds) == 1 else st.toggle("Collect signatures, and not text")


def ask_text(suggested: str) -> tuple[str, int]:
    text = st.text_area(
        "Text to dictate",
        suggested,
        height=140,
        placeholder="Type what the questioned writing says.",
    )
    rounds = st.number_input(
        "Rounds",
        1,
        MOST_ROUNDS,
        rounds_needed(text) if text.strip() else 3,
        help="How often the text is written. The suggestion gives the word tests enough repeats.",
        width=160,
    )
    if text.strip():
        with attempt():
            st.caption(f"{count(len(prompt_lines(text)) * rounds, 'line')} to write in all.")
            sheet = st.cache_data(max_entries=4, show_spinner=False)(prompt_sheet)(text, rounds)
            st.download_button(
                "Sheet for paper", sheet, "writing-sheet.pdf", icon=":material/print:"
            )
    return text, rounds


def set_up() -> None:
    bench = session.current_bench()
    case = bench.case
    labels = [k for k, held in case.exhibits.items() if held.facts.source.startswith(SOURCE)]
    questioned_text = transcript_of(bench, case.questioned)
    signature = asks_for_signatures(bench)
    if labels:
        st.caption(f"Writing from the pen pad is in the case as {', '.join(labels)}.")
        with header:
            if signature:
                session.next_step("signatures", "Check the signatures")
            elif case.questioned and not questioned_text:
                on_questioned = partial(remember, case, "exhibit", case.questioned[0])
                session.next_step("words", "Name the questioned words", before=on_questioned)
            else:
                session.next_step("comparison", "Compare")
    left, right = st.columns([3, 2], gap="large")
    with left:
        offer_questioned(bench)
        if signature:
            text, rounds = "", st.number_input("Signatures", 3, 20, SIGNINGS, width=160)
        else:
            text, rounds = ask_text(questioned_text or transcript_of(bench, labels[:1]))
    box = right.container(border=True)
    with box:
        writer = ask_writer(case, f"sitter/{case.id}")
    with box.form("sitting", border=False):
        pin = st.text_input("PIN", type="password", autocomplete="off")
        again = st.text_input("PIN again", type="password", autocomplete="off")
        st.caption("Until this PIN is entered, every tab of the app shows only the pen pad.")
        if st.form_submit_button("Lock and start", type="primary", icon=":material/lock:"):
            with attempt():
                if pin != again:
                    raise InputError("The two PINs differ. Type them again.")
                collect.start(bench.file, writer, text, rounds, pin, signature)
                st.rerun()


if is_locked():
    # While locked, this screen answers at any address. At its own, it is still there afterwards.
    if not st.session_state.get("at_sitting"):
        with suppress(InputError):
            if under_way := collect.current_sitting():
                session.choose_case(under_way.case_id)
        st.session_state.at_sitting = True
        st.switch_page(st.Page(session.screen_path("collect"), url_path="collect"))
    # An emptied sidebar lingers until the next run, and then the pad would move under the pen.
    st.html("<style>[data-testid=stSidebar] { display: none; }</style>")
    controls = st.container(horizontal=True)  # above the pad, where a writing hand does not rest
    with controls:
        ask_pin()
    with attempt():
        if under_way := collect.current_sitting():
            with controls:
                offer_going_back(under_way)
            show_prompt(under_way)
else:
    st.session_state.at_sitting = False
    header = heading("Collect")
    st.caption("Have a writer sign or copy a text, with a pen on this machine or on paper.")
    if unsaved := collect.current_sitting():
        offer_unsaved(unsaved)
    else:
        with st.container():
            saved = st.session_state.get("saved_sitting")
            if saved and saved.case_id == st.session_state.get("case_id"):
                show_saved(saved)
        set_up()
