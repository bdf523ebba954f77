import os

import pytest

from core.errors import InputError
from core.model import load_model
from workbench.jobs import workers
from workbench.jobs.faults import LOG_NAME, Fault
from workbench.jobs.workers import CRASHED, Workers


def test_a_task_that_kills_its_process_costs_only_itself():
    def double(model, number):
        if number == 5:
            os._exit(1)
        return 2 * number

    with Workers(load_model(), cores=2) as pool:
        results = dict(pool.map(double, ((number, (number,)) for number in range(12))))
    assert results == {number: 2 * number for number in range(12)} | {5: CRASHED}


@pytest.mark.parametrize("cores", [1, 2])
def test_a_bug_keeps_its_traceback_and_is_not_called_bad_input(home, cores):
    def look_up(model, name):
        if name == "empty.png":
            raise InputError("It is empty.")
        return {}[name]

    names = ["empty.png", *(f"ransom note {number}" for number in range(6))]
    with Workers(load_model(), cores) as pool:
        results = dict(pool.map(look_up, ((name, (name,)) for name in names)))

    assert isinstance(results["empty.png"].error(), InputError)
    fault = results["ransom note 0"].error("a.png")
    assert isinstance(fault, Fault)
    assert "a.png: The workbench ran into a fault of its own (KeyError" in str(fault)
    log = (home / LOG_NAME).read_text()
    assert log.count("in look_up") == log.count("KeyError") == 6
    assert "ransom" not in log


def test_a_worker_with_other_code_is_refused():
    with pytest.raises(InputError, match="another version"):
        workers.install(load_model().path.read_bytes(), "other code")
