"""The Handwriting Workbench's Python interface. docs/commands.md describes it.

Names are imported when first used, so that `import workbench` itself costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "InputError": "core.errors",
    "Finding": "core.evidence.finding",
    "load_model": "core.model",
    "Comparison": "workbench.comparison.files",
    "compare": "workbench.comparison.files",
    "inspect": "workbench.documents.inspection",
    "screen": "workbench.screening.run",
    "identify": "workbench.writers.identify",
    "enrol": "workbench.verification.enrolments",
    "challenge": "workbench.verification.challenges",
    "verify": "workbench.verification.challenges",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
