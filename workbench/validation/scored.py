"""Scored pairs of known origin: a model's own, or the file that `workbench validate` writes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.evaluation.pairs import Pairs
from core.model import Model
from core.read.lists import keyword
from core.read.numbers import parse_numbers
from core.read.table import read_table
from workbench.storage.output import csv_bytes

_SEEN = "files_seen_in_fitting"
_WAY_OUT = "Use the file that `workbench validate --out` wrote, unchanged."


@dataclass(frozen=True, eq=False)
class Scored:
    pairs: Pairs
    files_seen: int | None  # that the model was fitted on; release 0.1's files do not say


@lru_cache(maxsize=1)
def of_model(model: Model) -> Scored:
    """Cross-validated when the model was fitted."""
    return Scored(Pairs.of_model(model), 0)


def seen_warning(files_seen: int | None) -> str:
    """Empty if the model was fitted on none of the files."""
    if files_seen is None:
        return (
            "This file does not say whether the model was fitted on its writing, which would "
            "flatter it. Run the validation again to find out."
        )
    return (
        f"The model was fitted on {files_seen:,} of these files, so these figures flatter it. "
        "Validate on other writers."
    ) * bool(files_seen)


def scored_csv(scored: Scored) -> bytes:
    columns = scored.pairs.columns() | {_SEEN: [scored.files_seen] * len(scored.pairs)}
    return csv_bytes(list(columns), zip(*columns.values(), strict=True))


@lru_cache(maxsize=1)
def read_scored(data: bytes, name: str) -> Scored:
    records = read_table(data, name, required=("weight", "log10_lr"))
    if not records:
        raise InputError(f"{name}: it has no pairs. {_WAY_OUT}")
    columns: dict[str, Any] = {}
    for field in fields(Pairs):
        cells = [record.get(field.name, "") for record in records]
        if field.name == "set_aside_from" and not any(cells):
            columns[field.name] = np.full(len(cells), np.nan)
        elif field.name not in records[0]:
            raise InputError(f"{name}: its column {field.name} is missing. {_WAY_OUT}")
        elif field.type is Floats:
            columns[field.name] = _numbers(cells, field.name, name, "a number", np.isfinite)
        elif field.type is Bools:
            columns[field.name] = _numbers(cells, field.name, name, "true or false", _is_flag) == 1
        elif field.name in ("form", "comparison", "unit"):
            columns[field.name] = np.array([keyword(each, field.name) for each in records], str)
        else:
            columns[field.name] = np.array(cells, str)
    if columns["weight"].min() <= 0:
        raise InputError(f"{name}: it has weights that no run gives. {_WAY_OUT}")
    seen = records[0].get(_SEEN, "")
    return Scored(Pairs(**columns), int(seen) if seen.isdecimal() else None)


def _numbers(
    cells: list[str], column: str, name: str, wanted: str, fits: Callable[[Floats], Bools]
) -> Floats:
    with suppress(InputError):
        numbers = parse_numbers(cells, range(len(cells)))
        if fits(numbers).all():
            return numbers
    raise InputError(f"{name}: its column {column} is not {wanted} in every row. {_WAY_OUT}")


def _is_flag(numbers: Floats) -> Bools:
    return np.isin(numbers, (0, 1))
