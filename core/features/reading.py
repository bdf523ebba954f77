"""Running the word reader: what each word says, where its letters lie, and how it is written."""

import unicodedata
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints, group_sums, unit_rows
from core.ink.normalise import Normalised
from core.network import (
    ACCENTS,
    ALPHABET,
    CELL,
    TRAITS,
    NumpyLayers,
    Weights,
    cell_reader,
    hand_features,
    letter_features,
    part_shares,
    stroke_features,
    word_identity,
    word_traits,
)

FIRST_ACCENT = len(ALPHABET) - len(ACCENTS)
NEIGHBOURS = 4  # words on each side, with which a word's script is judged


@dataclass(frozen=True, eq=False)
class Reading:
    """Row i belongs to word i, but for `local` and `letter`."""

    local: Floats  # (keypoints, k)
    hand: Floats  # (words, k), the mean over the word's ink
    identity: Floats
    traits: Floats
    scripts: Floats
    text: tuple[str, ...]  # as Latin letters and digits, whatever the script
    confidence: Floats
    letter: Ints  # (points,), the place in its word's text


def cells_of(widths: Floats) -> Ints:
    """How many cells each word fills. One empty cell follows it."""
    return (widths // CELL).astype(int) + 2


def read_words(
    words: Normalised, word: Ints, keypoint: Ints, descriptors: Floats, weights: Weights
) -> Reading:
    """`word` numbers each point's word, ascending. `descriptors` go with the `keypoint` rows."""
    net, cells = NumpyLayers(weights), cells_of(words.widths)
    strokes = stroke_features(net, descriptors)
    local = letter_features(net, strokes)
    counts = np.bincount(word[keypoint], minlength=len(cells)).astype(np.float32)
    hand = group_sums(hand_features(net, strokes), word[keypoint], len(cells))
    hand /= np.maximum(counts, 1)[:, None]

    starts = np.cumsum(cells + 1) - cells - 1
    in_word = np.ones((starts[-1] + cells[-1] + 1, 1), np.float32)
    in_word[starts + cells] = 0
    whole, part = np.divmod(words.xy[keypoint, :1] / CELL, 1)
    cell = starts[word[keypoint]] + whole[:, 0].astype(int)
    shared = np.vstack([local * (1 - part), local * part])
    summed = group_sums(shared, np.concatenate([cell, cell + 1]), len(in_word))
    context, letters = cell_reader(net, summed, in_word)

    spans = [slice(start, start + count) for start, count in zip(starts, cells, strict=True)]
    odds = _softmax(letters)
    text, confidence, middles = zip(*(_spelt(odds[span]) for span in spans), strict=True)
    edges = pairwise(np.searchsorted(word, np.arange(len(cells) + 1)))
    letter = [
        np.searchsorted((middle[1:] + middle[:-1]) / 2, words.xy[first:stop, 0])
        for middle, (first, stop) in zip(middles, edges, strict=True)
    ]
    return Reading(
        local=local,
        hand=hand,
        identity=unit_rows(word_identity(net, np.array([_parts(context[s]) for s in spans]))),
        traits=word_traits(net, hand)[:, : len(TRAITS)],
        scripts=_softmax(word_traits(net, _with_neighbours(hand, counts))[:, len(TRAITS) :]),
        text=text,
        confidence=np.array(confidence, np.float32),
        letter=np.concatenate(letter),
    )


def _with_neighbours(hand: Floats, counts: Floats) -> Floats:
    """The mean over the words around each, since one word often suits several scripts."""
    sums = np.cumsum(np.column_stack([counts, counts[:, None] * hand]), axis=0, dtype=float)
    sums, place = np.pad(sums, ((1, 0), (0, 0))), np.arange(len(hand))
    near = sums[(place + NEIGHBOURS + 1).clip(max=len(hand))] - sums[(place - NEIGHBOURS).clip(0)]
    return (near[:, 1:] / np.maximum(near[:, :1], 1)).astype(np.float32)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _parts(context: Floats) -> Floats:
    shares = part_shares((np.arange(len(context), dtype=np.float32) + 0.5) / len(context))
    return ((shares / (shares.sum(axis=0) + 1e-3)).T.astype(np.float32) @ context).ravel()


def _spelt(odds: Floats) -> tuple[str, float, Floats]:
    """CTC's best path (Graves et al. 2006): the text, the odds of its least sure letter, and the
    x of each letter.
    """
    best = odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    surest = np.maximum.reduceat(odds.max(axis=1), starts)
    middles = (starts + np.append(starts[1:], len(best)) - 1) / 2 * CELL
    letters: list[str] = []
    for mark in best[starts].tolist():
        if 0 < mark < FIRST_ACCENT:
            letters.append(ALPHABET[mark])
        elif mark and letters:
            # Only where Unicode has the accented letter, so that a letter is one character.
            letters[-1] = unicodedata.normalize("NFC", letters[-1] + ALPHABET[mark])[0]
    is_letter = (best[starts] > 0) & (best[starts] < FIRST_ACCENT)
    return "".join(letters), float(surest.min()) if letters else 0.0, middles[is_letter]
