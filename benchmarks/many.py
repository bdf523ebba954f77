"""Screening and searching. Large counts are copies of a few analysed documents."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import workbench
from benchmarks.inputs import Inputs
from benchmarks.timing import Timing, call, command
from core.evidence.style import Profiles
from core.writers.identification import group
from workbench.documents.sources import Source, source_at
from workbench.writers.features import all_features
from workbench.writers.gallery import known_of
from workbench.writers.search import search


def time_screen(inputs: Inputs) -> Iterator[Timing]:
    out = "--out", inputs.folder / "results.csv"
    two, many = (inputs.letters(count)[0].parent for count in (2, 40))
    yield command(
        "`workbench screen --style-only`, unseen",
        "40 pages",
        "screen",
        two,
        many,
        *out,
        "--style-only",
    )
    yield command(
        "`workbench screen --full`, seen before", "2 × 40", "screen", two, many, *out, "--full"
    )
    for count in 100, 1000:
        piles = [inputs.analysed_copies(inputs.letters(40), count, side) for side in ("q", "r")]
        size = f"{count:,} × {count:,}"
        yield command(
            "`workbench screen --style-only`, seen before",
            size,
            "screen",
            *piles,
            *out,
            "--style-only",
        )
        resumed = partial(workbench.screen, *piles, miss_rate=0.05, word_tests="none")
        yield call("Python `screen` again, at another miss rate", size, resumed)


def time_identify(inputs: Inputs) -> Iterator[Timing]:
    model, letters = workbench.load_model(), inputs.letters(20)
    sources = [source_at(str(path)) for path in letters]
    features = all_features(sources, model)
    for count in 100, 1000:
        index = inputs.index(sorted(inputs.analysed_copies(letters, count, "known").iterdir()))
        workbench.identify(letters[0], index)
        yield command(
            "`workbench identify`, seen before",
            f"{count:,} documents",
            "identify",
            letters[0],
            "--gallery",
            index,
        )

    few = Profiles.stack([each.hands.profiles[0] for each in features])
    for count in 10_000, 100_000:
        files = [
            (f"Writer {n // 2}", Source(f"{n}.png", str(n)), features[n % len(features)].hands)
            for n in range(count)
        ]
        known = known_of(files, lambda file: features[file % len(features)].shapes)
        searching = partial(search, sources[0], features[0], known, model, 10)
        yield call("Python search of a loaded library", f"{count:,} documents", searching)
    for count in 200, 2000:
        grouping = partial(group, few[np.arange(count) % len(few)], model)
        yield call("Python grouping", f"{count:,} documents", grouping)
