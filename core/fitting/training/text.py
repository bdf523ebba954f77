"""Training the network that tells which word is written, and whether in print, capitals or Arabic.

It is never told who wrote a word.
"""

import unicodedata
import zlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.arrays import Floats, Ints
from core.fitting.training.keypoints import Keypoints
from core.fitting.training.layers import TorchLayers, on_device, optimise
from core.fitting.training.pages import TrainingPage
from core.network import WORD_PARTS, part_shares, text_reader, word_heads

WORD_PAIRS = 96
MOST_KEYPOINTS = 40  # of a word, in one step
LETTERS = 96  # digits and English letters, then classes that other letters and accents hash to


class Words:
    """Every word that has ink in each tracing, and which others have the same text."""

    def __init__(
        self, sheets: Sequence[TrainingPage], keypoints: Sequence[Sequence[Keypoints]]
    ) -> None:
        self.keypoints = keypoints
        self.places: list[tuple[int, Ints, Ints]] = []  # sheet; first and last keypoint by tracing
        texts, traits = [], []
        for number, (sheet, tracings) in enumerate(zip(sheets, keypoints, strict=True)):
            words = np.arange(tracings[0].word.max() + 2)
            edges = np.array([np.searchsorted(tracing.word, words) for tracing in tracings])
            for word in np.flatnonzero(np.diff(edges).min(axis=0) >= 4):
                self.places.append((number, edges[:, word], edges[:, word + 1]))
                texts.append(sheet.texts[word] if sheet.texts else "")
                traits.append((not sheet.writer, texts[-1].isupper(), sheet.script == "arabic"))
        distinct, self.text = np.unique(texts, return_inverse=True)
        self.spelling = np.array([_spelling(text) for text in distinct], np.float32)
        self.traits, known = np.array(traits, np.float32), np.array(texts) != ""
        self.spelt = known & (self.traits[:, 2] == 0)
        # A word of unknown text is its own kind, and is paired with another tracing of itself.
        self.kind = np.where(known, self.text, len(distinct) + np.arange(len(texts)))
        self.by_kind, self.kind_sizes = np.argsort(self.kind, kind="stable"), np.bincount(self.kind)
        self.kind_starts = np.cumsum(self.kind_sizes) - self.kind_sizes
        # In the order of their letters, so that neighbours are the words most easily confused.
        bare = np.array([_without_accents(text) for text in distinct])[self.text]
        self.alphabetical = np.lexsort((self.text, bare))
        odds = np.where(known, self.kind_sizes[self.kind] ** -0.4, 0.05)
        self.odds = np.cumsum(odds[self.alphabetical])

    def pairs(self, rng: np.random.Generator) -> Ints:
        near = rng.random((WORD_PAIRS // 4, 1)) + rng.normal(0, 0.0015, (WORD_PAIRS // 4, 4))
        first = self.alphabetical[np.searchsorted(self.odds, near.ravel() % 1 * self.odds[-1])]
        kind = self.kind[first]
        second = self.by_kind[self.kind_starts[kind] + rng.integers(self.kind_sizes[kind])]
        return np.concatenate([first, second])

    def batch(self, words: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """The words' keypoints in a row, and (words, parts, MOST_KEYPOINTS) shares to pool by."""
        features, places = [], np.full((len(words), MOST_KEYPOINTS), np.nan)
        turn = rng.integers(1 << 30, size=WORD_PAIRS)
        for row, word in enumerate(words):
            sheet, starts, stops = self.places[word]
            tracing = (turn[row % WORD_PAIRS] + row // WORD_PAIRS) % len(starts)
            keypoints, count = self.keypoints[sheet][tracing], stops[tracing] - starts[tracing]
            chosen = starts[tracing] + rng.permutation(count)[: min(MOST_KEYPOINTS, count * 7 // 8)]
            features.append(keypoints.features[chosen])
            places[row, : len(chosen)] = keypoints.place[chosen]
        shares = np.nan_to_num(part_shares(places))
        return np.concatenate(features), shares / (shares.sum(axis=1, keepdims=True) + 1e-3)


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFD", text.lower()).encode("ascii", "ignore").decode()


def _spelling(text: str) -> Floats:
    """Which letters and accents fall in each part of the word."""
    present = np.zeros((WORD_PARTS, LETTERS))
    for place, character in enumerate(text):
        for mark in unicodedata.normalize("NFD", character):
            letter = ord(mark) - 48 if "0" <= mark <= "z" else 75 + zlib.crc32(mark.encode()) % 21
            for share in 0.25, 0.5, 0.75:
                present[int((place + share) / len(text) * WORD_PARTS), letter] = 1
    return present.ravel()


def train_text(
    sheets: Sequence[TrainingPage], keypoints: Sequence[Sequence[Keypoints]], steps: int
) -> dict[str, Floats]:
    """The `text.` weights, by supervised contrastive learning (Khosla et al. 2020)."""
    torch.manual_seed(0)
    rng, words, net = np.random.default_rng(0), Words(sheets, keypoints), TorchLayers()

    def losses() -> Tensor:
        chosen = words.pairs(rng)
        features, shares = words.batch(chosen, rng)
        text = text_reader(net, on_device(features).float() / 255)
        padded = text.new_zeros(len(chosen) * MOST_KEYPOINTS, text.shape[1])
        padded = padded.index_copy(0, on_device(np.flatnonzero(shares.any(axis=2))), text)
        parts = on_device(shares, np.float32).mT @ padded.view(len(chosen), MOST_KEYPOINTS, -1)
        return _word_losses(net, words, chosen, parts.flatten(1))

    optimise(net, losses, steps)
    return net.weights("text.")


def _word_losses(net: TorchLayers, words: Words, chosen: Ints, parts: Tensor) -> Tensor:
    identity, traits = word_heads(net, parts)
    unit = functional.normalize(identity)
    itself, kind = on_device(np.eye(len(chosen)), np.float32), on_device(words.kind[chosen])
    alike = (kind[:, None] == kind).float() - itself
    odds = functional.log_softmax(16 * unit @ unit.T - 1e4 * itself, dim=1)
    misspelt = functional.binary_cross_entropy_with_logits(
        net.linear("spelling", parts, WORD_PARTS * LETTERS) - 4,
        on_device(words.spelling[words.text[chosen]]),
        on_device(words.spelt[chosen, None], np.float32),
    )
    wrong_traits = functional.binary_cross_entropy_with_logits(
        traits, on_device(words.traits[chosen])
    )
    return torch.stack(
        [-((odds * alike).sum(1) / alike.sum(1)).mean(), 60 * misspelt, 3 * wrong_traits]
    )
