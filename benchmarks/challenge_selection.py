"""Ways of choosing a challenge's primitives: `python benchmarks/challenge_selection.py INDEX.csv`.

Prints equal error rates by number of writers and of primitives. Takes are compared as they were
written, with no sentence, alignment or cascade, so that only the choice differs.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from core.arrays import Floats
from core.evaluation.challenges import HeldOut, rotations
from core.evaluation.metrics import eer
from core.evaluation.takes import read_takes
from core.writers.challenge import THRESHOLDS, boost
from core.writers.enrolment import PowerTable, Roster, log_score, power_table
from core.writers.primitives import describe

SIZES = (5, 10, 20, 34)
LENGTHS = (2, 4, 6, 10, 16)
DRAWS = 8


def rankings(
    table: PowerTable, overall: Floats, rng: np.random.Generator
) -> Iterator[tuple[str, dict[int, float]]]:
    rows = range(len(table.primitives))
    for _ in range(DRAWS):
        yield "Boosted", boost(table, rows, THRESHOLDS, rng)[0]
        yield "Random", dict.fromkeys(rng.permutation(rows).tolist(), 1.0)
    for name, power in (("for all", overall), ("for the writer", table.power.mean(axis=1))):
        yield f"Most discriminating, {name}", dict.fromkeys(np.argsort(-power).tolist(), 1.0)


def trials(
    roster: Roster, held: HeldOut, rng: np.random.Generator
) -> Iterator[tuple[str, int, Floats, list[bool]]]:
    """Everyone's held-out takes against every enrolled writer."""
    tables = [power_table(roster, writer) for writer in roster.writers]
    overall = np.mean([table.power.mean(axis=1) for table in tables], axis=0)
    near = []
    for text in tables[0].primitives:
        probes = describe([own[text] for own in held.values()])
        near.append(roster.by_writer(roster.log_distances(probes, text), text))
    for claimed, table in enumerate(tables):
        scores = np.array(
            [
                log_score(each[:, claimed], usual, roster.rival_level(each, claimed, usual))
                for each, usual in zip(near, table.usual, strict=True)
            ]
        )
        same = [writer == roster.writers[claimed] for writer in held]
        for method, ranking in rankings(table, overall, rng):
            for length in LENGTHS:
                rows, weights = zip(*list(ranking.items())[:length], strict=True)
                yield method, length, -np.average(scores[list(rows)], 0, weights), same


def main(index: Path) -> None:
    takes, rng = read_takes(index), np.random.default_rng(0)
    print("| Writers | Selection |", " | ".join(map(str, LENGTHS)), "|")
    for size in SIZES:
        results: dict[str, dict[int, list]] = defaultdict(lambda: defaultdict(list))
        for enrolled, held in rotations(takes):
            names = rng.permutation(sorted(enrolled)).tolist()
            for first in range(0, len(names) - size + 1, size):
                roster = Roster({name: enrolled[name] for name in names[first : first + size]})
                for method, length, scores, same in trials(roster, held, rng):
                    results[method][length].append((scores, same))
        for method, by_length in results.items():
            rates = [eer(*map(np.concatenate, zip(*r, strict=True))) for r in by_length.values()]
            print(f"| {size} | {method} |", " | ".join(f"{rate:.1%}" for rate in rates), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
