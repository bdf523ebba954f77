from dataclasses import replace
from math import inf

import pytest

from core.document import WordAt
from core.evidence.finding import Part
from core.model import load_model
from core.words.edits import Crop, Exclude, SetScale
from workbench.cases.bench import Bench
from workbench.cases.clusters import Clustering
from workbench.cases.findings import dump_finding, load_finding
from workbench.cases.samples import install_samples
from workbench.cases.store import open_case
from workbench.results.finding import finding_json


@pytest.fixture
def now():
    """Gives the same-writer sample as it stands."""
    install_samples()
    file = open_case("sample-1-same-writer")
    return lambda: Bench.of(file, load_model())


def test_an_edit_changes_the_result_and_undoing_it_brings_the_result_back(now):
    first = now().run("Q1", "Writer A")
    words = now().page("Q1", 0).words
    step = now().file.edit("x", {"Q1": [Exclude(0, tuple(w.box for w in words[:8]), "print")]})
    assert "Q1 has been edited" in now().stale(first)
    assert not any(w.excluded for w in now().run_specimens(first)[0].document.pages[0].words)
    second = now().run("Q1", "Writer A")
    assert finding_json(now().finding(second))["ks"] != finding_json(now().finding(first))["ks"]
    assert now().undo(step)
    assert now().stale(first) is None
    assert now().run("Q1", "Writer A").finding == first.finding


def test_a_stored_result_comes_back_whole_and_says_when_the_method_differs(now):
    run = now().run("Q1", "Writer A")
    assert dump_finding(now().finding(run)) == now().file.attachment(run.finding)
    older = replace(run, method="an earlier one")
    assert now().stale(replace(run, software_version="another release")) is None
    assert "model has changed" in now().stale(older)
    assert now().run_specimens(older) is None


def test_a_crop_and_a_scale_reach_the_page(now):
    whole = now().page("Q1", 0)
    first_line = [word for word in whole.words if word.line == 0]
    crop = 0, 0, 10_000, max(word.box[3] for word in first_line)
    now().file.edit("x", {"Q1": [Crop(0, crop), SetScale(0, 3.0)]})
    cropped = now().page("Q1", 0)
    assert 0 < len(cropped.words) < len(whole.words) / 2 and cropped.units_per_mm == 3.0


def test_a_word_moves_to_another_cluster_and_to_one_of_its_own(now):
    for entry in now().case.standing_edits:  # the sample's transcripts, so that none has a name
        now().undo(entry.number)
    before = Clustering.of(now(), ["Q1", "K1"])
    word, target = before.clusters[0].members[0], before.clusters[1]
    now().file.edit("moved", before.moving([word], target, "group 1"))
    after = Clustering.of(now(), ["Q1", "K1"])
    assert set(after.cluster_at[word].members) >= {word, *target.members}
    now().file.edit("moved", after.moving([word], None, "group 2"))
    assert not set(Clustering.of(now(), ["Q1", "K1"]).cluster_at[word].members) & {*target.members}


def test_a_finding_with_parts_is_stored_whole(comparison):
    finding = comparison.finding
    part = Part("a", "line 1", (WordAt(0, 0, 1),), finding)
    whole = replace(finding, tests=None, set_aside_from=inf, parts=(part,), awaits="one_hand")
    loaded = load_finding(dump_finding(whole))
    assert finding_json(loaded) == finding_json(whole) and loaded.set_aside_from == inf
    assert (loaded.parts[0].words, loaded.awaits) == (part.words, "one_hand")
    assert loaded.parts[0].finding.tests.within.tolist() == finding.tests.within.tolist()
    assert loaded.parts[0].finding.matches == finding.matches
