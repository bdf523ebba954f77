"""Format 1 logged a page's whole set-up at each step. This reads such steps as changes."""

from dataclasses import dataclass
from typing import Literal

from core.document import PageSetup
from core.words.edits import ClearSetup, Crop, Edit, Mask, Orient


@dataclass(frozen=True)
class SetUpPage:
    page: int
    setup: PageSetup
    op: Literal["set_up_page"] = "set_up_page"


def as_changes(step: SetUpPage, before: PageSetup) -> list[Edit]:
    """The edits that lead from the page's set-up before the step to the one that it logged."""
    page, after = step.page, step.setup
    changes: list[Edit] = []
    lost_masks = after.masks[: len(before.masks)] != before.masks
    if (
        after == PageSetup()
        or lost_masks
        or (after.rotation is None and before.rotation is not None)
    ):
        changes, before = [ClearSetup(page)], PageSetup()
    if after.crop != before.crop:
        changes.append(Crop(page, after.crop))
    changes += [Mask(page, area) for area in after.masks[len(before.masks) :]]
    turned = (after.rotation, after.mirrored) != (before.rotation, before.mirrored)
    if turned and after.rotation is not None:
        changes.append(Orient(page, after.rotation, after.mirrored))
    return changes
