"""Notes with no suspect, from a pile to an issued report."""

import json

import pytest

from tests.notes import GROUPS, notes
from workbench.cases.records import Linked, Opinion
from workbench.cases.store import list_cases

expect = pytest.importorskip("playwright.sync_api").expect


def download(tab, name):
    with tab.page.expect_download() as started:
        tab.main.get_by_role("button", name=name).click()
    return started.value.path().read_bytes()


def give(tab, level, reasons):
    tab.main.get_by_text(level, exact=True).click()
    tab.fill("Reasons", reasons)
    tab.click("Record the opinion")


def test_six_notes_by_three_writers_reach_a_report_in_their_groups(tab, app, pdf_text):
    tab.visit("writers")
    tab.fill("Examiner", "Examiner 1")
    tab.turn_to("Group a pile")
    files = [{"name": n, "mimeType": "image/png", "buffer": data} for n, data in notes().items()]
    tab.upload(*files, within=tab.page.locator(".st-key-pile_files"))
    tab.click("Group by likely writer")
    app.restart()
    tab.visit("writers")
    tab.turn_to("Group a pile")
    expect(tab.main).to_contain_text("3 groups, and 0 documents alone")
    tab.click("Open the pile as a case")
    tab.click("Compare each with each")
    expect(tab.page.locator(".st-key-groups")).to_contain_text("3 groups")
    file = list_cases()[0]
    case = file.read()
    names = {label: f"Q{held.file_name[5]}" for label, held in case.exhibits.items()}
    assert list(names) == list(names.values())
    assert case.entries(Linked)[0].record.groups == GROUPS

    tab.click("Record your opinion")
    give(tab, "Probable (+2)", "They agree.")
    for first, second in GROUPS[1:]:
        tab.click(f"Opinion on {first} and {second}")
        give(tab, "Probable (+2)", "They agree too.")

    tab.fill("Reviewer's name", "Examiner 2")
    tab.click("Start a blind review")
    expect(tab.main).to_contain_text("Choose two or more exhibits")
    assert "Opinion on" not in tab.main.inner_text()
    for label in GROUPS[0]:
        tab.click(label)
    give(tab, "Indications (+1)", "Less sure.")
    tab.click("End the review")
    assert [e.record.group for e in file.read().entries(Opinion)] == [*GROUPS, GROUPS[0]]

    tab.go("Report")
    tab.fill("Why it is issued without a review", "Only one group was in doubt.")
    tab.click("Issue the report")
    printed = pdf_text(download(tab, "Download the PDF"))
    assert "DRAFT" not in printed
    for first, second in GROUPS:
        assert f"One person probably wrote {first} and {second}." in printed
    assert "The examiner and the reviewer disagree. Examiner 2 concluded, in a blind" in printed
    exported = json.loads(download(tab, "Results as JSON"))
    assert [tuple(group["exhibits"]) for group in exported["groups"]] == list(GROUPS)
    assert len(exported["links"]) == len(download(tab, "Results as CSV").splitlines()) - 1 == 15
