"""The writer library as the population that a comparison's unrelated writer comes from."""

import numpy as np

from core.errors import InputError
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.population import FEWEST_TO_REPLACE, Population
from core.exhibit import sha256_of
from workbench.cases.bench import Bench, OwnPopulation
from workbench.cases.opinions import same_name
from workbench.cases.records import Run
from workbench.jobs.progress import Progress, quietly
from workbench.writers.library import Library


def library_population(bench: Bench, progress: Progress = quietly) -> OwnPopulation:
    """Each enrolled writer's longest piece of writing. The case's own writers are left out."""
    case, library = bench.case, Library(bench.model)
    _require_enough(len(library.writers()))
    known = library.known(progress)
    in_case = {held.sha256 for held in case.register.held.values()}
    related = {
        writer
        for writer, hand in zip(known.filed_under, known.hands, strict=True)
        if hand.source.sha256 in in_case or any(same_name(writer, name) for name in case.writers)
    }
    longest = {
        known.filed_under[row]: row
        for row in np.argsort(known.gallery.profiles.amount, kind="stable").tolist()
        if known.is_named(row) and known.filed_under[row] not in related
    }
    _require_enough(len(longest))
    rows = sorted(longest.values(), key=lambda row: known.hands[row].source.sha256)
    files = "".join(known.hands[row].source.sha256 for row in rows)
    population = Population.of("the laboratory's library", known.gallery.profiles[np.array(rows)])
    return OwnPopulation(population, sha256_of(files.encode()))


def run_pair(
    bench: Bench,
    questioned: str,
    writer: str,
    on_library: bool | None = None,
    progress: Progress = quietly,
) -> Run:
    """Compare at the pair's last miss rate, and by default against its last population."""
    runs = bench.case.runs(questioned, writer)
    last = runs[-1].record if runs else None
    if on_library is None:
        on_library = bool(last and last.library) and not bench.case.is_signature(questioned)
    own = library_population(bench, progress) if on_library else None
    return bench.run(
        questioned, writer, last.miss_rate if last else DEFAULT_MISS_RATE, progress, own
    )


def _require_enough(writers: int) -> None:
    if writers < FEWEST_TO_REPLACE:
        raise InputError(
            f"The library can stand for a population once it has {FEWEST_TO_REPLACE} writers "
            f"besides those of the case, and it has {writers}. Enrol more on the "
            "Writers screen."
        )
