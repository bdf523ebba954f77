"""Everything that the evidence needs of a page's words, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Columns, Floats, Ints, group_sums, members, unit_rows
from core.document import Curves, Description, Ink, Word
from core.features.curves import primitive_curves
from core.features.descriptors import descriptors, keypoints
from core.features.reading import read_words
from core.features.scripts import LATIN, script_of
from core.features.texture import local_letters, local_shapes, texture
from core.ink.normalise import jittered, normalised_words
from core.ink.paths import ink_lengths
from core.network import SCRIPTS, TRAITS, Weights
from core.words.lines import lines_by_column
from core.words.pieces import pieces_of

AVERAGE_WORD = 125  # pixels of normalised ink in a word of English


@dataclass(frozen=True, eq=False)
class Keypoints(Columns):
    """The points whose residuals add up to a page's texture."""

    word: Ints
    piece: Ints
    shapes: Floats
    letters: Floats


def describe(
    ink: Ink, words: Sequence[Word], weights: Weights, jitter: np.random.Generator | None = None
) -> Description:
    """Excluded words are described too, and have no part in what is measured of the page.

    `jitter` is for fitting, and puts the normalising a little out of true.
    """
    if not words:
        return _nothing(ink, weights)
    return describe_to_keypoints(ink, words, weights, jitter)[0]


def describe_to_keypoints(
    ink: Ink, words: Sequence[Word], weights: Weights, jitter: np.random.Generator | None = None
) -> tuple[Description, Keypoints]:
    """Of at least one word."""
    count, included = len(words), np.array([word.excluded is None for word in words])
    even, rows, word = normalised_words(ink, [word.points for word in words], included)
    even = jittered(even, jitter) if jitter else even
    lengths = ink_lengths(even.tangent)
    keypoint = keypoints(lengths)
    features = descriptors(even, word, keypoint)
    shapes, counted = local_shapes(features, weights), included[word[keypoint]]

    read = read_words(even, word, keypoint, features, weights)
    amount = np.bincount(word, lengths, count).astype(np.float32) / AVERAGE_WORD
    latin = bool(script_of(amount * included @ read.scripts) == LATIN)
    text = read.text if latin else ("",) * count
    letter = np.full(len(ink.xy), -1, np.int16)
    letter[rows] = np.where(np.array([bool(each) for each in text])[word], read.letter, -1)
    piece = pieces_of(even, word, lengths, letter[rows])
    letters = local_letters(read.local, weights)
    line = lines_by_column(ink.level, words)
    on_lines = members(np.where(counted, line[word[keypoint]], -1), int(line.max()) + 1)
    textures = np.array([texture(shapes[own], letters[own], weights) for own in on_lines])
    description = Description(
        slant=even.slant,
        breadth=even.breadth,
        size=even.size,
        amount=amount,
        identity=read.identity,
        traits=read.traits,
        scripts=read.scripts,
        text=text,
        confidence=read.confidence,
        letter=letter,
        hand=read.hand.astype(np.float16),
        texture=textures.sum(axis=0),
        line=line,
        line_textures=textures.astype(np.float16),
        curves=primitive_curves(ink, even, rows, word, piece, keypoint, shapes),
        piece_text=unit_rows(group_sums(letters, piece[keypoint], int(piece.max()) + 1)),
    )
    return description, Keypoints(word[keypoint], piece[keypoint], shapes, letters)


def _nothing(ink: Ink, weights: Weights) -> Description:
    def none(*shape: int) -> Floats:
        return np.zeros((0, *shape), np.float32)

    rows = np.zeros(0, np.int32)
    return Description(
        slant=0.0,
        breadth=0.0,
        size=1.0,
        amount=none(),
        identity=none(len(weights["reader.identity.bias"])),
        traits=none(len(TRAITS)),
        scripts=none(len(SCRIPTS)),
        text=(),
        confidence=none(),
        letter=np.full(len(ink.xy), -1, np.int16),
        hand=none(len(weights["reader.hand.bias"])),
        texture=np.zeros_like(weights["codebook.centres"]),
        line=rows,
        line_textures=none(*weights["codebook.centres"].shape),
        curves=Curves(rows, rows.reshape(0, 3), none(0), none(2), rows),
        piece_text=none(weights["codebook.text_axes"].shape[1]),
    )


def printed_words(words: Sequence[Word], description: Description) -> Bools:
    """Machine print. A word is judged with its neighbours, since a short one says little."""
    logits = np.clip(description.traits[:, TRAITS.index("print")], -6, 6)
    place, line = np.arange(len(words)), np.array([word.line for word in words])
    near = (line[:, None] == line) * 0.5 ** np.abs(place[:, None] - place) * description.amount
    page = np.average(logits, weights=description.amount + 1e-6)
    return (near @ logits + 0.5 * page) / (near.sum(axis=1) + 0.5) > 1
