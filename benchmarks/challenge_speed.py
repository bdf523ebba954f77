"""CPU time of a challenge and its verification: `python benchmarks/challenge_speed.py`.

The writers are synthetic, and live in a temporary data folder.
"""

import os
import tempfile
import time

import numpy as np

from core.simulation.responses import compose
from core.simulation.synthesis import write_words
from workbench.verification.challenges import challenge, respond
from workbench.verification.enrolments import ALPHABET, TAKES, enrol_takes

SIZES = {5: 20, 40: 20, 400: 3}  # writers enrolled: challenges timed


def main() -> None:
    rng = np.random.default_rng(0)

    def alphabet(hand: int) -> dict:
        return dict(zip(ALPHABET.split(), write_words(ALPHABET, hand, rng), strict=True))

    enrolled = 0
    for size, count in SIZES.items():
        for hand in range(enrolled, size):
            enrol_takes(f"Writer {hand}", [t for _ in range(TAKES) for t in alphabet(hand).items()])
        enrolled, texts, times = size, set(), []
        for _ in range(count):
            started = time.process_time()
            issued = challenge("Writer 0")
            generating = time.process_time() - started
            response = compose(issued.text.split(), alphabet(0), rng)
            started = time.process_time()
            respond(issued.id, response)
            times.append((generating, time.process_time() - started))
            texts.add(issued.text)
        generating, verifying = np.max(times, axis=0)
        print(
            f"{size} writers: {len(texts)} different texts in {count}; "
            f"slowest challenge {generating:.2f} s, slowest verification {verifying:.2f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        main()
