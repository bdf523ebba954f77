"""The doubts that keep the machine from a result, and the examiner's rulings on them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import product

import streamlit as st

from core.errors import InputError
from core.evidence.finding import Finding, Ruling
from workbench.app import session
from workbench.app.editing import page_name
from workbench.app.parts_panel import accept_button, hand_marks
from workbench.app.pickers import pick, remember
from workbench.app.text import attempt, count, moment, paragraph, swatch
from workbench.app.viewer import Mark, show_page
from workbench.cases.bench import Bench
from workbench.cases.changes import standing_rulings
from workbench.cases.records import Ruled, Run
from workbench.cases.wording import RULINGS
from workbench.results.finding import part_rows
from workbench.results.statement import questions


def show_parts(bench: Bench, questioned: str, finding: Finding) -> None:
    """Each hand's result beside the page. The finding must not be stale."""
    st.header(f"The hands in {questioned}")
    hands = [(part.place, part.words) for part in finding.parts]
    left, right = st.columns([3, 2])
    with right, st.container(key="parts"):
        for colour, row in enumerate(part_rows(finding)):
            with st.container(border=True, gap="xxsmall"):
                swatch(colour, f"Hand {row['Hand']}: {row['Where']}")
                paragraph(row["Scale"], "strong")
                if not finding.parts[colour].finding.abstention:
                    paragraph(f"log₁₀ LR {row['log₁₀ LR']}", "muted")
        paragraph(questions([finding]), "muted")
        st.caption(
            "Divide the exhibit to give an opinion on each hand. On the Exhibits screen you can "
            "then move writing from one part to another, or merge two."
        )
        accept_button(bench, questioned, hands)
    with left:
        number = _pick_place(bench, product([questioned], bench.page_numbers(questioned)))[1]
        show_page(
            bench, questioned, number, marks=hand_marks(bench, questioned, number, hands), low=True
        )


def show_disagreeing(bench: Bench, run: Run, finding: Finding) -> None:
    """The reference words that seem to be in another hand. The finding must not be stale."""
    st.header("References that disagree")
    held, rows = bench.case.register.held, defaultdict(list)
    for at in finding.disagreeing:
        label = held[bench.case.id_of(run.references[at.document - 1])].label
        rows[label, bench.page_numbers(label)[at.page]].append(at.word)
    left, right = st.columns([3, 2])
    with left:
        label, number = _pick_place(bench, rows)
        words = bench.page(label, number).words
        show_page(
            bench,
            label,
            number,
            marks=[Mark(words[row].box, colour=1) for row in rows[label, number]],
            low=True,
        )
    with right, st.container(key="disagreeing"):
        for place, odd in rows.items():
            swatch(1, f"{page_name(bench, *place)}: {count(len(odd), 'word')} unlike the rest")
        st.caption(
            "The machine cannot tell which hand is the writer's own. Withdraw what someone else "
            "wrote, give it to another writer or divide it off. If it is all theirs, rule so below."
        )
        session.next_step(
            "exhibits",
            f"Settle {label} on Exhibits",
            primary=False,
            before=lambda: remember(bench.case, "exhibit", label),
        )


def _pick_place(bench: Bench, places: Iterable[tuple[str, int]]) -> tuple[str, int]:
    options = list(places)
    if len(options) == 1:
        return options[0]
    return pick(
        bench.case, "doubted", "Page", options, lambda at: page_name(bench, *at), "collapsed"
    )


def ruling_form(
    bench: Bench, pair: tuple[str, str], ruling: Ruling, then: Callable[[], None]
) -> None:
    with st.container(border=True):
        st.subheader("Overrule this")
        st.write(f"If your examination shows that {RULINGS[ruling]}, say why. The report will too.")
        key = f"ruling/{bench.case.id}/{pair}/{ruling}"
        reason = st.text_area("Your reason", key=key, height=80, persist_state="session").strip()
        if st.button("Record the ruling and compare again"):
            with attempt():
                if not bench.file.by:
                    raise InputError("A ruling needs your name. Type it in the sidebar.")
                bench.file.append(Ruled(*pair, ruling, reason), head=bench.case.head)
                then()


def show_rulings(bench: Bench, pair: tuple[str, str]) -> None:
    for entry in standing_rulings(bench.case, *pair):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                paragraph(f"Ruled that {RULINGS[entry.record.ruling]}", "strong")
                paragraph(entry.record.reason)
                paragraph(f"{entry.by}, {moment(entry.at)}", "muted")
            lifting = st.button("Take the ruling back", key=f"lift/{entry.number}")
        if lifting:
            with attempt():
                bench.file.append(Ruled(*pair, entry.record.ruling, "", holds=False))
                session.done("The ruling was taken back")
