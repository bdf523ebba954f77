from pathlib import Path

import pytest

import sample_cases
from core.analysis.page import analyse
from core.document import PageSetup
from core.model import load_model
from core.read import read_exhibit
from workbench.documents import analysis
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
    assert pack(analysis.analyse_bytes(data, "a", model)) == fresh

    cache.clear_memory()
    monkeypatch.setattr(analysis, "read_exhibit", None)
    steps = []
    again = analysis.analyse_bytes(data, "b", model, progress=lambda *step: steps.append(step))
    assert pack(again) == fresh
    assert steps == [(1, 1)]


def test_content_and_set_up_decide_the_result_and_the_name_does_not():
    model = load_model()
    whole = analysis.analyse_bytes(SCAN, "same name", model)
    top = {0: PageSetup(crop=(0, 0, 10_000, whole.pages[0].words[0].box[3]))}
    cropped = analysis.analyse_bytes(SCAN, "same name", model, setups=top)
    assert len(cropped.pages[0].words) < len(whole.pages[0].words)
    assert analysis.analyse_bytes(PEN, "same name", model).kind == "pen"
