"""Verify: a claimed writer answers a generated challenge on the pen pad."""

import streamlit as st

from core.writers.primitives import StrokeDistance
from core.writers.verification import Verdict
from workbench.app import session
from workbench.app.pad import pen_pad
from workbench.app.text import attempt, count, plain, table
from workbench.app.timer import has_rung
from workbench.verification import challenges, enrolments

VERDICT_SHOWN_S = 60
DISTANCES: dict[StrokeDistance, str] = {"dtw": "Time warping", "curvature": "Curvature histograms"}


def show_verdict(issued: challenges.Issued, verdict: Verdict) -> None:
    claim = f"Claimed writer: {plain(issued.writer)}. Challenge: {plain(issued.text)}"
    if verdict.accepted:
        said = "**Accepted.** The response passed every stage."
        st.success(f"{said}  \n{claim}", icon=":material/check:")
    else:
        st.error(f"**Rejected.** {verdict.reason}  \n{claim}", icon=":material/close:")
    table(
        [
            {
                "Stage": number,
                "Compares": ", ".join(stage.primitives),
                "Score": f"{stage.score:.2f}",
                "Limit": f"{stage.threshold:.2f}",
                "Result": "passed" if stage.passed else "failed",
            }
            for number, stage in enumerate(verdict.stages, 1)
        ]
    )
    if verdict.stages:
        st.caption(
            "A lower score is closer to the enrolled writing. It is not a weight of evidence."
        )
    for response in challenges.accepted_responses(issued.writer):
        if response.id == issued.id:
            action = "Take it out of" if response.adapted else "Add this response to"
            if st.button(f"{action} the enrolment"):
                challenges.adapt(issued.id, undo=response.adapted)
                session.done("The enrolment was changed.")


def forget_attempt() -> None:
    st.session_state.pop("attempt", None)


# A verdict is for the person who just wrote. Streamlit drops this key when the screen is left.
if "verifying" not in st.session_state:
    forget_attempt()
st.title("Verify")
st.caption("For low-security checks of a willing writer. It has no part in a forensic comparison.")
ready = [name for name, counts in enrolments.take_counts().items() if enrolments.is_ready(counts)]
if not ready:
    session.dead_end("Nobody is enrolled yet.", "enrol", "Enrol a writer")

who, how, ask = st.columns([3, 2, 2], vertical_alignment="bottom")
claimed = st.session_state.get("claimed")
writer = who.selectbox(
    "Claimed writer",
    ready,
    ready.index(claimed) if claimed in ready else 0,
    key="verifying",
    on_change=forget_attempt,
)
distance = how.selectbox("Stroke distance", list(DISTANCES), format_func=DISTANCES.__getitem__)
if ask.button("New challenge", type="primary", width="stretch"):
    forget_attempt()
    with attempt():
        st.session_state.attempt = challenges.challenge(writer, distance), None

issued, verdict = st.session_state.get("attempt", (None, None))
if issued and issued.writer == writer:
    if verdict:
        show_verdict(issued, verdict)
        st.caption(f"This result is cleared after {VERDICT_SHOWN_S} seconds.")
        if has_rung(f"verdict-{issued.id}", VERDICT_SHOWN_S):
            forget_attempt()
            st.rerun()
    else:
        minutes = count(challenges.LIFETIME_S // 60, "minute")
        how_to = "in separate letters, " if issued.by_letter else ""
        st.markdown(f"Write this {how_to}as you did when you enrolled, within {minutes}.")
        if take := pen_pad(f"verify-{issued.id}", "Verify", issued.text):
            st.session_state.attempt = issued, challenges.respond(issued.id, take.strokes())
            st.rerun()
