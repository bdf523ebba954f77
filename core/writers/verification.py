"""Judge the response to a challenge. This is low-security access control, not forensic evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.exhibit import Stroke
from core.writers.alignment import align, synthesise
from core.writers.challenge import Challenge
from core.writers.enrolment import FLOOR, Enrolment, Roster, log_score
from core.writers.primitives import Take, describe, distances

MOST_STROKES_PER_CHARACTER = 6
WRONG_WORD = 0.6  # the mean misfit from which a word of four or more characters is another word
NOTHING_WRITTEN = 2.0  # the misfit of a primitive that is missing
COPY = 0.45  # a take is a copy when this much nearer to another than the writer's takes usually are
COPIED_SHARE = 0.3

REPLAYED = "The response repeats writing that was enrolled or sent before."
WRONG_TEXT = "The response does not read as the challenge in this writer's hand."
UNLIKE = "The response is not close enough to the enrolled writing."


@dataclass(frozen=True)
class StageResult:
    primitives: tuple[str, ...]
    score: float
    threshold: float

    @property
    def passed(self) -> bool:
        return self.score <= self.threshold


@dataclass(frozen=True, eq=False)
class Verdict:
    reason: str | None  # why the response was rejected
    stages: tuple[StageResult, ...] = ()
    takes: tuple[tuple[str, Take], ...] = ()  # the response, cut into primitives

    @property
    def accepted(self) -> bool:
        return self.reason is None


def verify(
    challenge: Challenge,
    strokes: Sequence[Stroke],
    roster: Roster,
    earlier: Enrolment | None = None,
) -> Verdict:
    """`earlier` holds the primitives of the responses that were sent for this writer before."""
    texts = np.array(challenge.primitives)
    characters = len("".join(texts))
    if not 0 < len(strokes) <= MOST_STROKES_PER_CHARACTER * characters:
        return Verdict(WRONG_TEXT)
    enrolment = roster.enrolments[challenge.writer]
    claimed = roster.writers.index(challenge.writer)
    enrolled = describe([take for takes in enrolment.values() for take in takes])
    enrolled_texts = np.array([text for text, takes in enrolment.items() for _ in takes])
    own = {text: enrolled[np.flatnonzero(enrolled_texts == text)] for text in challenge.usual}
    within = {text: distances(shapes, shapes) for text, shapes in own.items()}
    typical = [enrolment[text][within[text].sum(axis=1).argmin()] for text in texts]
    takes = align(strokes, synthesise(typical), characters)
    written = np.flatnonzero([len(take) for take in takes])
    shapes = describe([takes[place] for place in written])

    scores, misfit = np.ones(len(takes)), np.full(len(takes), NOTHING_WRITTEN)
    copied = np.zeros(len(takes), bool)
    to_enrolled = distances(shapes, enrolled)
    for text in set(texts[written].tolist()):
        rows, usual = np.flatnonzero(texts[written] == text), challenge.usual[text]
        near = roster.by_writer(roster.log_distances(shapes[rows], text), text)
        level = roster.rival_level(near, claimed, usual)
        scores[written[rows]] = log_score(near[:, claimed], usual, level)
        nearest = to_enrolled[rows][:, enrolled_texts == text].min(axis=1)
        # A wrong character fits another enrolled one better, or fits none.
        better = np.log((nearest + FLOOR) / (to_enrolled[rows].min(axis=1) + FLOOR))
        misfit[written[rows]] = better + (near[:, claimed] - usual) / 2
        if earlier and text in earlier:
            nearest = np.minimum(
                nearest, distances(shapes[rows], describe(earlier[text])).min(axis=1)
            )
        copied[written[rows]] = nearest <= COPY * np.median(np.sort(within[text])[:, 1])

    stages = tuple(
        StageResult(
            tuple(stage.weights),
            float(
                np.exp(sum(w * scores[texts == text].mean() for text, w in stage.weights.items()))
            ),
            stage.threshold,
        )
        for stage in challenge.stages
    )
    reason = None
    if copied.mean() >= COPIED_SHARE:
        reason = REPLAYED
    elif not all(stage.passed for stage in stages):
        reason = UNLIKE
    elif _has_wrong_word(challenge, misfit):
        reason = WRONG_TEXT
    return Verdict(reason, stages, tuple((str(texts[place]), takes[place]) for place in written))


def _has_wrong_word(challenge: Challenge, misfit: Floats) -> bool:
    by_word = np.split(misfit, np.cumsum([len(word) for word in challenge.words[:-1]]))
    # The mean over a short word is noisier, so it is given more room.
    room = [np.sqrt(max(4 / len("".join(word)), 1)) for word in challenge.words]
    return bool((np.array([word.mean() for word in by_word]) > WRONG_WORD * np.array(room)).any())
