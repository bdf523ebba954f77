import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from workbench.jobs.threads import use_one_thread

ROOT = Path(__file__).resolve().parent.parent

use_one_thread()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real handwriting beside the checkout. Tests that ask for it skip without it."""
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("../shared/corpus is not there")
    return folder


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Keeps fixtures of a wider scope than one test out of the user's own data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty data folder for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def run_workbench():
    """Runs the command line in a process of its own, as a user does."""

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "workbench", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=ROOT,
            env=os.environ | {"PYTHONUTF8": "1"},
            timeout=900,
        )

    return run


@pytest.fixture(scope="session")
def pdf_text():
    """A PDF's text, with every run of white space as one space."""
    import pypdfium2

    def text(pdf):
        with pypdfium2.PdfDocument(pdf) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
        # PDFium marks a hyphen that ends a line.
        return " ".join(" ".join(pages).replace("\ufffe", "-").split())

    return text


@pytest.fixture(scope="session")
def sample():
    """A synthetic sample case's files, by the start of its folder's name: questioned first."""

    def files(name):
        (folder,) = (ROOT / "sample_cases").glob(f"{name}*")
        return [folder / "questioned.png", *sorted(folder.glob("reference-*"))]

    return files


@pytest.fixture(scope="session")
def comparison(sample):
    """The same-writer sample, compared once for all tests."""
    import workbench

    questioned, *references = sample("1-same")
    return workbench.compare(questioned, references)
