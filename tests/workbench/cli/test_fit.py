"""A laboratory fits and validates on its own writers, who are synthetic here."""

import json

import numpy as np
import pytest

from core.evaluation import metrics
from core.evaluation.pairs import Pairs
from core.evidence.calibration import calibrator_of
from core.evidence.conditions import BANDS, PENS, band_of
from core.features.scripts import LATIN
from core.model import FORMAT, load_model
from tests.labelled import write_index
from workbench.validation.scored import read_scored


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, run_workbench):
    folder = tmp_path_factory.mktemp("arabic_students")
    index = write_index(folder, range(16), 3)  # so that the folds are of unequal size
    result = run_workbench("fit", index, "--out", folder / "lab.model", "--json")
    assert result.returncode == 0, result.stderr
    return index, folder / "lab.model", json.loads(result.stdout)


def test_a_fitted_model_tells_new_writers_apart(fitted, run_workbench, tmp_path):
    _, model, _ = fitted
    index, out = write_index(tmp_path, range(20, 25), 2), tmp_path / "pairs.csv"
    result = run_workbench("validate", index, "--model", model, "--out", out, "--json")
    figures = json.loads(result.stdout)
    (plain,) = (row for row in figures["sets"] if row["form"] == "as written")
    assert (plain["same_pairs"], plain["different_pairs"], figures["files_seen_in_fitting"]) == (
        5,
        40,
        0,
    )
    assert plain["eer"] < 0.25
    pairs = read_scored(out.read_bytes(), "pairs.csv").pairs
    assert pairs[pairs.form == "as written"].same.sum() == 5


def test_a_model_keeps_no_names_and_weighs_only_what_it_was_fitted_on(
    fitted, run_workbench, sample
):
    _, model, figures = fitted
    assert {row["comparison"] for row in figures["sets"]} == {"pen against pen"}
    assert not any("Writer" in name for name in Pairs.of_model(load_model(model)).writer_a)
    result = json.loads(
        run_workbench("compare", *sample("1-same"), "--model", model, "--json").stdout
    )
    assert (result["level"], result["decision"]) == (0, "refer")


def test_a_finding_quotes_the_cross_validated_rates_that_fit_printed(fitted, run_workbench):
    index, model, figures = fitted
    files = index.with_name("0-0.inkml"), index.with_name("0-1.inkml")
    quoted = json.loads(run_workbench("compare", *files, "--model", model, "--json").stdout)
    rates = quoted["error_rates"]
    assert rates in figures["quoted"] and rates["cross_validated"]

    pairs = Pairs.of_model(load_model(model))
    amounts = np.array(BANDS)[band_of(pairs.amount)]
    alike = np.char.add("pen against pen, ", amounts) == rates["comparison"]
    pairs = pairs[alike & ~np.char.startswith(pairs.form, "disguised")]
    assert rates["same_pairs"] == pairs.same.sum()
    assert rates["cllr"] == metrics.cllr(pairs.log10_lr, pairs.same, pairs.weight)


def test_a_folder_s_name_does_not_set_the_script(fitted):
    index, model, _ = fitted
    assert index.parent.name.startswith("arabic_students")
    assert calibrator_of(load_model(model)).comparisons[PENS].writings == (LATIN,)


def test_validating_on_the_fitted_writers_says_so(fitted, run_workbench):
    index, model, _ = fitted
    few = index.with_name("few.csv")
    few.write_text("\n".join(index.read_text().splitlines()[:7]))
    assert "fitted on 6 of these files" in run_workbench("validate", few, "--model", model).stderr


def test_too_few_writers_are_refused(run_workbench, tmp_path):
    result = run_workbench("fit", write_index(tmp_path, range(2), 2), "--out", tmp_path / "model")
    assert result.returncode == 2
    assert "12 are needed" in result.stderr
    assert not (tmp_path / "model").exists()


def test_a_file_that_is_no_model_of_this_release_is_refused(run_workbench, sample, tmp_path):
    np.savez(tmp_path / "newer.npz", format=FORMAT + 1, version="x")
    np.savez(tmp_path / "older.npz", format=1, version="y")
    for model, cause in (
        (sample("1-same")[0], "no readable model"),
        (tmp_path / "newer.npz", "newer release"),
        (tmp_path / "older.npz", "Fit it again on the same indexes: workbench fit"),
    ):
        result = run_workbench("inspect", sample("1-same")[0], "--model", model)
        assert result.returncode == 2
        assert cause in result.stderr
