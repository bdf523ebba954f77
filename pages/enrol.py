"""Enrol: record a writer's letters or words for verification."""

import streamlit as st

from workbench.app import session
from workbench.app.pad import pen_pad
from workbench.app.text import attempt, moment, paragraph, plain
from workbench.verification import challenges, enrolments

TEXTS = {"Letters": enrolments.ALPHABET, "Words": enrolments.WORDS}


def show_pad(writer: str, text: str, rows: list[list[str]]) -> None:
    total = len(enrolments.rows_to_write(text, {}))
    number = total - len(rows)
    st.progress(number / total, f"Row {number + 1} of {total}. Write each once, in its own box.")
    with attempt():
        if take := pen_pad(
            f"enrol-{writer.encode().hex()}-{len(text)}-{number}", "Next", boxes=rows[0]
        ):
            enrolments.enrol_takes(writer, zip(rows[0], take.by_box(rows[0]), strict=True))
            st.rerun()


def show_enrolled(writer: str) -> None:
    table = challenges.discriminating_power(writer)
    st.success(f"{plain(writer)} is enrolled.")
    session.next_step("verify", "Verify")
    st.subheader("Discriminating power")
    st.caption("How well each letter or word tells this writer from the others, from 0 to 0.9.")
    mean = table.power.mean(axis=1)
    order = (-mean).argsort(kind="stable")
    st.dataframe(
        {
            "Written": [table.primitives[row] for row in order],
            "Mean power": mean[order],
            "Least power": table.power.min(axis=1)[order],
            "Hardest to tell from": [table.rivals[table.power[row].argmin()] for row in order],
        },
        column_config=dict.fromkeys(
            ("Mean power", "Least power"),
            st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1),
        ),
        hide_index=True,
        height=280,
    )


def show_adaptations(writer: str) -> None:
    adapted = [response for response in challenges.accepted_responses(writer) if response.adapted]
    if adapted:
        st.subheader("Responses added to the enrolment")
    for response in adapted:
        with st.container(horizontal=True, vertical_alignment="center"):
            paragraph(f"{moment(response.answered)} · {response.text}")
            if st.button("Take out", key=response.id):
                challenges.adapt(response.id, undo=True)
                session.done("The response is no longer part of the enrolment.")


st.title("Enrol")
st.caption("For low-security checks of a willing writer. It has no part in a forensic comparison.")
everyone = enrolments.take_counts()
left, right = st.columns([3, 1], vertical_alignment="bottom")
name = left.selectbox(
    "Writer",
    list(everyone),
    index=None,
    key="enrolling",
    accept_new_options=True,
    placeholder="Type a new name, or choose a writer",
)
if name:
    writer = enrolments.writer_name(name)
    counts = everyone.get(writer, {})
    if counts:
        begun = next((text for text in TEXTS.values() if counts.keys() <= set(text.split())), "")
        with right.popover("Remove this writer", width="stretch"):
            if st.button(f"Delete all writing by {plain(writer)} for good"):
                enrolments.remove_writer(writer)
                del st.session_state.enrolling
                session.done(f"Removed {writer}.")
    else:
        advice = "Letters give more varied challenges. Words suit a writer who joins letters."
        begun = TEXTS[right.radio("Enrol with", list(TEXTS), horizontal=True, help=advice)]
    if begun and (remaining := enrolments.rows_to_write(begun, counts)):
        show_pad(writer, begun, remaining)
    else:
        st.session_state.claimed = writer
        with attempt():
            show_enrolled(writer)
        show_adaptations(writer)
