import pytest

from core.exhibit import sha256_of
from workbench.cases.records import Details, Facts, Run
from workbench.cases.store import create_case


@pytest.fixture
def pen_file():
    """Makes the bytes of a small pen table; another number gives other bytes."""

    def make(number, points=20):
        rows = (f"{number + i},{i % 7},{i // 10}" for i in range(points))
        return "\n".join(["x,y,stroke", *rows]).encode()

    return make


@pytest.fixture
def file(pen_file):
    """A case with Q1, and Writer A's K1."""
    file = create_case(Details("A case"), "Examiner 1")
    file.add_exhibit(pen_file(1), "q.csv", "questioned")
    file.add_exhibit(pen_file(2), "k.csv", "reference", Facts(writer="Writer A"))
    return file


@pytest.fixture
def log_run():
    """Logs a made-up comparison of Q1 with Writer A."""

    def log(file, level=0):
        case = file.read()
        on = "Q1", "Writer A", case.writers["Writer A"], len(case.log)
        run = Run(*on, 0.01, "1", "1", level, level, sha256_of(b"{}"))
        file.append(run, b"{}")
        return run

    return log
