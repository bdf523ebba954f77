"""What the benchmarks work on: real letters where the corpus is given, or else synthetic ones."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from core.exhibit import sha256_of
from core.ink.inkml import to_inkml
from core.model import load_model
from core.simulation.pages import as_scan
from core.simulation.synthesis import write_text
from workbench.documents.analysis import analyse_file, keep_document

TEXT = (
    "The ferry left the harbour before dawn, and nobody on board could say when it would return. "
    "Several of the crew had packed for a long journey through the northern islands. "
    "Please bring the blue folder with every receipt from last winter to my office. "
    "We must check the amounts again before the meeting. A quick walk around the garden "
    "showed that most of the young plants had survived the frost."
)


@dataclass(frozen=True)
class Inputs:
    folder: Path
    corpus: Path | None

    def letters(self, count: int) -> list[Path]:
        """300-dpi pages of one text, in a folder of their own. The first two are by one writer."""
        folder = self.folder / f"{count} letters"
        if not folder.exists():
            folder.mkdir()
            real = sorted(self.corpus.glob("csafe/*LND*.png")) if self.corpus else []
            for number in range(count):
                path = folder / f"{number:03}.png"
                if real:
                    shutil.copy(real[number], path)
                else:
                    _save_synthetic(path, number // 2, number)
        return sorted(folder.iterdir())

    def one_writer(self) -> list[Path]:
        """Twenty-seven 300-dpi pages."""
        if self.corpus:
            return sorted(self.corpus.glob("csafe/w0001_*.png"))
        paths = [self.folder / f"take {take}.png" for take in range(27)]
        for take, path in enumerate(paths):
            _save_synthetic(path, 0, take)
        return paths

    def pen_file(self, text: str = TEXT, writer: int = 0, take: int = 0) -> Path:
        """Always synthetic."""
        data = to_inkml(write_text(text, writer, np.random.default_rng(take)))
        path = self.folder / f"{sha256_of(data)[:12]}.inkml"
        path.write_bytes(data)
        return path

    def analysed_copies(self, originals: Sequence[Path], count: int, name: str) -> Path:
        """A folder of `count` files that differ in a trailing byte or two, all in the cache."""
        folder, model = self.folder / f"{count} {name}", load_model()
        folder.mkdir(exist_ok=True)
        documents = [analyse_file(path, model) for path in originals]
        for number in range(count):
            which = number % len(originals)
            data = originals[which].read_bytes() + f"{name}{number}".encode()
            (folder / f"{number:05}.png").write_bytes(data)
            keep_document(replace(documents[which], sha256=sha256_of(data)), model)
        return folder

    def index(self, files: Sequence[Path]) -> Path:
        """Two files a writer."""
        path = self.folder / f"index of {len(files)}.csv"
        rows = "".join(f"{file},Writer {number // 2}\n" for number, file in enumerate(files))
        path.write_text(f"file,writer\n{rows}", encoding="utf-8")
        return path


def _save_synthetic(path: Path, writer: int, take: int) -> None:
    rng = np.random.default_rng(take)
    scan = as_scan(write_text(TEXT, writer, rng), rng, 300)
    Image.fromarray(scan.grey).save(path, dpi=(300, 300))
