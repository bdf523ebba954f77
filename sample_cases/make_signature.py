"""The sample case of a signature. The name, the will and all of the signatures are made up."""

import gzip
import json
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image

from core.exhibit import ScanPage
from core.ink.inkml import to_inkml
from core.simulation.signatures import pasted, printed_page, scan_of, sign

FOLDER = "5-signature"
NAME, SIGNER = "Sam Specimen", 3
WILL = (
    "I revoke all my earlier wills. I appoint my nephew as my executor, and I give him my house, "
    "my savings and all else that I own at my death, after my debts have been paid. This is a "
    "made-up document, for practice."
)
ON_PAPER, WITH_A_PEN = 8, 4  # known signatures


def will(signature: ScanPage, zoom: float = 1, degrees: float = 0) -> ScanPage:
    """A printed page, signed across its line."""
    body = [(15, 28 + 6 * row, line) for row, line in enumerate(textwrap.wrap(WILL, 66))]
    text = [(15, 15, "LAST WILL AND TESTAMENT"), *body, (15, 62, "Signed in our presence")]
    page = printed_page((148, 105), [*text, (60, 84, "Signature of the testator")], [(58, 82, 78)])
    return pasted(page, signature.grey, (97, 77), zoom, degrees)


def save(page: ScanPage, path: Path) -> None:
    Image.fromarray(page.grey // 16 * 17).save(path, optimize=True, dpi=(page.dpi, page.dpi))


def make(folder: Path) -> None:
    rng = np.random.default_rng(5)
    folder.mkdir(exist_ok=True)
    save(will(scan_of(sign(NAME, SIGNER, rng, imitated=True), rng)), folder / "will.png")
    exhibits = [{"file": "will.png", "role": "questioned", "dated": "2024-11-02"}]
    for number in range(1, ON_PAPER + WITH_A_PEN + 1):
        signing = sign(NAME, SIGNER, rng)
        if number <= ON_PAPER:
            name, dated = f"known-{number:02}.png", f"{2022 + number % 3}-{number:02}-14"
            save(scan_of(signing, rng), folder / name)
        else:
            name, dated = f"known-{number:02}.inkml.gz", f"2024-{number - 5:02}-03"
            inkml = to_inkml(signing, {"source": "Synthetic writing"})
            (folder / name).write_bytes(gzip.compress(inkml, mtime=0))
        exhibits.append({"file": name, "role": "reference", "writer": "Signer A", "dated": dated})
    case = {
        "title": "Signature on a will: an imitation",
        "request": "Did Signer A sign the will? This writing is synthetic. The signature on the "
        "will was drawn slowly, after the known ones.",
        "examined_as": "signature",
        "exhibits": exhibits,
    }
    (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n", encoding="utf-8")
