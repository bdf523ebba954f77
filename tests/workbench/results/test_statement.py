"""How a likelihood ratio is put in words, in tables and in JSON."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.finding import Weight
from core.evidence.limits import Limit
from workbench.cases.records import Details
from workbench.results.finding import evidence_rows, finding_json, ratio_text
from workbench.results.statement import held_sentence, reach, sentence, unaddressed

FEW = Limit("few writers", -1, 1, "Too few writers were seen.")


@pytest.fixture(scope="module")
def finding(comparison):
    def made(log10_lr, **more):
        given = {"bounds": (-2.5, 3.0), "limits": (), "population": "the test's writers"}
        return replace(comparison.finding, log10_lr=log10_lr, **given | more)

    return made


@pytest.mark.parametrize(
    ("value", "figure", "words"),
    [
        (3.0, "at least +3.00", "at least 1,000 times"),
        (2.999, "+2.99", "about 990 times"),
        (-2.5, "at most −2.50", "at least 310 times"),
    ],
)
def test_only_a_value_at_a_bound_says_so(finding, value, figure, words):
    assert ratio_text(finding(value)) == figure
    assert words in sentence(finding(value))


@given(st.floats(-2.5, 3))
def test_the_sentence_names_both_explanations_and_the_favoured_one_first(finding, value):
    said = sentence(finding(value))
    assert "from the test's writers" in said
    if abs(value) > 0.31:
        assert (said.index("the same writer") < said.index("unrelated")) == (value > 0)


def test_each_line_stands_at_its_own_value_and_a_limit_moves_only_levels(finding):
    lines = {"ks": Weight(0.4), "kl": Weight(None), "style": Weight(2.2)}
    limited = finding(2.6, limits=(FEW,), **lines)
    assert [(row["log₁₀ LR"], row["Scale"]) for row in evidence_rows(limited)] == [
        ("+0.40", "no conclusion (0)"),
        ("–", "not given"),
        ("+2.20", "indications (+1)"),
        ("+2.60", "indications (+1), limited: few writers"),
    ]
    assert "held at +1" in held_sentence(limited) and FEW.reason in held_sentence(limited)
    assert reach(limited) == (-1, 1)
    assert held_sentence(finding(1.9, limits=(FEW,))) == ""


def test_an_abstention_shows_no_figure(finding):
    abstained = finding(0.0, abstention="Too little.", bounds=(0.0, 0.0))
    assert (ratio_text(abstained), evidence_rows(abstained)) == ("–", [])
    assert finding_json(abstained)["at_bound"] is None
    assert unaddressed(abstained, "imitator") == ""


def test_json_carries_what_the_ratio_is_made_of(finding):
    data = finding_json(finding(3.0, limits=(FEW,), terms={"style": 1.25}))
    assert (data["terms"], data["population"]) == ({"style": 1.25}, "the test's writers")
    assert (data["at_bound"], data["held_by"]) == ("at least", ["few writers"])
    assert data["limits"][0]["reason"] == FEW.reason and not data["earlier_method"]


def test_a_typed_proposition_is_not_taken_for_an_unrelated_writer(finding):
    twin = Details("", different_writer="Her twin imitated her hand.")
    assert "does not address it" in unaddressed(finding(2), twin.alternative_meant)
    assert "is a relative" in unaddressed(finding(2), "relative")
    assert unaddressed(finding(2), Details("").alternative_meant) == ""
