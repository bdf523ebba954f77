import os

import pytest

from core.errors import InputError
from workbench.storage.home import data_folder


def test_the_data_folder_is_made_where_it_is_told_and_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "new"))
    assert data_folder("cases") == tmp_path / "new" / "cases"
    assert data_folder("cases").is_dir()
    assert os.name == "nt" or data_folder().stat().st_mode & 0o077 == 0


def test_a_folder_that_cannot_be_made_names_the_way_out(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "file"))
    with pytest.raises(InputError, match="WORKBENCH_HOME"):
        data_folder()
