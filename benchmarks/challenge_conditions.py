"""Verification in harder conditions: `python benchmarks/challenge_conditions.py INDEX.csv`.

Prints error rates, and how many responses of each kind are accepted.
It uses every second writer by sorted id: those on whom no threshold was tuned.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.evaluation.challenges import HeldOut, rotations, validate_challenges
from core.evaluation.takes import Takes, read_takes
from core.exhibit import Stroke
from core.simulation.responses import compose
from core.writers.challenge import generate
from core.writers.dictionary import sentence_for
from core.writers.enrolment import Roster, power_table
from core.writers.verification import verify
from workbench.verification.enrolments import WORDS

rng = np.random.default_rng(0)


def touched_up(strokes: Sequence[Stroke]) -> list[Stroke]:
    """Slanted, stretched and slowed a little, as someone replaying them might."""
    change = np.array([[1.05, 0], [0.05, 1]])
    return [replace(s, xy=s.xy @ change, t=None if s.t is None else s.t * 1.2) for s in strokes]


def as_words(enrolled: Takes, held: HeldOut) -> tuple[Takes, HeldOut]:
    """Whole words, each take composed from one take of the letters."""
    words: Takes = {}
    for writer, letters in enrolled.items():
        takes = [
            dict(zip(letters, each, strict=True)) for each in zip(*letters.values(), strict=True)
        ]
        words[writer] = {w: [tuple(compose([w], t, rng)) for t in takes] for w in WORDS.split()}
    return words, {
        writer: {word: tuple(compose([word], own, rng)) for word in WORDS.split()}
        for writer, own in held.items()
    }


def trials(enrolled: Takes, held: HeldOut) -> Iterator[tuple[str, bool]]:
    everyone, strangers = Roster(enrolled), sorted(held.keys() - enrolled.keys())
    words, held_words = as_words(enrolled, held)
    by_words = Roster(words)
    for writer, own in enrolled.items():
        for name, roster, takes in (
            ("Whole words", by_words, held_words),
            ("Only one writer enrolled", Roster({writer: own}), held),
        ):
            asked = generate(power_table(roster, writer), writer, rng)
            for who, hand in (("the writer", writer), ("a stranger", rng.choice(strangers))):
                response = compose(asked.words, takes[hand], rng)
                yield f"{name}: {who}", verify(asked, response, roster).accepted

        asked = generate(power_table(everyone, writer), writer, rng)
        other, right = sentence_for({}, rng).split(), asked.text.split()
        slipped = list(right)
        slipped[rng.integers(len(right))] = rng.choice(sorted(set(other) - set(right)))
        copied = compose(right, {text: each[0] for text, each in own.items()}, rng)
        for name, response in (
            ("The writer, another sentence", compose(other, held[writer], rng)),
            ("The writer, one wrong word", compose(slipped, held[writer], rng)),
            ("Enrolled letters, rearranged", copied),
            ("The same, slanted, stretched and slowed", touched_up(copied)),
        ):
            yield name, verify(asked, response, everyone).accepted


def main(index: Path) -> None:
    takes = read_takes(index)
    takes = {writer: takes[writer] for writer in sorted(takes)[1::2]}
    for distance in ("dtw", "curvature"):
        print(distance, validate_challenges(takes, distance))
    accepted = defaultdict(list)
    for enrolled, held in rotations(takes):
        for name, outcome in trials(enrolled, held):
            accepted[name].append(outcome)
    for name, outcomes in accepted.items():
        print(f"| {name} | {sum(outcomes)} of {len(outcomes)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
