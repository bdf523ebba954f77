"""A writer library of synthetic strangers."""

import numpy as np

from core.ink.inkml import to_inkml
from core.model import load_model
from core.simulation.synthesis import write_text
from workbench.documents.sources import source_at
from workbench.writers.library import Library

TEXT = "The ferry left the harbour before dawn\nand nobody could say when it would return"


def enrol_strangers(folder, count):
    samples = []
    for hand in range(500, 500 + count):
        path = folder / f"{hand}.inkml"
        path.write_bytes(to_inkml(write_text(TEXT, hand, np.random.default_rng(hand))))
        samples.append((f"Stranger {hand}", source_at(str(path))))
    assert Library(load_model()).enrol(samples).left_out == []
