"""From a file to its analysed document, each page analysed once.

Pages are cached by content, the examiner's set-up and the model, never by file name.
"""

import functools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from core.analysis.page import AS_FOUND, analyse_page
from core.document import Document, PageAnalysis, PageSetup
from core.exhibit import Exhibit, sha256_of
from core.model import Model
from core.read import read_exhibit, read_file
from workbench.storage import cache

Progress = Callable[[int, int], object]  # called with the count done and the count in all
ColumnRoles = Mapping[str, str] | None


def analyse_file(path: Path, model: Model, progress: Progress | None = None) -> Document:
    return analyse_bytes(read_file(path), str(path), model, progress=progress)


def analyse_bytes(
    data: bytes,
    name: str,
    model: Model,
    *,
    pages: Iterable[int] | None = None,
    setups: Mapping[int, PageSetup] | None = None,
    columns: ColumnRoles = None,
    progress: Progress | None = None,
    already_read: Exhibit | None = None,
) -> Document:
    """Analyse all pages, or those numbered in `pages`. A cached file is not even decoded.

    `name` is for messages only. `setups` goes by page number, from 0.
    """
    sha256 = sha256_of(data)

    @functools.cache
    def exhibit() -> Exhibit:
        return already_read or read_exhibit(data, name, columns)

    def analysed(number: int) -> PageAnalysis:
        setup = (setups or {}).get(number, AS_FOUND)
        return cache.cached(
            page_key(sha256, number, model, setup, columns),
            lambda: analyse_page(exhibit().pages[number], number, model, setup),
        )

    kind, count = cache.cached(
        _outline_key(sha256, columns), lambda: (exhibit().kind, len(exhibit().pages))
    )
    numbers = list(range(count) if pages is None else pages)
    done: list[PageAnalysis] = []
    for number in numbers:
        done.append(analysed(number))
        if progress:
            progress(len(done), len(numbers))
    return Document(kind, sha256, tuple(done))


def page_key(
    sha256: str, number: int, model: Model, setup: PageSetup = AS_FOUND, columns: ColumnRoles = None
) -> tuple[Any, ...]:
    """Names one page's analysis. Extend it to cache what is derived from that page."""
    return "page", *_outline_key(sha256, columns), number, model.version, setup


def recall_document(sha256: str, model: Model) -> Document | None:
    """The whole file as found, if it is in the cache."""
    kind, count = cache.recall(_outline_key(sha256)) or (None, 0)
    pages = tuple(cache.recall(page_key(sha256, number, model)) for number in range(count))
    return None if kind is None or None in pages else Document(kind, sha256, pages)


def keep_document(document: Document, model: Model) -> Document:
    """Cache a whole file that another process analysed as found, and return the cached copy."""
    sha256 = document.sha256
    pages = [cache.keep(page_key(sha256, page.number, model), page) for page in document.pages]
    cache.keep(_outline_key(sha256), (document.kind, len(pages)))
    return Document(document.kind, sha256, tuple(pages))


def _outline_key(sha256: str, columns: ColumnRoles = None) -> tuple[Any, ...]:
    return sha256, sorted((columns or {}).items())
