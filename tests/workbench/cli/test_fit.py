"""A laboratory fits and validates on its own writers, who are synthetic here."""

import json

import numpy as np
import pytest

from core.evaluation.pairs import Pairs
from core.ink.inkml import to_inkml
from core.model import FORMAT, load_model
from core.read.table import read_table
from core.simulation.synthesis import write_text

VOCABULARY = [
    "garden",
    "river",
    "stone",
    "bridge",
    "market",
    "honey",
    "window",
    "letter",
    "quickly",
    "before",
    "jumped",
    "under",
    "seven",
    "yellow",
    "friend",
    "paper",
]


def write_index(folder, writers, takes):
    lines = ["file,writer"]
    for writer in writers:
        for take in range(takes):
            rng = np.random.default_rng([writer, take])
            page = write_text(" ".join(rng.choice(VOCABULARY, 12)), writer, rng)
            (folder / f"{writer}-{take}.inkml").write_bytes(to_inkml(page))
            lines.append(f"{writer}-{take}.inkml,Writer {writer}")
    (folder / "index.csv").write_text("\n".join(lines))
    return folder / "index.csv"


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, run_workbench):
    folder = tmp_path_factory.mktemp("lab")
    index = write_index(folder, range(15), 3)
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
    pairs = Pairs.from_table(read_table(out.read_bytes(), "pairs.csv", ["log10_lr"]), "pairs.csv")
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


def test_a_file_that_is_no_model_or_a_newer_one_is_refused(run_workbench, sample, tmp_path):
    np.savez(tmp_path / "newer.npz", format=FORMAT + 1, version="x")
    for model, cause in (
        (sample("1-same")[0], "no readable model"),
        (tmp_path / "newer.npz", "newer release"),
    ):
        result = run_workbench("inspect", sample("1-same")[0], "--model", model)
        assert result.returncode == 2
        assert cause in result.stderr
