import operator
import os

import pytest

from core.errors import InputError
from core.model import load_model
from workbench.jobs import workers
from workbench.jobs.workers import CRASHED, Failure, Workers


def test_a_task_that_kills_its_process_costs_only_itself():
    def double(model, number):
        if number == 5:
            os._exit(1)
        return 2 * number

    with Workers(load_model(), cores=2) as pool:
        results = dict(pool.map(double, ((number, (number,)) for number in range(12))))
    assert results == {number: 2 * number for number in range(12)} | {5: CRASHED}


def test_a_fault_in_one_task_is_its_result():
    with Workers(load_model(), cores=1) as pool:
        ((_, result),) = pool.map(operator.truediv, [("a", (0,))])
    assert isinstance(result, Failure)
    assert "TypeError" in result.reason


def test_a_worker_with_other_code_is_refused():
    with pytest.raises(InputError, match="another version"):
        workers.install(load_model().path.read_bytes(), "other code")
