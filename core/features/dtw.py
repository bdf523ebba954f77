"""Dynamic time warping over many pairs of sequences at once (Sakoe and Chiba 1978).

`cheapest_totals` is the one recurrence written here. dtaidistance, which verification uses for
the points of a stroke, has neither the symmetric step weights nor costs given as a matrix.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints

BATCH = 256


def dtw_distances(sequences: Sequence[Floats], pairs: Ints) -> Floats:
    """For each (i, j) in `pairs`, the mean Euclidean cost along the cheapest alignment.

    A diagonal step counts twice (Sakoe and Chiba's symmetric form), so that every alignment has
    the weight n + m.
    """
    lengths = np.array([len(sequence) for sequence in sequences])
    table, starts = np.concatenate(sequences), np.cumsum(lengths) - lengths
    distances = np.empty(len(pairs))
    by_length = np.argsort(lengths[pairs].max(axis=1), kind="stable")
    for batch in np.array_split(by_length, len(pairs) // BATCH + 1):
        n, m = lengths[pairs[batch]].T
        steps = np.arange(max(n.max(), m.max()))
        a, b = (table.take(starts[side, None] + steps, 0, mode="clip") for side in pairs[batch].T)
        totals = cheapest_totals(_costs(a, b))
        distances[batch] = totals[np.arange(len(batch)), n, m] / (n + m)
    return distances


def dtw_path(a: Floats, b: Floats) -> tuple[float, Ints]:
    """The distance between two sequences, and the (k, 2) steps of their alignment."""
    costs = _costs(a[None], b[None])
    totals, cost = cheapest_totals(costs)[0], costs[0]
    i, j = len(a), len(b)
    steps = []
    while i and j:
        steps.append((i - 1, j - 1))
        ways = totals[i - 1, j - 1] + cost[i - 1, j - 1], totals[i - 1, j], totals[i, j - 1]
        way = int(np.argmin(ways))
        i, j = i - (way != 2), j - (way != 1)
    return float(totals[-1, -1] / (len(a) + len(b))), np.array(steps[::-1])


def _costs(a: Floats, b: Floats) -> Floats:
    squares = np.einsum("pnd,pnd->pn", a, a)[:, :, None] + np.einsum("pmd,pmd->pm", b, b)[:, None]
    return np.sqrt(np.maximum(squares - 2 * a @ b.transpose(0, 2, 1), 0))


def cheapest_totals(costs: Floats, diagonal: int = 2) -> Floats:
    """Costs (pairs, n, m) -> (pairs, n + 1, m + 1), the cheapest total to each cell.

    A diagonal step counts `diagonal` times. Row and column 0 are a border before the first.
    """
    count, rows, columns = costs.shape
    totals = np.full((count, rows + 1, columns + 1), np.inf)
    totals[:, 0, 0] = 0
    for row in range(rows):
        cost, above = costs[:, row], totals[:, row]
        entered = np.minimum(above[:, 1:], above[:, :-1] + (diagonal - 1) * cost) + cost
        # Steps along the row, as a running minimum in place of a loop.
        walked = np.cumsum(cost, axis=1, dtype=float)
        totals[:, row + 1, 1:] = walked + np.minimum.accumulate(entered - walked, axis=1)
    return totals
