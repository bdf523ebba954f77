"""Array types, and helpers for runs of rows packed into one array."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Image = NDArray[Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom


class Columns:
    """For a dataclass whose fields are arrays with one row an item."""

    def columns(self) -> dict[str, NDArray[Any]]:
        return dict(vars(self))

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Any) -> Self:
        rows = [rows] if np.isscalar(rows) else rows
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        return cls(**{n: np.concatenate([vars(p)[n] for p in parts]) for n in vars(parts[0])})


def group_sums(values: Floats, groups: Ints, count: int) -> Floats:
    """Sum the rows of `values` by group: (n, d) -> (count, d)."""
    sums = np.zeros((count, *values.shape[1:]), values.dtype)
    if len(groups):
        order = np.argsort(groups, kind="stable")
        present, first = np.unique(groups[order], return_index=True)
        sums[present] = np.add.reduceat(values[order], first)
    return sums


def members(groups: Ints, count: int) -> list[Ints]:
    """The row numbers of each group 0..count-1. Rows of a negative group belong to none."""
    order = np.argsort(groups, kind="stable")
    edges = np.searchsorted(groups[order], np.arange(count + 1))
    return [order[start:stop] for start, stop in pairwise(edges)]


def thinned(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """At most so many of the rows, evenly spaced."""
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]


def unit_rows(vectors: Floats) -> Floats:
    """Scale each vector along the last axis to length one. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def weighted_median(values: Floats | Ints, weights: Floats | Ints) -> float:
    """The least value with half of the weight at or below it."""
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
