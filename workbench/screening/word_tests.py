"""The full comparison of a screening's pairs."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np

from core.arrays import Ints
from core.document import Document
from core.errors import InputError
from core.evidence.compare import compare
from core.evidence.finding import Finding, Rulings
from core.evidence.hands import hand_documents
from core.model import Model
from workbench.documents.analysis import analysed_document, recall_document
from workbench.documents.sources import Source
from workbench.jobs.workers import Failure, Job, Workers
from workbench.results.finding import measured
from workbench.results.statement import bound_side
from workbench.screening.batch import Batch
from workbench.screening.queue import Queue
from workbench.screening.results import Tested

WordTests = Literal["none", "referred", "all"]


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
            several = int(queue.reference[pair]) in queue.legend.places
            yield int(queue.contents[pair]), (*map(document, queue.sources(pair)), several)

    for contents, result in workers.map(_test, jobs()):
        if isinstance(result, Failure):
            result = Tested(None, None, None, math.inf, f"The word tests failed. {result.reason}")
        batch.save_test(contents, result)
        yield result


def _test(
    model: Model, questioned: Document | Failure, reference: Document | Failure, several: bool
) -> Tested | Failure:
    """The result of the two hands that are most alike. `several`: the reference has several."""
    if isinstance(questioned, Failure):
        return questioned
    if isinstance(reference, Failure):
        return reference
    results: list[tuple[Finding, str, str]] = []
    for place, hand in hand_documents(reference, model) if several else [("", reference)]:
        rulings = Rulings(references_agree=several)
        whole = compare(questioned, [hand], model, permutations=0, rulings=rulings)
        parts = [(part.finding, part.place, place) for part in whole.parts]
        results += parts or [(whole, "", place)]
    best, place_a, place_b = max(
        results, key=lambda r: (r[0].log10_lr, r[0].unbounded_log10_lr or 0)
    )
    ratios = best.log10_lr, best.ks.log10_lr, best.kl.log10_lr
    set_aside_from = max(finding.set_aside_from for finding, _, _ in results)
    note, bound = best.abstention or "", bound_side(measured(best), best.bounds)
    return Tested(*ratios, set_aside_from, note, place_a, place_b, best.level, bound)
