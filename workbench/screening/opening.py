"""Opening a screened pair as a case, once."""

import threading
from pathlib import Path

from workbench.cases.records import Details
from workbench.cases.store import case_of_files, case_path
from workbench.screening.batch import Batch
from workbench.screening.queue import Queue

_opening = threading.Lock()  # a second click starts a second thread while the first still works


def opened_case(batch: Batch, queue: Queue, pair: int) -> str | None:
    """The id of the case that this pair or a duplicate of it became, unless it was removed."""
    case_id = batch.opened_as(int(queue.contents[pair]))
    return case_id if case_id and case_path(case_id).exists() else None


def case_of_pair(batch: Batch, queue: Queue, pair: int, examiner: str) -> str:
    """The id of the pair's case, which is made if there is none."""
    with _opening:
        if case_id := opened_case(batch, queue, pair):
            return case_id
        questioned, reference = ((Path(s.name).name, batch.read(s)) for s in queue.sources(pair))
        title = f"{questioned[0]} against {reference[0]}"
        details = Details(title, picked_by="screening", picked_from=len(queue))
        writer = f"Writer of {reference[0]}"
        case_id = case_of_files(details, examiner, questioned, [reference], writer)
        batch.mark_opened(int(queue.contents[pair]), case_id)
        return case_id
