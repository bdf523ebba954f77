"""start.py's choice of Python, in a copy whose .python-version names one that does not exist."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def start(tmp_path):
    for name in ("start.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".python-version").write_text("3.99\n")
    return lambda: subprocess.run(
        [sys.executable, tmp_path / "start.py"],
        env=os.environ | {"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )


def test_a_missing_python_is_named_and_the_old_environment_is_left(start, tmp_path):
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/installed.txt").write_text("earlier")
    done = start()
    assert done.returncode == 1
    assert "needs Python 3.99" in done.stderr
    assert (tmp_path / ".venv/installed.txt").exists()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for Python is a shell script")
def test_the_named_python_builds_the_environment(start, tmp_path):
    python = tmp_path / "python3.99"
    python.write_text('#!/bin/sh\n[ "$1" = -c ] && echo 3.99 || { echo "asked: $*"; exit 1; }\n')
    python.chmod(0o755)
    assert "asked: -m venv --clear" in start().stderr
