"""A finding as it is stored in a case: whole, so that it never has to be worked out again.

Old cases hold these fields for good: a new field of `Finding` needs a default.
"""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from core.document import WordAt
from core.evidence.finding import DistanceTests, ErrorRates, Finding, MatchedWord, Weight


def dump_finding(finding: Finding) -> bytes:
    return json.dumps(asdict(finding), default=lambda array: array.tolist()).encode()


def load_finding(data: bytes) -> Finding:
    stored = _tuples(json.loads(data))
    tests, rates = stored["tests"], stored["error_rates"]
    distances = tests and {side: np.array(tests[side]) for side in ("within", "between")}
    stored |= {
        "tests": tests and DistanceTests(**tests | distances),
        "error_rates": rates and ErrorRates(**rates),
        "matches": tuple(map(_match, stored["matches"])),
        **{line: Weight(**stored[line]) for line in ("ks", "kl", "style")},
    }
    return Finding(**stored)


def _match(stored: dict[str, Any]) -> MatchedWord:
    sides = ("questioned", "reference", "closest")
    stored |= {side: tuple(WordAt(*at) for at in stored[side]) for side in sides}
    return MatchedWord(**stored)


def _tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in stored.items()}
