"""What a case's report says of its exhibits and of its log."""

from collections.abc import Sequence
from typing import Any

from core.document import PageSetup
from core.words.edits import page_scale, page_setup
from workbench.cases import records
from workbench.cases.case import Case
from workbench.cases.changes import vain_undos
from workbench.cases.groups import all_groups, as_group
from workbench.cases.log import Entry
from workbench.cases.wording import describe, run_ratio
from workbench.charts.specimen import Specimen
from workbench.report.content import Listed, Rows
from workbench.report.render import moment
from workbench.report.wording import Wording, numbered_term
from workbench.results.finding import NO_RESULT, held_text

_REFILING = (
    records.Withdrawn,
    records.Restored,
    records.Reassigned,
    records.WriterRenamed,
    records.Divided,
    records.PartsMerged,
)
_NO_CHANGE = records.ReportIssued, records.ReviewStarted, records.ReviewEnded
MOST_EDITS_NAMED = 5  # among the changes since a report; the record lists them all


def listed(case: Case, specimen: Specimen) -> Listed:
    held, edits = case.exhibits[specimen.label], case.edits(specimen.label)
    facts = held.facts
    setups = {page.number: page_setup(edits, page.number) for page in specimen.document.pages}
    return Listed(
        specimen,
        held.file_name,
        held.role.capitalize(),
        {
            "Part": facts.content,
            "Writer": facts.writer,
            "Obtained": facts.obtained.capitalize() if held.role == "reference" else "",
            "Form": facts.form.capitalize(),
            "Source": facts.source,
            "Dated": facts.dated,
            "Suitability": facts.suitability,
        },
        scale_set_by_hand=any(page_scale(edits, number) for number in setups),
        setups={number: setup for number, setup in setups.items() if setup != PageSetup()},
        part_of=case.whole_of(held.label).label if held.id.part else "",
    )


def history(case: Case, wording: Wording) -> dict[str, Rows]:
    def told(column: str, entries: Sequence[Entry[Any]]) -> Rows:
        return [_stamp(entry) | {column: describe(case, entry)} for entry in entries]

    reported = {
        entry.number for pair in case.pairs for entry in case.on_pair(records.Opinion, *pair)
    }
    groups = all_groups(case)
    reported |= {
        e.number
        for e in case.entries(records.Opinion)
        if e.record.together and as_group(case, e.record.group) in groups
    }
    unreported = [entry for entry in case.entries(records.Opinion) if entry.number not in reported]
    return {
        "Every comparison that was run": [
            _stamp(entry)
            | {
                "Compared": f"{run.questioned} with {', '.join(run.references)}",
                "log₁₀ LR": run_ratio(run),
                "Unrelated writers": "–" if run.abstained else run.population or "the model's",
                "Suggestion": NO_RESULT
                if run.abstained
                else numbered_term(run.level, wording) + held_text(run.held_by),
            }
            for entry in case.entries(records.Run)
            for run in [entry.record]
        ],
        "Every comparison of the questioned exhibits with each other": told(
            "Run", case.entries(records.Linked)
        ),
        "Rulings against the software's doubts": told("Ruling", case.entries(records.Ruled)),
        "Observations": [
            _stamp(entry) | {"Observation": f"{entry.record.exhibit}: {entry.record.text}"}
            for entry in case.entries(records.Observation)
        ],
        "Edits that stand": [
            _stamp(entry) | {"Edit": f"{', '.join(entry.record.edits)}: {entry.record.summary}"}
            for entry in case.standing_edits
        ],
        "Undos that were logged and did not happen": told("Undo", vain_undos(case)),
        "Changes to exhibits and writers": told(
            "Change", [entry for entry in case.log if isinstance(entry.record, _REFILING)]
        ),
        "Opinions on exhibits since withdrawn, divided or moved": told("Opinion", unreported),
    }


def changes_since(case: Case, number: int) -> list[str]:
    """A sentence for each thing done after this entry."""
    later = [entry for entry in case.log[number:] if not isinstance(entry.record, _NO_CHANGE)]
    edits = [e.number for e in later if isinstance(e.record, records.Edited | records.Undone)]
    charted = {
        e.record.chart: e.record.title for e in later if isinstance(e.record, records.Charted)
    }
    later = [entry for entry in later if not isinstance(entry.record, records.Charted)]
    counted = [f"Changed the chart “{title}”." for title in charted.values()]
    if len(edits) > MOST_EDITS_NAMED:
        later = [entry for entry in later if entry.number not in edits]
        counted += [f"Made or took back {len(edits)} edits of the exhibits."]
    return [*counted, *(f"{_first_line(describe(case, entry))}." for entry in later)]


def _first_line(text: str) -> str:
    return text.partition("\n")[0].rstrip(". ")


def _stamp(entry: Entry[Any]) -> dict[str, str]:
    return {"Entry": str(entry.number), "When": moment(entry.at), "By": entry.by}
