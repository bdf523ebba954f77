"""Recording and showing opinions, on a pair or on a group of questioned exhibits."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from core.errors import InputError
from core.evidence.scale import TERMS
from workbench.app import session
from workbench.app.drafts import draft_text
from workbench.app.linking import EACH_OTHER, WRITERS, against_each_other
from workbench.app.pickers import pick_pair, remember
from workbench.app.text import attempt, moment, paragraph, plain
from workbench.cases.case import Case
from workbench.cases.groups import all_groups, group_name, group_opinions, judged_groups
from workbench.cases.log import Entry
from workbench.cases.opinions import circumstances, outdated
from workbench.cases.records import Opinion, ReviewStarted
from workbench.report.laboratory import load_laboratory
from workbench.report.wording import meaning, numbered_term


@dataclass(frozen=True)
class Question:
    """Whether a writer wrote an exhibit, or with `together` whether one person wrote them all."""

    questioned: str
    writer: str = ""
    together: tuple[str, ...] = ()

    @classmethod
    def on(cls, group: Sequence[str]) -> Question:
        return cls(group[0], "", tuple(group[1:]))

    @property
    def group(self) -> tuple[str, ...]:
        return self.questioned, *self.together

    def opinions(self, case: Case, review: bool = False) -> list[Entry[Opinion]]:
        """During a review, only the reviews given in it."""
        if self.together:
            given = group_opinions(case, self.group, review)
        else:
            given = case.opinions(self.questioned, self.writer, review)
        return [entry for entry in given if entry.number > _hidden_until(case)]

    def is_open(self, case: Case) -> bool:
        """Whether whoever has the case has no opinion on it that stands."""
        given = self.opinions(case, bool(case.reviewer))
        return not given or bool(outdated(case, given[-1]))


def _hidden_until(case: Case) -> int:
    return case.entries(ReviewStarted)[-1].number if case.reviewer else 0


def _choice(case: Case) -> str:
    """A reviewer must not find the examiner's choice of exhibits ready made."""
    return f"group/{_hidden_until(case)}"


def questions_of(case: Case) -> list[Question]:
    """A reviewer is told of no group but their own, since a group is itself a result."""
    groups = all_groups(case)
    if case.reviewer:
        own = (entry for entry in case.entries(Opinion) if entry.number > _hidden_until(case))
        groups = judged_groups(case, own)
    return [*(Question(*pair) for pair in case.pairs), *map(Question.on, groups)]


def pick_question(case: Case) -> Question | None:
    """None until two exhibits have been chosen for a group."""
    if not against_each_other(case):
        return Question(*pick_pair(case))
    groups = [each.group for each in questions_of(case) if each.together]
    chosen = st.session_state.get(f"chosen/{case.id}/{_choice(case)}", groups[0] if groups else ())
    st.session_state.group = [label for label in case.questioned if label in chosen]
    group = st.pills(
        "The exhibits that this opinion is about",
        case.questioned,
        selection_mode="multi",
        key="group",
        on_change=lambda: remember(case, _choice(case), st.session_state.group),
    )
    return Question.on(group) if len(group) > 1 else None


def next_question(case: Case, question: Question) -> None:
    """A button that leads to the opinion on it."""

    def choose() -> None:
        remember(case, "against", EACH_OTHER if question.together else WRITERS)
        remember(
            case,
            _choice(case) if question.together else "writer",
            question.writer or question.group,
        )
        remember(case, "questioned", question.questioned)

    about = question.group if question.together else (question.questioned, question.writer)
    session.next_step("opinion", f"Opinion on {plain(group_name(about))}", before=choose)


def opinion_form(case: Case, question: Question) -> None:
    """What is typed here stays through a visit to other screens, and through a change of name."""
    given = question.opinions(case, bool(case.reviewer))
    wording, last = load_laboratory().wording, given[-1] if given else None
    about = [*map(case.id_of, question.group), case.register.writer_ids.get(question.writer)]
    key = f"opinion/{case.id}/{about}/{case.reviewer}/{last and last.number}"
    if f"{key}/record" not in st.session_state:  # they have just come to this screen
        st.session_state[f"{key}/basis"] = len(case.log)
    level = st.radio(
        f"Did one person write {group_name(question.group)}?"
        if question.together
        else f"Did {plain(question.writer)} write {question.questioned}?",
        list(TERMS),
        list(TERMS).index(last.record.level) if last else None,
        lambda step: (
            f"**{numbered_term(step, wording).capitalize()}** :gray[{meaning(step, wording)}]"
        ),
        key=f"{key}/level",
        persist_state="session",
    )
    reasons = draft_text(
        "Reasons",
        f"{key}/reasons",
        130,
        last.record.reasons if last else "",
        "The agreements, differences and limits that you weighed",
    ).strip()
    name = case.reviewer or session.examiner() or st.text_input("Your name").strip()
    action = "Record the revised opinion" if last else "Record the opinion"
    if not st.button(action, type="primary", key=f"{key}/record"):
        return
    basis = st.session_state[f"{key}/basis"]
    st.session_state[f"{key}/basis"] = len(case.log)
    with attempt():
        if level is None:
            raise InputError("Choose a point on the scale.")
        if not name:
            raise InputError("An opinion needs your name.")
        if not case.reviewer:
            session.set_examiner(name)
        same = last and (last.by, last.record.level, last.record.reasons) == (name, level, reasons)
        if last and same and not outdated(case, last):
            session.done("This opinion is recorded already")
        opinion = Opinion(
            question.questioned,
            question.writer,
            level,
            reasons,
            bool(case.reviewer),
            basis,
            wording,
            question.together,
        )
        session.current_bench().file.append(opinion)
        session.done("The opinion was recorded")


def show_opinion(case: Case, entry: Entry[Opinion], stands: bool, note: str = "") -> None:
    opinion = entry.record
    with st.container(border=True, gap="xsmall"):
        term = numbered_term(opinion.level, opinion.wording).capitalize()
        paragraph(term if stands else f"Since revised: {term}", "strong" if stands else "muted")
        if opinion.reasons:
            paragraph(opinion.reasons)
        paragraph(f"{entry.by}, {moment(entry.at)}. {circumstances(case, entry)} {note}", "muted")
        if stands and (change := outdated(case, entry)):
            st.warning(f"{change} It must be recorded again.", icon=":material/history:")
