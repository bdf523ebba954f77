"""What to dictate to a writer, and the same as a sheet for paper."""

import textwrap

from core.errors import InputError
from core.words.transcript import label_of, tokens

LINE = 26  # characters that fit on the pad in an ordinary hand
SIGN = "Sign your usual signature"
SIGNINGS = 8
MOST_WORDS = 500
FEWEST_ROUNDS, MOST_ROUNDS = 3, 10
WANTED_DISTANCES = 60  # between repeats of a word, for the KS and KL tests


def prompt_lines(text: str) -> list[str]:
    words = tokens(text)
    if not 0 < len(words) <= MOST_WORDS:
        raise InputError(f"The text has {len(words)} words. Give from 1 to {MOST_WORDS}.")
    return textwrap.wrap(" ".join(words), LINE, break_long_words=False, break_on_hyphens=False)


def rounds_needed(text: str) -> int:
    """How often the text must be written. Each word's repeats give one distance a pair."""
    distinct = len({label_of(token) for token in tokens(text)})
    enough = (
        rounds
        for rounds in range(FEWEST_ROUNDS, MOST_ROUNDS)
        if distinct * rounds * (rounds - 1) / 2 >= WANTED_DISTANCES
    )
    return next(enough, MOST_ROUNDS)


def prompt_sheet(text: str, rounds: int) -> bytes:
    """A PDF with a fresh page for each round. It names neither the case nor the writer."""
    from workbench.report.typeset import TEMPLATES, typeset

    return typeset(TEMPLATES / "prompts.typ", {"lines": prompt_lines(text), "rounds": rounds})
