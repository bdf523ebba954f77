"""From labelled pages to the part of a model that reads: its networks and codebooks."""

from collections.abc import Callable, Sequence
from pathlib import Path

from core.arrays import Floats
from core.errors import InputError
from core.evaluation.dataset import UNSEEN_FOLD, Row, true_words
from core.exhibit import PenPage
from core.fitting.training.codebooks import fit_codebooks
from core.fitting.training.finder import train_finder
from core.fitting.training.keypoints import keypoints_of
from core.fitting.training.made_up import is_alphabet, printed, spelt_out
from core.fitting.training.orientation import train_orientation
from core.fitting.training.pages import TrainingPage, training_page, with_found_words
from core.fitting.training.text import train_text
from core.network import widened

FIRST_FINDER_STEPS, FINDER_STEPS, TEXT_STEPS, ORIENTATION_STEPS = 1200, 2600, 4000, 12_000
PRINTED_PAGES = 140


def train_reading(
    rows: Sequence[Row], fonts: Path, progress: Callable[[str, int, int], object]
) -> dict[str, Floats]:
    """A font whose file name holds "Arabic" prints Arabic; any other prints Latin."""
    sheets = _sheets([row for row in rows if row.fold != UNSEEN_FOLD], fonts, progress)
    progress("Training", 0, 3)
    first = widened(train_finder([sheet for sheet in sheets if sheet.texts], FIRST_FINDER_STEPS))
    sheets = [with_found_words(sheet, first) for sheet in sheets]
    sheets = [sheet for sheet in sheets if sheet.word.max() > 3]
    progress("Training", 1, 3)
    finder = train_finder(sheets, FINDER_STEPS)
    progress("Training", 2, 3)
    keypoints = [keypoints_of(sheet, seed) for seed, sheet in enumerate(sheets)]
    text = train_text(sheets, keypoints, TEXT_STEPS)
    progress("Training", 3, 3)
    written = [own for sheet, own in zip(sheets, keypoints, strict=True) if sheet.writer]
    upright = train_orientation([each for own in written for each in own], ORIENTATION_STEPS)
    return finder | text | upright | fit_codebooks([own[0] for own in written], widened(text))


def _sheets(
    rows: Sequence[Row], fonts: Path, progress: Callable[[str, int, int], object]
) -> list[TrainingPage]:
    font_files = sorted(fonts.glob("*.[ot]tf"))
    if not font_files:
        raise InputError(
            f"{fonts}: it holds no .ttf or .otf fonts. Choose a folder of print fonts."
        )
    truths = [true_words(row) for row in rows]
    texts = {
        t
        for row, truth in zip(rows, truths, strict=True)
        if truth and row.script == "latin"
        for t in truth.texts
    }
    vocabulary = sorted(text for text in texts if text.isascii() and text.isalpha())
    if not vocabulary:
        raise InputError("training needs true words, and no index has any. Leave out --train.")
    sheets = []
    for seed, (row, truth) in enumerate(zip(rows, truths, strict=True)):
        page = row.exhibit().pages[0]
        if truth and is_alphabet(truth) and isinstance(page, PenPage):
            page, truth = spelt_out(page, truth, vocabulary, seed)
        sheets.append(training_page(page, truth, row.collection, row.writer, row.script, seed))
        progress("Tracing", seed + 1, len(rows))
    for seed in range(PRINTED_PAGES):
        font = font_files[seed % len(font_files)]
        script = "arabic" if "arabic" in font.name.lower() else "latin"
        sheets.append(
            training_page(*printed(font, script, vocabulary, seed), "print", "", script, seed)
        )
    return sheets
