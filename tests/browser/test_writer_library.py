"""Keeping the writer library, on the synthetic sample cases."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import workbench
from workbench.documents.sources import source_at
from workbench.writers.library import Library


@pytest.fixture
def library(sample):
    """Ann has three files of one name, and Bo and Cy have one each."""
    library = Library(workbench.load_model())
    files = *sample("1-same")[1:4], *sample("2-different")[1:3]
    sources = [replace(source_at(str(file)), name="scan.png") for file in files]
    library.enrol(list(zip(["Ann"] * 3 + ["Bo", "Cy"], sources, strict=True)))
    return library


@pytest.fixture
def panel(tab, library):
    tab.visit("writers")
    tab.turn_to("Library")
    return tab.page.get_by_role("tabpanel").filter(visible=True)


def test_each_removal_takes_its_own_target_alone_on_a_double_click(tab, panel, library):
    first, _, third = library.samples("Ann")
    dialog = tab.page.get_by_role("dialog")
    panel.get_by_role("button", name="Remove", exact=True).nth(1).click()
    expect(dialog).to_contain_text("from Ann")
    expect(dialog.locator("img")).to_be_visible()
    dialog.get_by_role("button", name="Remove this file").dblclick(delay=150)
    expect(panel.get_by_text("2 files", exact=True)).to_be_visible()
    # A second click on a closed dialog gets no answer, so wait for that to a later one.
    tab.go("Screening")
    assert library.samples("Ann") == [first, third]

    tab.go("Writers")
    tab.turn_to("Library")
    tab.click("Remove the writer")
    expect(dialog).to_contain_text("Remove Ann?")
    dialog.get_by_role("button", name="Remove for good").dblclick(delay=150)
    expect(panel.get_by_text("2 writers enrolled")).to_be_visible()
    tab.go("Screening")
    assert library.writers() == {"Bo": 1, "Cy": 1}


def test_renaming_keeps_the_files_and_asks_about_a_name_that_differs_in_case(tab, panel, library):
    files, dialog = library.samples("Ann"), tab.page.get_by_role("dialog")

    def rename(name):
        expect(dialog).to_be_hidden()
        tab.click("Rename")
        dialog.get_by_role("textbox").fill(name)
        tab.click("Save the name")

    rename("Zoë *A*")
    expect(dialog).to_be_hidden()
    assert library.samples("Zoë *A*") == files

    rename("BO")
    expect(dialog).to_contain_text("“Bo” is enrolled already")
    assert library.samples("Zoë *A*") == files
    tab.click("No, a different writer")
    expect(dialog).to_be_hidden()
    assert library.writers() == {"BO": 3, "Bo": 1, "Cy": 1}

    rename("cy")
    tab.click("Yes, move these files to Cy")
    expect(dialog).to_be_hidden()
    assert library.writers() == {"Bo": 1, "Cy": 4}


def test_a_name_and_a_folder_typed_without_enter_are_enrolled(
    tab, panel, library, sample, tmp_path
):
    for name, file, answer, writers in (
        ("ann", sample("1-same")[0], "The same writer", 3),
        ("bo", sample("2-different")[0], "Different writers", 4),
    ):
        (tmp_path / name).mkdir()
        (tmp_path / name / "page.png").write_bytes(file.read_bytes())
        expect(panel.get_by_role("textbox", name="Name or code")).to_be_empty()
        panel.get_by_role("textbox", name="Or a folder on this machine").fill(str(tmp_path / name))
        panel.get_by_role("textbox", name="Name or code").fill(name)
        tab.click("Enrol")
        tab.click(answer)
        expect(tab.page.get_by_role("dialog")).to_be_hidden()
        expect(panel.get_by_text(f"{writers} writers enrolled")).to_be_visible()
    assert library.writers() == {"Ann": 4, "Bo": 1, "Cy": 1, "bo": 1}
