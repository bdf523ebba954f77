"""From labelled pages to trained networks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from core.arrays import Floats
from core.validation.training import finder, reader
from core.validation.training.layers import TorchLayers
from core.validation.training.made_up import is_alphabet, printed, spelt_out
from core.validation.training.sheets import Sheet, Tracing, traced

Map = Callable[..., Any]  # like the built-in, and may use several processes
FINDER_STEPS, READER_STEPS = 2500, 6000
PRINTED_PAGES = 150


@dataclass(frozen=True, eq=False)
class Material:
    sheets: list[Sheet]
    tracings: list[list[Tracing]]


def with_made_up(sheets: Sequence[Sheet], fonts: Sequence[Path], map_: Map) -> list[Sheet]:
    """Alphabets are spelt out into words, and printed pages are added."""
    texts = {text for sheet in sheets if sheet.script == "latin" for text in sheet.texts}
    vocabulary = sorted(text for text in texts if text.isascii() and text.isalpha())
    pages = range(PRINTED_PAGES)
    return [
        *(spelt_out(s, vocabulary, n) if is_alphabet(s) else s for n, s in enumerate(sheets)),
        *map_(printed, [fonts[n % len(fonts)] for n in pages], [vocabulary for _ in pages], pages),
    ]


def material_of(sheets: Sequence[Sheet], map_: Map) -> Material:
    done = list(map_(traced, sheets, range(len(sheets))))
    return Material([sheet for sheet, _ in done], [tracings for _, tracings in done])


def with_found_words(material: Material, net: TorchLayers) -> Material:
    """Pages without true words take the finder's, so that it can go on to learn from them."""
    sheets = [
        s if s.texts else replace(s, word=finder.found_words(net, s)) for s in material.sheets
    ]
    return Material(sheets, material.tracings)


def finder_examples(material: Material, map_: Map) -> list[tuple[Sheet, Floats]]:
    worded = [n for n, sheet in enumerate(material.sheets) if sheet.word.max(initial=-1) >= 0]
    sheets = [material.sheets[n] for n in worded]
    made = map_(finder.examples_of, sheets, [material.tracings[n] for n in worded], worded)
    return [(sheet, rows) for sheet, some in zip(sheets, made, strict=True) for rows in some]


def train_finder(
    examples: Sequence[tuple[Sheet, Floats]], folds: Collection[int], steps: int
) -> TorchLayers:
    """`folds` are those to learn from. Print belongs to none, and is always used."""
    chosen = [(sheet, rows) for sheet, rows in examples if sheet.fold in (*folds, -1)]
    _, collection, sizes = np.unique(
        [sheet.collection for sheet, _ in chosen], return_inverse=True, return_counts=True
    )
    # Truth counts for more than the finder's own guesses, and running text for more than lists.
    worth = [np.sqrt(len(s.texts) / 8) if s.texts and s.writer else 1 for s, _ in chosen]
    return finder.train_finder(
        [rows for _, rows in chosen], worth / sizes[collection] ** 0.6, steps
    )


def train_reader(
    sheets: Sequence[Sheet], words: Sequence[reader.Words], folds: Collection[int], steps: int
) -> TorchLayers:
    chosen = [n for n, sheet in enumerate(sheets) if sheet.fold in (*folds, -1)]
    return reader.train_reader([sheets[n] for n in chosen], [words[n] for n in chosen], steps)
