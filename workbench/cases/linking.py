"""Comparing every questioned exhibit with every other, and reading the result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core.errors import InputError
from core.evidence.compare import compare
from core.evidence.finding import Finding
from core.exhibit import sha256_of
from workbench import __version__
from workbench.cases.bench import Bench
from workbench.cases.changes import difference, weighed
from workbench.cases.findings import dump_finding, load_finding
from workbench.cases.groups import Group, found_groups, group_name, latest_linking
from workbench.cases.records import Linked
from workbench.jobs.progress import Progress, quietly
from workbench.results.finding import ratio_text, suggestion_text
from workbench.storage.method import method_version

MOST_TO_LINK = 30  # every pair gets a full comparison
HOW_GROUPED = (
    "Each exhibit was compared with each other one. Exhibits form a group only if every pair of "
    "them reaches at least the first step of the scale, and a group is as strong as its weakest "
    "pair. Standing apart is no elimination: a disguised hand can fall outside its group. The more "
    "pairs are tried, the likelier it is that one agrees by chance."
)

Link = tuple[tuple[str, str], Finding]  # the first exhibit stood as the questioned one


def run_linking(bench: Bench, progress: Progress = quietly) -> Linked:
    """Compare, and log the result before anyone can see it."""
    case = bench.case
    if not 2 <= len(case.questioned) <= MOST_TO_LINK:
        raise InputError(
            f"From 2 to {MOST_TO_LINK} questioned exhibits can be compared with each other. "
            "Group a larger pile on the Writers screen first."
        )
    if any(map(case.is_signature, case.questioned)):
        raise InputError(
            "Signatures cannot be grouped. Compare each with three or more known ones."
        )
    # In the order of their contents, so that the order in which they were added changes nothing.
    labels = sorted(case.questioned, key=lambda label: case.exhibits[label].sha256)
    documents = dict(zip(labels, bench.documents(labels, progress), strict=True))
    pairs, findings = list(combinations(labels, 2)), []
    for done, (first, second) in enumerate(pairs):
        progress("Comparing each with each", done, len(pairs))
        # The p-values are not kept, so one permutation will do.
        whole = compare(documents[first], [documents[second]], bench.model, permutations=1)
        findings.append(replace(whole, tests=None, matches=(), parts=(), disagreeing=()))
    stored = b"\n".join(map(dump_finding, findings))
    groups = (sorted(each, key=case.questioned.index) for each in _grouped(labels, findings))
    record = Linked(
        exhibits=tuple(labels),
        levels=tuple(finding.level for finding in findings),
        groups=tuple(sorted(map(tuple, groups), key=lambda each: case.questioned.index(each[0]))),
        basis=len(case.log),
        software_version=__version__,
        method=method_version(bench.model),
        findings=sha256_of(stored),
    )
    bench.file.append(record, stored)
    return record


def _grouped(labels: Sequence[str], findings: Sequence[Finding]) -> list[list[str]]:
    """Complete linkage, so that no chain of likenesses joins two exhibits that are not alike."""
    from scipy.cluster.hierarchy import fcluster, linkage

    strengths = np.array([_strength(finding)[1] * (finding.level > 0) for finding in findings])
    numbers = fcluster(linkage(1 / (1 + strengths), "complete"), 0.99, "distance")
    groups = (
        [labels[row] for row in np.flatnonzero(numbers == n).tolist()] for n in np.unique(numbers)
    )
    return [group for group in groups if len(group) > 1]


def _strength(finding: Finding) -> tuple[float, float]:
    return finding.log10_lr, finding.unbounded_log10_lr or 0.0


def stale_linking(bench: Bench) -> str | None:
    """Why the latest run no longer describes the case, as a sentence."""
    case = bench.case
    if not (linked := latest_linking(case)):
        return None
    ids = [case.id_of(label) for label in linked.exhibits]
    change = difference(case, linked.basis, ids, [], weighed)
    if set(ids) != set(map(case.id_of, case.questioned)):
        change = "The questioned exhibits have changed"
    if linked.method != method_version(bench.model):
        change = "The method or its model has changed"
    return change and f"{change} since the questioned exhibits were compared with each other."


@dataclass(frozen=True)
class Links:
    """The latest run, under the exhibits' present labels, and among those still questioned."""

    exhibits: Sequence[str]  # group by group, and then those in none
    groups: Sequence[Group]
    findings: Mapping[tuple[str, str], Finding]

    @classmethod
    def of(cls, bench: Bench) -> Links | None:
        case = bench.case
        if not (linked := latest_linking(case)):
            return None
        standing = {case.id_of(label): label for label in case.questioned}
        now = {label: standing.get(case.id_of(label), "") for label in linked.exhibits}
        lines = bench.file.attachment(linked.findings, "a stored result").split(b"\n")
        findings = {
            (now[first], now[second]): load_finding(line)
            for (first, second), line in zip(linked.pairs, lines, strict=True)
            if now[first] and now[second]
        }
        groups = found_groups(case)
        order = dict.fromkeys([*(label for group in groups for label in group), *case.questioned])
        return cls([label for label in order if label in now.values()], groups, findings)

    @property
    def alone(self) -> list[str]:
        return [label for label in self.exhibits if all(label not in each for each in self.groups)]

    def weakest(self, group: Sequence[str]) -> Link | None:
        """None if the run lacked any of the group."""
        within = self._ranked(group, 2)
        return within[0] if within and set(group) <= set(self.exhibits) else None

    def nearest_outside(self, group: Sequence[str]) -> Link | None:
        weighed = [link for link in self._ranked(group, 1) if not link[1].abstention]
        return weighed[-1] if weighed else None

    def group_rows(self) -> list[dict[str, str]]:
        named = [(f"Group {n}", group) for n, group in enumerate(self.groups, 1)]
        return [
            {
                "Group": name,
                "Exhibits": ", ".join(group),
                "Weakest pair within": _link_text(self.weakest(group)),
                "Strongest pair with another exhibit": _link_text(self.nearest_outside(group)),
            }
            for name, group in [*named, *(("In none", (label,)) for label in self.alone)]
        ]

    def matrix(self, columns: Sequence[str]) -> list[dict[str, str]]:
        """The log10 LR of each exhibit with each of `columns`."""

        def cell(a: str, b: str) -> str:
            finding = self.findings.get((a, b)) or self.findings.get((b, a))
            text = "" if finding is None else "none" if finding.abstention else ratio_text(finding)
            return text.replace("at least", "≥").replace("at most", "≤")

        return [{"log₁₀ LR": a} | {b: cell(a, b) for b in columns} for a in self.exhibits]

    def abstentions(self) -> list[str]:
        """A sentence for each reason why some pairs have no result."""
        pairs: dict[str, list[str]] = {}
        for pair, finding in self.findings.items():
            if finding.abstention:
                pairs.setdefault(finding.abstention, []).append(" against ".join(pair))
        return [
            f"No result for {group_name(named if len(named) < 7 else [*named[:5], 'others'])}. "
            + reason
            for reason, named in pairs.items()
        ]

    def _ranked(self, group: Sequence[str], shared: int) -> list[Link]:
        links = (link for link in self.findings.items() if len({*link[0]} & {*group}) == shared)
        return sorted(links, key=lambda link: _strength(link[1]))


def _link_text(link: Link | None) -> str:
    if link is None:
        return "–"
    pair, finding = link
    return f"{suggestion_text(finding)}\n{' with '.join(pair)}, log₁₀ LR {ratio_text(finding)}"
