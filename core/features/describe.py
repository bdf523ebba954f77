"""Everything that the evidence needs of a page's words, worked out once."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools, Floats, Ints, group_sums, members, unit_rows
from core.document import Curves, Description, Ink, Word
from core.features.curves import primitive_curves
from core.features.descriptors import FEATURES, descriptors, keypoints
from core.features.texture import local_letters, local_shapes, texture
from core.ink.normalise import normalised_words
from core.ink.paths import ink_lengths
from core.network import (
    TRAITS,
    WORD_PARTS,
    NumpyLayers,
    Weights,
    part_shares,
    text_reader,
    word_heads,
)
from core.words.lines import lines_by_column
from core.words.pieces import pieces_of

AVERAGE_WORD = 125  # pixels of normalised ink in a word of English


def describe(ink: Ink, words: Sequence[Word], weights: Weights) -> Description:
    """Excluded words are described too, and have no part in what is measured of the page."""
    if not words:
        return _nothing(weights)
    count, included = len(words), np.array([word.excluded is None for word in words])
    even, rows, word = normalised_words(ink, [word.points for word in words], included)
    lengths = ink_lengths(even.tangent)
    keypoint = keypoints(lengths)
    features = descriptors(even, word, keypoint)
    shapes, counted = local_shapes(features, weights), included[word[keypoint]]

    net = NumpyLayers(weights)
    text = text_reader(net, features)
    place = even.xy[keypoint, 0] / (even.widths[word[keypoint]] + 0.01)
    identity, trait_logits = word_heads(net, _word_parts(text, place, word[keypoint], count))
    piece = pieces_of(even, word, lengths)
    letters = local_letters(text, weights)
    line = lines_by_column(ink.level, words)
    on_lines = members(np.where(counted, line[word[keypoint]], -1), int(line.max()) + 1)
    textures = np.array([texture(shapes[own], letters[own], weights) for own in on_lines])
    return Description(
        slant=even.slant,
        breadth=even.breadth,
        size=even.size,
        amount=np.bincount(word, lengths, count).astype(np.float32) / AVERAGE_WORD,
        identity=unit_rows(identity),
        traits=trait_logits,
        texture=textures.sum(axis=0),
        line=line,
        line_textures=textures.astype(np.float16),
        descriptors=features[counted].sum(axis=0) / max(1, counted.sum()),
        curves=primitive_curves(ink, even, rows, word, piece, keypoint, shapes),
        piece_text=unit_rows(group_sums(letters, piece[keypoint], int(piece.max()) + 1)),
    )


def _word_parts(text: Floats, place: Floats, word: Ints, count: int) -> Floats:
    shares = part_shares(place).astype(np.float32)
    parts = np.zeros((count, WORD_PARTS, text.shape[1]), np.float32)
    edges = np.searchsorted(word, np.arange(count + 1))
    for number in range(count):
        own = slice(edges[number], edges[number + 1])
        parts[number] = (shares[own] / (shares[own].sum(axis=0) + 1e-3)).T @ text[own]
    return parts.reshape(count, -1)


def _nothing(weights: Weights) -> Description:
    def none(*shape: int) -> Floats:
        return np.zeros((0, *shape), np.float32)

    rows = np.zeros(0, np.int32)
    return Description(
        slant=0.0,
        breadth=0.0,
        size=1.0,
        amount=none(),
        identity=none(len(weights["text.identity.bias"])),
        traits=none(len(TRAITS)),
        texture=np.zeros_like(weights["codebook.centres"]),
        descriptors=np.zeros(FEATURES, np.float32),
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
