import pytest

from workbench.cases.records import Details, Facts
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
