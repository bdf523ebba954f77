"""An examiner's corrections to one exhibit, as plain data. `core.words.replay` applies them.

Pages count from 0. A word is named by its box on the page, never by its place in a list, so an
edit finds the same ink after a new crop, a new model or another person's edit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.arrays import Box
from core.document import PageSetup


@dataclass(frozen=True)
class ChoosePages:
    pages: tuple[int, ...]
    op: Literal["choose_pages"] = "choose_pages"


@dataclass(frozen=True)
class SetUpPage:
    page: int
    setup: PageSetup
    op: Literal["set_up_page"] = "set_up_page"


@dataclass(frozen=True)
class SetScale:
    """Pixels or pen units to the millimetre. None goes back to what the file says."""

    page: int
    units_per_mm: float | None
    op: Literal["set_scale"] = "set_scale"


@dataclass(frozen=True)
class Split:
    """Cut a word in two, across the line of writing, through the point `at`."""

    page: int
    word: Box
    at: tuple[float, float]
    op: Literal["split"] = "split"


@dataclass(frozen=True)
class Merge:
    page: int
    words: tuple[Box, ...]
    op: Literal["merge"] = "merge"


@dataclass(frozen=True)
class Redraw:
    """Make one word of all the ink inside a box, taking it from the words that held it."""

    page: int
    box: Box
    op: Literal["redraw"] = "redraw"


@dataclass(frozen=True)
class Exclude:
    """Leave words out of every comparison. A reason of None brings them back."""

    page: int
    words: tuple[Box, ...]
    reason: str | None
    op: Literal["exclude"] = "exclude"


@dataclass(frozen=True)
class Label:
    """Name words, and so move them to the cluster of that name. None leaves it to the machine."""

    page: int
    words: tuple[Box, ...]
    label: str | None
    op: Literal["label"] = "label"


@dataclass(frozen=True)
class Transcript:
    """What the page says. It replaces the page's earlier transcript and labels."""

    page: int
    text: str
    op: Literal["transcript"] = "transcript"


WordEdit = Split | Merge | Redraw | Exclude | Label | Transcript
Edit = ChoosePages | SetUpPage | SetScale | WordEdit


def chosen_pages(edits: Sequence[Edit], page_count: int) -> list[int]:
    choices = [edit.pages for edit in edits if isinstance(edit, ChoosePages)]
    return [page for page in range(page_count) if not choices or page in choices[-1]]


def page_setup(edits: Sequence[Edit], page: int) -> PageSetup:
    setups = [edit.setup for edit in edits if isinstance(edit, SetUpPage) and edit.page == page]
    return setups[-1] if setups else PageSetup()


def page_scale(edits: Sequence[Edit], page: int) -> float | None:
    """The scale that the examiner set, if any."""
    scales = [edit for edit in edits if isinstance(edit, SetScale) and edit.page == page]
    return scales[-1].units_per_mm if scales else None


def page_transcript(edits: Sequence[Edit], page: int) -> str:
    texts = [edit.text for edit in edits if isinstance(edit, Transcript) and edit.page == page]
    return texts[-1] if texts else ""


def word_edits(edits: Sequence[Edit], page: int) -> tuple[WordEdit, ...]:
    return tuple(edit for edit in edits if isinstance(edit, WordEdit) and edit.page == page)
