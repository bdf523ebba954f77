"""One round of a sitting as a reference exhibit of its case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.exhibit import PenPage, sha256_of
from core.ink.inkml import to_inkml
from core.ink.strokes import bounds, moved
from core.words.edits import Transcript, page_transcript
from workbench.cases.file import CaseFile
from workbench.cases.records import Facts
from workbench.collection.pen_input import DEVICES, PadTake

SOURCE = "Pen pad"


@dataclass(frozen=True)
class WrittenLine:
    number: int  # from 1, in its round
    prompt: str
    take: PadTake
    finished: bool = True  # the writer pressed Next
    reopened: bool = False  # and later went back to it


def save_round(file: CaseFile, facts: Facts, number: int, lines: Sequence[WrittenLine]) -> str:
    """Add the round unless the case has it, and return its label. `number` counts from 1."""
    text = "\n".join(line.prompt for line in lines)
    devices = [DEVICES[line.take.pointer] for line in lines]
    notes = {"prompts": text, "devices": " ".join(devices)}
    data, dividers = as_inkml([line.take for line in lines], notes)
    case = file.read()
    label = next((k for k, held in case.exhibits.items() if held.sha256 == sha256_of(data)), None)
    if label is None:
        source = [
            f"{SOURCE}, with a {' and a '.join(dict.fromkeys(devices))}",
            f"round {number}",
            *(f"the writer went back to line {line.number}" for line in lines if line.reopened),
            *(f"line {line.number} may be unfinished" for line in lines if not line.finished),
        ]
        facts = replace(facts, source="; ".join(source))
        label = file.add_exhibit(data, f"round-{number}.inkml", "reference", facts).label
    if facts.examined_as != "signature" and not page_transcript(file.read().edits(label), 0):
        transcript = Transcript(0, text, dividers=dividers)
        file.edit(f"Named the words of {label} from its prompts", {label: [transcript]})
    return label


def as_inkml(takes: Sequence[PadTake], notes: dict[str, str]) -> tuple[bytes, tuple[float, ...]]:
    """The takes as lines of one page, each just clear of the one above, and the y between them."""
    lines = [take.strokes(takes[0].started_ms) for take in takes]
    boxes = np.array([bounds(line) for line in lines])
    pitch = 1.2 * float((boxes[:, 1, 1] - boxes[:, 0, 1]).max())
    strokes = [
        stroke
        for row, line in enumerate(lines)
        for stroke in moved(line, np.array([0, (row + 0.5) * pitch - boxes[row, :, 1].mean()]))
    ]
    stylus = all(take.pointer == "pen" for take in takes)
    tilts = [np.array(trace)[:, 4:] for take in takes for trace in take.traces] if stylus else []
    dividers = tuple(row * pitch for row in range(1, len(lines)))
    return to_inkml(PenPage(tuple(strokes)), notes, tilts), dividers
