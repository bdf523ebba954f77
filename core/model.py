"""The fitted model: networks, codebooks and calibration, as one file of plain arrays."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from core.arrays import Image
from core.errors import InputError
from core.network import Weights, widened

FORMAT = 2
SHIPPED = Path(__file__).with_name("model.npz")
# What turns a page into words and features. The rest of a model only weighs those features.
READING = ("finder.", "reader.", "upright.", "codebook.", "trained.")


@dataclass(frozen=True, eq=False)
class Model:
    path: Path
    version: str

    def arrays(self, *prefixes: str) -> dict[str, Image]:
        return _read(self.path, prefixes)

    @cached_property
    def weights(self) -> Weights:
        return widened(self.arrays(*READING[:-1], "style."))

    @cached_property
    def calibrator_json(self) -> str:
        """`core.evidence.calibration.calibrator_of` reads it."""
        return str(self.arrays("calibration")["calibration"])


def load_model(path: Path | str | None = None) -> Model:
    """The shipped model, or one that `workbench fit` wrote."""
    path = Path(path).resolve() if path else SHIPPED
    header = _read(path, ("format", "version"))
    if len(header) != 2:
        raise _not_a_model(path)
    if header["format"] > FORMAT:
        raise InputError(f"{path}: a newer release wrote this model. Upgrade the workbench.")
    if header["format"] < FORMAT:
        raise InputError(
            f"{path}: release 0.1 fitted this model, for a method that has been replaced. "
            "Fit it again on the same indexes: workbench fit INDEX.csv --out NEW.npz"
        )
    return _model(path, str(header["version"]))


_model = lru_cache(maxsize=4)(Model)


def model_bytes(arrays: Mapping[str, Image]) -> bytes:
    """A model's file. Its version is a hash of the arrays."""
    ordered = {name: np.asarray(arrays[name]) for name in sorted(arrays)}
    digest = hashlib.sha256()
    for name, array in ordered.items():
        digest.update(name.encode() + array.tobytes())
    ordered |= {"format": np.array(FORMAT), "version": np.array(digest.hexdigest()[:12])}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in ordered.items():
            # Weights barely shrink, and every process would wait for them to be unpacked.
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = (
                zipfile.ZIP_DEFLATED if name.startswith("pairs.") else zipfile.ZIP_STORED
            )
            with archive.open(member, "w") as stream:
                np.save(stream, array, allow_pickle=False)
    return file.getvalue()


def _read(path: Path, prefixes: tuple[str, ...]) -> dict[str, Image]:
    try:
        with np.load(path, allow_pickle=False) as stored:
            return {name: stored[name] for name in stored.files if name.startswith(prefixes)}
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise _not_a_model(path) from error


def _not_a_model(path: Path) -> InputError:
    way_out = "Install the workbench again" if path == SHIPPED else "Make one with `workbench fit`"
    return InputError(f"{path}: there is no readable model here. {way_out}.")
