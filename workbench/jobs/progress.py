"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], object]  # the stage, the count done and the count in all


def quietly(stage: str, done: int, total: int) -> None:
    """The progress of a caller who does not want to know."""
