"""Dividing an exhibit into parts, by the examiner's regions or by the hands that were found."""

from collections.abc import Sequence
from string import ascii_lowercase

import streamlit as st

from core.area import Area
from core.evidence.compare import part_label
from workbench.app import session
from workbench.app.exhibit_facts import reassign
from workbench.app.pickers import remember
from workbench.app.text import attempt, count, paragraph, swatch
from workbench.app.viewer import Mark
from workbench.cases.bench import Bench
from workbench.cases.changes import rulings
from workbench.cases.division import Hand, divide_by_hands, free_letters, parts_of_words
from workbench.cases.records import Divided, PartsMerged, Region
from workbench.cases.register import FIRST_PART, Held

PAGES_SEARCHED = 4


def hand_marks(bench: Bench, label: str, number: int, hands: Sequence[Hand]) -> list[Mark]:
    """One page's words in the colours of their hands."""
    numbers, words = bench.page_numbers(label), bench.page(label, number).words
    return [
        Mark(
            words[at.word].box,
            colour=colour,
            tag=f"hand {part_label(colour)}" if first else "",
        )
        for colour, (_, places) in enumerate(hands)
        for first, at in _firsts([at for at in places if numbers[at.page] == number])
    ]


def part_marks(bench: Bench, label: str, number: int) -> list[Mark]:
    """One page's words in the colours of their parts."""
    page = bench.whole_page(label, number)
    letters = parts_of_words(page, bench.case.regions(label, number))
    return [
        Mark(word.box, colour=_colour(part), tag=part.label if first else "")
        for part in bench.case.parts(label)
        for first, word in _firsts(
            [
                w
                for w, of in zip(page.words, letters, strict=True)
                if of == part.id.part and not w.excluded
            ]
        )
    ]


def _firsts[T](items: Sequence[T]) -> list[tuple[bool, T]]:
    return [(place == 0, item) for place, item in enumerate(items)]


def _colour(part: Held) -> int:
    return ascii_lowercase.index(part.id.part)


def accept_button(bench: Bench, label: str, hands: Sequence[Hand]) -> None:
    if st.button(f"Divide {label} as proposed", type="primary", icon=":material/call_split:"):
        with attempt():
            (document,) = bench.documents([label])
            wholes = [bench.whole_page(label, page.number) for page in document.pages]
            record = divide_by_hands(bench.case, label, wholes, hands)
            bench.file.append(record, head=bench.case.head)
            _show_parts_of(bench, label)


def proposal(bench: Bench, label: str) -> list[Hand]:
    """The hands that the machine finds. A long file is not analysed unasked."""
    case = bench.case
    if len(bench.page_numbers(label)) > PAGES_SEARCHED and not st.session_state.get(
        _asked(bench, label)
    ):
        return []
    if any(rulings(case, *pair).one_hand for pair in case.pairs if pair[0] == label):
        return []
    with session.progress() as report:
        return bench.hands(label, report)


def _asked(bench: Bench, label: str) -> str:
    return f"hands/{bench.case.id}/{bench.case.id_of(label)}"


def parts_panel(bench: Bench, held: Held, hands: Sequence[Hand]) -> None:
    case = bench.case
    if hands:
        with st.container(border=True, gap="xsmall", key="proposal"):
            paragraph(f"The machine finds {len(hands)} hands", "strong")
            for colour, (place, words) in enumerate(hands):
                swatch(colour, f"Hand {part_label(colour)}: {place} ({count(len(words), 'word')})")
            if not case.reviewer:
                accept_button(bench, held.label, hands)
    elif len(bench.page_numbers(held.label)) > PAGES_SEARCHED:
        key = _asked(bench, held.label)
        if st.session_state.get(key):
            st.caption("The machine has no division to propose.")
        else:
            st.button(
                "Look for several hands", on_click=st.session_state.update, args=({key: True},)
            )
    parts = case.parts(held.label)
    for part in parts:
        with st.container(border=True, gap="xxsmall", key=f"part/{part.label}"):
            _show_part(bench, part, parts)
    if case.reviewer:
        return
    st.caption(
        "Each part is compared and reported by itself, with its own side and writer. Choose "
        "**Part** above the page, and drag a box around writing to give it to a new part or to "
        "another."
    )
    if held.page_count > 1 and st.button("Give whole pages to a part"):
        give_region(bench, held.label, None, None)


def _show_part(bench: Bench, part: Held, parts: list[Held]) -> None:
    whose = "withdrawn" if part.withdrawn else part.facts.writer or "questioned"
    swatch(_colour(part), f"{part.label} · {whose}")
    if part.facts.content:
        paragraph(part.facts.content, "muted")
    if part.withdrawn or bench.case.reviewer:
        return
    others = {other.label: other for other in parts if other != part and not other.withdrawn}
    with st.container(horizontal=True, gap="small"):
        if st.button("Side or writer", key=f"side/{part.label}", type="tertiary"):
            reassign(bench, part)
        key = f"merge/{part.label}/{bench.case.head}"
        chosen = (
            st.menu_button("Merge with", list(others), key=key, type="tertiary") if others else None
        )
    if chosen:
        into, merged = sorted((part, others[chosen]), key=lambda each: each.id)
        with attempt():
            bench.file.append(PartsMerged(merged.label, into.label), head=bench.case.head)
            whole = bench.case.whole_of(part.label).label
            remember(bench.case, "exhibit", into.label if parts[2:] else whole)
            session.done(
                f"{merged.label} was merged into {into.label}"
                if parts[2:]
                else f"{whole} is whole again"
            )


@st.dialog("Give writing to a part")
def give_region(bench: Bench, label: str, number: int | None, area: Area | None) -> None:
    """With no page, the examiner chooses whole pages."""
    case, whole = bench.case, bench.case.whole_of(label)
    parts = {part.id.part: part.label for part in case.parts(label) if not part.withdrawn}
    new = free_letters(case, label)[:1]
    with st.form("region", border=False):
        if number is None:
            every = range(whole.page_count)
            pages = st.multiselect("Pages", every, format_func=lambda n: str(n + 1))
        else:
            pages = [number]
        letter = st.radio(
            "Give it to",
            [*new, *parts],
            format_func=lambda each: parts.get(each) or f"A new part, {whole.label}{each}",
        )
        content = st.text_input("What a new part is", placeholder="Such as: the added line").strip()
        if not parts:
            st.caption(f"The rest of the writing becomes {whole.label}{FIRST_PART}.")
        giving = st.form_submit_button("Divide the exhibit", type="primary")
    if giving:
        with attempt():
            regions = tuple(Region(letter, page, area) for page in pages)
            contents = {letter: content} if letter in new else {}
            bench.file.append(Divided(label, regions, contents), head=case.head)
            _show_parts_of(bench, label)


def _show_parts_of(bench: Bench, label: str) -> None:
    case = bench.file.read()
    labels = [part.label for part in case.parts(label)]
    for picker in ("exhibit", "questioned"):
        remember(case, picker, label if label in labels else labels[0])
    session.done(f"{case.whole_of(label).label} is divided into {', '.join(labels)}")
