"""From a file to its analysed document, each page analysed once.

Pages are cached by content, the examiner's set-up and the model, never by file name.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from core.analysis.page import AS_FOUND, analyse_page, replay
from core.document import Document, PageAnalysis, PageSetup
from core.exhibit import Exhibit, Page, sha256_of
from core.model import Model
from core.read import read_exhibit, read_file
from core.words.edits import WordEdit
from workbench.jobs.progress import Progress, quietly
from workbench.storage import cache

ColumnRoles = Mapping[str, str] | None


def analysed_page(
    sha256: str,
    number: int,
    read_page: Callable[[], Page],
    model: Model,
    setup: PageSetup = AS_FOUND,
    edits: Sequence[WordEdit] = (),
    columns: ColumnRoles = None,
) -> tuple[PageAnalysis, tuple[WordEdit, ...]]:
    """A page of the file with this hash, edited, and the edits whose words are gone.

    `read_page` is called only if the cache lacks the page.
    """
    key = _page_key(sha256, number, model, setup, columns)

    def unedited() -> PageAnalysis:
        return cache.cached(key, lambda: analyse_page(read_page(), number, model, setup))

    if not edits:
        return unedited(), ()
    return cache.cached((*key, tuple(edits)), lambda: replay(unedited(), edits, model))


def analyse_file(path: Path, model: Model, progress: Progress = quietly) -> Document:
    return analysed_document(read_file(path), str(path), model, progress)


def analysed_document(
    data: bytes,
    name: str,
    model: Model,
    progress: Progress = quietly,
    already_read: Exhibit | None = None,
    columns: ColumnRoles = None,
) -> Document:
    """Every page as found. A cached file is not even decoded. `name` is for messages only."""
    sha256 = sha256_of(data)

    @functools.cache
    def exhibit() -> Exhibit:
        return already_read or read_exhibit(data, name, columns)

    def page(number: int) -> PageAnalysis:
        analysed, _ = analysed_page(
            sha256, number, lambda: exhibit().pages[number], model, columns=columns
        )
        progress(Path(name).name, number + 1, count)
        return analysed

    kind, count = cache.cached(
        _outline_key(sha256, columns), lambda: (exhibit().kind, len(exhibit().pages))
    )
    return Document(kind, sha256, tuple(map(page, range(count))))


def recall_document(sha256: str, model: Model, columns: ColumnRoles = None) -> Document | None:
    """The whole file as found, if it is in the cache."""
    kind, count = cache.recall(_outline_key(sha256, columns)) or (None, 0)
    pages = tuple(
        cache.recall(_page_key(sha256, number, model, AS_FOUND, columns)) for number in range(count)
    )
    return None if kind is None or None in pages else Document(kind, sha256, pages)


def keep_document(document: Document, model: Model, columns: ColumnRoles = None) -> None:
    """Cache a file that a worker analysed: on a cluster, a worker keeps no evidence itself."""
    for page in document.pages:
        cache.keep(_page_key(document.sha256, page.number, model, AS_FOUND, columns), page)
    cache.keep(_outline_key(document.sha256, columns), (document.kind, len(document.pages)))


def _page_key(
    sha256: str, number: int, model: Model, setup: PageSetup, columns: ColumnRoles
) -> tuple[Any, ...]:
    return *_outline_key(sha256, columns), number, model.version, setup


def _outline_key(sha256: str, columns: ColumnRoles) -> tuple[Any, ...]:
    return sha256, sorted((columns or {}).items())
