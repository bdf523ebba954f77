"""What the pen pad sends, checked and turned into strokes."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from core.errors import InputError
from core.exhibit import Stroke

PAD_WIDTH, PAD_HEIGHT = 1200, 300  # pad units, whatever the size of the window
DEVICES = {"pen": "stylus", "touch": "finger", "mouse": "mouse"}

# x, y, milliseconds since 1970, pressure from 0 to 1, tilt in x and in y in degrees
PenSample = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
Trace = Annotated[list[PenSample], Field(min_length=1, max_length=100_000)]


class PadTake(BaseModel, frozen=True):
    """One finished prompt."""

    pointer: Literal["pen", "touch", "mouse"]
    traces: Annotated[list[Trace], Field(min_length=1, max_length=2_000)]

    @classmethod
    def checked(cls, sent: object) -> PadTake:
        try:
            return cls.model_validate(sent)
        except ValidationError as error:
            raise InputError(
                "The pad's writing cannot be used. Clear it and write again."
            ) from error

    @property
    def started_ms(self) -> float:
        return self.traces[0][0][2]

    def strokes(self, since_ms: float | None = None) -> tuple[Stroke, ...]:
        """Only a stylus measures pressure: browsers make one up for the others."""
        zero = self.started_ms if since_ms is None else since_ms
        return tuple(
            Stroke(
                rows[:, :2],
                (rows[:, 2] - zero) / 1000,
                rows[:, 3] if self.pointer == "pen" else None,
            )
            for rows in map(np.array, self.traces)
        )

    def by_box(self, labels: Sequence[str]) -> list[tuple[Stroke, ...]]:
        """The strokes in each of a row of equal boxes."""
        strokes = self.strokes()
        middles = np.array([stroke.xy[:, 0].mean() for stroke in strokes])
        places = (middles * len(labels) // PAD_WIDTH).clip(0, len(labels) - 1)
        for place, label in enumerate(labels):
            if place not in places:
                raise InputError(f"The box for “{label}” is empty. Write in every box.")
        return [tuple(strokes[i] for i in np.flatnonzero(places == p)) for p in range(len(labels))]
