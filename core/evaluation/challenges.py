"""Error rates of challenge and response, on takes that enrolment never saw."""

import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.evaluation.takes import Takes
from core.simulation.responses import compose
from core.writers.challenge import generate
from core.writers.enrolment import ENOUGH, FEWEST_TAKES, Roster, is_enough, power_table
from core.writers.primitives import StrokeDistance, Take
from core.writers.verification import verify

ROTATIONS = 5
CHALLENGES = 2  # for each enrolled writer in each rotation

HeldOut = dict[str, dict[str, Take]]  # writer -> primitive -> the take that was not enrolled


@dataclass(frozen=True)
class ChallengeRates:
    """Rates are fractions. `far` pools the two kinds of impostor."""

    far: float
    frr: float
    mean_primitives: float
    longest_challenge: int  # characters, spaces included
    far_enrolled: float
    far_not_enrolled: float
    writers: int
    own_responses: int
    impostor_responses: int


def rotations(takes: Takes) -> Iterator[tuple[Takes, HeldOut]]:
    """In turn, hold back one take of every primitive, and leave a fifth of the writers out."""
    enough = [{text for text in own if len(own[text]) > FEWEST_TAKES} for own in takes.values()]
    shared = set.intersection(*enough) if enough else set()
    if len(takes) < ROTATIONS or not is_enough(shared):
        raise InputError(
            f"The index needs at least {ROTATIONS} writers who each wrote the same "
            f"{ENOUGH}, at least {FEWEST_TAKES + 1} times."
        )
    alphabet = set(string.ascii_lowercase)
    texts = sorted(alphabet if alphabet <= shared else shared)
    for turn in range(ROTATIONS):
        enrolled: Takes = {}
        held: HeldOut = {}
        for number, writer in enumerate(sorted(takes)):
            own = {text: list(takes[writer][text]) for text in texts}
            held[writer] = {text: each.pop(turn % len(each)) for text, each in own.items()}
            if number % ROTATIONS != turn:
                enrolled[writer] = own
        yield enrolled, held


def validate_challenges(
    takes: Takes,
    distance: StrokeDistance = "dtw",
    progress: Callable[[int, int], object] | None = None,
) -> ChallengeRates:
    """Each challenge is answered by its writer, by an enrolled impostor and by a stranger."""
    rng = np.random.default_rng(0)
    outcomes, challenges = [], []
    for enrolled, held in rotations(takes):
        roster = Roster(enrolled, distance)
        strangers = sorted(held.keys() - enrolled.keys())
        for writer in roster.writers:
            table = power_table(roster, writer)
            for _ in range(CHALLENGES):
                challenge = generate(table, writer, rng)
                answering = writer, rng.choice(table.rivals[:-1]), rng.choice(strangers)
                responses = [compose(challenge.words, held[who], rng) for who in answering]
                outcomes.append([verify(challenge, each, roster).accepted for each in responses])
                challenges.append(challenge)
            if progress:
                progress(len(outcomes), len(takes) * (ROTATIONS - 1) * CHALLENGES)
    own, rival, stranger = np.mean(outcomes, axis=0).tolist()
    return ChallengeRates(
        far=(rival + stranger) / 2,
        frr=1 - own,
        mean_primitives=float(np.mean([len(each.primitives) for each in challenges])),
        longest_challenge=max(len(each.text) for each in challenges),
        far_enrolled=rival,
        far_not_enrolled=stranger,
        writers=len(takes),
        own_responses=len(outcomes),
        impostor_responses=2 * len(outcomes),
    )
