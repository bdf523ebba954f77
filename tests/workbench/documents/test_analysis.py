from pathlib import Path

import pytest

import sample_cases
from core.analysis.page import analyse
from core.document import PageSetup
from core.model import load_model
from core.read import read_exhibit
from workbench.documents import analysis
from workbench.documents.hands import describe_all, hand_profiles
from workbench.documents.sources import source_at
from workbench.jobs.workers import Workers
from workbench.storage import cache
from workbench.storage.packing import pack

CASE = Path(sample_cases.__file__).with_name("1-same-writer")
SCAN = (CASE / "questioned.png").read_bytes()
PEN = (CASE / "reference-1.inkml.gz").read_bytes()


@pytest.fixture(autouse=True)
def empty_memory():
    cache.clear_memory()


@pytest.mark.parametrize("data", [SCAN, PEN], ids=["scan", "pen"])
def test_a_cached_document_equals_a_fresh_one_and_is_not_decoded(data, monkeypatch):
    model = load_model()
    fresh = pack(analyse(read_exhibit(data, "a"), model))
    assert pack(analysis.analysed_document(data, "a", model)) == fresh

    cache.clear_memory()
    monkeypatch.setattr(analysis, "read_exhibit", None)
    steps = []
    again = analysis.analysed_document(data, "b", model, progress=lambda *step: steps.append(step))
    assert pack(again) == fresh
    assert steps == [("b", 1, 1)]


def test_content_and_set_up_decide_the_result_and_the_name_does_not():
    model = load_model()
    whole = analysis.analysed_document(SCAN, "same name", model)
    top = PageSetup(crop=(0, 0, 10_000, whole.pages[0].words[0].box[3]))
    page = read_exhibit(SCAN, "a").pages[0]
    cropped, _ = analysis.analysed_page(whole.sha256, 0, lambda: page, model, top)
    assert len(cropped.words) < len(whole.pages[0].words)
    assert analysis.analysed_document(PEN, "same name", model).kind == "pen"


def test_files_cases_and_batches_share_one_analysis(monkeypatch):
    model, source = load_model(), source_at("questioned.png", CASE)
    describe_all([source], hand_profiles, model, Workers(model), lambda *_: None)
    monkeypatch.setattr(analysis, "analyse_page", None)
    document = analysis.analyse_file(CASE / "questioned.png", model)
    page, _ = analysis.analysed_page(source.sha256, 0, None, model)
    assert page is document.pages[0]
