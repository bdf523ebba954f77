"""Real signatures pasted into printed pages: copies that are found, and genuine ones that are not.

    python -m benchmarks.signature_pages CORPUS [TRIALS]

Each trial takes six signatures of one signer. Five are the knowns. One of those, and then the
sixth, is rescaled, turned and pasted across the line of a printed page, which is saved as a JPEG.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from core.document import PageSetup
from core.evaluation.dataset import Row, read_index
from core.evaluation.signatures import GENUINE, read_signature
from core.exhibit import MM_PER_INCH, ScanPage
from core.model import load_model
from core.signatures.compare import compare_signatures
from core.signatures.locate import find_signatures
from core.signatures.pairs import Distances, describe
from core.simulation.signatures import DPI, pasted, printed_page

COLLECTIONS = "sig_cedar", "sig_dual"
TERMS = "The tenant agrees to pay the rent on the first day of each month, and to keep the"


def on_a_contract(row: Row, rng: np.random.Generator) -> ScanPage:
    """The signature runs over the line, and often into the print below it."""
    text = [(12, 8 + 5.5 * n, TERMS[3 * n :]) for n in range(3)]
    text += [(12, 66, "Signed:"), (45, 72, "Signature of the tenant, or of an agent")]
    page = printed_page((165, 105), text, [(30, 70, 115)], rng.uniform(8, 11))
    ink, zoom = row.exhibit().pages[0].grey, rng.uniform(0.7, 1.3)
    tall = zoom * len(ink) * MM_PER_INCH / DPI
    at = rng.uniform(75, 100), 70 - tall * rng.uniform(0.1, 0.35)
    page = pasted(page, ink, at, zoom, rng.uniform(-15, 15))
    saved = cv2.imencode(".jpg", page.grey, (cv2.IMWRITE_JPEG_QUALITY, 80))[1]
    return replace(page, grey=cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE))


def draws(corpus: Path, trials: int, seed: int) -> Iterator[tuple[list[Row], np.random.Generator]]:
    by_signer = defaultdict(list)
    for name in COLLECTIONS:
        for row in read_index(corpus / name / "index.csv", name):
            unseen = name == "sig_cedar" or row.set_aside
            if unseen and row.label == GENUINE and row.path.suffix == ".png":
                by_signer[row.writer].append(row)
    signers = [rows for rows in by_signer.values() if len(rows) > 5]
    for trial in range(trials):
        rng, rows = np.random.default_rng([seed, trial]), signers[trial % len(signers)]
        yield [rows[n] for n in rng.choice(len(rows), 6, replace=False)], rng


def main(corpus: Path, trials: int = 100, seed: int = 0) -> None:
    model, counts = load_model(), Counter()
    for (fresh, *rows), rng in draws(corpus, trials, seed):
        knowns, distances = [describe(read_signature(row)) for row in rows], Distances()
        for name, row in ("copy", rows[0]), ("genuine", fresh):
            places = find_signatures(on_a_contract(row, rng), PageSetup())
            best = describe(max(places, key=lambda p: p.merit).signature) if places else None
            finding = compare_signatures(best, knowns, model, distances=distances)
            counts[f"{name}: one place proposed"] += len(places) == 1
            counts[f"{name}: called a copy"] += finding.signature.copy_of is not None
            counts[f"{name}, on the page: level {finding.level:+d}"] += 1
        bare = compare_signatures(
            describe(read_signature(fresh)), knowns, model, distances=distances
        )
        counts[f"genuine, on blank paper: level {bare.level:+d}"] += 1
    for name, count in sorted(counts.items()):
        print(f"{name}: {count} of {trials}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
