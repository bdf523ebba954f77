"""Screening, searching and grouping a sheet-feeder PDF of real pages by several writers."""

import csv
import json

import pytest
from PIL import Image

import workbench
from workbench.documents.sources import source_at
from workbench.writers.grouping import group_files
from workbench.writers.library import Library

FED = ("a01-003x", "a01-011", "a01-000u", "a02-017")  # by four writers
BY_THE_THIRD = "a01-003u"


@pytest.fixture(scope="module")
def page(corpus):
    return lambda name: corpus / "iam" / f"{name}.png"


@pytest.fixture(scope="module")
def feed(page, tmp_path_factory):
    def pdf(*names):
        path = tmp_path_factory.mktemp("fed") / "feeder.pdf"
        first, *rest = (Image.open(page(name)).convert("L") for name in names)
        first.save(path, save_all=True, append_images=rest, resolution=300, quality=90)
        return path

    return pdf


@pytest.fixture(scope="module")
def feeder(feed):
    return feed(*FED)


def listed(folder, header, *rows):
    with (folder / "list.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return folder / "list.csv"


@pytest.mark.parametrize("depth", ["--style-only", "--full"])
def test_screening_names_the_page(feeder, page, tmp_path, run_workbench, pdf_text, depth):
    known = page(BY_THE_THIRD)
    pairs = listed(tmp_path, "questioned reference", (feeder, known), (known, feeder))
    out, summary = tmp_path / "out.csv", tmp_path / "summary.pdf"
    done = run_workbench("screen", pairs, "--out", out, "--summary", summary, "--json", depth)
    assert json.loads(done.stdout)["files_with_several_hands"] == 1

    with out.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    parts = [(row["questioned_part"], row["reference_part"]) for row in rows]
    assert parts == [("page 3", ""), ("", "page 3")]
    assert all(int(row["level"]) >= 2 and row["decision"] == "refer" for row in rows)
    assert "page 3" in pdf_text(summary.read_bytes())
    if depth == "--full":
        best = max(part.finding.log10_lr for part in workbench.compare(feeder, known).finding.parts)
        assert float(rows[0]["log10_lr"]) == best


def test_a_search_names_the_page_of_each_writer(feeder, page, tmp_path):
    rows = (page(BY_THE_THIRD), "third"), (page("a01-007x"), "first"), (page("a04-000"), "other")
    (search,) = workbench.identify(feeder, listed(tmp_path, "file writer", *rows))
    found = search.as_dict()
    fitting = {each["writer"]: each["part"] for each in found["candidates"] if each["fits"]}
    assert fitting == {"third": "page 3", "first": "page 1"}
    assert "4 hands" in found["note"]


def test_a_gallery_file_of_several_hands_passes_none_off_as_its_writer(feeder, page, tmp_path):
    index = listed(tmp_path, "file writer", (feeder, "Suspect"), (page("a04-000"), "other"))
    (search,) = workbench.identify(page(BY_THE_THIRD), index)
    first, *rest = search.as_dict()["candidates"]
    assert first["writer"].startswith("Unnamed hand")
    assert (first["fits"], first["closest_part"], first["filed_under"]) == (
        True,
        "page 3",
        "Suspect",
    )
    assert "Suspect" not in [each["writer"] for each in rest]


def test_only_the_main_hand_of_an_enrolled_file_is_its_writers(feed, page):
    mixed = feed("a01-000u", "a01-007u", "a01-003x", "a01-011u")
    enrolled = Library(workbench.load_model()).enrol([("Suspect", source_at(str(mixed)))])
    (note,) = enrolled.several_hands
    assert "2 hands" in note

    own, other = workbench.identify([page(BY_THE_THIRD), page("a01-007x")])
    assert [each.writer for each in own.ranking.candidates if each.fits] == ["Suspect"]
    (lead,) = [lead for lead in other.leads if lead.candidate.fits]
    assert (lead.named, lead.closest.place) == (False, "page 3")


def test_each_hand_joins_its_own_group(feeder, page):
    sources = [source_at(str(path)) for path in (feeder, page(BY_THE_THIRD))]
    found = group_files(sources, workbench.load_model())
    assert [[hand.place for hand in group] for group in found.groups if group[1:]] == [
        ["page 3", ""]
    ]
    assert found.as_csv().count(b"feeder.pdf") == 4
