"""Synthetic signatures, from the upload or the pad to the report."""

import json
from pathlib import Path

import pytest

import sample_cases
from core.simulation.signatures import pasted, printed_page
from sample_cases.make_signature import FOLDER, save, will
from tests.browser.test_pen_pad import Pad, enter_pin, fitted
from tests.signers import signing
from workbench.cases.records import Details, Facts
from workbench.cases.store import create_case, list_cases

expect = pytest.importorskip("playwright.sync_api").expect

SAMPLE = Path(sample_cases.__file__).with_name(FOLDER)
WILL, KNOWNS = SAMPLE / "will.png", sorted(SAMPLE.glob("known-*"))


def draft(tab):
    tab.go("Report")
    tab.click("Make a draft")
    with tab.page.expect_download() as download:
        tab.click("Download the PDF")
    return download.value.path().read_bytes()


def test_a_will_goes_against_twelve_knowns_through_to_a_report(tab, pdf_text, run_workbench):
    tab.visit()
    tab.fill("Examiner", "Examiner 1")
    tab.click("New case")
    tab.fill("Title", "A disputed will")
    tab.click("Start the case")
    zones = tab.page.get_by_test_id("stFileUploader")
    tab.upload(WILL, within=zones.first)
    tab.upload(*KNOWNS, within=zones.last)
    tab.click("Add to the case")
    expect(tab.main).to_contain_text("Is Q1 a signature?")
    tab.click("Yes, all exhibits are")
    expect(tab.main).to_contain_text("1 signature, boxed in blue")
    tab.click("Check the signatures")
    tab.main.get_by_text("Dates (13 missing)").click()
    tab.page.get_by_label("Date of K7", exact=True).get_by_role("spinbutton").first.click()
    tab.page.keyboard.type("20210304")
    tab.click("Save the dates")
    assert list_cases()[0].read().exhibits["K7"].facts.dated == "2021-03-04"
    tab.click("Compare")
    tab.click("Run the comparison")

    result = json.loads(run_workbench("compare", WILL, *KNOWNS, "--signature", "--json").stdout)
    assert result["level"] == -1
    tab.reload()
    expect(tab.page.locator(".st-key-verdict")).to_contain_text(result["sentence"])
    for title in "side by side", "laid over", "leaves the knowns", "Measured ranges", "Replay":
        expect(tab.main.get_by_role("heading", name=title)).to_be_visible()
    tab.view("Pressure")
    text = pdf_text(draft(tab))
    assert result["sentence"] in text and "signatures, scan against scan" in text
    assert text.index("K7 · 2021-03-04") < text.index("K1 · undated")


def test_a_sheet_is_divided_a_witness_passed_over_and_a_copy_found(tab, pdf_text, tmp_path):
    sheet = printed_page((160, 90), [], [])
    for number in range(6):
        at = 40 + 80 * (number % 2), 18 + 27 * (number // 2)
        sheet = pasted(sheet, signing(number).grey, at)
    witnessed = pasted(will(signing(2), 1.1, -6), signing(0, signer=8).grey, (35, 93), 1.3)
    file = create_case(Details("A sheet", examined_as="signature"))
    for page, role, facts in (witnessed, "questioned", Facts()), (sheet, "reference", Facts("A")):
        save(page, tmp_path / "page.png")
        file.add_exhibit((tmp_path / "page.png").read_bytes(), f"{role}.png", role, facts)

    tab.visit("comparison", file.id)
    tab.click("Run the comparison")
    expect(tab.main).to_contain_text("Choose among them on the Signatures screen")
    tab.go("Signatures")
    tab.click("Use all 6, each as a part of K1")
    tab.click("Only no. 1")
    tab.click("Compare")
    tab.click("Run the comparison")
    expect(tab.page.locator(".st-key-verdict")).to_contain_text("lies on K1c")
    expect(tab.main.get_by_role("heading", name="Q1 laid over K1c")).to_be_visible()
    text = pdf_text(draft(tab))
    assert "pasted copy" in text and "times more likely if the signature" not in text


def test_signatures_are_collected_on_the_pad(tab):
    file = create_case(Details("A sitting", examined_as="signature"))
    file.add_exhibit(WILL.read_bytes(), WILL.name, "questioned")
    tab.visit("collect", file.id)
    tab.page.get_by_role("spinbutton", name="Signatures").fill("3")
    for label, text in (("Whose writing", "Signer A"), ("PIN", "2468"), ("PIN again", "2468")):
        tab.page.get_by_label(label, exact=True).fill(text)
    tab.settle()
    tab.click("Lock and start")
    pad = Pad(tab)
    for number in range(3):
        expect(tab.main).to_contain_text(f"Signature {number + 1} of 3")
        pad.write(fitted(signing(number, "pen").strokes), every=2)
        pad.finish("Next")
    enter_pin(tab, "2468")
    tab.click("Check the signatures")
    tab.click("Compare")
    tab.click("Run the comparison")
    expect(tab.page.locator(".st-key-evidence")).to_contain_text("An unrelated signer")
    assert [run.record.references for run in file.read().runs("Q1", "Signer A")] == [
        ("K1", "K2", "K3")
    ]


def test_a_folder_of_signatures_is_screened(tab, tmp_path):
    for folder, signed in ("knowns", [3] * 5), ("cheques", [8, 3]):
        (tmp_path / folder).mkdir()
        for number, signer in enumerate(signed):
            ink = signing(number + 20 * (folder == "cheques"), signer=signer)
            save(ink, tmp_path / folder / f"{number}.png")
    tab.visit("screening")
    tab.turn_to("Signatures")
    tab.click("Screen the signatures")
    expect(tab.main).to_contain_text("No questioned signatures are named")
    paths = tab.main.get_by_role("textbox", name="signatures")
    for field, folder in zip(paths.all(), ("cheques", "knowns"), strict=True):
        field.fill(str(tmp_path / folder))
    tab.click("Screen the signatures")
    expect(tab.main).to_contain_text("Referred 1 of 2 pairs")
    expect(tab.main.locator("tbody tr").first).to_contain_text("1.png")
