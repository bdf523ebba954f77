"""Fitting a model to labelled writing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.arrays import Floats, Image
from core.errors import InputError
from core.evaluation.dataset import FOLDS, Row
from core.evaluation.pairs import Pairs, weigh
from core.evaluation.trials import Trials, forms_wanted, trials_of
from core.evaluation.validate import Map, file_mark, grouped, with_writers
from core.evaluation.variants import NATURAL, FileVariants, Variant, study
from core.evidence.calibration import Calibrator
from core.evidence.style import pooled_content, profile_with
from core.fitting.calibrate import calibrate, with_error_rates
from core.fitting.projection import fit_style, fit_usual
from core.model import READING, Model
from core.network import widened

FEWEST_WRITERS = 12  # with two pieces of writing or more
FEWEST_OTHERS = 100  # writers in other collections, to fit without one of them
MOST_FILES, MOST_REPEATS = 4, 12  # of one writer
UNUSUAL_SHARE, RARE_SHARE, BEYOND_RARE = 0.04, 0.003, 1.1


def fit(rows: Sequence[Row], reading: Model, map_: Map) -> dict[str, Image]:
    """A new model, which reads pages as `reading` does and weighs them as `rows` teach.

    Every row must have its script: see `core.evaluation.scripts`.
    """
    rows = fitting_rows(rows)
    studied = map_(
        "Analysing", partial(study, for_fitting=True), zip(rows, forms_wanted(rows), strict=True)
    )
    trials, suitability = held_out_trials(rows, studied, reading, map_)
    return fitted_arrays(trials, suitability, style_of(rows, studied, reading), reading)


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


def held_out_trials(
    rows: Sequence[Row], studied: Sequence[FileVariants], reading: Model, map_: Map
) -> tuple[Trials, Calibrator]:
    """Each fold's pairs, scored in a style space fitted on the other folds."""
    folds = sorted({row.fold for row in rows})
    if len(folds) < FOLDS:
        raise InputError(
            f"fitting needs one index with at least {FEWEST_WRITERS} writers. Add writers to it."
        )
    fixed = {name: reading.weights[name] for name in ("codebook.centres", "text.identity.bias")}

    def space(without: int | str) -> dict[str, Floats]:
        return fixed | widened(style_of(rows, studied, reading, without))

    spaces = {fold: space(fold) for fold in folds}
    # Writers of one collection share a language, a text and a scanner with the fitted ones, and
    # casework will not. So each collection is scored again with the whole of it left out.
    collections = {row.collection for row in rows}
    others = {c: {row.writer for row in rows if row.collection != c} for c in collections}
    novel = {c: [space(c)] if len(others[c]) >= FEWEST_OTHERS else [] for c in collections}
    samples = [sample for one in studied for sample in one.samples]
    scripts = tuple(sorted({row.script for row in rows}))
    suitability = Calibrator(
        (), scripts, *_limits_of_atypicality(samples, spaces), real_disguise=False
    )
    groups = grouped(samples, lambda row: (row.collection, row.fold))
    parts = map_(
        "Comparing",
        trials_of,
        [(g, [spaces[g[0].row.fold], *novel[g[0].row.collection]], suitability) for g in groups],
    )
    return Trials.stack([trials for part in parts for trials in part]), suitability


def fitted_arrays(
    trials: Trials, suitability: Calibrator, style: dict[str, Floats], reading: Model
) -> dict[str, Image]:
    """A model's arrays, with each fold's pairs as a calibrator of the other folds weighs them."""
    calibrator = calibrate(trials, suitability)
    if not any(comparison and any(comparison.bands) for comparison in calibrator.comparisons):
        raise InputError(
            "too few pairs have enough writing to fit on. Add writers, or longer texts."
        )
    pairs = Pairs.stack(
        [
            weigh(trials[trials.fold == f], calibrate(trials[trials.fold != f], suitability))
            for f in range(FOLDS)
        ]
    )
    # Numbers in place of a lab's names for its writers, since a model may be passed on.
    _, writers = np.unique([pairs.writer_a, pairs.writer_b], return_inverse=True)
    writer_a, writer_b = writers.reshape(2, -1).astype(str)
    columns = replace(pairs, writer_a=writer_a, writer_b=writer_b).columns()
    return {
        **reading.arrays(*READING),
        **style,
        "calibration": np.array(with_error_rates(calibrator, pairs).to_json()),
        **{f"pairs.{name}": values for name, values in columns.items()},
    }


def style_of(
    rows: Sequence[Row],
    studied: Sequence[FileVariants],
    reading: Model,
    without: int | str | None = None,
) -> dict[str, Floats]:
    """The `style.` arrays, and marks of the files used. `without` is a fold or a collection."""
    used = [n for n, row in enumerate(rows) if without not in (row.fold, row.collection)]
    contents = [pooled_content([studied[n].samples[0].document], reading.weights) for n in used]
    fitted = fit_style(
        [studied[n].textures for n in used], np.array(contents), [rows[n].writer for n in used]
    )
    fitted |= fit_usual([studied[n].samples for n in used])
    marks = {file_mark(studied[n].samples[0].document.sha256) for n in used}
    return fitted | {"files": np.array(sorted(marks))}


def _limits_of_atypicality(
    samples: Sequence[Variant], spaces: dict[int, dict[str, Floats]]
) -> tuple[float, float]:
    atypicality = [
        profile_with([s.document], spaces[s.row.fold]).atypicality.item()
        for s in samples
        if s.form == NATURAL
    ]
    unusual, rare = np.quantile(atypicality, [1 - UNUSUAL_SHARE, 1 - RARE_SHARE])
    return round(float(unusual), 3), round(float(rare) * BEYOND_RARE, 3)
