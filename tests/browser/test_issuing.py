from playwright.sync_api import expect

from core.model import load_model
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Facts, Opinion, ReportIssued
from workbench.cases.store import create_case


def test_issuing_without_review_and_amending_each_take_a_reason(tab, sample, pdf_text):
    file = create_case(Details("A letter", "L-1"), "Examiner 1")
    questioned, reference, *_ = sample("1")
    file.add_exhibit(questioned.read_bytes(), "note \U0001f58a.png", "questioned")
    file.add_exhibit(reference.read_bytes(), "k.inkml.gz", "reference", Facts(writer="Writer A"))
    Bench.of(file, load_model()).run("Q1", "Writer A")
    file.append(Opinion("Q1", "Writer A", 2, "\uf0b7 The words agree."))

    def issued():
        records = (entry.record for entry in file.read().entries(ReportIssued))
        return [pdf_text(file.attachment(record.sha256)) for record in records]

    tab.visit("report", file.id)
    tab.click("Issue the report")
    expect(tab.main.get_by_text("or say why it is issued without")).to_be_visible()
    assert issued() == []

    tab.fill("Why it is issued without a review", "No one else is here.")
    tab.go("Case file")
    tab.go("Report")
    tab.main.get_by_role("button", name="Issue the report").dblclick()
    expect(tab.main.get_by_role("button", name="Download the PDF")).to_be_visible()
    tab.settle()
    (first,) = issued()
    assert "No one else is here." in first and "[U+F0B7] The words agree." in first

    file.append(Opinion("Q1", "Writer A", 1, "On a second look, less."))
    tab.reload()
    tab.fill("Why it is issued without a review", "Still no one.")
    tab.main.get_by_role("textbox", name="Why the report is amended").fill("I looked again.")
    tab.click("Issue an amended report")
    expect(tab.main.get_by_text("L-1-R1", exact=True)).to_be_visible()  # as the one replaced
    amendment = issued()[1].split("Why I looked again. What changed")[1]
    assert "indications (+1)" in amendment.split("Request and propositions")[0]
