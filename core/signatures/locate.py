"""Where on a page the signatures are, and reading them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.area import Area, enclosing_box
from core.arrays import Floats, Image, weighted_median
from core.document import PageSetup
from core.exhibit import MM_PER_INCH, Page, ScanPage
from core.ink.clean import ink_mask
from core.ink.draw import draw_strokes
from core.ink.frame import scaling, shift, transform, turning
from core.ink.strokes import bounds
from core.ink.trace import visible_strokes
from core.ink.views import all_of, around
from core.signatures.lift import Lifted, lift
from core.signatures.signature import Signature, from_darkness, from_strokes

GAP_ALONG, GAP_ACROSS = 1.3, 0.25  # the widest inside one signature, in heights of its marks
SMALL = 0.18  # of the largest group's ink: less is a dot or an initial, and joins a neighbour
RIVAL = 0.45  # of the likeliest place's merit: more could be a signature too
ON_A_LINE = 2.0  # how much likelier a place is for standing on a printed line
MOST_PLACES = 26
SHEET = 4  # so many signatures on one page make it a sheet of them
FEWEST_PIXELS = 28  # to a signature's size; about 100 dpi for most
MOST_BLACK = 0.95  # of its ink, in a scan that has greys
PEN_PIXELS = 700  # along the longer side of a drawing of pen strokes


@dataclass(frozen=True, eq=False)
class Place:
    """Handwriting that could be a signature."""

    area: Area
    merit: float  # see `_groups`; in the page's own units
    signature: Signature


def find_signatures(page: Page, setup: PageSetup) -> tuple[Place, ...]:
    """In reading order, up to MOST_PLACES of them.

    What is inside the examiner's crop is one signature. So is a page that has nothing else on
    it, even if that takes two lines.
    """
    lifted = lift(page, setup) if isinstance(page, ScanPage) else _drawn(page, setup)
    groups = _groups(lifted) if lifted else []
    if not lifted or not groups:
        return ()
    rivals = [group for group in groups if group.merit >= RIVAL * groups[0].merit][:MOST_PLACES]
    if setup.crop or not (lifted.printed.any() or _apart(rivals)):
        places = [_read(page, setup, lifted, groups)]
    else:
        places = [_read(page, setup, lifted, each) for each in _with_neighbours(rivals, groups)]
    return tuple(filter(None, places))


def _with_neighbours(rivals: list[_Group], groups: list[_Group]) -> list[list[_Group]]:
    """The groups of each signature: an initial or a first name may stand apart from the rest."""
    free = groups if len(rivals) < SHEET else groups[len(rivals) :]
    joined: dict[_Group, list[_Group]] = {}
    for group in rivals:
        if not any(group in taken for taken in joined.values()):
            joined[group] = [group, *(g for g in free if g is not group and _beside(group, g))]
            free = [other for other in free if other not in joined[group]]
    return [joined[group] for group in _in_reading_order(list(joined))]


def _read(page: Page, setup: PageSetup, lifted: Lifted, groups: list[_Group]) -> Place | None:
    outline = np.concatenate([group.outline for group in groups])
    area = _area(outline, lifted.to_dark)
    if isinstance(page, ScanPage):
        left, top, right, bottom = around(outline, 30, all_of(lifted.dark))
        window = slice(top, bottom), slice(left, right)
        own = np.isin(groups[0].labels[window], [n for group in groups for n in group.numbers])
        to_window, scale = shift(-left, -top) @ lifted.to_dark, page.dpi and page.dpi / MM_PER_INCH
        signature = from_darkness(lifted.dark[window] * own, to_window, scale)
        if signature:
            signature = replace(signature, coarse=_is_coarse(page, signature))
        if signature and lifted.printed[window].any():
            near = cv2.dilate(lifted.printed[window], np.ones((15, 15), np.uint8))
            x, y = (
                transform(to_window, signature.on_page)
                .astype(int)
                .clip(0, np.array(near.shape[::-1]) - 1)
                .T
            )
            signature = replace(signature, crossed=float(near[y, x].mean()))
    else:
        inside = visible_strokes(page, replace(setup, crop=area))
        strokes = visible_strokes(replace(page, strokes=tuple(inside)), setup)
        upright = turning(setup.rotation or 0, setup.mirrored)
        signature = from_strokes(strokes, upright, page.units_per_mm)
    zoom = float(np.hypot(*lifted.to_dark[0, :2]))
    return Place(area, groups[0].merit / zoom, signature) if signature else None


def _is_coarse(page: ScanPage, signature: Signature) -> bool:
    """Too small, or in black and white alone as a fax is: genuine signatures then differ."""
    left, top, right, bottom = around(signature.on_page, 3, all_of(page.grey))
    grey = page.grey[top:bottom, left:right]
    inked, dark = (
        np.mean(grey < np.interp(at, (0, 1), (grey.min(), grey.max()))) for at in (0.8, 0.2)
    )
    return bool(signature.page_units < FEWEST_PIXELS or dark > MOST_BLACK * inked)


@dataclass(frozen=True, eq=False)
class _Group:
    labels: Image  # of the whole image
    numbers: list[int]  # its own labels
    outline: Floats  # (2, 2): top left and bottom right
    merit: float


def _drawn(page: Page, setup: PageSetup) -> Lifted | None:
    assert not isinstance(page, ScanPage)
    upright = turning(setup.rotation or 0, setup.mirrored)
    strokes = [replace(s, xy=transform(upright, s.xy)) for s in visible_strokes(page, setup)]
    if not strokes or not (extent := float(np.ptp(bounds(strokes), axis=0).max())):
        return None
    grey, origin = draw_strokes(strokes, PEN_PIXELS / extent, 3)
    to_dark = scaling(PEN_PIXELS / extent) @ shift(*-origin) @ upright
    return Lifted(~grey, to_dark, np.zeros_like(grey), np.zeros_like(grey))


def _groups(lifted: Lifted) -> list[_Group]:
    """Marks that lie together, the likeliest signature first: much ink, tall, and on a line."""
    mask = ink_mask(lifted.dark)
    stats: Image = cv2.connectedComponentsWithStats(mask)[2][1:]
    if not len(stats):
        return []
    height = max(weighted_median(stats[:, 3], stats[:, 4]), 8)
    reach = int(GAP_ALONG * height) | 1, int(GAP_ACROSS * height) | 5
    labels: Image = cv2.connectedComponents(cv2.dilate(mask, np.ones(reach[::-1], np.uint8)))[1]
    xy: Image = cv2.findNonZero(mask).reshape(-1, 2)
    owner = labels[xy[:, 1], xy[:, 0]]
    ink = np.bincount(owner)
    large = np.flatnonzero(ink >= SMALL * ink.max())
    boxes = np.array([[xy[owner == n].min(axis=0), xy[owner == n].max(axis=0)] for n in large])
    middles = np.column_stack([np.bincount(owner, side) for side in xy.T]) / ink.clip(1)[:, None]
    outside = np.maximum(boxes[:, 0] - middles[:, None], middles[:, None] - boxes[:, 1]).clip(0)
    gaps = np.linalg.norm(outside, axis=2)
    joins = np.where((gaps.min(axis=1) < 0.6 * height) & (ink > 0), gaps.argmin(axis=1), -1)
    joins[large] = np.arange(len(large))
    groups = []
    for number in range(len(large)):
        own = xy[joins[owner] == number]
        (left, top), (right, bottom) = own.min(axis=0), own.max(axis=0)
        line = lifted.rules[(top + bottom) // 2 : bottom + int(height) // 2, left : right + 1]
        ruled = line.any(axis=0).mean() > 0.6
        merit = float(np.sqrt(len(own) * (bottom - top + 1))) * (ON_A_LINE if ruled else 1)
        outline = np.array([[left, top], [right, bottom]]) + (0.08 * height + 2) * np.c_[[-1, 1]]
        groups.append(_Group(labels, np.flatnonzero(joins == number).tolist(), outline, merit))
    return sorted(groups, key=lambda group: -group.merit)


def _apart(groups: list[_Group]) -> bool:
    """Whether they are too many, or too far from each other, to be the names of one signature."""
    if len(groups) != 2:
        return len(groups) > 2
    across, down = _gap(*groups)
    return bool(across > 2 or down > 0.5)


def _beside(first: _Group, second: _Group) -> bool:
    across, down = _gap(first, second)
    return bool(max(across, down) < 0.15 or (across < GAP_ALONG and down < -0.3))


def _gap(first: _Group, second: _Group) -> Floats:
    """(2,): across and down between their boxes, in heights of the taller."""
    a, b = first.outline, second.outline
    return np.maximum(a[0] - b[1], b[0] - a[1]) / max(a[1, 1] - a[0, 1], b[1, 1] - b[0, 1])


def _in_reading_order(groups: list[_Group]) -> list[_Group]:
    rows: list[list[_Group]] = []
    for group in sorted(groups, key=lambda each: each.outline[:, 1].mean()):
        if rows and group.outline[:, 1].mean() < rows[-1][0].outline[1, 1]:
            rows[-1].append(group)
        else:
            rows.append([group])
    return [group for row in rows for group in sorted(row, key=lambda each: each.outline[0, 0])]


def _area(points: Floats, to_dark: Floats) -> Area:
    """The upright box around points of the lifted image, on the page."""
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    box = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    a, b, c, d = ((x, y) for x, y in transform(np.linalg.inv(to_dark), box).round(2).tolist())
    return enclosing_box((a, b, c, d)) if a[0] == b[0] or a[1] == b[1] else (a, b, c, d)
