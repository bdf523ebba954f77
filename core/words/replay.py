"""Apply an examiner's edits to the machine's analysis of a page."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.area import Area, inside
from core.arrays import Box, Ints
from core.document import Ink, PageAnalysis, Word
from core.words.edits import Exclude, Label, Merge, Redraw, Split, Transcript, WordEdit
from core.words.segment import make_word
from core.words.transcript import label_lines

SAME_WORD_OVERLAP = 0.6  # above a half, so that neither half of a split word stands for the whole
_UNNAMED = ""  # the label, during replay, of a word that a transcript must leave without a name


class EditMissed(Exception):
    """The ink that an edit names is not there."""


def edited_words(
    page: PageAnalysis, edits: Sequence[WordEdit]
) -> tuple[list[Word], tuple[WordEdit, ...]]:
    """The words after these edits, for `named_words` to finish, and the edits that missed."""
    words, missed = list(page.words), []
    for edit in edits:
        try:
            words = apply_edit(page, words, edit)
        except EditMissed:
            missed.append(edit)
    return words, tuple(missed)


def named_words(page: PageAnalysis, edits: Sequence[WordEdit]) -> tuple[Word, ...]:
    """With the transcript aligned to an edited page, so that each corrected box is read anew."""
    words = page.words
    if last := next((edit for edit in reversed(edits) if isinstance(edit, Transcript)), None):
        words = tuple(label_lines(page.ink, words, page.description.text, last.text, last.dividers))
    return tuple(replace(word, label=word.label or None) for word in words)


def apply_edit(page: PageAnalysis, words: Sequence[Word], edit: WordEdit) -> list[Word]:
    """The words after one edit, in reading order. Raises EditMissed."""
    match edit:
        case Split():
            return _split(page, words, edit)
        case Merge():
            rows = _find_all(words, edit.words)
            if len(rows) < 2:
                raise EditMissed
            points = np.concatenate([words[row].points for row in rows])
            reasons = (words[row].excluded for row in sorted(rows))
            return _gather(page, words, points, excluded=next(filter(None, reasons), None))
        case Redraw():
            return _redraw(page, words, edit.box)
        case Exclude():
            rows = _find_all(words, [*edit.words, *_remnants(page.ink, words, edit.words)])
            return [
                replace(word, excluded=edit.reason) if row in rows else word
                for row, word in enumerate(words)
            ]
        case Label():
            rows = _find_all(words, edit.words)
            return [
                replace(word, label=edit.label or _UNNAMED) if row in rows else word
                for row, word in enumerate(words)
            ]
        case Transcript():
            return list(words)


def find_word(words: Sequence[Word], box: Box) -> int | None:
    """The word whose box best overlaps this one (intersection over union), if any does well."""
    if not words:
        return None
    # A dot or a level dash has no area, so every box gets a hair of margin.
    margin = 1e-3 * max(box[2] - box[0], box[3] - box[1], 1e-3) * np.array([-1, -1, 1, 1])
    boxes, wanted = np.array([word.box for word in words]) + margin, box + margin
    shared = np.minimum(boxes[:, 2:], wanted[2:]) - np.maximum(boxes[:, :2], wanted[:2])
    common = shared.clip(0).prod(axis=1)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1) + (wanted[2:] - wanted[:2]).prod()
    overlap = common / (areas - common)
    return int(overlap.argmax()) if overlap.max() >= SAME_WORD_OVERLAP else None


def _find_all(words: Sequence[Word], boxes: Sequence[Box]) -> set[int]:
    rows = {row for box in boxes if (row := find_word(words, box)) is not None}
    if not rows:
        raise EditMissed
    return rows


def _remnants(ink: Ink, words: Sequence[Word], boxes: Sequence[Box]) -> list[Box]:
    """What a word has since been cut into: a new crop must not let another hand back in."""
    gone = [box for box in boxes if find_word(words, box) is None]
    return [w.box for box in gone for w in words if inside(ink.xy[w.points], box).mean() > 0.8]


def _split(page: PageAnalysis, words: Sequence[Word], edit: Split) -> list[Word]:
    (row,) = _find_all(words, [edit.word])
    word = words[row]
    cut = replace(page.ink, xy=np.array([edit.at])).level[0]
    x, y = (page.ink.level[word.points] - cut).T
    # The cut leans with the writing, so that it spares the ascenders beside it.
    left = x + page.description.slant * y < 0
    if left.all() or not left.any():
        raise EditMissed
    halves = [_part(page.ink, word, word.points[side]) for side in (left, ~left)]
    return [*words[:row], *(halves[::-1] if page.right_to_left else halves), *words[row + 1 :]]


def _redraw(page: PageAnalysis, words: Sequence[Word], area: Area) -> list[Word]:
    """The word that fills most of the box keeps its name, and what was left out stays out."""
    taken = inside(page.ink.xy, area)
    main = max(words, key=lambda word: int(taken[word.points].sum()), default=None)
    if main is None or not taken[main.points].any():
        return _gather(page, words, np.flatnonzero(taken))
    for word in words:
        if word.excluded and not main.excluded:
            taken[word.points] = False
    label = main.label if taken[main.points].mean() >= SAME_WORD_OVERLAP else None
    return _gather(page, words, np.flatnonzero(taken), label, main.excluded)


def _gather(
    page: PageAnalysis,
    words: Sequence[Word],
    points: Ints,
    label: str | None = None,
    excluded: str | None = None,
) -> list[Word]:
    """Make one word of these points. What is left of the other words stays as it is."""
    if len(points) == 0:
        raise EditMissed
    level = page.ink.level
    taken = np.zeros(len(level), bool)
    taken[points] = True
    given = [int(taken[word.points].sum()) for word in words]
    if any(given):
        line = words[int(np.argmax(given))].line
    else:
        height = level[points, 1].mean()
        beside = sorted(words, key=lambda word: abs(level[word.points, 1].mean() - height))
        line = beside[0].line if beside else 0
    rest = [
        _trimmed(page.ink, word, word.points[~taken[word.points]]) if count else word
        for word, count in zip(words, given, strict=True)
        if count < len(word.points)
    ]
    made = replace(make_word(page.ink, np.flatnonzero(taken), line), label=label, excluded=excluded)
    direction = -1 if page.right_to_left else 1

    def place(word: Word) -> tuple[int, float]:
        return word.line, direction * float(level[word.points, 0].mean())

    row = next((row for row, word in enumerate(rest) if place(word) > place(made)), len(rest))
    return [*rest[:row], made, *rest[row:]]


def _trimmed(ink: Ink, word: Word, points: Ints) -> Word:
    most = len(points) >= SAME_WORD_OVERLAP * len(word.points)
    return replace(_part(ink, word, points), label=word.label if most else None)


def _part(ink: Ink, word: Word, points: Ints) -> Word:
    return replace(make_word(ink, points, word.line), excluded=word.excluded)
