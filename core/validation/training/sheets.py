"""Pages as the networks train on them: lines of ink, with words where those are known."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from core.arrays import Floats, Ints, members
from core.document import PageSetup
from core.exhibit import PenPage, Stroke
from core.ink.centre_lines import UNIT, centre_lines
from core.ink.clean import opened_ink_mask
from core.ink.draw import draw_strokes
from core.ink.frame import transform
from core.ink.paths import path_ends, renumbered, resampled
from core.ink.rules import without_rules
from core.ink.simulate import cloud, inked
from core.ink.trace import trace_page
from core.validation.dataset import Row, true_words
from core.words.lines import body_of

RETRACINGS = 1


@dataclass(frozen=True, eq=False)
class Sheet:
    xy: Floats
    path: Ints
    word: Ints  # of each point; -1 where unknown
    texts: list[str]  # of each word; empty where the words are not known for certain
    collection: str
    writer: str  # empty for print
    fold: int
    script: str
    from_pen: bool  # the pen's own path, as against traced centre lines in the level frame


@dataclass(frozen=True, eq=False)
class Tracing:
    """One way that a sheet may come out of a scanner."""

    xy: Floats
    path: Ints
    source: Ints  # the nearest point of the sheet's first tracing


def sheet_of(row: Row) -> Sheet:
    page, truth = row.exhibit().pages[0], true_words(row)
    if isinstance(page, PenPage):
        xy = on_page = np.concatenate([stroke.xy for stroke in page.strokes])
        path = np.repeat(np.arange(len(page.strokes)), [len(s.xy) for s in page.strokes])
    else:
        ink = trace_page(page, PageSetup())
        xy, on_page, path = ink.level, ink.xy, ink.path
    word = np.full(len(xy), -1)
    if truth and truth.word is not None:
        word = truth.word[KDTree(truth.samples).query(on_page)[1]]
    elif truth:
        for number, box in enumerate(truth.boxes):
            word[((on_page >= box[:2]) & (on_page <= box[2:])).all(axis=1)] = number
    texts = truth.texts if truth else []
    from_pen = isinstance(page, PenPage)
    return Sheet(xy, path, word, texts, row.collection, row.writer, row.fold, row.script, from_pen)


def traced(sheet: Sheet, seed: int) -> tuple[Sheet, list[Tracing]]:
    """The sheet as the product would trace it, and as it might with other pens and paper."""
    lines = sheet.xy
    if sheet.from_pen:
        ink = trace_page(PenPage(_strokes(sheet.xy, sheet.path)), PageSetup())
        lines, path = transform(ink.to_level, sheet.xy), sheet.path
        dense, dense_path = resampled(lines, path, 0.05)
        word = sheet.word[path_ends(path)[0]][dense_path][KDTree(dense).query(ink.level)[1]]
        strokes = _strokes(lines, path)
        sheet = replace(sheet, xy=ink.level, path=ink.path, word=word, from_pen=False)
    else:
        strokes = _strokes(lines, sheet.path)
    rng, tree = np.random.default_rng(seed), KDTree(sheet.xy)
    tracings = [Tracing(sheet.xy, sheet.path, np.arange(len(sheet.xy), dtype=np.int32))]
    for _ in range(RETRACINGS):
        xy, path = _retraced(strokes, rng)
        if len(xy) < len(sheet.xy) / 2:  # too faint to be read at all
            xy, path = sheet.xy, sheet.path
        source = tree.query(xy)[1].astype(np.int32)
        tracings.append(Tracing(xy.astype(np.float32), renumbered(path), source))
    return sheet, tracings


def _strokes(xy: Floats, path: Ints) -> tuple[Stroke, ...]:
    return tuple(Stroke(line) for line in np.split(xy, path_ends(path)[0][1:]))


def _retraced(strokes: tuple[Stroke, ...], rng: np.random.Generator) -> tuple[Floats, Ints]:
    zoom, width = UNIT * rng.uniform(0.85, 1.15), rng.uniform(2.2, 6.5)
    drawing, origin = draw_strokes(strokes, zoom, width)
    dark = inked(drawing, width, rng.uniform(0, 0.75) ** 1.5, rng)
    ruled = rng.random() < 0.12
    if ruled:
        for row in range(0, len(dark) - 2, int(zoom * rng.uniform(1.2, 2.5))):
            dark[row : row + 2] = 200
    dark *= 1 + rng.uniform(0, 0.2) * cloud(dark.shape, 2.5, rng)
    dark = cv2.GaussianBlur(np.clip(dark, 0, 255).astype(np.uint8), (0, 0), 0.7)
    mask = opened_ink_mask(dark)
    xy, path = centre_lines(without_rules(mask, dark, 4 * UNIT) if ruled else mask)
    return xy / zoom + origin, path


def reflowed(xy: Floats, word: Ints, rng: np.random.Generator) -> Floats:
    """The same words set in new lines, with other spacing. Ink of no word stays where it is."""
    words = [rows for rows in members(word, int(word.max()) + 1) if len(rows)]
    bodies = [body_of(xy[rows]) for rows in words]
    inner = [np.diff(np.sort(xy[rows, 0]), prepend=np.inf).max(initial=0) for rows in words]
    gap = max(np.exp(rng.uniform(np.log(0.4), np.log(1.6))), 1.2 * np.quantile(inner, 0.85))
    pitch, width = rng.uniform(1.7, 3.4), rng.uniform(20, 40)
    moved, x, y = xy.copy(), 0.0, 0.0
    for index in rng.permutation(len(words)):
        left, right, middle = bodies[index]
        if x > width:
            x, y = rng.uniform(0, 1), y + pitch * rng.uniform(0.92, 1.1)
        moved[words[index]] += [x - left, y - middle + rng.normal(0, 0.08)]
        x += right - left + gap * np.exp(rng.normal(0.05, 0.2))
    return moved
