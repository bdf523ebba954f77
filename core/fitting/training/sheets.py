"""Gathering the pages that the networks train on, real and synthetic."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.evaluation.dataset import UNSEEN_FOLD, Row, true_lines, true_words
from core.evaluation.spelt import is_alphabet, spelt_out, varied
from core.evaluation.validate import Map, mark_of
from core.exhibit import PenPage
from core.fitting.training.pages import TrainingPage, training_page
from core.fitting.training.printed import printed, script_of
from core.model import Model

PAGES_OF_A_FONT = 2
SPELT_PAGES = (0.1, 0.05), (0.95, 0.05), (0.5, 0.9)  # shares of capitals and of numbers
ITEMS_A_JOB = 24


@dataclass(frozen=True, eq=False)
class TrainingSet:
    sheets: list[TrainingPage]
    marks: Ints  # of the files that they are from


def training_set(rows: Sequence[Row], fonts: Path, map_: Map) -> TrainingSet:
    """UNSEEN_FOLD is kept for calibration, but for its writers of one sheet, who make no pair."""
    font_files = sorted(fonts.glob("*.[ot]tf"))
    if not font_files:
        raise InputError(f"{fonts}: it holds no .ttf or .otf fonts. Choose a folder of fonts.")
    sheets = Counter(writer for writer, _ in {(row.writer, row.sheet) for row in rows})
    rows = [r for r in rows if r.writer and (r.fold != UNSEEN_FOLD or sheets[r.writer] == 1)]
    if unstated := next((row for row in rows if not row.script), None):
        raise InputError(
            f"training needs the script of each file, and {unstated.path.name} has none. "
            "Add a script column to its index, or leave out --train."
        )
    texts = for_each(map_, "Reading the truth", _texts, rows)
    vocabulary = sorted({t for own in texts for t in own if t.isascii() and t.isalpha()})
    if not vocabulary:
        raise InputError("training needs true words, and no index has any. Leave out --train.")
    order = np.random.default_rng(0).permutation(len(rows)).tolist()  # evens out the jobs
    written = for_each(map_, "Tracing", _written, [(n, rows[n]) for n in order], vocabulary)
    pages = list(enumerate(font_files * PAGES_OF_A_FONT))
    made = [page for own in written for page in own]
    made += for_each(map_, "Printing", _printed, pages, vocabulary)
    marks = {mark_of(row) for row in rows}
    return TrainingSet([page for page in made if len(page.word)], np.array(sorted(marks)))


def for_each(
    map_: Map, stage: str, task: Callable[..., Any], items: Sequence[Any], *shared: Any
) -> list[Any]:
    """`task(item, *shared)` of each, several to a job, so that `shared` is seldom sent."""
    starts = range(0, len(items), ITEMS_A_JOB)
    jobs = [(task, items[start : start + ITEMS_A_JOB], shared) for start in starts]
    return [result for results in map_(stage, _several, jobs) for result in results]


def _several(
    _: Model, task: Callable[..., Any], items: Sequence[Any], shared: Sequence[Any]
) -> list[Any]:
    return [task(item, *shared) for item in items]


def _texts(row: Row) -> list[str]:
    truth = true_words(row) if row.script == "latin" else None
    return truth.texts if truth else " ".join(true_lines(row)).split()


def _written(numbered: tuple[int, Row], vocabulary: Sequence[str]) -> list[TrainingPage]:
    seed, row = numbered
    page, truth, rng = row.exhibit().pages[0], true_words(row), np.random.default_rng(seed)
    pages: list[Any] = [(page, truth)]
    if truth and is_alphabet(truth) and isinstance(page, PenPage):
        texts = (varied(vocabulary, 24, *shares, rng) for shares in SPELT_PAGES)
        pages = [spelt_out(page, truth, each, rng) for each in texts]
    facts = row.collection, row.writer, row.script, seed
    made = (training_page(each, words, *facts) for each, words in pages)
    return [replace(each, transcript=true_lines(row)) for each in made]


def _printed(numbered: tuple[int, Path], vocabulary: Sequence[str]) -> TrainingPage:
    seed, font = numbered
    page = training_page(*printed(font, vocabulary, seed), "print", "", script_of(font), seed)
    return replace(page, printed=None if "hand" in font.name.lower() else True)
