"""From labelled pages to the part of a model that reads: its networks and codebooks."""

from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Image, thinned
from core.evaluation.validate import Map
from core.fitting.training.codebooks import fit_codebooks
from core.fitting.training.finder import train_finder
from core.fitting.training.keypoints import keypoints_of
from core.fitting.training.orientation import train_orientation
from core.fitting.training.pages import TrainingPage, with_found_words
from core.fitting.training.reader import train_reader
from core.fitting.training.sheets import TrainingSet, for_each
from core.network import widened

FIRST_FINDER_STEPS, FINDER_STEPS, READER_STEPS, ORIENTATION_STEPS = 1200, 2600, 7000, 12_000
PAGES_OF_A_COLLECTION = 70  # for the finder and the orientation judge, which more would only slow


def train_reading(
    training: TrainingSet, map_: Map, progress: Callable[[str, int, int], object]
) -> dict[str, Image]:
    """The arrays of `core.model.READING`."""
    progress("Training", 0, 4)
    some = [training.sheets[number] for number in _some(training.sheets)]
    first = widened(train_finder([sheet for sheet in some if sheet.texts], FIRST_FINDER_STEPS))
    progress("Training", 1, 4)
    sheets = for_each(map_, "Finding words", with_found_words, some, first)
    finder = train_finder([sheet for sheet in sheets if sheet.word.max() > 3], FINDER_STEPS)
    progress("Training", 2, 4)
    sheets = for_each(map_, "Finding words", with_found_words, training.sheets, widened(finder))
    sheets = [sheet for sheet in sheets if sheet.word.max() >= 0]
    keypoints = for_each(map_, "Describing", keypoints_of, sheets)
    reader = train_reader(sheets, keypoints, READER_STEPS)
    progress("Training", 3, 4)
    written = [keypoints[number] for number in ample(sheets)]
    upright = train_orientation([each for own in written for each in own], ORIENTATION_STEPS)
    codebooks = fit_codebooks([own[0] for own in written], widened(reader))
    progress("Training", 4, 4)
    return finder | reader | upright | codebooks | {"trained.files": training.marks}


def ample(sheets: Sequence[TrainingPage]) -> list[int]:
    """The numbers of some handwritten sheets of each collection, with several words each."""
    usable = [n for n, sheet in enumerate(sheets) if sheet.writer and sheet.word.max() > 5]
    return [usable[place] for place in _some([sheets[number] for number in usable])]


def _some(sheets: Sequence[TrainingPage]) -> list[int]:
    """Of each collection, and three times as many where the words are known."""
    collection = np.array([sheet.collection for sheet in sheets])
    kept = []
    for name in np.unique(collection):
        own = np.flatnonzero(collection == name)
        kept += thinned(own, PAGES_OF_A_COLLECTION * (3 if sheets[own[0]].texts else 1)).tolist()
    return kept
