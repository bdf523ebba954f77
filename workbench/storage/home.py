"""Where the workbench keeps its cases, libraries and caches."""

import os
from pathlib import Path

from platformdirs import user_data_path

from core.errors import InputError


def data_folder(*parts: str) -> Path:
    """The data folder, or a folder inside it, made if need be and closed to other users."""
    moved = os.environ.get("WORKBENCH_HOME")
    home = Path(moved).expanduser() if moved else user_data_path("handwriting-workbench", False)
    folder = home.absolute().joinpath(*parts)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: the data folder cannot be made ({error.strerror}). "
            "Set WORKBENCH_HOME to a folder that you can write to."
        ) from error
    return folder
