"""Several hands on a page or among references, and the examiner's last word on them."""

import io

import pytest
from PIL import Image, ImageDraw

from core.model import load_model
from tests import two_hands
from tests.two_hands import FIRST_HAND, SECOND_HAND
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Facts
from workbench.cases.store import create_case
from workbench.results.finding import log_lr_text

expect = pytest.importorskip("playwright.sync_api").expect


def case_of(questioned, **references):
    file = create_case(Details("A promissory note", synthetic=True), "Examiner 1")
    file.add_exhibit(questioned, "note", "questioned")
    for writer, files in references.items():
        for data in files:
            file.add_exhibit(data, "known.inkml", "reference", Facts(writer=writer))
    return file


@pytest.fixture
def file():
    known = ([two_hands.reference(hand)] for hand in (FIRST_HAND, SECOND_HAND))
    return case_of(two_hands.note(), **dict(zip(("Borrower", "Lender"), known, strict=True)))


def colours(tab):
    """How many words are shown in each hand's colour, from the first hand on."""
    styles = tab.page.locator(".words path[style*='--hand']").evaluate_all(
        "all => all.map(path => getComputedStyle(path).stroke)"
    )
    return [styles.count(style) for style in dict.fromkeys(styles)]


def test_an_added_line_is_split_off_and_each_part_is_compared_with_two_writers(tab, file, pdf_text):
    tab.visit("comparison", file.id)
    tab.fill("Examiner", "Examiner 1")
    tab.click("Run the comparison")
    expect(tab.page.locator(".st-key-verdict")).to_contain_text("No result")
    expect(tab.page.locator(".st-key-parts")).to_contain_text("Hand b: line 6")
    found = colours(tab)
    assert len(found) == 2 and found[0] > 3 * found[1]
    (whole,) = file.read().runs("Q1", "Borrower")

    tab.click("Divide Q1 as proposed")
    tab.click("Run the 4 waiting comparisons")
    case = file.read()
    assert case.pairs == [(q, w) for q in ("Q1a", "Q1b") for w in ("Borrower", "Lender")]
    ratios = [case.runs(*pair)[-1].record.log10_lr for pair in case.pairs]
    assert [ratio > 0 for ratio in ratios] == [True, False, False, True]
    parts = Bench.of(file, load_model()).finding(whole.record).parts
    assert [part.finding.log10_lr for part in parts] == pytest.approx(ratios[::2], abs=0.01)

    tab.go("Opinion")
    for (questioned, writer), ratio in zip(case.pairs, ratios, strict=True):
        if (questioned, writer) != case.pairs[0]:
            tab.click(f"Opinion on {questioned} and {writer}")
        tab.main.get_by_text("Probable (+2)" if ratio > 0 else "Probably did not (−2)").click()
        tab.fill("Reasons", f"Reasons on {questioned} and the {writer}.")
        tab.click("Record the opinion")
    tab.click("Go to the report")
    tab.click("Make a draft")
    with tab.page.expect_download() as download:
        tab.click("Download the PDF")
    text = pdf_text(download.value.path().read_bytes())
    assert all(f"Reasons on {q} and the {writer}." in text for q, writer in case.pairs)
    assert all(log_lr_text(ratio) in text for ratio in ratios)
    assert "The writer of K2 probably wrote Q1b." in text


def test_the_examiner_draws_a_part_makes_it_a_reference_and_merges_it_back(tab, file):
    words = Bench.of(file, load_model()).page("Q1", 0).words
    left, top, right, bottom = zip(*(word.box for word in words if word.line == 0), strict=True)
    tab.visit("exhibits", file.id)
    expect(tab.main).to_contain_text("The machine finds 2 hands")
    tab.drag("part", (min(left) - 5, min(top) - 5), (max(right) + 5, max(bottom) + 5))
    tab.page.get_by_role("textbox", name="What a new part is").fill("the opening")
    tab.click("Divide the exhibit")
    tab.choose("Exhibit", "Q1b")
    assert colours(tab) == [sum(not word.excluded for word in words) - len(left), len(left)]

    tab.page.locator(".st-key-part-Q1b").get_by_role("button", name="Side or writer").click()
    tab.page.get_by_role("dialog").get_by_text("Reference", exact=True).click()
    tab.page.get_by_role("dialog").get_by_text("Borrower", exact=True).click()
    tab.settle()
    tab.click("Change Q1b")
    assert file.read().writers["Borrower"] == ("K1", "K3")
    for screen in ("Words", "Examine", "Exhibits"):
        tab.go(screen)
    tab.page.locator(".st-key-part-K3").get_by_role("button", name="Merge with").click()
    tab.page.get_by_role("menuitem", name="Q1a").click()
    tab.settle()
    assert list(file.read().exhibits) == ["Q1", "K1", "K2"]


def test_references_that_disagree_are_named_and_hold_back_a_level_until_settled(tab):
    known = [
        two_hands.reference(hand, take)
        for take, hand in enumerate((SECOND_HAND, FIRST_HAND, SECOND_HAND), 1)
    ]
    file = case_of(two_hands.reference(FIRST_HAND), Lender=known)
    tab.visit("comparison", file.id)
    tab.click("Run the comparison")
    expect(tab.page.locator(".st-key-verdict")).to_contain_text("No result")
    named = tab.page.locator(".st-key-disagreeing").inner_text()
    assert "K2:" in named and "K1" not in named and "K3" not in named

    tab.click("Settle K2 on Exhibits")
    tab.turn_to("Facts")
    tab.click("Withdraw this exhibit")
    tab.fill("Reason", "Not the lender's")
    tab.click("Withdraw K2")
    tab.go("Comparison")
    tab.click("Run again")
    expect(tab.page.locator(".st-key-verdict")).to_contain_text("is by an unrelated writer")


def test_one_writing_seen_twice_is_overruled_with_a_reason_and_the_report_says_so(tab, pdf_text):
    page = two_hands.reference(FIRST_HAND)
    file = case_of(page, Borrower=[page + b"\n"])
    verdict = tab.page.locator(".st-key-verdict")
    tab.visit("comparison", file.id)
    tab.click("Run the comparison")
    tab.fill("Examiner", "Examiner 1")
    tab.click("Record the ruling and compare again")
    expect(tab.main).to_contain_text("Give the reason")
    expect(verdict).to_contain_text("No result")
    tab.page.get_by_role("textbox", name="Your reason").fill("Two sheets were received.")
    tab.click("Record the ruling and compare again")
    expect(verdict).to_contain_text("times more likely")
    tab.go("Report")
    tab.click("Make a draft")
    with tab.page.expect_download() as download:
        tab.click("Download the PDF")
    assert "Two sheets were received." in pdf_text(download.value.path().read_bytes())

    tab.go("Comparison")
    tab.click("Take the ruling back")
    expect(tab.main).to_contain_text("This result is stale. The examiner's rulings have changed")


def test_whole_pages_go_to_parts_of_their_own(tab):
    sheet, stack = Image.open(io.BytesIO(two_hands.note())), io.BytesIO()
    sheet.save(stack, "TIFF", save_all=True, append_images=[sheet] * 4, compression="tiff_lzw")
    file = case_of(stack.getvalue())
    tab.visit("exhibits", file.id)
    tab.turn_to("Parts")
    tab.click("Give whole pages to a part")
    tab.choose("Pages", "2")
    tab.page.get_by_text("Give writing to a part").click()  # closes the list
    tab.click("Divide the exhibit")
    case = file.read()
    assert [case.page_numbers(label) for label in case.questioned] == [[0, 2, 3, 4], [1]]


def test_what_was_left_out_is_shown_and_overruled_either_way(tab):
    sheet = Image.open(io.BytesIO(two_hands.note()))
    printed = 60, sheet.height + 10, sheet.width - 60, sheet.height + 110
    form, png = (
        Image.new("L", (sheet.width, sheet.height + 160), sheet.getpixel((5, sheet.height - 5))),
        io.BytesIO(),
    )
    form.paste(sheet)
    text = "The borrower declares that the particulars given above are true and complete."
    ImageDraw.Draw(form).text((80, sheet.height + 40), text, 0, font_size=30)
    form.save(png, "PNG")
    file = case_of(png.getvalue(), Lender=[two_hands.reference(SECOND_HAND)])

    def words_in_print():
        words = Bench.of(file, load_model()).page("Q1", 0).words
        return sum(word.box[1] > printed[1] and not word.excluded for word in words)

    tab.visit("exhibits", file.id)
    tab.turn_to("Page")
    expect(tab.page.locator(".tags .excluded").first).to_have_text("print")
    expect(tab.main).to_contain_text("print, in")
    assert words_in_print() == 0
    tab.click("Page")
    tab.drag("keep", printed[:2], printed[2:])
    expect(tab.page.locator(".keeps path")).to_have_count(1)
    assert words_in_print() > 3
    tab.drag("mask", printed[:2], printed[2:])
    assert words_in_print() == 0


def test_the_writing_inside_a_forms_frame_is_not_shown_as_left_out(tab):
    sheet = Image.open(io.BytesIO(two_hands.note()))
    form, png = (
        Image.new("L", (sheet.width + 200, sheet.height + 200), sheet.getpixel((5, 5))),
        io.BytesIO(),
    )
    form.paste(sheet, (100, 100))
    ImageDraw.Draw(form).rectangle((90, 90, sheet.width + 110, sheet.height + 110), None, 0, 4)
    form.save(png, "PNG")
    tab.visit("exhibits", case_of(png.getvalue(), Lender=[two_hands.reference(SECOND_HAND)]).id)
    expect(tab.page.locator(".tags .frame")).to_contain_text("around the writing")
    expect(tab.page.locator(".words .excluded")).to_have_count(0)
