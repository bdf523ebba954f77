"""The synthetic sample cases that a new data folder starts with."""

import json
from importlib.resources import files
from importlib.resources.abc import Traversable

from core.words.edits import Transcript
from workbench.cases.records import Details, Facts
from workbench.cases.store import case_path, new_case, removed_path

MAKER = "Sample case"


def install_samples() -> None:
    """Add each sample once. One that the user has removed stays removed."""
    for folder in sorted(files("sample_cases").iterdir(), key=lambda f: f.name, reverse=True):
        if (folder / "case.json").is_file():
            case_id = f"sample-{folder.name}"
            if not case_path(case_id).exists() and not removed_path(case_id).exists():
                _install(folder, case_id)


def _install(folder: Traversable, case_id: str) -> None:
    sample = json.loads((folder / "case.json").read_bytes())
    details = Details(
        sample["title"],
        request=sample["request"],
        synthetic=True,
        examined_as=sample.get("examined_as", ""),
    )
    with new_case(details, MAKER, case_id) as file:
        for exhibit in sample["exhibits"]:
            facts = Facts(
                writer=exhibit.get("writer", ""),
                source="Synthetic writing",
                dated=exhibit.get("dated", ""),
            )
            data = (folder / exhibit["file"]).read_bytes()
            label = file.add_exhibit(data, exhibit["file"], exhibit["role"], facts).label
            if text := exhibit.get("transcript"):
                file.edit(f"Added a transcript to {label}", {label: [Transcript(0, text)]})
