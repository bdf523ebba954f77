"""`workbench inspect`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from workbench.cli.options import (
    PATH,
    json_option,
    layer_option,
    model_option,
)
from workbench.storage.output import json_text


@click.command()
@click.argument("file", type=PATH, help="A scan or a pen file.")
@layer_option
@model_option
@json_option
def inspect(file: Path, layer: str | None, model: Path | None, as_json: bool) -> None:
    """Read a file and find its lines and words."""
    import workbench
    from core.evidence.compare import part_label

    found = workbench.inspect(file, workbench.load_model(model), layer)
    if as_json:
        print(json_text(found))
        return
    print(f"{file}: {'pen data' if found['kind'] == 'pen' else 'scan'}")
    print(f"SHA-256: {found['sha256']}")
    for number, page in enumerate(found["pages"], 1):
        print(f"Page {number}: {', '.join(_facts(page, found['kind']))}")
    if len(found["hands"]) > 1:
        for hand, place in enumerate(found["hands"]):
            print(f"Hand {part_label(hand)}: {place}")
    clusters = Counter(word["cluster"] for page in found["pages"] for word in page["words"])
    print(f"Words that recur: {sum(count > 1 for count in clusters.values())}")


def _facts(page: dict[str, Any], kind: Any) -> list[str]:
    from workbench.results.finding import scale_text

    facts = [f"words {len(page['words'])}", f"lines {len({w['line'] for w in page['words']})}"]
    if page["strokes"] is not None:
        facts.append(f"strokes {page['strokes']}")
    if page["excluded"]:
        reasons = ", ".join(dict.fromkeys(each["reason"] for each in page["excluded"]))
        facts.append(f"left out {len(page['excluded'])} ({reasons})")
    if page["damage"]:
        facts.append(f"poor copy ({', '.join(page['damage'])})")
    if page["right_to_left"]:
        facts.append("right to left")
    scale = page["units_per_mm"]
    return [*facts, scale_text(kind, scale) if scale else "scale unknown"]
