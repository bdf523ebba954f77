"""The text of a trace: explicit values, differences and wildcards."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from core.arrays import Floats
from core.errors import InputError

VALUE = re.compile(
    r"""\s*(?:([!'"])\s*)?(-?#[\dA-Fa-f]{1,12}|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|NaN|[TF*?])"""
)
SYMBOLS = {"T": 1.0, "F": 0.0}
MOST_CHANNELS = 32


def decode(text: str, regular: int, defaults: Sequence[float] = ()) -> Floats:
    """(points, channels), NaN where unknown. The intermittent channels, with `defaults`, are last.

    A prefix sets a channel to values (!), differences (') or second differences (").
    """
    points = [point for point in text.split(",") if point.strip()]
    width = regular + len(defaults)
    values = np.full((len(points), width), np.nan)
    with suppress(ValueError):  # most programs write plain numbers
        values[:] = np.array([point.split(maxsplit=width) for point in points], float).reshape(
            values.shape
        )
        return values
    order, last = ["!"] * width, [0.0] * regular + list(defaults)
    step, bend = [0.0] * width, [0.0] * width
    most_given = 0
    for row, point in enumerate(points):
        tokens = _tokens(point)[:width]
        most_given = max(most_given, len(tokens))
        # An intermittent channel that is not reported is unchanged.
        tokens += [(None, "?" if i < regular else "*") for i in range(len(tokens), width)]
        for i, (prefix, token) in enumerate(tokens):
            order[i] = prefix or order[i]
            if token == "?":
                continue
            repeated = {"!": last, "'": step, '"': bend}[order[i]][i]
            value = repeated if token == "*" else number(token)
            if order[i] == "!":
                moved, last[i] = (value - last[i] if row else 0.0), value
            else:
                moved = value if order[i] == "'" else step[i] + value
                last[i] += moved
            bend[i], step[i] = moved - step[i], moved
            values[row, i] = last[i]
    values[:, most_given:] = np.nan
    return values


def first_width(text: str) -> int:
    """How many values a trace's first point has."""
    return len(VALUE.findall(text.partition(",")[0]))


def number(token: str) -> float:
    """One value: decimal, hexadecimal after #, or T or F."""
    if token in SYMBOLS:
        return SYMBOLS[token]
    try:
        return float(int(token.replace("#", ""), 16)) if "#" in token else float(token)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"it has {token[:40]!r} where a number belongs. Export it again."
        ) from error


def _tokens(point: str) -> list[tuple[str | None, str]]:
    tokens: list[tuple[str | None, str]] = []
    at = 0
    while len(tokens) <= MOST_CHANNELS and (value := VALUE.match(point, at)):
        tokens.append((value[1], value[2]))
        at = value.end()
    if len(tokens) < 2 or point[at:].strip():
        raise InputError(
            f"a trace holds the damaged point {point.strip()[:40]!r}. Export it again."
        )
    return tokens
