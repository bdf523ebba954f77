"""The share of same-writer pairs that screening may set aside."""

from core.errors import InputError

DEFAULT_MISS_RATE = 0.01
OFFERED_MISS_RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1)


def check_miss_rate(miss_rate: float) -> None:
    """Raise InputError unless it is a share, from 0 to below 1."""
    if not 0 <= miss_rate < 1:
        raise InputError(
            f"The miss rate is {miss_rate:g}. Give it as a share: 0.01 is 1% of same-writer pairs."
        )


def miss_rate_text(miss_rate: float) -> str:
    """As a percentage."""
    return f"{100 * miss_rate:g}%"
