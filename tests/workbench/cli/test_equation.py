"""An expert can derive a reported LR from the result's JSON and the tables of docs/method.md."""

import json
import re
from pathlib import Path

import pytest

METHOD = Path(__file__).parents[3] / "docs" / "method.md"


def table(name):
    lines = re.search(rf"<!-- {name} -->\n((?:\|.*\n)+)", METHOD.read_text("utf-8"))[1]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines.splitlines()]
    return {first: rest for first, *rest in rows[2:]}


@pytest.mark.parametrize("case", ["1-", "2-", "3-"])
def test_the_ratio_follows_from_the_terms_and_the_published_tables(run_workbench, sample, case):
    result = json.loads(run_workbench("compare", *sample(case), "--json").stdout)
    coefficients = {term: float(row[0]) for term, row in table("coefficients").items()}
    assert result["terms"].keys() == coefficients.keys()
    total = sum(coefficients[term] * value for term, value in result["terms"].items())
    assert total == pytest.approx(result["unbounded_log10_lr"], abs=1e-3)

    writing = result["error_rates"]["comparison"].partition(", ")[2]
    lower, upper = map(float, table("bounds")[writing])
    assert min(max(total, lower), upper) == pytest.approx(result["log10_lr"], abs=1e-3)
