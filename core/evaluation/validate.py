"""Measuring a model on labelled writing."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from core.errors import InputError
from core.evaluation.dataset import Row
from core.evaluation.pairs import Pairs, weigh
from core.evaluation.trials import Trials, forms_wanted, trials_of
from core.evaluation.variants import NATURAL, Variant, study
from core.evidence.calibration import calibrator_of
from core.model import Model
from core.read import read_file

MOST_FILES = 600  # of a collection, beyond which its writers are paired only within their folds

# Given the name of the work, a task and jobs, it returns each task(model, *job) in order.
Map = Callable[[str, Callable[..., Any], Iterable[tuple[Any, ...]]], list[Any]]


def file_mark(sha256: str) -> int:
    """Enough of a file's hash to tell whether a model was fitted on it."""
    return int(sha256[:12], 16)


def mark_of(row: Row) -> int:
    return file_mark(hashlib.sha256(read_file(row.path)).hexdigest())


def seen_in_fitting(hashes: Iterable[str], model: Model) -> int:
    """How many of the files with these SHA-256 hashes the model was fitted on."""
    return int(np.isin(list(map(file_mark, hashes)), model.arrays("files")["files"]).sum())


def validate(rows: Sequence[Row], model: Model, map_: Map) -> tuple[Pairs, int]:
    """The model's results on these pairs, and how many of the files it was fitted on."""
    rows = with_writers(rows, 2)
    studied = map_("Analysing", study, zip(rows, forms_wanted(rows), strict=True))
    samples = [sample for one in studied for variants in one for sample in variants]
    sizes = Counter(row.collection for row in rows)
    groups = grouped(
        samples, lambda row: (row.collection, row.fold * (sizes[row.collection] > MOST_FILES))
    )
    parts = map_("Comparing", trials_of, [(group, [model.weights]) for group in groups])
    trials = Trials.stack([trials for part in parts for trials in part])
    hashes = {sample.document.sha256 for sample in samples if sample.form == NATURAL}
    return weigh(trials, calibrator_of(model)), seen_in_fitting(hashes, model)


def with_writers(rows: Sequence[Row], fewest: int) -> list[Row]:
    """The rows of known writers, but for imitations. `fewest` must have two sheets or more."""
    rows = [row for row in rows if row.writer and row.label != "simulated"]
    sheets = sorted({(row.writer, row.sheet) for row in rows})
    repeating = sum(len(list(own)) > 1 for _, own in groupby(sheets, key=lambda pair: pair[0]))
    if repeating < fewest:
        raise InputError(
            f"the index has {repeating} writers with two pieces of writing or more, and {fewest} "
            "are needed. Add files, and name the writer of each."
        )
    return rows


def grouped(
    samples: Sequence[Variant], key: Callable[[Row], tuple[str, int]]
) -> list[list[Variant]]:
    """The samples that share a key, largest group first, so that workers finish together."""
    ordered = sorted(samples, key=lambda sample: key(sample.row))
    groups = [list(group) for _, group in groupby(ordered, key=lambda sample: key(sample.row))]
    return sorted(groups, key=len, reverse=True)
