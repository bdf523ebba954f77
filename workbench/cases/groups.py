"""Questioned exhibits against each other: the groups that the log holds, and opinions on them."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from workbench.cases.case import Case
from workbench.cases.log import Entry
from workbench.cases.records import Linked, Opinion
from workbench.cases.register import ExhibitId

Group = tuple[str, ...]  # labels, in the case's order


def latest_linking(case: Case) -> Linked | None:
    """None too where the case no longer has two questioned exhibits."""
    made = case.entries(Linked)
    return made[-1].record if made and len(case.questioned) > 1 else None


def as_group(case: Case, labels: Iterable[str]) -> Group:
    """Under their present labels. Empty unless all are still questioned exhibits."""
    ids = _ids(case, labels)
    group = tuple(label for label in case.questioned if case.id_of(label) in ids)
    return group if len(group) == len(ids) else ()


def found_groups(case: Case) -> list[Group]:
    linked = latest_linking(case)
    return [now for then in (linked.groups if linked else ()) if (now := as_group(case, then))]


def judged_groups(case: Case, entries: Iterable[Entry[Opinion]]) -> list[Group]:
    groups = (as_group(case, e.record.group) for e in entries if e.record.together)
    return list(dict.fromkeys(filter(None, groups)))


def all_groups(case: Case) -> list[Group]:
    """The machine's, and then any others on which someone has given an opinion."""
    return list(dict.fromkeys([*found_groups(case), *judged_groups(case, case.entries(Opinion))]))


def group_opinions(case: Case, group: Group, review: bool = False) -> list[Entry[Opinion]]:
    """The examiner's opinions on exactly these exhibits, or the reviewers', oldest first."""
    given = (e for e in case.entries(Opinion) if e.record.together and e.record.review == review)
    return [entry for entry in given if _ids(case, entry.record.group) == _ids(case, group)]


def weakest_level(case: Case, linked: Linked, group: Sequence[str]) -> int | None:
    """The lowest level between two of the group; None if that run lacked any of them."""
    ids = _ids(case, group)
    if not ids <= _ids(case, linked.exhibits):
        return None
    pairs = zip(linked.pairs, linked.levels, strict=True)
    return min(level for pair, level in pairs if _ids(case, pair) <= ids)


def group_name(labels: Sequence[str]) -> str:
    """Five or more consecutive labels are given as a span, such as “K1 to K12”."""

    def run_of(placed: tuple[int, str]) -> object:
        place, label = placed
        return (label[0], int(label[1:]) - place) if label[1:].isdecimal() else label

    names: list[str] = []
    for _, placed in groupby(enumerate(labels), run_of):
        run = [label for _, label in placed]
        names += [f"{run[0]} to {run[-1]}"] if len(run) >= 5 else run
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _ids(case: Case, labels: Iterable[str]) -> frozenset[ExhibitId]:
    return frozenset(map(case.id_of, labels))
