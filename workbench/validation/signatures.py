"""Fitting and validating on labelled signatures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.evaluation.dataset import Row
from core.evaluation.signature_rates import Weighed, weigh
from core.evaluation.signatures import signature_trials
from core.fitting.signatures import calibrate, cross_validated, with_error_rates
from core.model import Model, model_bytes
from core.signatures.calibration import IN_A_MODEL, signature_calibrator
from workbench.jobs.progress import Progress
from workbench.storage.output import write_file
from workbench.validation.runs import mapping


def validate_signatures(rows: Sequence[Row], model: Model, progress: Progress) -> Weighed:
    with mapping(model, progress) as map_:
        return weigh(signature_trials(rows, map_), signature_calibrator(model))


def fit_signatures(rows: Sequence[Row], out: Path, model: Model, progress: Progress) -> Weighed:
    """Write `model` with a new calibration for signatures. Returns the cross-validated trials."""
    with mapping(model, progress) as map_:
        trials = signature_trials(rows, map_)
    held_out = cross_validated(trials)
    calibrator = with_error_rates(calibrate(trials), held_out)
    arrays = {k: v for k, v in model.arrays("").items() if k not in ("format", "version")}
    write_file(out, model_bytes(arrays | {IN_A_MODEL: np.array(calibrator.model_dump_json())}))
    return held_out
