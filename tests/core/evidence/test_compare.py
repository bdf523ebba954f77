"""Synthetic hands, unless a test asks for the corpus."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from core.analysis.page import analyse
from core.errors import InputError
from core.evaluation.dataset import read_index
from core.evidence.calibration import calibrator_of
from core.evidence.compare import compare
from core.evidence.limits import LITTLE_WRITING
from core.evidence.population import Population
from core.evidence.scale import level_of
from core.evidence.screening import REASONS, Reason, screen
from core.evidence.style import Profiles, profile
from core.exhibit import PenPage, ScanPage, Stroke
from core.model import load_model
from core.simulation.pages import Disguise, as_scan, disguise

OTHER_PROSE = (
    "my brother keeps bees behind his workshop and sells honey at market every second week"
)


@pytest.fixture(scope="module")
def scan(hand):
    return as_scan(hand(1), np.random.default_rng(0))


@pytest.fixture(scope="module")
def references(hand, analysed):
    return [analysed(hand(1, take)) for take in (1, 2)]


@pytest.fixture(scope="module")
def against(analysed, references):
    return lambda page: compare(analysed(page), references, load_model())


def assert_abstains(finding, reason):
    assert finding.abstention == finding.limitations[0] == REASONS[reason]
    assert (finding.log10_lr, finding.level, finding.decision) == (0, 0, "refer")


def test_one_writer_is_supported_within_the_limit_for_scan_against_pen(against, scan):
    finding = against(scan)
    assert finding.level == min(2, int(finding.log10_lr)) >= 1
    assert finding.tests.unit == "words"
    assert any("stand-ins" in sentence for sentence in finding.limitations)
    assert not any("fine detail" in sentence for sentence in finding.observations)


@pytest.mark.parametrize("writer", [2, 3, 4])
def test_another_writer_of_the_same_text_is_not_supported(against, hand, writer):
    finding = against(as_scan(hand(writer), np.random.default_rng(0)))
    assert -2 <= finding.level <= 0 and finding.log10_lr < 0.5
    assert max(finding.tests.ks_p_value, finding.tests.kl_p_value) <= 0.01


def test_a_disguise_reaches_the_examiner_and_is_pointed_out(against, scan):
    finding = against(disguise(scan, Disguise(shear=0.5, width=1.35)))
    assert finding.decision == "refer"
    assert any("slant" in each and "fine detail agrees" in each for each in finding.observations)


def test_pieces_stand_in_where_words_do_not_recur(hand, analysed, references):
    finding = compare(analysed(hand(1, 3, OTHER_PROSE)), references[:1], load_model())
    assert finding.tests.unit == "pieces"
    assert any("recurring letters" in sentence for sentence in finding.limitations)


def test_the_order_of_references_and_a_repeated_one_change_nothing(analysed, scan, references):
    questioned, (a, b) = analysed(scan), references
    plain, turned, repeated = (
        compare(questioned, each, load_model()) for each in ([a, b], [b, a], [a, b, a])
    )
    for other in turned, repeated:
        assert other.unbounded_log10_lr == plain.unbounded_log10_lr
        assert other.tests.ks_p_value == plain.tests.ks_p_value
    assert any("counted once" in sentence for sentence in repeated.limitations)
    swapped = {at._replace(document=3 - at.document) for m in turned.matches for at in m.reference}
    assert swapped == {at for match in plain.matches for at in match.reference}


def test_a_page_that_one_file_holds_twice_is_counted_once(analysed, scan, references):
    once = analysed(scan)
    twice = replace(once, pages=(*once.pages, *analysed(ScanPage(scan.grey[:-9, 7:])).pages))
    finding = compare(twice, references, load_model())
    assert len(finding.tests.within) <= len(compare(once, references, load_model()).tests.within)
    assert finding.log10_lr >= 1
    assert any("counted once" in sentence for sentence in finding.limitations)


def test_a_blank_page_and_two_letters_get_no_ratio(against, hand):
    assert_abstains(against(ScanPage(np.full((900, 700), 240, np.uint8))), Reason.BLANK)
    assert_abstains(against(hand(1, 3, "to")), Reason.TOO_LITTLE)


def test_two_words_get_a_ratio_that_suggests_indications_at_most(against, hand, scan):
    finding = against(hand(1, 3, "the garden"))
    assert not finding.abstention and finding.decision == "refer"
    assert LITTLE_WRITING in finding.limits and abs(finding.level) <= 1
    assert finding.unbounded_log10_lr < against(scan).unbounded_log10_lr


def test_digits_are_not_compared_with_words(against, hand):
    assert_abstains(against(hand(1, 3, "4027 5839 23674 952 7483 3645 290")), Reason.DIGITS)


def test_another_population_moves_the_ratio_and_is_named(hand, analysed, scan, references):
    model = load_model()
    known = [profile([analysed(hand(writer, 0, OTHER_PROSE))], model) for writer in range(10, 40)]
    with pytest.raises(InputError, match="needs 30 documents"):
        Population.of("the library", Profiles.stack(known[1:]))
    library = Population.of("the library", Profiles.stack(known))
    plain, own = (compare(analysed(scan), references, model, population=p) for p in (None, library))
    assert own.population == "the library (30 documents in Latin script)"
    assert abs(own.unbounded_log10_lr - plain.unbounded_log10_lr) > 0.1
    assert own.terms["ks"] == plain.terms["ks"]


def test_a_printed_page_gets_no_ratio(against):
    page = Image.new("L", (1900, 600), 255)
    text = "\n".join([OTHER_PROSE] * 6)
    ImageDraw.Draw(page).text((60, 60), text, 0, ImageFont.load_default(42), spacing=30)
    assert_abstains(against(ScanPage(np.asarray(page))), Reason.PRINT)


def test_capitals_are_not_compared_with_small_letters(against, hand):
    assert_abstains(against(hand(1, 3, OTHER_PROSE.upper())), Reason.CAPITALS)


def test_scribble_gets_no_ratio(against):
    rng, zigzag = (
        np.random.default_rng(0),
        np.column_stack([np.arange(14) * 3, np.arange(14) % 2 * 20]),
    )
    places = itertools.product(range(0, 700, 70), range(0, 300, 60))
    finding = against(PenPage(tuple(Stroke(zigzag + rng.normal(at, 1, (14, 2))) for at in places)))
    assert finding.abstention
    assert (finding.level, finding.decision) == (0, "refer")


@pytest.mark.parametrize("change", ["same", "resized", "cropped"])
def test_one_piece_of_writing_loaded_twice_gets_no_ratio(analysed, scan, change):
    grey = {
        "same": scan.grey,
        "resized": cv2.resize(scan.grey, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA),
        "cropped": scan.grey[:, : scan.grey.shape[1] * 2 // 3],
    }[change]
    model, original, copy = load_model(), analysed(scan), analysed(ScanPage(grey))
    finding = compare(copy, [original], model)
    assert_abstains(finding, Reason.SEEN_TWICE)
    assert finding.tests is not None
    if change != "cropped":
        screened = screen(profile([copy], model), profile([original], model), model)
        assert screened.reason.item() == Reason.SAME_LAYOUT


def test_a_devices_scales_of_time_and_pressure_do_not_count(hand, analysed, against):
    page = hand(1, 3)
    other_device = [replace(s, t=s.t + 100, pressure=4096 * s.pressure**2) for s in page.strokes]
    shape_only = [Stroke(stroke.xy) for stroke in page.strokes]
    plain, other, bare = (
        against(PenPage(tuple(strokes))).tests.between
        for strokes in (page.strokes, other_device, shape_only)
    )
    assert other == pytest.approx(plain, abs=1e-3)
    assert bare != pytest.approx(plain, abs=1e-3)


def test_tremor_is_observed(hand, against):
    def wavering(stroke):
        phase = 2 * np.pi * np.cumsum(np.hypot(*np.gradient(stroke.xy, axis=0).T)) / 60
        return replace(stroke, xy=stroke.xy + 7 * np.sin(phase)[:, None] * [1, 0.7])

    shaky = [wavering(stroke) for stroke in hand(1, 3).strokes if len(stroke.xy) > 1]
    assert any("tremor" in sentence for sentence in against(PenPage(tuple(shaky))).observations)


@pytest.mark.parametrize(
    ("log10_lr", "level"),
    [(None, 0), (0.99, 0), (-0.99, 0), (1, 1), (-2, -2), (2.9, 2), (9, 3), (-9, -3)],
)
def test_the_scale_never_reaches_its_ends(log10_lr, level):
    assert level_of(log10_lr) == level


def test_no_real_pair_is_wrong_where_all_copied_one_text_in_a_new_language(corpus):
    model, rows = load_model(), read_index(corpus / "dual" / "index.csv")
    documents = [(row, analyse(row.exhibit(), model)) for row in rows]
    levels = {True: [], False: []}
    for (a, questioned), (b, reference) in itertools.combinations(documents, 2):
        if a.sheet != b.sheet:
            finding = compare(questioned, [reference], model, permutations=0)
            assert finding.abstention is None
            levels[a.writer == b.writer].append(finding.level)
    assert len(levels[True]) == 36
    assert min(levels[True]) >= 0 >= max(levels[False])


def test_a_script_never_validated_from_a_pen_stays_short_of_probable(corpus):
    model, rows = load_model(), read_index(corpus / "persian" / "index.csv")
    profiles = Profiles.stack([profile([analyse(row.exhibit(), model)], model) for row in rows])
    assert screen(profiles, profiles, model).level.max() == 1


def test_two_scripts_get_no_ratio_and_arabic_reads_from_the_right(corpus):
    model = load_model()
    arabic, english = (
        analyse(read_index(corpus / name / "index.csv")[0].exhibit(), model)
        for name in ("arabic", "iam")
    )
    assert_abstains(compare(arabic, [english], model), Reason.SCRIPTS)
    first, second = arabic.pages[0].words[:2]
    assert arabic.pages[0].right_to_left
    assert first.box[0] > second.box[0]


def test_one_distance_more_between_words_cannot_swing_the_result():
    counts = np.arange(8, 130)
    tests = np.zeros((len(counts), 2, 3))
    tests[:, 0, 2], tests[:, 1] = counts, (0.4, 0.5, 900)  # words agree, and pieces do not
    ratios = calibrator_of(load_model()).test_ratios(0 * counts, tests)
    assert (ratios[:, -1] > ratios[:, 0] + 1).all()
    assert np.abs(np.diff(ratios)).max() < 0.25
