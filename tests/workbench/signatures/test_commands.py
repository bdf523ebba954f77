import csv
import json
import shutil
from pathlib import Path

import pytest

import sample_cases
import workbench
from core.ink.inkml import to_inkml
from core.signatures.calibration import signature_calibrator
from core.signatures.offer import OFFER
from core.simulation.signatures import pasted, printed_page
from sample_cases.make_signature import FOLDER, save, will
from tests.signers import signing
from workbench.results.signatures import rate_rows

SAMPLE = Path(sample_cases.__file__).with_name(FOLDER)
WILL, KNOWNS = SAMPLE / "will.png", sorted(SAMPLE.glob("known-*"))


def test_the_command_python_and_the_report_agree(run_workbench, pdf_text, tmp_path):
    pdf, table = tmp_path / "report.pdf", tmp_path / "result.csv"
    options = "--signature", "--json", "--report", pdf, "--csv", table
    done = run_workbench("compare", WILL, *KNOWNS, *options)
    assert (done.returncode, done.stderr) == (0, "")
    result, finding = (
        json.loads(done.stdout),
        workbench.compare(WILL, KNOWNS, signature=True).finding,
    )
    assert result["log10_lr"] == finding.log10_lr < 0
    (row,) = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert float(row["log10_lr_unrelated"]) == result["log10_lr_unrelated"]
    assert result["ks"]["statistic"] > 0 and result["distances"]["between"] == 12

    text = pdf_text(pdf.read_bytes())
    assert result["sentence"] in text and "signatures, scan against scan" in text
    assert f"{finding.signature.rates['Imitations'].eer:.1%}" in text
    for of_running_text in "style space", "words found", "pairs by one writer", "whole word":
        assert of_running_text not in text


def test_a_signature_compared_as_text_is_offered_the_right_mode(run_workbench):
    done = run_workbench("compare", WILL, KNOWNS[0], "--json")
    assert "--signature" in done.stderr and OFFER in json.loads(done.stdout)["limitations"]


def test_knowns_on_one_sheet_and_a_witness_on_the_will(tmp_path):
    sheet = printed_page((160, 90), [], [])
    for number in range(6):
        at = 40 + 80 * (number % 2), 18 + 27 * (number // 2)
        sheet = pasted(sheet, signing(number).grey, at)
    save(sheet, tmp_path / "sheet.png")
    save(pasted(will(signing(20)), signing(0, signer=8).grey, (45, 95), 1.3), tmp_path / "will.png")
    found = workbench.compare(tmp_path / "will.png", tmp_path / "sheet.png", signature=True)
    assert [each.label for each in found.specimens] == ["Q1", *(f"K1{c}" for c in "abcdef")]
    assert found.finding.signature.log10_lr_unrelated > 1
    assert any("Q1 has 2 pieces" in each for each in found.finding.limitations)


def test_screening_takes_a_folder_of_knowns_for_a_reference(run_workbench, tmp_path):
    (tmp_path / "signer").mkdir()
    for number in range(5):
        save(signing(number), tmp_path / "signer" / f"{number}.png")
    save(signing(20), tmp_path / "own.png")
    save(signing(20, signer=8), tmp_path / "stranger.png")
    shutil.copy(tmp_path / "signer" / "3.png", tmp_path / "copy.png")
    names = "stranger.png", "lost.png", "copy.png", "own.png"
    pairs, out = tmp_path / "pairs.csv", tmp_path / "out.csv"
    pairs.write_text("questioned,reference\n" + "".join(f"{name},signer\n" for name in names))

    done = run_workbench("screen", pairs, "--signature", "--out", out)
    assert done.returncode == 0 and "lost.png" in done.stderr
    rows = {
        row["questioned"]: row for row in csv.DictReader(out.read_text("utf-8-sig").splitlines())
    }
    assert [rows[name]["decision"] for name in names] == ["set_aside", "refer", "refer", "refer"]
    assert rows["own.png"]["rank"] == "1" and "lies on 3.png" in rows["copy.png"]["note"]
    alone = workbench.compare(tmp_path / "own.png", tmp_path / "signer", signature=True).finding
    assert float(rows["own.png"]["log10_lr"]) == alone.log10_lr
    assert workbench.screen(pairs, signature=True).rows()[0].log10_lr == alone.log10_lr

    (tmp_path / "blank.csv").write_text("questioned,reference\nown.png,\n")
    with pytest.raises(workbench.InputError, match="only one side"):
        workbench.screen(tmp_path / "blank.csv", signature=True)

    known = tmp_path / "signer" / "0.png"
    assert run_workbench("screen", pairs, "--signature", "--out", known).returncode == 2
    assert known.read_bytes().startswith(b"\x89PNG")


def index_of(folder, signers):
    lines = ["file,writer,label"]
    for signer in range(signers):
        for number in range(6):
            name, imitated = f"{signer}-{number}.inkml", number > 3
            (folder / name).write_bytes(to_inkml(signing(number, "pen", signer, imitated), {}))
            lines.append(f"{name},{signer},{'simulated' if imitated else 'genuine'}")
    (folder / "index.csv").write_text("\n".join(lines))
    return folder / "index.csv"


def test_validate_scores_imitations_and_fit_wants_more_signers(run_workbench, tmp_path):
    index = index_of(tmp_path, 2)
    (found,) = json.loads(run_workbench("validate", index, "--task", "signature", "--json").stdout)[
        "sets"
    ]
    assert (found["imitator"]["same_pairs"], found["imitator"]["different_pairs"]) == (8, 4)
    assert found["imitator"]["cllr"] < 0.5 and found["unrelated"]["different_pairs"] == 2
    refused = run_workbench("fit", index, "--signature", "--out", tmp_path / "model.npz")
    assert refused.returncode == 2 and "12 signers" in refused.stderr


def test_a_fitted_model_weighs_only_what_it_was_fitted_on(run_workbench, tmp_path):
    index, out = index_of(tmp_path, 12), tmp_path / "model.npz"
    assert run_workbench("fit", index, "--signature", "--out", out).returncode == 0
    model, files = workbench.load_model(out), sorted(tmp_path.glob("0-*"))
    assert signature_calibrator(model).signers == 12
    finding = workbench.compare(files[-1], files[:4], model, signature=True).finding
    assert finding.log10_lr < 0 and finding.error_rates.writers == 12
    on_paper = workbench.compare(WILL, KNOWNS[:4], model, signature=True).finding
    assert "no calibration" in on_paper.abstention


def test_the_model_card_has_every_rate_that_a_report_can_quote():
    card = (SAMPLE.parents[1] / "docs" / "model-card.md").read_text("utf-8")
    for calibrated in signature_calibrator(workbench.load_model()).comparisons.values():
        assert len(calibrated.rates) >= 3
        for row in rate_rows(calibrated.rates):
            assert " | ".join(row.values()) in card
