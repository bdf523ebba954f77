"""The laboratory's profile, which is set once and printed in every report."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.read.text import tidy
from workbench.app import session
from workbench.app.text import attempt, plain, show_failure
from workbench.report.laboratory import Laboratory, load_laboratory, logo_from, save_laboratory
from workbench.report.wording import WORDINGS


def saved_profile() -> Laboratory:
    try:
        return load_laboratory()
    except InputError as error:
        show_failure(error)
        return Laboratory()


def save(field: str, value: object) -> None:
    """One field at a time, so that leaving the screen loses nothing and two tabs do not clash."""
    with attempt():
        save_laboratory(saved_profile().model_copy(update={field: value}))
        st.session_state.notice = "The profile is saved."


def show_saved(key: str, value: object) -> None:
    """Only if it differs, since setting a widget wipes what is being typed into it."""
    if st.session_state.get(key) != value:
        st.session_state[key] = value


def bound(profile: Laboratory, field: str) -> dict[str, Any]:
    """A widget's arguments, to show a field of the profile and to save any change to it."""
    key = f"laboratory/{field}"
    show_saved(key, getattr(profile, field))
    return {"key": key, "on_change": lambda: save(field, st.session_state[key])}


def save_logo(key: str) -> None:
    if upload := st.session_state[key]:
        # An empty box for the next one: a file that replaces another in it can be lost.
        st.session_state.logos = st.session_state.get("logos", 0) + 1
        with attempt():
            save("logo", logo_from(upload.getvalue(), upload.name))


def save_qualifications(name: str, key: str) -> None:
    others = {
        each: text
        for each, text in saved_profile().qualifications.items()
        if each.casefold() != name.casefold()
    }
    text = st.session_state[key].strip()
    save("qualifications", others | ({name: text} if text else {}))


def show_qualifications(profile: Laboratory) -> None:
    st.subheader("Qualifications")
    st.caption(
        "Printed under the signature of the person with that name. To add someone, type their "
        "name as the examiner, in the sidebar. Clear a box to remove them."
    )
    names = (session.examiner(), tidy(profile.authoriser), *profile.qualifications)
    for name in sorted({name.casefold(): name for name in names if name}.values()):
        key = f"laboratory/qualifications/{name}"
        show_saved(key, profile.qualifications_of(name))
        st.text_area(plain(name), key=key, on_change=save_qualifications, args=(name, key))


st.title("Laboratory")
st.caption("Every report made from now on carries this profile. Each change is saved at once.")
profile = saved_profile()
left, right = st.columns(2, gap="large")
with left:
    st.text_input("Name", **bound(profile, "name"))
    st.text_area("Address and contact details", **bound(profile, "address"))
    box = f"logo/{st.session_state.get('logos', 0)}"
    st.file_uploader("Logo", ["png", "jpg", "jpeg"], key=box, on_change=save_logo, args=(box,))
    if profile.logo:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.image(profile.logo, width=120)
            st.button("Remove the logo", on_click=save, args=("logo", b""))
    st.text_input("Who authorises release", **bound(profile, "authoriser"))
    st.toggle(
        "A second examiner must review before a report is issued",
        help="A report can still be issued without, for a reason that is logged and printed.",
        **bound(profile, "review_required"),
    )
    st.radio(
        "Wording of conclusions",
        list(WORDINGS),
        format_func=WORDINGS.__getitem__,
        help="An opinion keeps the wording in which it was given.",
        **bound(profile, "wording"),
    )
with right:
    st.text_area(
        "Method statement",
        height=150,
        placeholder="How your examiners work. The software's own method is always printed.",
        **bound(profile, "method"),
    )
    st.text_area(
        "Declaration",
        height=150,
        placeholder="What the signers declare, in the words that your courts require.",
        **bound(profile, "declaration"),
    )
    show_qualifications(profile)
