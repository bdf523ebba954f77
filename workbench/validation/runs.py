"""Fitting and validating on all of this machine's cores."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.analysis.page import analyse
from core.document import Document
from core.errors import InputError
from core.evaluation import identification
from core.evaluation.dataset import Row, TrueWords, read_index, true_words
from core.evaluation.segmentation import WordScores, score_words
from core.evaluation.validate import Map, seen_in_fitting, validate
from core.fitting import fit as fitting
from core.model import Model, load_model, model_bytes
from workbench.jobs.progress import Progress
from workbench.jobs.workers import Failure, Task, Workers
from workbench.storage.output import write_file
from workbench.validation.scored import Scored


def fit(
    rows: Sequence[Row],
    out: Path,
    reading: Model,
    progress: Progress,
    fonts: Path | None = None,
) -> None:
    """With `fonts`, the networks that read pages are trained anew; else they are `reading`'s."""
    with TemporaryDirectory() as folder:
        if fonts:
            if not find_spec("torch"):
                raise InputError('--train needs PyTorch. Install it with: pip install ".[train]"')
            from core.fitting.training.networks import train_reading
            from core.fitting.training.sheets import training_set

            with mapping(reading, progress) as map_:
                networks = train_reading(training_set(rows, fonts, map_), map_, progress)
            # Workers load a whole model, so the new networks borrow the rest until it is fitted.
            arrays = reading.arrays("style.", "calibration") | networks
            write_file(trained := Path(folder, "reading.npz"), model_bytes(arrays))
            reading = load_model(trained)
        with mapping(reading, progress) as map_:
            write_file(out, model_bytes(fitting.fit(rows, reading, map_)))


def validate_comparisons(rows: Sequence[Row], model: Model, progress: Progress) -> Scored:
    with mapping(model, progress) as map_:
        return Scored(*validate(rows, model, map_))


def validate_words(index: Path, model: Model, progress: Progress) -> WordScores:
    with mapping(model, progress) as map_:
        found = map_("Analysing", _with_truth, [(row,) for row in read_index(index)])
    if not (pages := [page for page in found if page]):
        raise InputError(
            f"{index}: none of its files has true words. Put words.csv beside it, or give pen "
            "tables the columns true_word and true_text."
        )
    return score_words(pages)


def validate_identification(
    index: Path, model: Model, progress: Progress, words: int | None = None
) -> tuple[identification.SearchRates, int]:
    """The rates, and how many of the files the model was fitted on."""
    rows = identification.rows_to_use(read_index(index))
    with mapping(model, progress) as map_:
        sheets = map_("Analysing", identification.searched_file, [(row, words) for row in rows])
    seen = seen_in_fitting((sheet.sha256 for sheet in sheets), model)
    return identification.summarise(list(identification.trials(sheets, model))), seen


def _with_truth(model: Model, row: Row) -> tuple[Row, Document, TrueWords] | None:
    truth = true_words(row)
    return (row, analyse(row.exhibit(), model), truth) if truth else None


@contextmanager
def mapping(model: Model, progress: Progress) -> Iterator[Map]:
    def in_order(stage: str, task: Task, jobs: Iterable[tuple[Any, ...]]) -> list[Any]:
        numbered, results = list(enumerate(jobs)), {}
        for number, result in workers.map(task, numbered):
            if isinstance(result, Failure):
                first = numbered[number][1][0]
                raise result.error(str(first.path) if isinstance(first, Row) else None)
            results[number] = result
            progress(stage, len(results), len(numbered))
        return [results[number] for number, _ in numbered]

    with Workers(model) as workers:
        yield in_order
