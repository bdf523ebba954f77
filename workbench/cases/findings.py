"""A finding as it is stored in a case: whole, so that it never has to be worked out again.

Old cases hold these fields for good: a new field of `Finding` needs a default.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict, PlainSerializer, PlainValidator, TypeAdapter, with_config

from core.evidence.finding import DistanceTests, Finding, Part

# The subclasses below only tell pydantic how to store the arrays, wherever they are nested.
_Array = Annotated[
    Any,
    PlainValidator(lambda numbers: None if numbers is None else np.array(numbers)),
    PlainSerializer(lambda array: array.tolist(), when_used="unless-none"),
]


@dataclass(frozen=True, eq=False)
class _Tests(DistanceTests):
    within: _Array
    between: _Array
    ends: _Array = None
    places: _Array = None


@dataclass(frozen=True, eq=False)
class _Part(Part):
    finding: _Finding


@with_config(ConfigDict(ser_json_inf_nan="constants"))
@dataclass(frozen=True, eq=False)
class _Finding(Finding):
    tests: _Tests | None
    parts: tuple[_Part, ...] = ()


_STORED: TypeAdapter[Finding] = TypeAdapter(_Finding)


def dump_finding(finding: Finding) -> bytes:
    return _STORED.dump_json(finding, warnings="error", fallback=lambda number: number.item())


def load_finding(data: bytes) -> Finding:
    return _STORED.validate_json(data)
