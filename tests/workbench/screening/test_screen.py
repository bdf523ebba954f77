"""`workbench screen`, on the synthetic sample cases and on real pages."""

import csv
import io
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest

import sample_cases
import workbench
from core.errors import InputError
from workbench.documents.sources import sources_in
from workbench.results.finding import finding_json
from workbench.screening import export, request, run, word_tests
from workbench.screening.batch import list_batches
from workbench.screening.queue import stored_queue
from workbench.storage import cache

SAMPLES = Path(sample_cases.__file__).parent
QUESTIONED = SAMPLES / "1-same-writer/questioned.png"
REFERENCE = SAMPLES / "1-same-writer/reference-1.inkml.gz"
OTHER = SAMPLES / "2-different-writers/reference-1.inkml.gz"
FEW_WORDS = SAMPLES / "4-too-little-writing/questioned.png"
PEN_FILES = sorted(SAMPLES.glob("[123]-*/*.inkml.gz"))


def pair_list(folder, pairs):
    with (folder / "pairs.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("questioned", "reference"), *pairs])
    return folder / "pairs.csv"


def read_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def as_csv(queue):
    return b"".join(export.csv_chunks(queue))


def command(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)], cwd=SAMPLES.parent, **options
    )


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def saved_tests():
    batches = list_batches(workbench.load_model())
    return batches[0].revision().tests if batches else 0


@pytest.fixture(scope="module")
def many_pairs(tmp_path_factory):
    """A pair list, and its results from one uninterrupted run in this process."""
    pairs = [(a, b) for a in PEN_FILES[:3] for b in PEN_FILES[3:]]
    path = pair_list(tmp_path_factory.mktemp("pairs"), pairs)
    return path, as_csv(workbench.screen(path, word_tests="all", cores=1))


def test_full_gives_the_numbers_of_compare(tmp_path, run_workbench):
    pairs = [(QUESTIONED, OTHER), (QUESTIONED, REFERENCE), (FEW_WORDS, REFERENCE)]
    out = tmp_path / "out.csv"
    done = run_workbench("screen", pair_list(tmp_path, pairs), "--out", out, "--full")
    assert done.returncode == 0, done.stderr

    for row, (questioned, reference) in zip(read_csv(out.read_bytes()), pairs, strict=True):
        finding = workbench.compare(questioned, reference).finding
        assert (row["questioned"], row["reference"]) == (str(questioned), str(reference))
        assert (int(row["level"]), row["decision"]) == (finding.level, finding.decision)
        numbers = [row[name] for name in ("log10_lr", "ks_log10_lr", "kl_log10_lr")]
        expected = [finding.log10_lr, finding.ks.log10_lr, finding.kl.log10_lr]
        assert [float(cell) if cell else None for cell in numbers] == pytest.approx(expected)
        assert row["at_bound"] == (finding_json(finding)["at_bound"] or "")


@pytest.mark.parametrize("word_tests", ["none", "all"])
def test_the_queue_shows_a_bound_a_limit_and_an_abstention_as_such(tmp_path, word_tests):
    pairs = [(QUESTIONED, REFERENCE), (FEW_WORDS, OTHER)]
    queue = workbench.screen(pair_list(tmp_path, pairs), word_tests=word_tests, cores=1)
    row = next(queue.rows())._replace(log10_lr=3.25, level=2, at_bound="at least")
    assert list(export.result_cells(row, False).values()) == [
        "at least +3.25",
        "probable (+2), limited",
    ]
    weighed, abstained = export.table(queue, np.arange(2))
    assert (abstained["log₁₀ LR"], abstained["Scale"]) == ("–", "no result")
    assert "(+" in weighed["Scale"]


def test_word_tests_run_on_the_referred_and_the_note_says_where_they_did_not(tmp_path, corpus):
    asked, same, other = (corpus / f"iam/a01-{name}.png" for name in ("000u", "003u", "003x"))
    path = pair_list(tmp_path, [(asked, other), (asked, same)])
    other, same = workbench.screen(path).rows()
    assert (same.decision, same.rank, same.note) == ("refer", 1, "")
    assert same.ks_log10_lr is not None
    assert (other.decision, other.rank, other.ks_log10_lr) == ("set_aside", 2, None)
    assert "Style evidence only" in other.note


def test_a_higher_miss_rate_never_refers_more(tmp_path, corpus):
    files = sorted(corpus.glob("arabic/*.png"))[:4]
    path = pair_list(tmp_path, [(a, b) for a in files for b in files if a < b])
    rates = 0, 0.01, 0.1, 0.9
    queues = [workbench.screen(path, miss_rate=rate, word_tests="none") for rate in rates]
    for fewer, more in zip(queues[1:], queues, strict=False):
        assert (fewer.refer <= more.refer).all()
    assert queues[0].refer.all()
    assert not queues[-1].refer.all()


def test_files_that_cannot_be_read_are_referred_with_their_reason(tmp_path):
    (tmp_path / "cut.png").write_bytes(QUESTIONED.read_bytes()[:999])
    shutil.copy(tmp_path / "cut.png", tmp_path / "cut again.png")
    (tmp_path / "empty.pdf").touch()
    names = ["cut.png", "cut again.png", "empty.pdf", "absent.png", ""]
    queue = workbench.screen(pair_list(tmp_path, [(name, REFERENCE) for name in names]))

    rows = read_csv(as_csv(queue))
    assert [row["questioned"] for row in rows] == names
    for row in rows:
        assert (row["decision"], row["level"], row["log10_lr"]) == ("refer", "0", "")
        assert (row["questioned"] or "No file is named") in row["note"]


def test_two_folders_give_every_pair_and_names_stay_text(tmp_path, monkeypatch, pdf_text):
    left, right = tmp_path / "=left", tmp_path / "right" / "below"
    left.mkdir()
    right.mkdir(parents=True)
    shutil.copy(QUESTIONED, left / "Ж, #let *x* \N{GRINNING FACE}.PNG")
    (left / ".DS_Store").touch()
    (left / "notes.docx").write_bytes(b"PK\3\4")
    shutil.copy(REFERENCE, right / "same")
    shutil.copy(OTHER, right / "other")
    monkeypatch.chdir(tmp_path)
    queue = workbench.screen("=left", "right", word_tests="none")

    rows = read_csv(as_csv(queue))
    assert [row["rank"] for row in rows] == ["1", "2", "3", "4"]
    assert len({(row["questioned"], row["reference"]) for row in rows}) == 4
    assert rows[0]["questioned"] == "'" + str(Path("=left", "Ж, #let *x* \N{GRINNING FACE}.PNG"))
    assert rows[0]["reference"] == str(Path("right", "below", "same"))

    pdf = export.summary_pdf(list_batches(workbench.load_model())[0], queue)
    text = pdf_text(pdf)
    assert f"Referred {queue.refer.sum()} of 4 pairs" in text
    assert "#let *x*" in text
    assert "notes.docx" in text


def test_a_file_changed_after_listing_is_not_passed_off_as_the_listed_one(tmp_path):
    cache.clear_memory()
    shutil.copy(QUESTIONED, tmp_path / "q.png")
    batch = run.batch_of_paths(
        pair_list(tmp_path, [("q.png", OTHER)]), None, workbench.load_model()
    )
    shutil.copy(FEW_WORDS, tmp_path / "q.png")
    (row,) = run.run_batch(batch, 0.01, "all").rows()
    assert row.decision == "refer"
    assert "has changed" in row.note

    shutil.copy(QUESTIONED, tmp_path / "q.png")
    (row,) = run.run_batch(batch, 0.01, "all").rows()
    assert row.log10_lr == pytest.approx(workbench.compare(QUESTIONED, OTHER).finding.log10_lr)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a,b\n1,2\n", [], "questioned and reference"),
        ("questioned,reference\n", [], "no pairs"),
        ("questioned,reference\na,b\n", ["--miss-rate", "5"], "0.01 is 1%"),
        ("questioned,reference\na,b\n", ["--full", "--style-only"], "opposite"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(tmp_path, run_workbench, text, options, cause):
    (tmp_path / "pairs.csv").write_text(text)
    done = run_workbench("screen", tmp_path / "pairs.csv", "--out", tmp_path / "out.csv", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
def test_linked_folders_are_followed_once(tmp_path):
    for name in "pile", "elsewhere":
        (tmp_path / name).mkdir()
        (tmp_path / name / "page.png").touch()
    (tmp_path / "pile/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "pile")
    names = [source.name for source in sources_in(tmp_path / "pile", Path())]
    assert names == ["link/page.png", "page.png"]


def test_system_folders_and_files_are_skipped(tmp_path):
    skipped = (
        "$RECYCLE.BIN/S-1-5/$R1.png",
        "System Volume Information/a",
        "lost+found/a",
        "~$a.docx",
    )
    for name in (*skipped, "@eaDir/a.png", "._a.png", "recycled/a.png", "found/$5.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    names = [Path(source.name).as_posix() for source in sources_in(tmp_path, Path())]
    assert names == ["found/$5.png", "recycled/a.png"]


def test_duplicates_are_pointed_out(tmp_path, run_workbench, pdf_text):
    left, right, out, summary = (tmp_path / name for name in ("q", "r", "out.csv", "out.pdf"))
    for folder, name, original in (
        (left, "a", REFERENCE),
        (right, "b", OTHER),
        (right, "b - Copy", OTHER),
        (right, "c", PEN_FILES[1]),
    ):
        folder.mkdir(exist_ok=True)
        shutil.copy(original, folder / name)
    done = run_workbench("screen", left, right, "--out", out, "--summary", summary, "--style-only")
    assert f"{right / 'b'} and {right / 'b - Copy'} are identical" in done.stderr
    rows = {Path(row["reference"]).name: row for row in read_csv(out.read_bytes())}
    repeats = {name: row["repeats_rank"] for name, row in rows.items()}
    assert repeats == {"b": "", "b - Copy": rows["b"]["rank"], "c": ""}
    assert "Duplicate files" in pdf_text(summary.read_bytes())
    assert not workbench.screen(left, left, word_tests="none").request.duplicates


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode_is_screened_and_stored(tmp_path):
    (tmp_path / "caf\udce9.png").write_bytes(b"torn")
    workbench.screen(tmp_path, tmp_path, name="caf\udce9")
    (batch,) = list_batches(workbench.load_model())
    queue = stored_queue(batch, 0.01)
    assert "caf\udce9.png" in queue.problems[0]
    assert len(read_csv(as_csv(queue))) == 1
    assert export.summary_pdf(batch, queue).startswith(b"%PDF")


def test_too_many_pairs_are_refused():
    with pytest.raises(InputError, match="several parts"):
        request.each_with_each([None] * 4000, [None] * 4000)


def test_a_newer_format_is_refused_untouched(tmp_path):
    path = pair_list(tmp_path, [("a", "b")])
    workbench.screen(path)
    file = list_batches(workbench.load_model())[0].folder / "screening.sqlite"
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    with pytest.raises(InputError, match="newer version"):
        workbench.screen(path)
    assert file.read_bytes() == before


def test_a_killed_batch_resumes_without_redoing_or_losing_work(many_pairs, tmp_path, monkeypatch):
    path, expected = many_pairs
    out = tmp_path / "out.csv"
    arguments = "workbench", "screen", path, "--out", out, "--full", "--cores", 2
    with command(*arguments, stdout=subprocess.PIPE) as process:
        wait_until(lambda: saved_tests() >= 2)
        process.kill()
        process.communicate(timeout=60)  # returns only when the worker processes have gone too
    saved, pairs = saved_tests(), len(read_csv(expected))
    assert saved < pairs
    assert len(read_csv(out.read_bytes())) == pairs

    compared, compare = [], word_tests.compare
    monkeypatch.setattr(
        word_tests, "compare", lambda *a, **k: compared.append(1) or compare(*a, **k)
    )
    monkeypatch.setattr("workbench.documents.hands.analyse", None)
    monkeypatch.setattr("workbench.documents.analysis.analyse_page", None)
    cache.clear_memory()
    assert as_csv(workbench.screen(path, word_tests="all", cores=1)) == expected
    assert len(compared) == pairs - saved


def test_a_dask_cluster_that_loses_a_worker_gives_the_local_results(many_pairs, tmp_path, home):
    distributed = pytest.importorskip("distributed")
    path, expected = many_pairs
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, out = f"tcp://127.0.0.1:{port}", tmp_path / "out.csv"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

    with ExitStack() as running:

        def start(*arguments):
            process = running.enter_context(command(*arguments, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        start("dask", "scheduler", "--port", port, *local)
        workers = [
            start("dask", "worker", address, "--nthreads", 1, "--no-nanny", *local)
            for _ in range(2)
        ]
        client = running.enter_context(distributed.Client(address, timeout=300))
        client.wait_for_workers(2, timeout=300)
        screening = start(
            "workbench", "screen", path, "--out", out, "--full", "--scheduler", address
        )
        wait_until(lambda: saved_tests() >= 2 or screening.poll() is not None)
        workers[0].kill()
        assert saved_tests() < len(read_csv(expected))
        assert screening.wait(600) == 0
        assert len(client.nthreads()) == 1
    assert out.read_bytes() == expected


def test_screening_loads_none_of_the_libraries_that_are_slow_to_start():
    script = "import sys, workbench.screening.export; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "workbench.screening.export" in loaded.split()
    assert not {"scipy.ndimage", "sklearn", "pandas", "plotly"} & set(loaded.split())
