"""What the commands print and write for signatures."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs, json_text, text_table, write_file

if TYPE_CHECKING:
    from core.evaluation.signature_rates import Weighed
    from core.model import Model


def screen_to(
    out: Path,
    pairs: Path,
    references: Path | None,
    model: Model,
    miss_rate: float,
    cores: int | None,
    as_json: bool,
) -> None:
    from workbench.screening.signatures import files_read, screen_signatures, signature_pairs

    listed = signature_pairs(pairs, references)
    check_outputs([out], files_read(listed))
    queue = screen_signatures(listed, model, miss_rate, cores, Ticker())
    write_file(out, queue.as_csv())
    for problem in dict.fromkeys(row.note for row in queue.rows() if row.log10_lr is None):
        print(f"Referred unread: {problem}", file=sys.stderr)
    print(json_text(queue.tally()) if as_json else queue.sentence)


def print_signature_rates(weighed: Weighed, as_json: bool) -> None:
    from core.evaluation.signature_rates import figures
    from workbench.results.error_rates import rate_cells

    sets = figures(weighed)
    if as_json:
        print(json_text({"sets": list(map(asdict, sets))}))
        return
    rows = [
        {"Data": each.data, "Comparison": each.comparison, "Knowns": str(each.knowns)}
        | {"Against": against, **rate_cells(rates)}
        for each in sets
        for against, rates in (("imitators", each.imitator), ("unrelated", each.unrelated))
        if rates
    ]
    if rows:
        print(text_table([list(rows[0]), *(list(row.values()) for row in rows)]))
    else:
        print("Error rates need imitations, labelled `simulated`, or a second signer.")
    for each in sets:
        if counts := each.levels.get("disguised"):
            levels = ", ".join(f"{count} at {level}" for level, count in counts.items())
            print(f"Disguised, {each.comparison}, {each.knowns} knowns: {levels}")
