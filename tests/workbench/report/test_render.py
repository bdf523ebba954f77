"""What the PDF says, from content that is built here."""

import io
import re
import shutil
import subprocess
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from core.document import LeftOut, PageSetup, WordAt
from core.errors import InputError
from core.evidence.finding import Part
from core.exhibit import Exhibit, ScanPage
from workbench.cases.records import Details
from workbench.charts.specimen import Specimen
from workbench.report.content import Listed, Pair, Report, Signed
from workbench.report.laboratory import Laboratory, load_laboratory, logo_from, save_laboratory
from workbench.report.render import render

NOW = datetime(2026, 1, 2, tzinfo=UTC)
NOTE = "Recorded at some time."
NOTE_CASE = Details("Note")


def signed(level, by="Examiner 1", reasons="The loops agree.", **more):
    return Signed(level, reasons, by, NOW, NOTE, **more)


@pytest.fixture
def report(comparison):
    def made(pair=None, listed=None, details=NOTE_CASE, **more):
        exhibits = [Listed(each, "a file", "Reference") for each in comparison.specimens]
        exhibits[0] = replace(exhibits[0], role="Questioned", **listed or {})
        first = Pair(["Q1", "K1", "K2", "K3"], "Writer A", comparison.finding, opinion=signed(2))
        pairs = [replace(first, **pair or {})]
        return render(Report("L-R1", NOW, details, exhibits, pairs, False, **more))

    return made


def pages_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def picture_of_q1(pdf):
    number = next(n for n, text in enumerate(pages_of(pdf)) if "Q1 · Questioned" in text)
    with pypdfium2.PdfDocument(pdf) as document:
        return np.array(document[number].render().to_pil().convert("RGB")).astype(int)


def png(colour):
    file = io.BytesIO()
    Image.new("RGBA", (60, 40), colour).save(file, "PNG")
    return file.getvalue()


def test_page_one_gives_the_conclusion_in_words_and_statistics_wait_for_the_annex(
    report, comparison
):
    pages = pages_of(report({"finding": comparison.explained()}))
    assert "The writer of K1, K2 and K3 probably wrote Q1." in pages[0]
    body, annex = " ".join(pages).split("B Technical annex")
    assert not re.search(r"\bnats|Cllr|[Mm]ean distance|log₁₀|\bK[SL]\b|\bEER", body)
    assert "Towards 1: " in body
    assert all(term in annex for term in ("nats", "Cllr"))


def test_page_one_says_when_the_case_s_alternative_is_not_addressed(report):
    twin = replace(NOTE_CASE, different_writer="Her twin wrote it.", alternative="relative")
    warning = "The alternative in this case is a relative. The software's likelihood ratio does not"
    assert warning in pages_of(report(details=twin))[0]
    assert "The alternative in this case" not in pages_of(report())[0]


def test_an_abstention_gets_no_figure_and_no_curves(report, comparison, pdf_text):
    abstained = replace(comparison.finding, log10_lr=0.0, abstention="There is too little.")
    text = pdf_text(report({"finding": abstained}))
    assert "Within" in pdf_text(report()) and "Within" not in text
    assert "no result" in text and not re.search(r"LR[^.]{0,20} 0\b|– 0\.00|A 0\.00", text)


def test_an_opinion_holds_only_its_giver_s_words(report, pdf_text):
    assert "Probable (+2) The loops agree. Examiner 1, 2026" in pdf_text(report())


@pytest.mark.parametrize(
    "opinion", [signed(2, reasons=" "), signed(2, by=""), signed(2, outdated="Q1 was cropped.")]
)
def test_an_opinion_needs_reasons_and_a_name_and_must_be_current(opinion):
    assert Pair(["Q1", "K1"], "A", None, opinion=opinion).awaits_opinion


def test_page_one_says_that_the_reviewer_disagrees_and_omits_what_they_withdrew(report):
    reviews = {
        "reviews": [signed(-1, "Examiner 2", blind=True)],
        "earlier_reviews": [signed(3, "Examiner 2", "At first sight.")],
    }
    first, *rest = pages_of(report(reviews))
    assert "The examiner and the reviewer disagree. Examiner 2 concluded, in a blind" in first
    assert "did not write Q1" in first and "strong probability" not in first
    assert "SINCE REPLACED Strong probability (+3) At first sight." in " ".join(rest)


def test_the_examiner_s_own_review_is_no_review(report):
    pages = pages_of(report({"reviews": [signed(2, "examiner 1")]}))
    assert "No second examiner has reviewed" in pages[0]
    assert "Reviewer: " not in " ".join(pages)


def test_an_outdated_opinion_and_review_are_not_printed_as_current(report):
    since = "Q1 has been edited since."
    outdated = {"opinion": signed(2, outdated=since), "reviews": [signed(2, "B", outdated=since)]}
    pages = pages_of(report(outdated))
    assert f"no longer stands. {since}" in pages[0] and "review is out of date" in pages[0]
    assert "probably wrote" not in pages[0]
    assert " ".join(pages).count("OPINION: OUT OF DATE") == 2


def test_an_amendment_and_a_missing_review_are_explained(report, pdf_text):
    stated = {"why_amended": "A clearer copy came.", "why_unreviewed": "No one is available."}
    pdf = report(replaces="L-R0", changes=["Q1 was cropped."], **stated)
    assert "Why A clearer copy came. What changed • Q1 was cropped." in pdf_text(pdf)
    assert "No one is available." in pages_of(pdf)[0]


def test_the_laboratory_s_profile_is_printed(report, pdf_text):
    texts = {"name": "Lab 1", "address": "1 Long Road", "declaration": "I so declare."}
    texts |= {"method": "We look first.", "authoriser": "Manager 1"}
    logo = logo_from(png("red"), "logo.png")
    save_laboratory(Laboratory(**texts, logo=logo, qualifications={"examiner 1": "MSc, 1999"}))
    pdf = report()
    text = pdf_text(pdf)
    assert all(each in text for each in texts.values())
    assert "Examiner: Examiner 1 MSc, 1999" in text
    with pypdfium2.PdfDocument(pdf) as document:
        top = np.array(document[0].render().to_pil().convert("RGB"))[:150]
    assert (top == (255, 0, 0)).all(axis=2).sum() > 1000


def test_a_bad_logo_or_a_damaged_profile_is_named(home):
    with pytest.raises(InputError, match=r"logo\.png: this is no readable"):
        logo_from(png("red")[:60], "logo.png")
    assert load_laboratory().review_required
    (home / "laboratory.json").write_text('{"name": ')
    with pytest.raises(InputError, match="profile cannot be read"):
        load_laboratory()


def test_degrees_of_support_replace_the_nine_points_but_reword_no_opinion(report, pdf_text):
    laboratory = Laboratory(wording="support")
    text = pdf_text(report({"opinion": signed(-2, wording="support")}, laboratory=laboratory))
    assert "moderately strong support for the proposition that someone else wrote Q1" in text
    assert not re.search(r"probable \(|indications \(|nine-point", text, re.IGNORECASE)

    text = pdf_text(report(laboratory=laboratory))
    assert "probably wrote Q1" in text and "The nine-point scale" in text


def test_an_exhibit_is_pictured_large_and_in_colour(report, comparison):
    specimen = comparison.specimens[0]
    grey = specimen.exhibit.pages[0].grey
    yellow = ScanPage(grey, tint=np.dstack([grey, grey, grey // 3]))
    coloured = replace(specimen, exhibit=Exhibit("scan", "", [yellow]), _decoded={})
    page = picture_of_q1(report(listed={"specimen": coloured}))
    paper = (page[..., 0] > 200) & (page[..., 2] < 100)
    assert paper.any(axis=0).mean() > 0.75


def test_crops_masks_and_marks_left_out_are_shown_and_named(report, comparison, pdf_text):
    specimen = comparison.specimens[0]
    height, width = specimen.exhibit.pages[0].grey.shape
    page = replace(specimen.document.pages[0], left_out=(LeftOut((9, 9, 99, 40), "show-through"),))
    specimen = replace(specimen, document=replace(specimen.document, pages=(page,)))
    setups = {0: PageSetup((0, 0, width / 2, height), ((50, 50, 200, 200),))}
    pdf = report(listed={"specimen": specimen, "setups": setups, "part_of": "Q7"})
    text = pdf_text(pdf)
    for said in "Cropped by hand", "Masked by hand", "took for show-through", "Part of Q7":
        assert said in text
    assert "as they were received" not in text
    picture = picture_of_q1(pdf)
    shaded = (np.abs(picture - 195).max(axis=2) < 14).sum(axis=0) > 150
    assert not shaded[:280].any() and shaded[320:520].all()


def test_each_hand_has_its_own_result_and_colour(report, comparison):
    finding = replace(comparison.finding, bounds=(-3.0, 3.0))
    words = comparison.specimens[0].document.pages[0].words
    places = [WordAt(0, 0, row) for row in range(len(words))]
    parts = (
        Part("a", "lines 1 to 4", tuple(places[:-4]), replace(finding, log10_lr=1.5)),
        Part("b", "line 5", tuple(places[-4:]), replace(finding, log10_lr=-2.0)),
    )
    several = replace(finding, log10_lr=0.0, abstention="There are two hands.", parts=parts)
    pdf = report({"finding": replace(several, disagreeing=(WordAt(2, 0, 0),))})
    pages = pages_of(pdf)
    assert re.search(
        r"Hand a \(lines 1 to 4\)[^.]*\.[^.]* 31 times[^.]*same[^.]*unrelated", pages[0]
    )
    assert re.search(r"Hand b \(line 5\)\.[^.]* 100 times[^.]*unrelated[^.]*same", pages[0])
    text = " ".join(pages)
    assert "Q1, hand b Writer A −2.00" in text
    assert "another hand than the other" in text.split("K2 · Reference")[1].split("K3 ·")[0]
    assert re.search(r"\bn = (\d+)", text.split("): hand b")[1])[1] == "4"

    red, _, blue = np.moveaxis(picture_of_q1(pdf), 2, 0)
    assert ((blue - red > 30) & (red > 150)).sum() > 3000 and (red - blue > 40).sum() > 1000


def test_references_that_disagree_are_named_by_their_labels(report, comparison, pdf_text):
    finding = replace(comparison.finding, limitations=("Two hands: reference 1; reference 2.",))
    text = pdf_text(report({"finding": finding, "labels": ["Q1", "K3", "K1", "K2"]}))
    assert "Two hands: K3; K1." in text


def test_a_character_without_a_font_stops_no_report(report, pdf_text):
    pdf = report({"opinion": signed(2, reasons="\uf0b7 Loops")}, {"file_name": "a\U0001fae0.png"})
    assert "[U+F0B7] Loops" in pdf_text(pdf) and "a[U+1FAE0].png" in pdf_text(pdf)


@pytest.mark.skipif(not shutil.which("verapdf"), reason="veraPDF is not installed")
def test_a_validator_accepts_the_report_as_archival(report, tmp_path):
    laboratory = Laboratory(name="Ψ قلم \uf0b7", logo=logo_from(png((0, 0, 255, 99)), "logo"))
    setups = {0: PageSetup((9, 9, 500, 300), ((50, 50, 200, 200),))}
    (pdf := tmp_path / "report.pdf").write_bytes(
        report(listed={"setups": setups}, laboratory=laboratory)
    )
    command = ["verapdf", "--flavour", "2b", "--format", "text", pdf]
    assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("PASS")


def test_a_page_that_lay_on_its_side_is_pictured_upright(report, comparison):
    specimen = comparison.specimens[0]
    grey = specimen.exhibit.pages[0].grey
    page = specimen.document.pages[0]
    to_upright = np.array([[0, -1, grey.shape[1]], [1, 0, 0], [0, 0, 1]])
    page = replace(page, ink=replace(page.ink, to_level=page.ink.to_level @ to_upright))
    on_its_side = Specimen(
        "Q1",
        Exhibit("scan", "", [ScanPage(np.rot90(grey).copy())]),
        replace(specimen.document, pages=(page,)),
    )
    upright, turned = (
        picture_of_q1(report({"finding": None}, {"specimen": each})).mean(axis=2) < 200
        for each in (specimen, on_its_side)
    )
    assert (upright & turned).sum() > 0.8 * upright.sum()
