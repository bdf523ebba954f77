from PIL import Image
from playwright.sync_api import expect

from workbench.report.laboratory import load_laboratory


def test_the_profile_is_kept_as_it_is_typed_and_reaches_the_report(
    tab, new_tab, tmp_path, sample, run_workbench, pdf_text
):
    other = new_tab()
    other.visit("laboratory")
    tab.visit("laboratory")
    tab.fill("Examiner", "Examiner 1")
    tab.fill("Examiner 1", "MSc, 1999")
    other.fill("Declaration", "I so declare.")

    (tmp_path / "bad.png").write_text("no picture")
    tab.upload(tmp_path / "bad.png")
    expect(tab.main.get_by_text("this is no readable PNG or JPEG")).to_be_visible()
    Image.new("RGB", (90, 40), "navy").save(tmp_path / "logo.png")
    tab.upload(tmp_path / "logo.png")
    tab.main.get_by_text("Degrees of support").click()
    tab.settle()
    tab.main.get_by_text("A second examiner must review").click()
    tab.settle()

    # One box is saved while the next is being typed, and that one is left without Enter.
    tab.main.get_by_role("textbox", name="Name", exact=True).fill("Lab *1*")
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.type("1 Long")
    tab.settle()
    tab.page.keyboard.type(" Road")
    tab.go("Cases")
    tab.visit("laboratory")
    expect(tab.main.get_by_role("textbox", name="Address")).to_have_value("1 Long Road")
    profile = load_laboratory()
    assert (profile.qualifications, profile.review_required) == ({"Examiner 1": "MSc, 1999"}, False)
    assert profile.logo

    run_workbench("compare", *sample("1"), "--report", tmp_path / "report.pdf")
    text = pdf_text((tmp_path / "report.pdf").read_bytes())
    for said in "Lab *1* 1 Long Road", "I so declare.", "support for one writer":
        assert said in text

    tab.click("Remove the logo")
    assert not load_laboratory().logo
