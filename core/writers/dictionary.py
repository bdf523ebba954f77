"""Simple sentences that hold the letters a challenge wants."""

from collections.abc import Container, Mapping

import numpy as np

LONGEST = 30  # characters, spaces included
CANDIDATES = 400

_ADJECTIVES = """big brave brisk busy calm cozy crazy damp dizzy dusky exact extra faint few five
fluffy fuzzy glad gawky grumpy happy hazy heavy huge icy jolly jumpy keen lazy lucky mixed next odd
pink plump proud quick quiet quirky rough shy six sixty sly soft swift tidy vivid waxy weak wavy
wise young zany"""
_SUBJECTS = """bakers bees boxers chefs cows crabs cubs doves ducks elks finches foxes frogs geese
goats guards hawks jackals jays judges kings lambs lynxes mice monks moths owls oxen pigs pilots
pumas quails queens ravens squids swans twins vets wasps wizards wolves yaks zebras"""
_VERBS = """adjust admire avoid borrow bring buy carry catch check chew count dig draw drop enjoy
equip examine fetch find fix fold give grab guard have hide hug jiggle juggle keep lift like lock
love mix move pack paint pick push require seize sell squash squeeze stack view want wash wax weigh
wrap zip"""
_OBJECTS = """axes bags bikes books boxes bricks cakes clocks cups desks drums eggs figs flags forks
gloves grapes hats ivy jam jars jewels jugs keys kites lamps maps milk mugs nuts pizzas plums prizes
puzzles quartz quills quilts rugs socks sofas taxis toys vans vases wax wheels wigs yarn zinc"""
_SLOTS = [words.split() for words in (_ADJECTIVES, _SUBJECTS, _VERBS, _ADJECTIVES, _OBJECTS)]


def sentence_for(
    wanted: Mapping[str, float], rng: np.random.Generator, used: Container[str] = ()
) -> str:
    """Of many random sentences not yet used, the one whose letters are wanted most."""
    candidates: list[str] = []
    while len(candidates) < CANDIDATES:
        for words in zip(*(rng.choice(slot, CANDIDATES).tolist() for slot in _SLOTS), strict=True):
            full, short = " ".join(words), " ".join(words[:3] + words[4:])
            text = full if len(full) <= LONGEST else short
            if len(text) <= LONGEST and text not in used:
                candidates.append(text)
    # Every further letter is evidence too, though less than a chosen one.
    return max(candidates, key=lambda text: sum(wanted.get(c, 0) + 0.5 for c in sorted(set(text))))
