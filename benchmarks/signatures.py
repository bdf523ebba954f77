"""Error rates of signatures, on signers that no stage was fitted on.

    python -m benchmarks.signatures CORPUS [--write]

With --write, the calibration that it fits becomes the shipped one. The pace networks come first:
    python -m core.fitting.training.pace core/signatures/pace.npz INDEX.csv...   (those of FITTED)
"""

import sys
from pathlib import Path

import numpy as np

from core.evaluation.dataset import Row, read_index
from core.evaluation.signature_rates import Weighed, figures
from core.evaluation.signatures import SignatureTrials, signature_trials, unseen_halves
from core.fitting.signatures import calibrate, cross_validated, weigh_all_ways, with_error_rates
from core.model import load_model
from core.signatures.calibration import SHIPPED, USUAL_KNOWNS
from workbench.jobs.progress import quietly
from workbench.validation.runs import mapping

# Reports name the collections as their makers do. Each stands for its folder.
FOLDERS = {
    "SigComp2009": "sig_dual",
    "MCYT-100": "sig_mcyt",
    "SVC2004": "signatures",
    "CEDAR": "sig_cedar",
    "4NSigComp2010": "sig_disguise",
}
*FITTED, NEW_COLLECTION, DISGUISE = FOLDERS


def rows_of(corpus: Path, *names: str) -> list[Row]:
    return [row for name in names for row in read_index(corpus / FOLDERS[name] / "index.csv", name)]


def all_trials(corpus: Path) -> SignatureTrials:
    fitted, left_out = rows_of(corpus, *FITTED), rows_of(corpus, NEW_COLLECTION, DISGUISE)
    halves = unseen_halves(fitted)
    # Both pace networks saw the signers whom nobody imitated, unless they are set aside.
    rows = [row for row in fitted if row.set_aside or row.writer in halves] + left_out
    with mapping(load_model(), quietly) as map_:
        return signature_trials(rows, map_, halves)


def show(title: str, weighed: Weighed) -> None:
    print(f"\n{title}: signers, trials, EER, Cllr, wrong at indications, abstained, copies")
    for row in figures(weighed):
        for against in "imitator", "unrelated":
            if (rates := getattr(row, against)) and (
                against == "imitator" or row.knowns == USUAL_KNOWNS
            ):
                print(
                    f"{row.data:13} {row.comparison:42} {row.knowns} {against:9} "
                    f"{rates.writers:3} {rates.same_pairs:4}/{rates.different_pairs:<4} "
                    f"{rates.eer:5.1%} {rates.cllr:.3f} {rates.misleading_same:5.1%} "
                    f"{rates.misleading_different:5.1%} {rates.abstained:5.1%} "
                    f"{row.genuine_called_copies}"
                )
        if row.data == DISGUISE:
            print(row.levels)


def measure(trials: SignatureTrials, write: bool) -> None:
    of_fitted = np.isin(trials.collection, FITTED)
    design = trials[of_fitted & ~trials.set_aside]
    calibrator = calibrate(design)
    crossed = cross_validated(design)
    aside = weigh_all_ways(trials[of_fitted & trials.set_aside], calibrator)
    new = weigh_all_ways(trials[~of_fitted], calibrator)
    held_out = Weighed.stack([crossed, aside])
    show("Cross-validated", crossed)
    show("Set aside", aside)
    show("Both", held_out)
    show("Collections left out", new)
    if write:
        shipped = with_error_rates(calibrator, held_out, new[new.collection == NEW_COLLECTION])
        SHIPPED.write_text(shipped.model_dump_json() + "\n", encoding="utf-8")


if __name__ == "__main__":
    measure(all_trials(Path(sys.argv[1])), "--write" in sys.argv)
