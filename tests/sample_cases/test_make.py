import json
from pathlib import Path

import numpy as np

import sample_cases
from core.read import read_exhibit
from sample_cases import make_signature
from sample_cases.make import SAMPLES, make

COMMITTED = Path(sample_cases.__file__).parent


def test_the_seeded_command_gives_the_committed_cases(tmp_path):
    for seed, sample in enumerate(SAMPLES):
        make(sample, seed, tmp_path)
        folders = tmp_path, COMMITTED / sample.folder
        new, old = (json.loads((folder / "case.json").read_bytes()) for folder in folders)
        assert new == old
        assert "synthetic" in new["request"]
        for exhibit in new["exhibits"][:2]:
            a, b = (read_exhibit((f / exhibit["file"]).read_bytes(), "").pages[0] for f in folders)
            if exhibit["role"] == "questioned":
                assert np.abs(a.grey.astype(int) - b.grey).mean() < 0.5
            else:
                assert np.allclose(a.strokes[-1].xy, b.strokes[-1].xy, atol=0.2)


def test_the_seeded_command_gives_the_committed_signatures(tmp_path):
    make_signature.make(tmp_path)
    folders = tmp_path, COMMITTED / make_signature.FOLDER
    assert len({(folder / "case.json").read_text("utf-8") for folder in folders}) == 1
    for name in "will.png", "known-08.png":
        a, b = (read_exhibit((f / name).read_bytes(), "").pages[0].grey for f in folders)
        assert np.abs(a.astype(int) - b).mean() < 0.05
