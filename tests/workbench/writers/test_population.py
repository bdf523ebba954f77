"""The writer library as a case's population, on synthetic writing."""

import json

import pytest

from core.errors import InputError
from core.evidence.population import FEWEST_TO_REPLACE
from core.model import load_model
from tests.library import enrol_strangers
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Facts
from workbench.cases.store import create_case
from workbench.documents.sources import source_at
from workbench.report.case import issue_report, results_json
from workbench.writers.library import Library
from workbench.writers.population import run_pair


def test_the_library_less_the_case_s_writers_is_logged_kept_and_reported(
    sample, tmp_path, pdf_text
):
    def run(on_library=None):
        return run_pair(bench(), "Q1", "Writer A", on_library)

    def bench():
        return Bench.of(file, load_model())

    file, (questioned, reference, other, _) = create_case(Details("A case")), sample("1")
    file.add_exhibit(questioned.read_bytes(), "q.png", "questioned")
    file.add_exhibit(reference.read_bytes(), "k.gz", "reference", Facts(writer="Writer A"))
    usual = run()
    with pytest.raises(InputError, match="it has 0"):
        run(True)

    own = ("Filed otherwise", source_at(str(reference))), ("writer a", source_at(str(other)))
    Library(load_model()).enrol(own)
    enrol_strangers(tmp_path, FEWEST_TO_REPLACE)
    chosen = run(True)
    assert chosen.population == "the laboratory's library (30 documents in Latin script)"
    before, after = (bench().finding(each).unbounded_log10_lr for each in (usual, chosen))
    assert after != before
    assert run().library == chosen.library != ""
    assert json.loads(results_json(bench()))["comparisons"][0]["population"] == chosen.population

    text = pdf_text(file.attachment(issue_report(bench(), draft=True).sha256)).replace("’", "'")
    standing, beside = text.split("Request and propositions")[0].split("Another population")
    assert chosen.population in standing and usual.population in beside
    assert run(False).population == usual.population
