"""The figures of docs/screening.md: searches and groups among writers that the model never saw.

    python -m benchmarks.searching CORPUS FOLDER

It fits the shipped model again, and then once without each fold of writers. Those models
stay in FOLDER, as 0.npz and so on.
"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.corpus import COLLECTIONS, FITTED_ON, rows_of
from core.evaluation import identification
from core.evaluation.dataset import FOLDS, Row
from core.evaluation.trials import forms_wanted
from core.evaluation.variants import study
from core.evidence.style import Profiles
from core.fitting import fit
from core.fitting.calibrate import calibrate
from core.model import READING, Model, load_model, model_bytes
from core.writers.identification import group
from workbench.cli.progress import Ticker
from workbench.validation.runs import mapping

WORD_LISTS = COLLECTIONS["wordlists"][0]


def models_without(rows: Sequence[Row], folder: Path) -> dict[int | str, Model]:
    """By the fold or collection that each leaves out."""
    shipped, rows = load_model(), fit.fitting_rows(rows)
    with mapping(shipped, Ticker()) as map_:
        jobs = zip(rows, forms_wanted(rows), strict=True)
        studied = map_("Analysing", partial(study, for_fitting=True), jobs)
        trials, suitability = fit.held_out_trials(rows, studied, shipped, map_)

    def saved(name: object, arrays: dict[str, np.ndarray]) -> Model:
        (path := folder / f"{name}.npz").write_bytes(model_bytes(arrays))
        return load_model(path)

    whole = fit.fitted_arrays(trials, suitability, fit.style_of(rows, studied, shipped), shipped)
    print(f"shipped model {shipped.version}, fitted again {saved('whole', whole).version}")
    models: dict[int | str, Model] = {}
    for without in *range(FOLDS), WORD_LISTS:
        kept = trials[(trials.collection if without == WORD_LISTS else trials.fold) != without]
        arrays = shipped.arrays(*READING) | fit.style_of(rows, studied, shipped, without)
        calibration = np.array(calibrate(kept, suitability).to_json())
        models[without] = saved(without, arrays | {"calibration": calibration})
    return models


def report(name: str, parts: Sequence[tuple[Sequence[Row], Model]], words: int | None) -> None:
    searches, together, same = [], [], []
    for rows, model in parts:
        with mapping(model, Ticker()) as map_:
            jobs = [(row, words) for row in identification.rows_to_use(rows)]
            sheets = map_("Analysing", identification.searched_file, jobs)
        searches += identification.trials(sheets, model)
        groups = group(Profiles.stack([sheet.whole.profile for sheet in sheets]), model)
        writers = np.array([sheet.writer for sheet in sheets])
        a, b = np.triu_indices(len(sheets), 1)
        together.append((groups[a] == groups[b]) & (groups[a] >= 0))
        same.append(writers[a] == writers[b])
    placed, right = np.concatenate(together), np.concatenate(same)
    print(name, identification.summarise(searches))
    print(
        f"{name}, grouping: precision {right[placed].mean():.3f}, recall {placed[right].mean():.3f}"
    )


def main(corpus: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = {name: rows_of(corpus, name) for name in FITTED_ON.split()}
    models = models_without([row for own in rows.values() for row in own], folder)
    for name in "whiteboard", "arabic", "iam":
        folds = [([r for r in rows[name] if r.fold == f], models[f]) for f in range(FOLDS)]
        report(name, folds, None)
    report("wordlists, ten words", [(rows["wordlists"], models[WORD_LISTS])], 10)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
