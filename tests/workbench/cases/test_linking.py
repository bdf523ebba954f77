import pytest

from core.errors import InputError
from core.model import load_model
from core.words.edits import Mask
from tests.notes import notes
from workbench.cases.bench import Bench
from workbench.cases.groups import all_groups, group_name
from workbench.cases.linking import Links, run_linking, stale_linking
from workbench.cases.opinions import circumstances, outdated
from workbench.cases.records import Details, Opinion, Withdrawn
from workbench.cases.store import create_case
from workbench.report.case import issue_report


@pytest.fixture(scope="module")
def scans():
    made = notes()
    return [made[f"note-{number}.png"] for number in (1, 2, 5)]


@pytest.fixture
def bench(scans):
    """Gives the case as it then stands. One hand wrote Q1 and Q3, and another Q2."""
    file = create_case(Details("Notes"), "Examiner 1")
    for data in scans:
        file.add_exhibit(data, "note.png", "questioned")
    return lambda: Bench.of(file, load_model())


def test_a_group_needs_an_opinion_and_an_edit_outdates_only_what_it_touches(bench, pdf_text):
    file = bench().file
    file.append(Opinion("Q2", "", -2, "They differ.", together=("Q1",)))
    assert run_linking(bench()).groups == (("Q1", "Q3"),)
    assert Links.of(bench()).alone == ["Q2"]
    assert issue_report(bench(), draft=False).draft
    file.append(Opinion("Q3", "", 2, "They agree.", together=("Q1",)))
    case = file.read()
    assert all_groups(case) == [("Q1", "Q3"), ("Q1", "Q2")]
    notes = [circumstances(case, entry) for entry in case.entries(Opinion)]
    assert [note.split()[1] for note in notes] == ["before", "after"]

    report = issue_report(bench(), draft=False, why_unreviewed="Urgent")
    printed = pdf_text(file.attachment(report.sha256))
    assert not report.draft
    assert "More than one person probably wrote Q1 and Q2." in printed
    assert "placed Q2 in no group" in printed

    file.edit("Masked", {"Q2": [Mask(0, (0, 0, 400, 400))]})
    case = file.read()
    assert [bool(outdated(case, entry)) for entry in case.entries(Opinion)] == [True, False]
    with pytest.raises(InputError, match="Q2 has been edited"):
        issue_report(bench(), draft=True)


def test_a_withdrawn_note_leaves_its_group_and_the_result_stale(bench):
    run_linking(bench())
    bench().file.append(Withdrawn("Q3", "From another case"))
    assert "exhibits have changed" in stale_linking(bench())
    assert Links.of(bench()).alone == ["Q1", "Q2"]


@pytest.mark.parametrize(("writer", "others"), [("", ("Q1",)), ("", ("K1",)), ("A", ("Q2",))])
def test_an_opinion_on_no_true_group_is_refused(bench, writer, others):
    with pytest.raises(InputError):
        bench().file.append(Opinion("Q1", writer, 1, "Reasons", together=others))


def test_a_long_run_of_labels_is_named_as_a_span():
    assert (
        group_name(["K1", "K2", "K3", "K4", "K5", "K7", "K8", "K9a"]) == "K1 to K5, K7, K8 and K9a"
    )
