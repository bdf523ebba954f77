"""Enrolment, challenge and verification, on synthetic writers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import workbench
from benchmarks.inputs import Inputs
from benchmarks.timing import Timing, call, command
from core.simulation.responses import compose
from core.simulation.synthesis import write_words
from workbench.verification.challenges import respond
from workbench.verification.enrolments import ALPHABET, take_counts


def time_verify(inputs: Inputs) -> Iterator[Timing]:
    def takes(writer: int) -> list[str]:
        return [str(inputs.pen_file(ALPHABET, writer, take)) for take in range(4)]

    for count in 3, 30:
        size, name = f"{count} writers", f"Writer {count}"
        for writer in range(len(take_counts()) + 1, count):
            workbench.enrol(f"Writer {writer}", takes(writer))
        yield command("`workbench enrol`, four takes", size, "enrol", name, *takes(count))
        yield command("`workbench challenge`, the first", size, "challenge", name)
        yield call("Python `challenge`, a later one", size, partial(workbench.challenge, name))
        issued, rng = workbench.challenge(name), np.random.default_rng(9)
        letters = dict(zip(ALPHABET.split(), write_words(ALPHABET, count, rng), strict=True))
        response = compose(issued.text.split(), letters, rng)
        yield call("Python `verify`", size, partial(respond, issued.id, response))
