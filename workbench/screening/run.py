"""Doing a batch's work: each file's style first, then the word tests in the order of the queue."""

import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from core.arrays import Ints
from core.document import Document
from core.errors import InputError
from core.evidence.compare import compare
from core.evidence.miss_rate import DEFAULT_MISS_RATE, check_miss_rate
from core.evidence.style import profile
from core.model import Model, load_model
from workbench.documents.analysis import analysed_document, recall_document
from workbench.documents.sources import ANALYSING, Source, analyse_all, distinct
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure, Job, Workers
from workbench.screening.batch import Batch, Tested, WordTests, batch_for
from workbench.screening.queue import Queue, build_queue
from workbench.screening.request import from_folders, from_pair_list
from workbench.storage import cache

TESTING = "Word tests"


def screen(
    pairs: str | Path,
    references: str | Path | None = None,
    *,
    miss_rate: float = DEFAULT_MISS_RATE,
    word_tests: WordTests = "referred",
    model: Model | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
) -> Queue:
    """Screen a pair list, or a folder of questioned documents against a folder of references."""
    batch = batch_of_paths(
        Path(pairs), Path(references) if references else None, model or load_model()
    )
    return run_batch(batch, miss_rate, word_tests, cores=cores, scheduler=scheduler)


def batch_of_paths(first: Path, references: Path | None, model: Model) -> Batch:
    if references is None:
        return batch_for(from_pair_list(first), first.name, model)
    title = f"{first.resolve().name} against {references.resolve().name}"
    return batch_for(from_folders(first, references), title, model)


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
    with batch.claimed(), Workers(batch.model, cores, scheduler) as workers:
        batch.note(miss_rate=miss_rate, word_tests=word_tests)
        batch.forget_failures()
        _profile_files(batch, workers, progress)
        queue = build_queue(batch, miss_rate)
        pairs = waiting_pairs(queue, word_tests)
        if not len(pairs):
            return queue
        on_queue(queue)
        done = len(queue.tests)
        progress(TESTING, done, done + len(pairs))
        for count, _ in enumerate(compare_pairs(batch, queue, pairs, workers), 1):
            progress(TESTING, done + count, done + len(pairs))
        return build_queue(batch, miss_rate)


def waiting_pairs(queue: Queue, word_tests: WordTests) -> Ints:
    """In rank order, the pairs whose word tests are still to run. Copies count once."""
    wanted = queue.refer if word_tests == "referred" else np.bool_(word_tests == "all")
    waiting = wanted & ~queue.tested & (queue.contents >= 0)
    pairs = queue.order[waiting[queue.order]]
    return pairs[np.sort(np.unique(queue.contents[pairs], return_index=True)[1])]


def compare_pairs(batch: Batch, queue: Queue, pairs: Ints, workers: Workers) -> Iterator[Tested]:
    """Run the full comparison on each pair, and save it."""

    def document(source: Source) -> Document | Failure:
        try:
            return recall_document(source.sha256, batch.model) or analysed_document(
                batch.read(source), source.name, batch.model
            )
        except InputError as error:
            return Failure(str(error))

    def jobs() -> Iterator[Job]:
        for pair in pairs:
            yield int(queue.contents[pair]), tuple(map(document, queue.sources(pair)))

    for contents, result in workers.map(_test, jobs()):
        if isinstance(result, Failure):
            result = Tested(None, None, None, math.inf, f"The word tests failed. {result.reason}")
        batch.save_test(contents, result)
        yield result


def compare_now(batch: Batch, queue: Queue, pair: int) -> None:
    """Run one pair's word tests ahead of their turn."""
    if not queue.tested[pair]:
        list(compare_pairs(batch, queue, np.array([pair]), Workers(batch.model)))


def _profile_files(batch: Batch, workers: Workers, progress: Progress) -> None:
    sources, model = distinct(batch.request.sources), batch.model
    done = set(batch.profiles())

    def key(source: Source) -> tuple[str, ...]:
        return "profile", source.sha256, model.version

    recalled = {each.sha256: cache.recall(key(each)) for each in sources if each.sha256 not in done}
    unsaved = {sha256: found for sha256, found in recalled.items() if found}
    done |= set(unsaved)
    saved_at = -math.inf

    def deliver(source: Source, result: Document | Failure) -> None:
        nonlocal saved_at
        if isinstance(result, Failure):
            unsaved[source.sha256] = result
        else:
            unsaved[source.sha256] = cache.keep(key(source), profile([result], model))
        done.add(source.sha256)
        # Cached documents arrive faster than a disk commits, and the cache still holds them.
        if time.monotonic() - saved_at > 0.2:
            batch.save_profiles(unsaved)
            unsaved.clear()
            saved_at = time.monotonic()
        progress(ANALYSING, len(done), len(sources))

    progress(ANALYSING, len(done), len(sources))
    missing = [source for source in sources if source.sha256 not in done]
    analyse_all(missing, model, workers, deliver, batch.read)
    batch.save_profiles(unsaved)


def _test(
    model: Model, questioned: Document | Failure, reference: Document | Failure
) -> Tested | Failure:
    if isinstance(questioned, Failure):
        return questioned
    if isinstance(reference, Failure):
        return reference
    finding = compare(questioned, [reference], model, permutations=0)
    ratios = finding.log10_lr, finding.ks.log10_lr, finding.kl.log10_lr
    return Tested(*ratios, finding.set_aside_from, finding.abstention or "")
