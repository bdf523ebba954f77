"""Group a pile by likely writer, keep the result, and take it on as a case."""

from collections.abc import Sequence

import streamlit as st

from workbench.app import session
from workbench.app.confirm import confirm_removal
from workbench.app.pickers import paged
from workbench.app.piles import ask_for_pile, picture
from workbench.app.text import bullets, count, moment, show_failure
from workbench.cases.linking import MOST_TO_LINK
from workbench.storage.method import method_version
from workbench.writers.features import FileHand
from workbench.writers.grouping import group_files
from workbench.writers.piles import GroupedPile, keep_pile, kept_piles

GROUPS_A_PAGE = 5
PICTURES, ACROSS = 6, 3  # of one group


def show_grouping() -> None:
    model = session.model()
    with st.form("pile", border=False):
        asked = ask_for_pile("Documents by unknown hands", "pile")
        pressed = st.form_submit_button("Group by likely writer", type="primary")
    if pressed:
        with session.progress() as report:
            found = group_files(asked.sources(), model, asked.read, report)
        keep_pile(asked.title, found, method_version(model), asked.uploads)
    piles, failures = kept_piles()
    for failure in failures:
        show_failure(failure)
    if not piles:
        return
    by_id = {pile.id: pile for pile in piles}
    chosen = st.selectbox(
        "Grouped piles",
        list(by_id),
        format_func=lambda each: f"{by_id[each].title} · {moment(by_id[each].at)}",
        key=f"pile/{piles[0].id}/{len(piles)}",
    )
    _show_pile(by_id[chosen], by_id[chosen].method == method_version(model))


def _show_pile(pile: GroupedPile, current: bool) -> None:
    found = pile.found
    several = [group for group in found.groups if len(group) > 1]
    alone = [group[0] for group in found.groups if len(group) == 1]
    st.subheader(f"{count(len(several), 'group')}, and {count(len(alone), 'document')} alone")
    with st.container(horizontal=True):
        _offer_case(pile, pile.placed, pile.title, "Open the pile as a case")
        st.download_button(
            "Groups as CSV", found.as_csv(), "groups.csv", icon=":material/download:"
        )
        if st.button("Remove", icon=":material/delete:", key=f"remove/{pile.id}"):
            question = f"Remove the groups of “{pile.title}”, and the copies of its uploads?"
            confirm_removal("Remove the pile", question, "Remove it", pile.remove, "Removed")
    st.caption(
        "A group is a lead, not a finding. A disguised hand can fall into another group. "
        f"Each hand of a file counts as a document. A case takes up to {MOST_TO_LINK} documents, "
        "and compares every pair in full."
    )
    if not current:
        st.warning("The method or its model has changed since. Group the pile again to see it.")
    if found.left_out:
        title = f"{count(len(found.left_out), 'document')} could not be placed"
        with st.expander(title, icon=":material/warning:"):
            bullets([reason for _, reason in found.left_out])
    titled = [(f"Group {place}", group) for place, group in enumerate(several, 1)]
    titled += [("Like no other", tuple(alone))] if alone else []
    for title, group in paged(titled, GROUPS_A_PAGE, "groups"):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{title}** · {count(len(group), 'document')}", width="stretch")
                _offer_case(pile, group, f"{pile.title}: {title.lower()}", "Open as a case")
            # Another method may number a file's hands otherwise.
            _pictures(pile, group, PICTURES if current else 0)


def _offer_case(pile: GroupedPile, hands: Sequence[FileHand], title: str, label: str) -> None:
    fits = 2 <= len({hand.source.sha256 for hand in hands}) <= MOST_TO_LINK
    if st.button(label, key=f"case/{pile.id}/{title}", disabled=not fits):
        session.choose_case(pile.open_case(hands, title, session.examiner()))
        session.go_to("comparison")


def _pictures(pile: GroupedPile, hands: Sequence[FileHand], most: int) -> None:
    for start in range(0, min(len(hands), most), ACROSS):
        for column, hand in zip(st.columns(ACROSS), hands[start:], strict=False):
            with column:
                picture(hand, pile.read)
    if hands[most:]:
        with st.expander(f"{len(hands) - most:,} not pictured"):
            bullets([hand.name for hand in hands[most:]])
