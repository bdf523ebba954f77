import hashlib
import json

from PIL import Image

import workbench
from core.read import read_exhibit


def test_a_scan_gives_its_hash_and_boxes_in_its_own_pixels(run_workbench, sample):
    scan = sample("1")[0]
    found = json.loads(run_workbench("inspect", scan, "--json").stdout)
    assert (found["kind"], found["sha256"]) == (
        "scan",
        hashlib.sha256(scan.read_bytes()).hexdigest(),
    )
    (page,) = found["pages"]
    assert page["strokes"] is None and len(page["words"]) > 20
    with Image.open(scan) as image:
        for word in page["words"]:
            assert image.convert("L").crop(word["box"]).getextrema()[0] < 160
            assert isinstance(word["line"], int) and isinstance(word["cluster"], int)


def test_scan_and_pen_are_read(sample):
    for file in sample("1")[:2]:
        words = workbench.inspect(file)["pages"][0]["words"]
        assert {"the", "money", "under"} <= {word["text"] for word in words}
        assert all(0 < word["confidence"] <= 1 for word in words if word["text"])


def test_a_pen_file_counts_its_strokes(run_workbench, sample):
    pen = sample("1")[1]
    strokes = len(read_exhibit(pen.read_bytes(), pen.name).pages[0].strokes)
    assert workbench.inspect(pen)["pages"][0]["strokes"] == strokes
    assert f"strokes {strokes}" in run_workbench("inspect", pen).stdout


def test_a_blank_page_has_no_words_and_still_gets_a_report(sample, pdf_text, tmp_path):
    Image.new("L", (900, 700), 250).save(tmp_path / "blank.png")
    assert workbench.inspect(tmp_path / "blank.png")["pages"][0]["words"] == []
    text = pdf_text(workbench.compare(tmp_path / "blank.png", sample("1")[1]).as_pdf())
    assert "No conclusion can be offered" in text and "No writing was found" in text
