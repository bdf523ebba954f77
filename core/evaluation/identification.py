"""How often a search ranks the right writer first, and how often it rightly finds no one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.analysis.page import analyse, with_words
from core.errors import InputError
from core.evaluation.dataset import Row
from core.evaluation.metrics import FEWEST_WRITERS_TO_RESAMPLE
from core.evidence.style import Profiles
from core.model import Model
from core.writers.curve_shapes import ShapeClassifier
from core.writers.identification import Gallery, WriterFeatures, rank, writer_features

ENROLLED = 2  # pages a writer
MOST_SHEETS = 10  # of one writer


class SearchedFile(NamedTuple):
    writer: str
    sha256: str
    whole: WriterFeatures  # as it is enrolled
    asked: WriterFeatures  # as it is searched for


class Trial(NamedTuple):
    """One search, and the same search with the true writer taken out of the gallery."""

    writer: str
    searched: int
    top_1: bool
    top_5: bool
    top_1_style_alone: bool
    top_1_shapes_alone: bool
    found: bool  # ranked first, and said to fit
    stranger_rejected: bool


@dataclass(frozen=True)
class SearchRates:
    """Fractions of the searches. See Trial."""

    writers: int
    writers_sought: int
    searches: int
    top_1_interval: list[float] | None  # 95%, from resampling the writers sought
    top_1: float
    top_5: float
    top_1_style_alone: float
    top_1_shapes_alone: float
    found: float
    stranger_rejected: float


def rows_to_use(rows: Sequence[Row]) -> list[Row]:
    """One file of each sheet, up to MOST_SHEETS a writer."""
    sheets: dict[str, dict[str, Row]] = {}
    for row in rows:
        if row.writer and row.label != "simulated":
            sheets.setdefault(row.writer, {}).setdefault(row.sheet, row)
    if len(sheets) < 2 or max(map(len, sheets.values())) <= ENROLLED:
        raise InputError(
            "Identification is validated on two or more writers, of whom at least one has three "
            "different sheets. Add more files to the index."
        )
    return [row for own in sheets.values() for row in list(own.values())[:MOST_SHEETS]]


def searched_file(model: Model, row: Row, words: int | None = None) -> SearchedFile:
    """`words` cuts the searched form down to its first so many."""
    document = analyse(row.exhibit(), model)
    whole = asked = writer_features(document, model)
    if words:
        page = document.pages[0]
        opening = with_words(page, page.words[:words], model)
        asked = writer_features(replace(document, pages=(opening,)), model)
    return SearchedFile(row.writer, document.sha256, whole, asked)


def trials(sheets: Sequence[SearchedFile], model: Model) -> Iterator[Trial]:
    """Every writer is enrolled. Each sheet that can be spared is searched for in turn."""
    writers: dict[str, list[SearchedFile]] = {}
    for sheet in {sheet.sha256: sheet for sheet in sheets}.values():
        writers.setdefault(sheet.writer, []).append(sheet)
    for turn in range(max(map(len, writers.values()))):
        enrolled = {
            writer: [sheet.whole for sheet in _rotated(own, turn + 1)[:ENROLLED]]
            for writer, own in writers.items()
        }
        gallery = _gallery(enrolled)
        by_shapes = ShapeClassifier(
            [np.concatenate([h.shapes for h in own]) for own in enrolled.values()]
        )
        for writer, own in writers.items():
            if len(own) > max(ENROLLED, turn):
                yield _trial(own[turn].asked, writer, gallery, by_shapes, model)


def summarise(done: Sequence[Trial]) -> SearchRates:
    """The rates over all of these searches."""
    if not done:
        raise InputError("No writer has three files that differ. Add more files to the index.")
    writers, searched, *outcomes = map(np.array, zip(*done, strict=True))
    names, writer = np.unique(writers, return_inverse=True)
    interval = None
    if len(names) >= FEWEST_WRITERS_TO_RESAMPLE:
        drawn = np.random.default_rng(0).integers(len(names), size=(1000, len(names)))
        right, tried = np.bincount(writer, outcomes[0]), np.bincount(writer)
        interval = np.quantile(right[drawn].sum(1) / tried[drawn].sum(1), [0.025, 0.975]).tolist()
    rates = (float(each.mean()) for each in outcomes)
    return SearchRates(int(searched.max()), len(names), len(done), interval, *rates)


def _trial(
    asked: WriterFeatures, writer: str, gallery: Gallery, by_shapes: ShapeClassifier, model: Model
) -> Trial:
    fused = rank(asked, gallery, model, 5).candidates
    (by_style,) = rank(asked, gallery, model, 1, shape_weight=0).candidates
    return Trial(
        writer,
        len(gallery.writers),
        top_1=fused[0].writer == writer,
        top_5=writer in [candidate.writer for candidate in fused],
        top_1_style_alone=by_style.writer == writer,
        top_1_shapes_alone=gallery.writers[by_shapes.scores(asked.shapes).argmax()] == writer,
        found=fused[0].writer == writer and fused[0].fits,
        stranger_rejected=not rank(asked, _without(gallery, writer), model, 5).fits,
    )


def _gallery(enrolled: Mapping[str, list[WriterFeatures]]) -> Gallery:
    hands = [hand for own in enrolled.values() for hand in own]
    writer = np.repeat(np.arange(len(enrolled)), list(map(len, enrolled.values())))
    profiles = Profiles.stack([hand.profile for hand in hands])
    return Gallery(tuple(enrolled), writer, profiles, lambda row: hands[row].shapes)


def _without(gallery: Gallery, name: str) -> Gallery:
    gone = gallery.writers.index(name)
    rows = np.flatnonzero(gallery.writer != gone)
    writer = gallery.writer[rows]
    return Gallery(
        tuple(other for other in gallery.writers if other != name),
        writer - (writer > gone),
        gallery.profiles[rows],
        lambda row: gallery.shapes(rows[row]),
    )


def _rotated(sheets: list[SearchedFile], turn: int) -> list[SearchedFile]:
    return sheets[turn % len(sheets) :] + sheets[: turn % len(sheets)]
