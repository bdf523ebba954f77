"""A first look at the app. `.ci/run` also runs this on each way of installing it."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_sample_case_is_compared_and_reported(tab, pdf_text):
    tab.visit()
    samples = tab.main.get_by_role("button", name="Open", exact=True)
    expect(samples).to_have_count(5)
    samples.first.click()
    tab.settle()
    tab.click("Check the words")
    tab.click("Examine side by side")
    tab.click("Go to the comparison")
    tab.click("Run the comparison")
    sentence = tab.main.get_by_text("by the same writer than if").inner_text()

    tab.go("Report")
    tab.click("Make a draft")
    with tab.page.expect_download() as download:
        tab.click("Download the PDF")
    assert sentence in pdf_text(download.value.path().read_bytes())
