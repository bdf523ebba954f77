"""An examiner's corrections to one exhibit, as plain data. `core.words.replay` applies them.

Pages count from 0. A word is named by its box on the page, never by its place in a list, so an
edit finds the same ink after a new crop, a new model or another person's edit. Each edit is one
change and never a whole state, so that taking it back leaves the others standing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.area import Area
from core.arrays import Box
from core.document import PageSetup

Orientation = tuple[float, bool]  # degrees clockwise, after mirroring if the second is true


@dataclass(frozen=True)
class ChoosePages:
    pages: tuple[int, ...]
    op: Literal["choose_pages"] = "choose_pages"


@dataclass(frozen=True)
class Crop:
    """Examine only this area of the page. None goes back to the whole page."""

    page: int
    area: Area | None
    op: Literal["crop"] = "crop"


@dataclass(frozen=True)
class Mask:
    page: int
    area: Area
    op: Literal["mask"] = "mask"


@dataclass(frozen=True)
class Keep:
    """All the ink in this area is handwriting, whatever the machine took it for."""

    page: int
    area: Area
    op: Literal["keep"] = "keep"


@dataclass(frozen=True)
class Turn:
    """Mirror the page as it then lies, if asked, and turn it clockwise by so many degrees.

    `found` is how the machine had set the page, from which a first turn starts.
    """

    page: int
    degrees: float
    mirror: bool
    found: Orientation
    op: Literal["turn"] = "turn"


@dataclass(frozen=True)
class Orient:
    """Set the page at this angle to the file, whatever turns came before."""

    page: int
    rotation: float
    mirrored: bool
    op: Literal["orient"] = "orient"


@dataclass(frozen=True)
class ClearSetup:
    page: int
    op: Literal["clear_setup"] = "clear_setup"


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
    box: Area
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
    """Name words, and so move them to the cluster of that name. None leaves them unnamed."""

    page: int
    words: tuple[Box, ...]
    label: str | None
    op: Literal["label"] = "label"


@dataclass(frozen=True)
class Transcript:
    """What the page says. It replaces an earlier transcript, and yields to names given by hand."""

    page: int
    text: str
    dividers: tuple[float, ...] = ()  # where it is known: the y on the page between its lines
    op: Literal["transcript"] = "transcript"


WordEdit = Split | Merge | Redraw | Exclude | Label | Transcript
SetupEdit = Crop | Mask | Keep | Turn | Orient | ClearSetup
Edit = ChoosePages | SetupEdit | SetScale | WordEdit


def chosen_pages(edits: Sequence[Edit], page_count: int) -> list[int]:
    choices = [edit.pages for edit in edits if isinstance(edit, ChoosePages)]
    return [page for page in range(page_count) if not choices or page in choices[-1]]


def page_setup(edits: Sequence[Edit], page: int) -> PageSetup:
    setup = PageSetup()
    for edit in edits:
        if isinstance(edit, SetupEdit) and edit.page == page:
            setup = _changed(setup, edit)
    return setup


def _changed(setup: PageSetup, edit: SetupEdit) -> PageSetup:
    match edit:
        case Crop():
            return replace(setup, crop=edit.area)
        case Mask():
            return replace(setup, masks=(*setup.masks, edit.area))
        case Keep():
            return replace(setup, keeps=(*setup.keeps, edit.area))
        case Turn():
            angle, mirrored = (
                edit.found if setup.rotation is None else (setup.rotation, setup.mirrored)
            )
            angle = (-angle if edit.mirror else angle) + edit.degrees
            return replace(setup, rotation=angle % 360, mirrored=mirrored != edit.mirror)
        case Orient():
            return replace(setup, rotation=edit.rotation, mirrored=edit.mirrored)
        case ClearSetup():
            return PageSetup()


def page_scale(edits: Sequence[Edit], page: int) -> float | None:
    """The scale that the examiner set, if any."""
    scales = [edit for edit in edits if isinstance(edit, SetScale) and edit.page == page]
    return scales[-1].units_per_mm if scales else None


def page_transcript(edits: Sequence[Edit], page: int) -> str:
    texts = [edit.text for edit in edits if isinstance(edit, Transcript) and edit.page == page]
    return texts[-1] if texts else ""


def word_edits(edits: Sequence[Edit], page: int) -> tuple[WordEdit, ...]:
    return tuple(edit for edit in edits if isinstance(edit, WordEdit) and edit.page == page)
