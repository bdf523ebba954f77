"""The writer library and `workbench identify`, on synthetic writing."""

import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import workbench
from core.errors import InputError
from core.exhibit import sha256_of
from core.ink.inkml import to_inkml
from core.simulation.synthesis import write_text
from workbench.documents.sources import Source, source_at
from workbench.storage import method
from workbench.storage.database import transaction
from workbench.storage.home import data_folder
from workbench.validation.runs import validate_identification
from workbench.writers import library as library_module
from workbench.writers.excerpts import excerpt
from workbench.writers.gallery import read_samples
from workbench.writers.grouping import group_files
from workbench.writers.library import Library
from workbench.writers.names import lookalikes

TEXTS = (
    "The ferry left the harbour before dawn and nobody on board could say when it would return. "
    "Several of the crew had packed for a long journey through the northern islands.",
    "Please bring the blue folder with every receipt from last winter to my office. "
    "We must check the amounts again before the quarterly meeting with the auditors.",
    "A quick walk around the garden showed that most young plants had survived the frost. "
    "Only the tomatoes by the wooden fence looked beyond any hope of recovery.",
)
WRITERS = {"007": 1, "7": 2, "Ж, *B*": 3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three texts by each of four writers. The index holds two texts by each of the first three."""
    folder = tmp_path_factory.mktemp("writing")
    for seed in (*WRITERS.values(), 4):
        for number, text in enumerate(TEXTS):
            page = write_text(text, seed, np.random.default_rng(number))
            (folder / f"{seed}-{number}.inkml").write_bytes(to_inkml(page))
    rows = [f'{seed}-{n}.inkml,"{name}"\n' for name, seed in WRITERS.items() for n in (0, 1)]
    (folder / "index.csv").write_text("file,writer\n" + "".join(rows), encoding="utf-8")
    return folder


@pytest.fixture
def library(folder):
    library = Library(workbench.load_model())
    assert library.enrol(read_samples(folder / "index.csv")).left_out == []
    return library


def test_identify_ranks_each_files_writer_first(folder, run_workbench):
    files = [folder / f"{seed}-2.inkml" for seed in WRITERS.values()]
    done = run_workbench("identify", *files, "--gallery", folder / "index.csv", "--json")
    found = json.loads(done.stdout)

    assert [each["file"] for each in found] == list(map(str, files))
    assert [each["candidates"][0]["writer"] for each in found] == list(WRITERS)
    for each in found:
        scores = [candidate["score"] for candidate in each["candidates"]]
        assert len(scores) == 3
        assert scores == sorted(scores, reverse=True)


def test_a_real_writer_fits_and_a_stranger_does_not(corpus, tmp_path):
    known, asked, stranger = (corpus / f"iam/a01-{name}.png" for name in ("000u", "003u", "003x"))
    (tmp_path / "index.csv").write_text(f"file,writer\n{known},A\n", encoding="utf-8")
    enrolled, unknown = workbench.identify([asked, stranger], tmp_path / "index.csv")
    assert enrolled.ranking.fits
    assert "No enrolled writer fits" in unknown.sentence


def test_the_library_answers_as_the_index_does(folder, library):
    (from_index,) = workbench.identify(folder / "2-2.inkml", folder / "index.csv")
    assert workbench.identify(folder / "2-2.inkml")[0].as_dict() == from_index.as_dict()


def test_a_removed_writer_is_gone_from_searches_and_from_the_file(folder, library):
    assert workbench.identify(folder / "2-2.inkml")[0].ranking.candidates[0].writer == "7"
    library.remove(library.samples("7"))
    library.remove(library.samples("007")[:1])

    assert library.writers() == {"007": 1, "Ж, *B*": 2}
    assert "7" not in [
        c.writer for c in workbench.identify(folder / "2-2.inkml")[0].ranking.candidates
    ]
    stored = (data_folder() / "writer-library.sqlite").read_bytes()
    assert (folder / "2-0.inkml").read_bytes()[-300:-100] not in stored


def test_enrolment_keeps_the_good_files_and_names_the_rest(folder, library, tmp_path):
    (tmp_path / "empty.png").touch()
    files = folder / "4-0.inkml", tmp_path / "empty.png", folder / "1-0.inkml"
    empty, twice = library.enrol([(" Writer  D ", source_at(str(file))) for file in files]).left_out
    assert "empty.png" in empty
    assert "already, under 007" in twice
    assert library.writers()["Writer D"] == 1


def test_an_upgrade_analyses_the_library_again_from_its_originals(folder, library, monkeypatch):
    before = workbench.identify(folder / "1-2.inkml")
    monkeypatch.setattr(library_module, "AT_A_TIME", 4)
    monkeypatch.setattr(method, "code_version", lambda layer="": "next")
    steps = []
    library.known(lambda *step: steps.append(step[1:]))
    assert steps[-1] == (6, 6)
    assert workbench.identify(folder / "1-2.inkml") == before


def test_a_renamed_writer_keeps_their_files_and_their_scores(folder, library):
    files, (before,) = library.samples("7"), workbench.identify(folder / "2-2.inkml")
    library.rename("7", " Seven ")
    (after,) = workbench.identify(folder / "2-2.inkml")
    assert library.samples("Seven") == files
    assert after.ranking.candidates[0] == before.ranking.candidates[0]._replace(writer="Seven")
    library.rename("Seven", "007")
    assert library.writers() == {"007": 4, "Ж, *B*": 2}


def test_names_that_differ_only_in_case_are_noticed():
    new = ["ann  lee", "Bo", "bo", "Cy", "cy", "Di", "STRASSE"]
    found = lookalikes(new, ["Ann Lee", "Cy", "cy", "Straße"])
    assert found == {"ann lee": "Ann Lee", "bo": "Bo", "STRASSE": "Straße"}


@pytest.mark.parametrize(
    "damage",
    ["UPDATE hands SET profile = x'00'", "UPDATE hands SET shapes = x''", "DELETE FROM hands"],
)
def test_damaged_features_are_made_again_from_the_originals(folder, library, damage):
    with closing(sqlite3.connect(data_folder() / "writer-library.sqlite")) as db, db:
        db.execute(damage)
    from_index = workbench.identify(folder / "2-2.inkml", folder / "index.csv")
    assert workbench.identify(folder / "2-2.inkml")[0].ranking == from_index[0].ranking


def test_a_library_of_release_0_1_opens_whole(folder, home):
    """That release enrolled three synthetic files, by the hands with seeds 1 and 2."""
    packed = Path(__file__).with_name("format-1.sqlite.gz").read_bytes()
    (home / "writer-library.sqlite").write_bytes(gzip.decompress(packed))
    library = Library(workbench.load_model())
    assert library.writers() == {"Writer B": 2, "Writer Ж": 1}
    samples = library.samples("Writer B")
    assert [each.name for each in samples] == ["two.inkml.gz", "Ж letter.inkml.gz"]
    assert all(library.read(each).startswith(b"\x1f\x8b") for each in samples)
    searches = workbench.identify([folder / "1-2.inkml", folder / "2-2.inkml"])
    assert [each.ranking.candidates[0].writer for each in searches] == ["Writer Ж", "Writer B"]


def test_a_pdf_of_picture_and_ink_that_release_0_1_enrolled_is_still_searched(home, sample):
    file = io.BytesIO()
    Image.open(sample("1-same")[0]).convert("L").save(file, "PDF", resolution=300)
    with pypdfium2.PdfDocument(file.getvalue()) as pdf:
        page, stroke = pdf[0], pypdfium2.raw.FPDFPageObj_CreateNewPath(20, 20)
        for step in range(1, 200):
            pypdfium2.raw.FPDFPath_LineTo(stroke, 20 + step / 3, 20 + 8 * np.sin(step / 9))
        pypdfium2.raw.FPDFPath_SetDrawMode(stroke, 0, True)
        pypdfium2.raw.FPDFPage_InsertObject(page, stroke)
        page.gen_content()
        pdf.save(file := io.BytesIO())
    source, library = (
        Source("signed.pdf", sha256_of(file.getvalue())),
        Library(workbench.load_model()),
    )
    (refusal,) = library.enrol([("Ann", source)], lambda _: file.getvalue()).left_out
    assert "both a picture" in refusal

    (home / "writer-library.sqlite").unlink()
    with transaction(home / "writer-library.sqlite", library_module.MIGRATIONS[:1], True) as db:
        db.execute("INSERT INTO samples VALUES (1, 'Ann', '\"signed.pdf\"', ?)", (source.sha256,))
        db.execute("INSERT INTO originals VALUES (?, ?)", (source.sha256, file.getvalue()))
    (search,) = workbench.identify(sample("1-same")[1])
    assert search.leads[0].filed_under == "Ann"
    assert "<image" in excerpt(search.leads[0].closest, library.read, library.model)


def test_a_file_that_is_itself_enrolled_is_called_so(folder, library):
    assert "enrolled under 007" in workbench.identify(folder / "1-0.inkml")[0].sentence


def test_one_word_fits_no_one(folder, library, tmp_path):
    (tmp_path / "word").write_bytes(to_inkml(write_text("the", 1, np.random.default_rng(0))))
    (search,) = workbench.identify(tmp_path / "word")
    assert search.ranking.abstention
    assert not search.ranking.fits


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("", "no files"), ("absent.png,A\n", "absent.png"), ("a.png,\n", "a.png has no writer")],
)
def test_a_faulty_gallery_is_refused(folder, tmp_path, rows, cause):
    (tmp_path / "index.csv").write_text("file,writer\n" + rows)
    with pytest.raises(InputError, match=cause):
        workbench.identify(folder / "1-2.inkml", tmp_path / "index.csv")


def test_a_real_pile_falls_into_its_writers(corpus):
    names = ["003x", "000u", "011", "003u", "007x", "007u", "absent"]
    sources = [source_at(f"a01-{name}.png", corpus / "iam") for name in names]
    found = group_files(sources, workbench.load_model())
    groups = [[source.name[4:-4] for source in group] for group in found.groups]
    assert groups == [["000u", "003u", "007u"], ["003x", "007x"], ["011"]]
    assert [source.name for source, _ in found.left_out] == ["a01-absent.png"]


def test_validation_searches_with_each_sheet_and_scores_the_labels(folder):
    def rates(owner):
        rows = [f"{seed}-{n}.inkml,{owner(seed, n)}\n" for seed in (1, 2, 3) for n in range(3)]
        (folder / "all.csv").write_text("file,writer\n" + "".join(rows))
        return validate_identification(folder / "all.csv", workbench.load_model(), lambda *_: 0)[0]

    right, shuffled = rates(lambda seed, n: seed), rates(lambda seed, n: (seed + n) % 3)
    assert (right.writers, right.searches, right.top_1, right.top_1_shapes_alone) == (3, 9, 1, 1)
    assert shuffled.top_1 == 0
