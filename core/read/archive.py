"""Notebooks that come as a zip file: Xournal++, and reMarkable's `.rmdoc`."""

import io
import zipfile
import zlib

from pydantic import BaseModel, Field, ValidationError

from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.markup import read_markup
from core.read.remarkable import read_remarkable
from core.read.text import decode


class ListedPage(BaseModel):
    id: str
    deleted: object = None


class PageList(BaseModel):
    pages: list[ListedPage] = []


class Contents(BaseModel):
    """A reMarkable notebook's pages, in order. Older firmware lists bare ids."""

    pages: list[str] | None = None
    listed: PageList = Field(PageList(), alias="cPages")


def read_archive(data: bytes) -> list[PenPage]:
    """The notebook's written pages. Pictures and PDFs that it holds are not read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if "content.xml" in names and "META-INF/manifest.xml" not in names:  # not OpenDocument
                return read_markup(decode(_unzipped(archive, ["content.xml"])[0], "replace"))
            notebooks = [name for name in names if name.endswith(".content")]
            if len(notebooks) != 1:
                raise InputError(
                    "it is a zip file or an office document, and not one notebook of Xournal++ or "
                    "reMarkable. Unzip it, or export it as PDF."
                )
            pages = _unzipped(archive, _page_names(archive, notebooks[0]))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, RuntimeError) as error:
        raise InputError("the zip file is damaged, cut short or locked. Copy it again.") from error
    return [page for content in pages for page in read_remarkable(content)]


def _page_names(archive: zipfile.ZipFile, notebook: str) -> list[str]:
    try:
        contents = Contents.model_validate_json(_unzipped(archive, [notebook])[0])
    except ValidationError as error:
        raise InputError("the notebook's list of pages is damaged. Export it again.") from error
    ids = contents.pages or [page.id for page in contents.listed.pages if not page.deleted]
    limits.check_pages(len(ids))
    folder, held = notebook.removesuffix(".content"), set(archive.namelist())
    # A page without writing has no file. The oldest notebooks name a page by its number.
    named = ([f"{folder}/{name}.rm" for name in (page, n)] for n, page in enumerate(ids))
    return [name for names in named for name in names if name in held]


def _unzipped(archive: zipfile.ZipFile, names: list[str]) -> list[bytes]:
    size = sum(archive.getinfo(name).file_size for name in names)
    limits.check(size, limits.TEXT_BYTES, "bytes once unzipped")
    contents = []
    for name in names:
        with archive.open(name) as file:  # a size bounds the memory, if the stated one is false
            contents.append(file.read(limits.TEXT_BYTES))
    return contents
