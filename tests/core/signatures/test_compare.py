from dataclasses import replace

import numpy as np
import pytest

from core.evidence.finding import Rulings
from core.evidence.limits import DISGUISE_OR_IMITATION, FEW_KNOWNS, SIMPLE_SIGNATURE
from core.exhibit import PenPage, ScanPage, Stroke
from core.model import load_model
from core.signatures import scores
from core.signatures.compare import compare_signatures
from sample_cases.make_signature import will
from tests.signers import described, known, signing


def weigh(questioned, knowns, **options):
    return compare_signatures(questioned, knowns, load_model(), **options)


def knowns(count=5, kind="scan"):
    return [known(number, kind) for number in range(count)]


@pytest.mark.parametrize(
    ("questioned", "reference", "comparison"),
    [
        ("scan", "scan", scores.SCANS),
        ("scan", "pen", scores.SCAN_PEN),
        ("pen", "scan", scores.PEN_SCAN),
        ("pen", "pen", scores.PRESSED),
    ],
)
def test_the_signer_is_favoured_over_an_imitator_and_a_stranger(questioned, reference, comparison):
    own, imitation, stranger = (
        weigh(known(20, questioned, **who), knowns(kind=reference))
        for who in ({}, {"imitated": True}, {"signer": 8})
    )
    assert own.signature.comparison == comparison
    assert own.log10_lr > 0 > imitation.log10_lr
    assert own.signature.log10_lr_unrelated > 1 and stranger.signature.log10_lr_unrelated < -1
    assert own.signature.departing_share < stranger.signature.departing_share
    assert own.decision == "refer" and stranger.decision == "set_aside"


def test_difference_alone_never_goes_below_indications():
    finding = weigh(known(20, "pen", imitated=True), knowns(kind="pen"))
    assert finding.log10_lr < -1 and finding.level == -1
    assert DISGUISE_OR_IMITATION in finding.limits
    assert any("took longer" in each for each in finding.observations)


def test_only_what_both_sides_recorded_is_weighed():
    def without(**blank):
        pen = signing(20, "pen")
        return described(replace(pen, strokes=tuple(replace(s, **blank) for s in pen.strokes)))

    assert weigh(without(pressure=None), knowns(kind="pen")).signature.comparison == scores.TIMED
    assert weigh(without(t=None), knowns(kind="pen")).signature.comparison == scores.UNTIMED


@pytest.mark.parametrize(("zoom", "degrees"), [(0.75, 12), (1.2, -7), (0.9, 170)])
def test_a_pasted_known_is_found_and_supports_nobody(zoom, degrees):
    finding = weigh(described(will(signing(2), zoom, degrees)), knowns())
    assert finding.signature.copy_of == 3 and "reference 3" in finding.abstention
    assert (finding.log10_lr, finding.signature.log10_lr_unrelated, finding.level) == (0, 0, 0)
    assert finding.decision == "refer"


def test_no_ruling_turns_a_copy_into_support():
    ruled = Rulings(one_hand=True, references_agree=True, separate_writings=True)
    assert weigh(known(2, "pen"), knowns(), rulings=ruled).signature.copy_of == 3


def test_one_signing_counts_once_and_two_are_too_few():
    finding = weigh(known(20), [known(0), known(0, "pen"), None, known(1)])
    assert finding.signature.used == (1, 4) and "there are 2" in finding.abstention
    assert FEW_KNOWNS in weigh(known(20), knowns(3)).limits


def test_knowns_by_two_people_abstain_until_the_examiner_rules():
    mixed = [*knowns(4), known(0, signer=8), known(1, signer=8)]
    finding = weigh(known(20), mixed)
    assert finding.signature.outliers == (5, 6) and finding.awaits == "references_agree"
    ruled = weigh(known(20), mixed, rulings=Rulings(references_agree=True))
    assert not ruled.abstention and any("ruled" in each for each in ruled.limitations)


def test_a_simple_signature_supports_no_conclusion():
    def tick(seed):
        u, rng = np.linspace(0, 1, 60), np.random.default_rng(seed)
        y = np.sin(rng.uniform(5, 7.5) * u) + rng.normal(0, 0.25) * np.sin(11 * u + seed)
        return described(PenPage((Stroke(100 * np.column_stack([4 * u, y])),)))

    ticks = [tick(seed) for seed in range(1, 7)]
    ruled = Rulings(references_agree=True)
    findings = [weigh(tick(seed), ticks, rulings=ruled) for seed in range(10, 13)]
    assert all(finding.level == 0 for finding in findings)
    assert any(SIMPLE_SIGNATURE in finding.limits for finding in findings)
    assert "by chance" in weigh(tick(1), ticks).abstention


def test_the_order_of_the_knowns_changes_nothing():
    forwards, backwards = (weigh(known(20), knowns()[::way]) for way in (1, -1))
    assert forwards.unbounded_log10_lr == pytest.approx(backwards.unbounded_log10_lr, abs=1e-4)


def test_ks_and_kl_wait_for_eight_knowns():
    assert weigh(known(20), knowns(7)).tests is None
    tests = weigh(known(20, signer=8), knowns(8)).tests
    assert (len(tests.within), len(tests.between), tests.ks_statistic) == (28, 8, 1)
    assert tests.ks_p_value == pytest.approx(1 / 9, abs=0.03)


def test_a_page_that_lay_askew_is_pointed_out():
    level, askew = (weigh(described(will(signing(20), 1, turn)), knowns()) for turn in (0, -12))
    said = ["set it level" in " ".join(each.limitations) for each in (level, askew)]
    assert said == [False, True]


@pytest.mark.parametrize(
    "copied", [lambda grey: grey[::4, ::4], lambda grey: (grey > 170) * np.uint8(255)]
)
def test_a_coarse_copy_counts_against_nobody(copied):
    stranger = signing(20, signer=8)
    assert weigh(described(stranger), knowns()).level == -1
    finding = weigh(described(ScanPage(np.ascontiguousarray(copied(stranger.grey)))), knowns())
    assert finding.log10_lr < -1 and (finding.level, finding.decision) == (0, "refer")


def test_a_straight_line_is_a_copy_of_nothing():
    for seed in range(4):  # either of a pair may be the one that is laid on the other
        xy = np.linspace((0, 0), (900, seed), 50)
        assert weigh(described(PenPage((Stroke(xy),))), knowns()).signature.copy_of is None
