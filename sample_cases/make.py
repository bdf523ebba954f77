"""Make the sample cases: `python -m sample_cases.make`. All of their writing is synthetic."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from core.exhibit import PenPage
from core.ink.inkml import to_inkml
from core.ink.strokes import moved
from core.simulation.pages import Disguise, as_scan, disguise
from core.simulation.synthesis import UNITS_PER_MM, write_text, write_words
from sample_cases import make_signature

ROUND_WIDTHS_MM = (125, 145, 195)  # dictated text breaks its lines in other places
GREY_STEP = 16  # sixteen grey levels keep the files small

BRIDGE = """Leave the money under the old bridge on Friday night. Come alone and bring the key. \
If the money is not under the bridge on Friday night you will never see the key or the painting \
again. Come alone."""
LOAN = """I have borrowed five hundred pounds from my brother and I promise to repay the five \
hundred pounds before the end of March. If I have not paid before the end of March my brother may \
keep the car."""
WARNING = """We know what you did with the club money and we know where you keep the books. Put \
the money back before the next meeting or the whole club will know what you did with the books."""


@dataclass(frozen=True)
class Variant:
    folder: str
    title: str
    truth: str
    text: str
    questioned_hand: int
    reference_hand: int
    disguise: Disguise | None = None


SAMPLES = (
    Variant(
        "1-same-writer",
        "Ransom note: same writer",
        "One hand wrote the note and the references.",
        BRIDGE,
        4,
        4,
    ),
    Variant(
        "2-different-writers",
        "Promise to repay: different writers",
        "One hand wrote the note, and another the references.",
        LOAN,
        2,
        7,
    ),
    Variant(
        "3-disguised",
        "Anonymous warning: disguised writing",
        "One hand wrote both. The note was then slanted backwards and made narrower and taller.",
        WARNING,
        1,
        1,
        Disguise(shear=-0.45, width=0.88, height=1.15, drift=0.03),
    ),
    Variant(
        "4-too-little-writing",
        "One word on a slip: too little writing",
        "One hand wrote both, but two letters cannot show it.",
        "no",
        5,
        5,
    ),
)


def questioned_note(sample: Variant, rng: np.random.Generator) -> PenPage:
    how = sample.disguise or Disguise()
    # Slanting a page moves its lower lines sideways. A writer would keep the margin.
    sideways = np.array([how.shear * how.height / how.width, 0])
    strokes = [
        stroke
        for word in write_words(sample.text, sample.questioned_hand, rng)
        for stroke in moved(word, sideways * np.median(word[0].xy[:, 1]))
    ]
    return disguise(PenPage(tuple(strokes), UNITS_PER_MM), how)


def make(sample: Variant, seed: int, folder: Path) -> None:
    rng = np.random.default_rng(seed)
    folder.mkdir(exist_ok=True)
    scan = as_scan(questioned_note(sample, rng), rng)
    levels = np.minimum(scan.grey / GREY_STEP, 15).round() * GREY_STEP
    picture = Image.fromarray(levels.astype(np.uint8))
    picture.save(folder / "questioned.png", optimize=True, dpi=(scan.dpi, scan.dpi))
    exhibits = [{"file": "questioned.png", "role": "questioned", "transcript": sample.text}]
    for number, width in enumerate(ROUND_WIDTHS_MM, 1):
        name = f"reference-{number}.inkml.gz"
        page = write_text(sample.text, sample.reference_hand, rng, width)
        inkml = to_inkml(page, {"source": "Synthetic writing"})
        (folder / name).write_bytes(gzip.compress(inkml, mtime=0))
        exhibits.append(
            {"file": name, "role": "reference", "writer": "Writer A", "transcript": sample.text}
        )
    request = f"Did Writer A write the questioned note? This writing is synthetic. {sample.truth}"
    case = {"title": sample.title, "request": request, "exhibits": exhibits}
    (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n", encoding="utf-8")


def main(root: Path = Path(__file__).parent) -> None:
    for seed, sample in enumerate(SAMPLES):
        make(sample, seed, root / sample.folder)
    make_signature.make(root / make_signature.FOLDER)


if __name__ == "__main__":
    main()
