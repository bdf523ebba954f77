"""Searching for the writers of some files, in a gallery index or in the writer library."""

from collections.abc import Iterable
from pathlib import Path

from core.model import Model, load_model
from workbench.documents.sources import source_at
from workbench.jobs.progress import Progress, quietly
from workbench.writers.features import all_features
from workbench.writers.gallery import read_gallery
from workbench.writers.library import Library
from workbench.writers.search import Search, search


def identify(
    files: str | Path | Iterable[str | Path],
    gallery: str | Path | None = None,
    *,
    model: Model | None = None,
    most: int | None = None,
    progress: Progress = quietly,
) -> list[Search]:
    """Rank the writers of a gallery index, or else of the writer library, for each file."""
    model = model or load_model()
    sources = [
        source_at(str(file)) for file in ([files] if isinstance(files, str | Path) else files)
    ]
    features = all_features(sources, model, progress=progress)
    known = (
        read_gallery(Path(gallery), model, progress) if gallery else Library(model).known(progress)
    )
    return [search(*asked, known, model, most) for asked in zip(sources, features, strict=True)]
