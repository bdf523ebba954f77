"""python -m benchmarks [--corpus FOLDER] [GROUP...] prints a Markdown table of timings."""

import argparse
import tempfile
from pathlib import Path


def main() -> None:
    from benchmarks import app, comparing, many, verifying
    from benchmarks.inputs import Inputs
    from benchmarks.timing import empty_home

    groups = {
        "compare": comparing.time_compare,
        "screen": many.time_screen,
        "identify": many.time_identify,
        "verify": verifying.time_verify,
        "app": app.time_app,
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--corpus", type=Path, help="time real letters from its csafe folder")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(groups))
    asked = parser.parse_args()
    if unknown := set(asked.groups) - set(groups):
        parser.error(f"there is no group {min(unknown)}")

    print("| Feature | Size | CPU s | Clock s | Peak MB |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in asked.groups or groups:
            with empty_home():
                for each in groups[name](Inputs(Path(folder), asked.corpus)):
                    memory = f"{each.peak_megabytes:.0f}" if each.peak_megabytes else ""
                    times = f"{each.cpu_seconds:.2f} | {each.clock_seconds:.2f}"
                    print(f"| {each.feature} | {each.size} | {times} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
