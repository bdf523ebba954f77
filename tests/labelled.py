"""An index of synthetic pen writing, for the tests of fitting and validation."""

import numpy as np

from core.ink.inkml import to_inkml
from core.simulation.synthesis import write_text

VOCABULARY = (
    "garden river stone bridge market honey window letter quickly before jumped under seven "
    "yellow friend paper"
)


def write_index(folder, writers, takes):
    lines = ["file,writer"]
    for writer in writers:
        for take in range(takes):
            rng = np.random.default_rng([writer, take])
            page = write_text(" ".join(rng.choice(VOCABULARY.split(), 12)), writer, rng)
            (folder / f"{writer}-{take}.inkml").write_bytes(to_inkml(page))
            lines.append(f"{writer}-{take}.inkml,Writer {writer}")
    (folder / "index.csv").write_text("\n".join(lines))
    return folder / "index.csv"
