"""Doing a batch's work: each file's style first, then the word tests in the order of the queue."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import InputError
from core.evidence.miss_rate import DEFAULT_MISS_RATE, check_miss_rate
from core.model import Model, load_model
from workbench.documents.hands import ANALYSING, HandProfiles, describe_all, hand_profiles
from workbench.documents.sources import Source, distinct
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure, Workers
from workbench.screening.batch import Batch, batch_for
from workbench.screening.lock import claimed
from workbench.screening.queue import Queue, build_queue
from workbench.screening.request import from_folders, from_pair_list
from workbench.screening.results import StyleResults
from workbench.screening.style import weigh_style
from workbench.screening.word_tests import WordTests, compare_pairs, waiting_pairs

if TYPE_CHECKING:
    from workbench.screening.signatures import SignatureQueue

TESTING = "Word tests"


def screen(
    pairs: str | Path,
    references: str | Path | None = None,
    *,
    name: str = "",
    miss_rate: float = DEFAULT_MISS_RATE,
    word_tests: WordTests = "referred",
    model: Model | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
    signature: bool = False,
) -> Queue | SignatureQueue:
    """Screen a pair list, or a folder of questioned documents against a folder of references.

    With `signature`, each reference is a folder or a sheet of one signer's known signatures.
    """
    if signature:
        from workbench.screening.signatures import screen_signatures, signature_pairs

        if scheduler:
            raise InputError("Signatures are screened on this machine. Leave out the scheduler.")
        listed = signature_pairs(Path(pairs), Path(references) if references else None)
        return screen_signatures(listed, model or load_model(), miss_rate, cores)
    batch = batch_of_paths(
        Path(pairs), Path(references) if references else None, model or load_model()
    )
    if name:
        batch.rename(name)
    return run_batch(batch, miss_rate, word_tests, cores=cores, scheduler=scheduler)


def batch_of_paths(first: Path, references: Path | None, model: Model) -> Batch:
    if references is None:
        return batch_for(from_pair_list(first), first.name, model)
    title = f"{first.resolve().name} against {references.resolve().name}"
    return batch_for(from_folders(first, references), title, model)


def batch_again(earlier: Batch) -> Batch:
    """The same pairs under today's method. The earlier screening stays as it is."""
    state = earlier.state()
    batch = batch_for(earlier.request, state.title, earlier.model, earlier.uploads())
    batch.note(miss_rate=state.miss_rate)
    return batch


def run_batch(
    batch: Batch,
    miss_rate: float,
    word_tests: WordTests,
    *,
    cores: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
    on_queue: Callable[[Queue], object] = lambda _: None,
) -> Queue:
    """Do whatever is still to do. `on_queue` gets the queue before any word tests begin."""
    check_miss_rate(miss_rate)
    if not batch.is_current():
        raise InputError("The software or its model has changed. Run this screening again.")
    with claimed(batch.folder), Workers(batch.model, cores, scheduler) as workers:
        batch.note(miss_rate=miss_rate)
        batch.forget_failed_tests()
        style = _style(batch, workers, progress)
        queue = build_queue(batch, style, miss_rate)
        pairs = waiting_pairs(queue, word_tests)
        if not len(pairs):
            return queue
        on_queue(queue)
        done = len(queue.tests)
        progress(TESTING, done, done + len(pairs))
        for count, _ in enumerate(compare_pairs(batch, queue, pairs, workers), 1):
            progress(TESTING, done + count, done + len(pairs))
        return build_queue(batch, style, miss_rate)


def _style(batch: Batch, workers: Workers, progress: Progress) -> StyleResults:
    """A file that failed is tried again: its drive may be back, or there may be more memory."""
    style, sources = batch.style(), batch.request.sources
    if style is None or any(sources[at].sha256 for at in style.legend.problems):
        style = weigh_style(batch.request, _profile_files(batch, workers, progress), batch.model)
        batch.save_style(style)
    return style


def _profile_files(
    batch: Batch, workers: Workers, progress: Progress
) -> dict[str, HandProfiles | Failure]:
    sources = distinct(batch.request.sources)
    found: dict[str, HandProfiles | Failure] = {**batch.profiles()}
    unsaved: dict[str, HandProfiles] = {}
    saved_at = -math.inf

    def deliver(source: Source, result: HandProfiles | Failure) -> None:
        nonlocal saved_at
        found[source.sha256] = result
        if isinstance(result, HandProfiles):
            unsaved[source.sha256] = result
        # Cached files arrive faster than a disk commits, and the cache still holds them.
        if time.monotonic() - saved_at > 0.2:
            batch.save_profiles(unsaved)
            unsaved.clear()
            saved_at = time.monotonic()
        progress(ANALYSING, len(found), len(sources))

    progress(ANALYSING, len(found), len(sources))
    missing = [source for source in sources if source.sha256 not in found]
    describe_all(missing, hand_profiles, batch.model, workers, deliver, batch.read)
    batch.save_profiles(unsaved)
    return found
