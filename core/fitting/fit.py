"""Fitting a model to labelled writing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Image
from core.errors import InputError
from core.evaluation.dataset import Row
from core.evaluation.pairs import Pairs, weigh
from core.evaluation.trials import Trials, forms_wanted, trials_of
from core.evaluation.validate import Map, grouped, mark_of, with_writers
from core.evaluation.variants import SHORT, Variant, study
from core.fitting.calibrate import calibrate, with_error_rates
from core.fitting.projection import StyleSpaces
from core.fitting.sightings import Sightings, sightings_of
from core.model import READING, Model
from core.network import widened

FEWEST_WRITERS = 12  # with two pieces of writing or more
FEWEST_OTHERS = 100  # writers in other collections, to fit without one of them
MOST_FILES, MOST_REPEATS = 4, 12  # of one writer
CALIBRATION_FOLDS = 5


def fit(rows: Sequence[Row], reading: Model, map_: Map) -> dict[str, Image]:
    """A new model, which reads pages as `reading` does and weighs them as `rows` teach."""
    samples, sightings = studied(fitting_rows(rows), reading, map_)
    trials = held_out_trials(samples, sightings, reading, map_)
    return fitted_arrays(trials, sightings, reading)


def fitting_rows(rows: Sequence[Row]) -> list[Row]:
    """More files of one writer cost time and teach little, unless they repeat a text."""
    rows = with_writers(rows, FEWEST_WRITERS)
    repeats = Counter((row.writer, row.text) for row in rows if row.text)
    taken: Counter[tuple[str, bool, str]] = Counter()
    kept = []
    for row in rows:
        kind = row.writer, row.rendered, row.label
        taken[kind] += 1
        if taken[kind] <= (MOST_REPEATS if repeats[row.writer, row.text] > 1 else MOST_FILES):
            kept.append(row)
    return kept


def studied(rows: Sequence[Row], reading: Model, map_: Map) -> tuple[list[Variant], Sightings]:
    """The samples that can be paired, and the sightings of all.

    A writer whom the networks were trained on is too easy to tell, and is paired with no one.
    """
    trained_on = set(reading.arrays("trained.")["trained.files"].tolist())
    known = {row.writer for row in rows if mark_of(row) in trained_on}
    jobs = [
        (row, forms & {SHORT}, False) if row.writer in known else (row, forms, True)
        for row, forms in zip(rows, forms_wanted(rows), strict=True)
    ]
    samples, sightings = zip(*map_("Analysing", _studied, jobs), strict=True)
    return [sample for own in samples for sample in own], Sightings.stack(sightings)


def _studied(
    model: Model, row: Row, forms: frozenset[str], paired: bool
) -> tuple[list[Variant], Sightings]:
    found = study(model, row, forms)
    samples = [sample for variants in found for sample in variants] if paired else []
    return samples, Sightings.stack([sightings_of(variants, model) for variants in found])


def held_out_trials(
    samples: Sequence[Variant], sightings: Sightings, reading: Model, map_: Map
) -> Trials:
    """Each fold's pairs, scored in a style space fitted on the other folds."""
    if len({sample.row.writer for sample in samples}) < FEWEST_WRITERS or not sightings.fold.any():
        raise InputError(
            f"fitting needs one index with at least {FEWEST_WRITERS} writers whom the networks "
            "were not trained on. Add writers to it."
        )
    sizes = "codebook.centres", "reader.identity.bias", "reader.hand.bias"
    fixed = {name: reading.weights[name] for name in sizes}
    folds = {sample.row.fold for sample in samples}
    spaces = {fold: StyleSpaces(sightings[sightings.fold != fold]) for fold in folds}
    plain = {fold: fixed | widened(space.without()) for fold, space in spaces.items()}

    def spaces_for(row: Row) -> list[dict[str, Floats]]:
        # Writers of one collection share a language, a text and a scanner with the fitted ones,
        # and casework will not. So each collection is scored again with the whole of it left out.
        seen = spaces[row.fold].seen
        own = seen.collection == row.collection
        if not own.any() or len(set(seen.writer[~own])) < FEWEST_OTHERS:
            return [plain[row.fold]]
        return [plain[row.fold], fixed | widened(spaces[row.fold].without(row.collection))]

    groups = grouped(samples, lambda row: (row.collection, row.fold))
    parts = map_("Comparing", trials_of, ((group, spaces_for(group[0].row)) for group in groups))
    trials = Trials.stack([trials for part in parts for trials in part])
    # A collection that is all there is of its writing leaves no population behind.
    return trials[~(trials.novel & trials.unmeasured)]


def fitted_arrays(trials: Trials, sightings: Sightings, reading: Model) -> dict[str, Image]:
    """A model's arrays, with each pair weighed by a calibrator that never saw its first writer."""
    calibrator = calibrate(trials)
    # Numbers in place of a lab's names for its writers, since a model may be passed on.
    _, writers = np.unique([trials.writer_a, trials.writer_b], return_inverse=True)
    writer_a, writer_b = writers.reshape(2, -1)
    fold_a, fold_b = writer_a % CALIBRATION_FOLDS, writer_b % CALIBRATION_FOLDS
    trials = replace(trials, writer_a=writer_a.astype(str), writer_b=writer_b.astype(str))
    parts = [
        (trials[fold_a == f], trials[(fold_a != f) & (fold_b != f)]) for f in np.unique(fold_a)
    ]
    pairs = Pairs.stack([weigh(own, calibrate(others)) for own, others in parts])
    strata = np.concatenate([own.stratum for own, _ in parts])
    return {
        **reading.arrays(*READING),
        **StyleSpaces(sightings).without(),
        "files": np.union1d(sightings.mark, reading.arrays("trained.")["trained.files"]),
        "calibration": np.array(with_error_rates(calibrator, pairs, strata).to_json()),
        **{f"pairs.{name}": values for name, values in pairs.columns().items()},
    }
