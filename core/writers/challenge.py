"""Generate a text for a claimed writer by boosting, and the cascade that will judge it.

After Gupta and Namboodiri, "Text Dependent Writer Verification using Boosting".
"""

import string
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.writers.dictionary import sentence_for
from core.writers.enrolment import FEWEST_CHARACTERS, PowerTable

FEWEST_PICKS, MOST_PICKS = 6, 10
SHORTEST_STAGE = 4  # primitives; fewer vary too much for a threshold to hold
LEAST_WEIGHT = 0.2


@dataclass(frozen=True)
class Thresholds:
    stage_multiple: float = 2.3  # threshold 1, as a multiple of the writer's largest own score
    whole_multiple: float = 1.5  # the same, for the last stage, which spans the whole text
    rival_share: float = 0.25  # threshold 2: a rival with fewer samples passing is dropped


THRESHOLDS = Thresholds()


@dataclass(frozen=True)
class Stage:
    weights: dict[str, float]  # by primitive; they sum to one
    threshold: float
    rivals_dropped: int


@dataclass(frozen=True)
class Challenge:
    writer: str
    text: str
    words: tuple[tuple[str, ...], ...]  # the primitives of each word of the text
    usual: dict[str, float]  # see PowerTable
    stages: tuple[Stage, ...]

    @property
    def primitives(self) -> list[str]:
        return [primitive for word in self.words for primitive in word]


def boost(
    table: PowerTable,
    allowed: Sequence[int],
    thresholds: Thresholds,
    rng: np.random.Generator | None = None,
) -> tuple[dict[int, float], list[Stage]]:
    """Rank the allowed rows of the table, with their weights, and cut the ranking into stages.

    With `rng`, a pick is passed over with probability 1 - power, so that the ranking varies.
    """
    rival_weights = np.ones(len(table.rivals))
    left = np.ones(len(table.rivals), bool)
    waiting = list(allowed)
    ranking: dict[int, float] = {}
    open_stage: dict[int, float] = {}
    stages = []
    while waiting:
        attention = rival_weights * left if left.any() else rival_weights
        power = table.power @ attention / attention.sum()
        waiting.sort(key=lambda row: -power[row])
        row = next((r for r in waiting if rng is None or rng.random() < power[r]), waiting[0])
        waiting.remove(row)
        alpha = float(np.log(max(power[row] / (1 - power[row]), np.exp(LEAST_WEIGHT))))
        rival_weights *= np.exp(-alpha * table.power[row])
        rival_weights /= rival_weights.sum()
        ranking[row] = open_stage[row] = alpha
        if len(open_stage) >= SHORTEST_STAGE:
            threshold = thresholds.stage_multiple * _scores(table.own_scores, open_stage).max()
            passing = (_scores(table.rival_scores, open_stage) <= threshold).mean(axis=-1)
            dropped = left & (passing < thresholds.rival_share)
            if dropped.any():
                stages.append(_stage(table, open_stage, threshold, int(dropped.sum())))
                left &= ~dropped
                open_stage = {}
    threshold = thresholds.whole_multiple * _scores(table.own_scores, ranking).max()
    threshold = min(threshold, _ceiling(len(table.rivals)))
    passing = (_scores(table.rival_scores, ranking) <= threshold).mean(axis=-1)
    dropped = left & (passing < thresholds.rival_share)
    return ranking, [*stages, _stage(table, ranking, threshold, int(dropped.sum()))]


def _ceiling(writers: int) -> float:
    """The highest last threshold, so that a careless enrolment does not let everyone in.

    Every score rises with the number of writers, since the likest rivals come nearer.
    """
    return float(min(0.95 + 0.115 * np.log(writers), 1.4))


def _scores(log_scores: Floats, weights: dict[int, float]) -> Floats:
    return np.exp(np.average(log_scores[list(weights)], axis=0, weights=list(weights.values())))


def _stage(table: PowerTable, weights: dict[int, float], threshold: float, dropped: int) -> Stage:
    total = sum(weights.values())
    shares = {table.primitives[row]: weight / total for row, weight in weights.items()}
    return Stage(shares, float(threshold), dropped)


def challenge_of(
    table: PowerTable, writer: str, text: str, thresholds: Thresholds = THRESHOLDS
) -> Challenge:
    """The cascade for a text whose words are enrolled, whole or letter by letter."""
    words = tuple((word,) if word in table.primitives else tuple(word) for word in text.split())
    rows = sorted({table.primitives.index(primitive) for word in words for primitive in word})
    usual = {table.primitives[row]: float(table.usual[row]) for row in rows}
    return Challenge(writer, text, words, usual, tuple(boost(table, rows, thresholds)[1]))


def generate(
    table: PowerTable,
    writer: str,
    rng: np.random.Generator,
    used: Container[str] = (),
    thresholds: Thresholds = THRESHOLDS,
) -> Challenge:
    """A sentence for a writer who enrolled a to z, else a list of their primitives."""
    rows = {primitive: row for row, primitive in enumerate(table.primitives)}
    if set(string.ascii_lowercase) <= rows.keys():
        ranking, _ = boost(table, [rows[c] for c in string.ascii_lowercase], thresholds, rng)
        wanted = {table.primitives[row]: ranking[row] for row in list(ranking)[:MOST_PICKS]}
        return challenge_of(table, writer, sentence_for(wanted, rng, used), thresholds)
    for _ in range(100):
        ranking, stages = boost(table, list(rows.values()), thresholds, rng)
        needed = sum(len(stage.weights) for stage in stages[:-1])
        characters = np.cumsum([len(table.primitives[row]) for row in ranking])
        fewest = max(FEWEST_PICKS, int(np.searchsorted(characters, FEWEST_CHARACTERS)) + 1)
        picks = list(ranking)[: max(fewest, min(needed, MOST_PICKS))]
        text = " ".join(table.primitives[row] for row in rng.permutation(picks))
        if text not in used:
            return challenge_of(table, writer, text, thresholds)
    raise InputError("No unused challenge is left for this writer. Enrol more words.")
