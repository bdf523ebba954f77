"""Whole cases, from upload to report, as an examiner does them."""

import json
import re
from pathlib import Path

import pypdfium2
import pytest

from workbench.cases.records import Run
from workbench.cases.store import list_cases
from workbench.report.laboratory import Laboratory, save_laboratory
from workbench.results.finding import level_text, log_lr_text

expect = pytest.importorskip("playwright.sync_api").expect

SAMPLE = Path(__file__).parents[2] / "sample_cases" / "1-same-writer"


@pytest.fixture
def writing():
    """A scan and pen references: real ones where the corpus is there, and else synthetic."""
    dual = SAMPLE.parents[2] / "shared" / "corpus" / "dual"
    if dual.is_dir():
        return dual / "1_normal.jpg", [dual / "1_slow.csv.gz", dual / "1_fast.csv.gz"]
    return SAMPLE / "questioned.png", sorted(SAMPLE.glob("reference-*"))[:2]


def start_case(tab, scan, references):
    tab.visit()
    tab.fill("Examiner", "Examiner 1")
    tab.click("New case")
    tab.fill("Title", "A disputed form")
    tab.click("Start the case")
    zones = tab.page.get_by_test_id("stFileUploader")
    tab.upload(scan, within=zones.first)
    tab.upload(*references, within=zones.last)
    expect(zones.last).to_contain_text(references[-1].name[-6:])
    tab.click("Add to the case")
    expect(tab.main.get_by_text(re.compile(r"\d+ words in"))).to_be_visible()
    return list_cases()[0]


def evidence(tab):
    rows = tab.page.locator(".st-key-evidence tbody tr")
    expect(rows).to_have_count(4)
    return [row.locator("td").all_inner_texts() for row in rows.all()]


def test_a_case_reaches_the_command_lines_result_and_survives_a_restart(
    tab, app, writing, run_workbench
):
    scan, references = writing
    file = start_case(tab, scan, references)
    tab.click("Check the words")
    tab.click("Examine side by side")
    tab.click("Go to the comparison")
    expect(tab.main).to_contain_text("has not been compared")
    assert "Kolmogorov" not in tab.main.inner_text() and not file.read().entries(Run)
    tab.click("Run the comparison")
    ks, kl, _, combined = shown = evidence(tab)

    result = json.loads(run_workbench("compare", scan, *references, "--json").stdout)
    assert ks[1] == f"D = {result['ks']['statistic']:.3f}"
    assert kl[1] == f"{result['kl']['divergence']:.3f} nats"
    lines = result["ks"], result["kl"], result["style"], result
    assert [row[3].split()[-1] for row in shown] == [
        log_lr_text(line["log10_lr"]) for line in lines
    ]
    assert combined[3].startswith(result["at_bound"] or "")
    assert combined[4].startswith(level_text(result["level"]))
    expect(tab.page.locator(".st-key-verdict")).to_contain_text(result["sentence"])
    (run,) = file.read().entries(Run)
    assert (run.by, run.record.log10_lr) == ("Examiner 1", result["log10_lr"])

    head = file.read().head
    app.restart()
    tab.page.reload()
    assert evidence(tab) == shown
    tab.go("Case file")
    expect(tab.main).to_contain_text(head)
    held = file.verify().exhibits.values()
    assert [file.attachment(e.sha256) for e in held] == [
        p.read_bytes() for p in (scan, *references)
    ]

    own = (f"{app.url}/", f"ws://127.0.0.1:{app.port}/", f"blob:{app.url}/", "data:")
    assert len(tab.requests) > 20
    assert [address for address in tab.requests if not address.startswith(own)] == []


def test_a_corrected_case_ends_in_a_report_with_the_screens_numbers(tab, writing):
    file = start_case(tab, *writing)
    tab.go("Comparison")
    tab.click("Run the comparison")
    first = evidence(tab)

    tab.go("Words")
    words = tab.page.locator(".words path:not(.excluded)")
    found = words.count()
    words.nth(1).click(force=True)
    tab.settle()
    words.nth(2).click(force=True, modifiers=["Shift"])
    tab.settle()
    tab.click("Merge")
    expect(words).to_have_count(found - 1)

    tab.go("Comparison")
    expect(tab.main).to_contain_text("This result is stale. Q1 has been edited")
    tab.click("Run again")
    expect(tab.main).not_to_contain_text("stale")
    shown = evidence(tab)
    assert shown != first

    tab.click("Record your opinion")
    tab.main.get_by_text("Strong probability (+3)").click()
    tab.fill("Reasons", "The joins and proportions agree.")
    tab.click("Record the opinion")
    expect(tab.main).to_contain_text("Recorded after the software's comparison")
    save_laboratory(Laboratory(review_required=False))
    tab.click("Go to the report")
    head = file.read().head
    tab.click("Issue the report")
    with tab.page.expect_download() as download:
        tab.click("Download the PDF")

    pdf = pypdfium2.PdfDocument(download.value.path().read_bytes())
    printed = "".join("".join(page.get_textpage().get_text_range().split()) for page in pdf)
    for text in (*map("".join, shown), "The joins and proportions agree.", "Examiner 1", head):
        assert "".join(text.split()) in printed


def test_two_suspects_lead_the_examiner_and_the_reviewer_through_both(tab, sample, pdf_text):
    questioned, reference, *_ = sample("1")
    file = start_case(tab, questioned, [reference])
    tab.click("Add exhibits")
    tab.upload(sample("2")[1], within=tab.page.get_by_test_id("stFileUploader").last)
    expect(tab.page.get_by_text("Say whose writing")).to_be_visible()
    tab.page.get_by_role("textbox", name="Whose writing").fill("Writer B")  # and no Enter
    tab.click("Add to the case")
    tab.go("Comparison")
    tab.click("Run the 2 waiting comparisons")
    tab.go("Report")

    def give(writer, term):
        expect(tab.main).to_contain_text(f"Did {writer} write Q1?")
        tab.main.get_by_text(term).click()
        tab.fill("Reasons", f"Reasons on {writer}.")
        tab.click("Record the opinion")

    for writer, term in ("Writer A", "Probable (+2)"), ("Writer B", "Probably did not (−2)"):
        tab.click(f"Opinion on Q1 and {writer}")
        give(writer, term)
    tab.fill("Reviewer's name", "Examiner 2")
    tab.click("Start a blind review")
    give("Writer B", "Indications did not (−1)")
    tab.click("Opinion on Q1 and Writer A")
    give("Writer A", "Indications (+1)")
    tab.click("End the review")
    tab.click("Go to the report")
    tab.click("Issue the report")
    with tab.page.expect_download() as download:
        tab.click("Download the PDF")

    case = file.read()
    levels = [case.opinions(*p, review)[-1].record.level for p in case.pairs for review in (0, 1)]
    assert levels == [2, 1, -2, -1]
    assert pdf_text(download.value.path().read_bytes()).count("Recorded blind") == 2
