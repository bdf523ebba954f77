"""Training the word reader on its four tasks: letters, word identity, traits and writer."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.analysis.orientation import FLIPS
from core.arrays import Bools, Floats, Ints
from core.features.scripts import OTHER
from core.fitting.training.batches import PAIRS, RUNS, Batches, Passages, Runs
from core.fitting.training.keypoints import Keypoints
from core.fitting.training.layers import DEVICE, TorchLayers, on_device, optimise
from core.fitting.training.pages import TrainingPage
from core.fitting.training.word_table import Words, spelling
from core.network import (
    TRAITS,
    cell_reader,
    hand_features,
    letter_features,
    part_shares,
    stroke_features,
    word_identity,
    word_traits,
)

EMBEDDING, SHARPNESS, WRITER_MARGIN = 256, 20, 0.15
SINGLES = 2 * PAIRS

_spelling = cache(spelling)


def train_reader(
    sheets: Sequence[TrainingPage], keypoints: Sequence[Sequence[Keypoints]], steps: int
) -> dict[str, Floats]:
    """The `reader.` weights."""
    torch.manual_seed(0)
    rng, batches, net = np.random.default_rng(0), Batches(sheets, keypoints), TorchLayers()
    words, writers = batches.words, _Writers(batches)
    net.add_module("writers", writers)

    def losses() -> Tensor:
        runs, read = batches.runs(rng), batches.passages(rng)
        strokes = stroke_features(net, on_device(np.vstack([runs.features, read.features])) / 255)
        owner = np.concatenate([runs.run, RUNS + read.word[read.word < SINGLES]])
        counts = np.bincount(owner, minlength=RUNS + SINGLES)[:, None].clip(1)
        hand = _summed(hand_features(net, strokes[: len(owner)]), owner, len(counts))
        hand = functional.dropout(hand / on_device(counts), 0.05)
        context, letters = _read(net, letter_features(net, strokes[len(runs.run) :]), read)
        identity = word_identity(net, _parts(context, read))
        return torch.stack(
            [
                3 * _misread(letters, read, words),
                _off_centre(letters, read),
                0.6 * _confused(identity, batches.kind[read.first[:SINGLES]]),
                _wrong_traits(word_traits(net, hand), runs, read.first[:SINGLES], words),
                writers(net.linear("embedding", hand[:RUNS], EMBEDDING), runs),
            ]
        )

    optimise(net, losses, steps)
    return net.weights("reader.")


def _summed(values: Tensor, owner: Ints, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, on_device(owner), values)


def _read(net: TorchLayers, local: Tensor, read: Passages) -> tuple[Tensor, Tensor]:
    """The context and the letters' log odds in each cell of the words, without those between."""
    in_word = np.ones(read.starts[-1] + read.cells[-1] + 1, np.float32)
    in_word[read.starts + read.cells] = 0
    cell = read.place.astype(int)
    later = local * on_device((read.place - cell)[:, None], np.float32)
    cells = _summed(local - later, cell, len(in_word)) + _summed(later, cell + 1, len(in_word))
    context, letters = cell_reader(net, cells, on_device(in_word[:, None]))
    kept = on_device(np.flatnonzero(in_word))
    return context.index_select(0, kept), letters.index_select(0, kept).log_softmax(1)


def _places(cells: Ints) -> tuple[Ints, Floats]:
    """Of each cell of some words, its word and how far along that it is."""
    word = np.repeat(np.arange(len(cells)), cells)
    return word, (np.arange(len(word)) - (np.cumsum(cells) - cells)[word] + 0.5) / cells[word]


def _parts(context: Tensor, read: Passages) -> Tensor:
    cells = read.cells[:SINGLES]
    word, place = _places(cells)
    shares = part_shares(place)
    shares /= np.add.reduceat(shares, np.cumsum(cells) - cells)[word] + 1e-3
    weighted = on_device(shares[..., None], np.float32) * context[: len(word), None]
    return _summed(weighted, word, SINGLES).flatten(1)


def _misread(letters: Tensor, read: Passages, words: Words) -> Tensor:
    """CTC (Graves et al. 2006). A line's words are read one after another, with no spaces."""
    frames = np.bincount(read.passage, read.cells).astype(int)
    starts, is_line = np.cumsum(frames) - frames, np.arange(len(frames)) >= SINGLES
    texts = np.where(is_line, words.line_text[read.first], words.text[read.first])

    def lost(chosen: Bools) -> Tensor:
        spelt = [_spelling(text) for text in texts[chosen]]
        at = (starts[chosen] + np.arange(frames[chosen].max())[:, None]).clip(max=len(letters) - 1)
        return functional.ctc_loss(
            letters.index_select(0, on_device(at.ravel())).view(*at.shape, -1),
            on_device([mark for marks in spelt for mark in marks], np.int64),
            torch.from_numpy(frames[chosen]),
            torch.tensor([len(marks) for marks in spelt]),
            reduction="sum",
            zero_infinity=True,
        )

    # Apart, or every word would be padded to the length of a line.
    groups = [chosen for chosen in (is_line, words.certain[read.first] & ~is_line) if chosen.any()]
    marks = sum(len(_spelling(text)) for chosen in groups for text in texts[chosen])
    return sum(map(lost, groups), letters.new_zeros(())) / max(marks, 1)


def _off_centre(letters: Tensor, read: Passages) -> Tensor:
    """CTC may name a letter anywhere near it. This keeps a word's letters about its middle."""
    word, place = _places(read.cells)
    named = 1 - letters[:, 0].exp()
    moment = _summed(named * on_device(place - 0.5, np.float32), word, len(read.cells))
    return (moment / (_summed(named, word, len(read.cells)).detach() + 0.5)).mean().abs()


def _confused(identity: Tensor, kinds: Ints) -> Tensor:
    """Supervised contrastive learning (Khosla et al. 2020)."""
    unit, itself = functional.normalize(identity), torch.eye(SINGLES, device=DEVICE)
    alike = on_device(kinds[:, None] == kinds, np.float32) - itself
    odds = functional.log_softmax(16 * unit @ unit.T - 1e4 * itself, dim=1)
    return -((odds * alike).sum(1) / alike.sum(1)).mean()


def _wrong_traits(logits: Tensor, runs: Runs, singles: Ints, words: Words) -> Tensor:
    rows = np.concatenate([runs.first, singles])
    traits, script = words.traits[rows], words.script[rows]
    script[np.flatnonzero(runs.flip)] = OTHER
    known = ~np.isnan(traits)
    known[:RUNS, 1:] &= runs.flip[:, None] == 0
    wrong = functional.binary_cross_entropy_with_logits(
        logits[:, : len(TRAITS)], on_device(np.nan_to_num(traits)), on_device(known, np.float32)
    )
    return 4 * wrong + 1.5 * functional.cross_entropy(logits[:, len(TRAITS) :], on_device(script))


class _Writers(nn.Module):
    """A margin softmax (Wang et al. 2018) among the writers of a run's own collection.

    Telling collections apart would reward the scanner, the tablet and the language.
    """

    def __init__(self, batches: Batches) -> None:
        super().__init__()
        self.of_word = batches.writer
        collection = np.zeros(batches.writer.max() + 1, int)
        collection[batches.writer] = np.unique(batches.words.collection, return_inverse=True)[1]
        self.group = on_device((collection[:, None] * len(FLIPS) + np.arange(len(FLIPS))).ravel())
        self.centres = nn.Parameter(torch.randn(len(self.group), EMBEDDING, device=DEVICE) / 8)

    def forward(self, embedding: Tensor, runs: Runs) -> Tensor:
        writer = on_device(self.of_word[runs.first] * len(FLIPS) + runs.flip)
        cosines = functional.normalize(embedding) @ functional.normalize(self.centres).T
        cosines = cosines - WRITER_MARGIN * functional.one_hot(writer, len(self.group))
        rivals = self.group[writer][:, None] == self.group
        return functional.cross_entropy(torch.where(rivals, SHARPNESS * cosines, -1e4), writer)
