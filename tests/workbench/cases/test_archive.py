import io
import json
import random
import struct
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from core.document import PageSetup
from core.errors import InputError
from core.exhibit import sha256_of
from core.words.edits import page_setup, word_edits
from workbench.cases import archive
from workbench.cases.archive import export_case, import_case
from workbench.cases.case import Case
from workbench.cases.findings import load_finding
from workbench.cases.log import read_chain, write_line
from workbench.cases.records import FactsChanged, Observation
from workbench.cases.store import list_cases, open_case
from workbench.cases.wording import describe
from workbench.results.finding import evidence_rows


@pytest.fixture
def move_to(monkeypatch, tmp_path):
    """Goes to another machine's data folder."""
    return lambda machine: monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / machine))


@pytest.fixture
def members(file, move_to):
    """The members of an exported case, on a machine that does not hold it."""
    with zipfile.ZipFile(io.BytesIO(export_case(file))) as packed:
        move_to("elsewhere")
        return {name: packed.read(name) for name in packed.namelist()}


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target:
        for name, data in members.items():
            target.writestr(name, data)
    return packed.getvalue()


def bring(data):
    return import_case(io.BytesIO(data), "case.zip")[0]


def refused(data, reason):
    with pytest.raises(InputError, match=reason):
        bring(data)
    assert list_cases() == []


def with_manifest(members, **changes):
    return members | {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | changes)}


def test_a_case_arrives_whole(file, members, pen_file):
    arrived = open_case(bring(zipped(members)).id)
    assert arrived.path != file.path
    assert (arrived.id, arrived.lines()) == (file.id, file.lines())
    assert arrived.attachment(arrived.read().exhibits["Q1"].sha256) == pen_file(1)


def test_the_head_can_be_checked_without_the_workbench(file, members):
    manifest, lines = json.loads(members["manifest.json"]), members["log.jsonl"].splitlines()
    assert (manifest["log_length"], manifest["log_head"]) == (3, file.read().head)
    assert sha256_of(lines[-1]) == manifest["log_head"]
    assert json.loads(lines[-1])["previous"] == sha256_of(lines[-2])


def test_a_returning_case_extends_its_old_self_and_a_diverged_one_stands_beside_it(file, move_to):
    sent = export_case(file)
    move_to("first")
    first = bring(sent)
    move_to("second")
    second = bring(sent)
    first.append(Observation("Q1", "seen on the first"))
    assert bring(export_case(first)) == bring(sent) == second
    assert second.lines() == first.lines()
    first.append(Observation("Q1", "one way"))
    second.append(Observation("Q1", "another way"))
    kept = second.lines()
    assert bring(export_case(first)).lines() == first.lines()
    assert second.lines() == kept and len(list_cases()) == 2


@pytest.mark.parametrize("path", ["../out", "files/../../out", "..\\out", "C:out", "{tmp}/out"])
def test_a_path_that_leaves_the_folder_is_refused(members, tmp_path, path):
    refused(zipped(members | {path.format(tmp=tmp_path): b"x"}), "no part of a case archive")
    assert not list(tmp_path.rglob("*out"))


def test_an_id_that_leaves_the_folder_is_refused(members):
    refused(zipped(with_manifest(members, case="../out")), "manifest")


def test_an_archive_past_the_limit_is_refused_and_never_exported(file, members, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", sum(map(len, members.values())) - 1)
    refused(zipped(members), "past the limit")
    with pytest.raises(InputError, match="past the limit"):
        export_case(file)


def test_an_understated_size_is_refused_without_unpacking_the_rest(members):
    del members["log.jsonl"]
    data = bytearray(zipped(members | {"log.jsonl": bytes(30 * 2**20)}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 1000)
    tracemalloc.start()
    refused(bytes(data), "not a whole case archive")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * 2**20


def test_an_altered_archive_is_refused(members):
    original = next(name for name in members if name.startswith("files/"))
    refused(zipped(members | {original: b"other"}), "does not match its SHA-256")
    refused(zipped({name: data for name, data in members.items() if name != original}), "whole")
    log = members["log.jsonl"]
    refused(zipped(members | {"log.jsonl": log.replace(b"q.csv", b"x.csv")}), "no longer link")
    refused(zipped(members | {"log.jsonl": b"\n".join(log.splitlines()[:-1])}), "log's end")


def test_an_altered_archive_is_refused_though_the_case_is_held(members):
    bring(zipped(members))
    original = next(name for name in members if name.startswith("files/"))
    with pytest.raises(InputError, match="does not match its SHA-256"):
        bring(zipped(members | {original: b"other"}))


def test_a_well_linked_log_that_makes_no_sense_is_refused(file, members):
    line = write_line(4, "", FactsChanged("K7", {"source": "nowhere"}), file.read().head)
    members["log.jsonl"] += line
    refused(zipped(with_manifest(members, log_length=4, log_head=sha256_of(line))), "never added")


def test_a_newer_format_is_refused(members):
    refused(zipped({"manifest.json": '{"format": 99}', "new-kind-of-member": ""}), "newer version")


def test_a_damaged_archive_is_refused_or_arrives_unchanged(file, members):
    rng, whole = random.Random(0), zipped(members)
    for _ in range(300):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            arrived = bring(bytes(data))
        except InputError:
            continue
        assert arrived.verify().head == file.read().head


def test_a_log_of_the_first_format_still_reads():
    """The file holds every kind of record and edit. It is never to be regenerated."""
    lines = Path(__file__).with_name("format-1.jsonl").read_bytes().splitlines()
    case = Case("old", read_chain(lines, sha256_of(lines[-1]), "old"), sha256_of(lines[-1]))
    assert (case.details.customer, case.writers) == ("A customer", {"Writer A": ("K1",)})
    assert page_setup(case.edits("Q1"), 0) == PageSetup((0, 0, 4, 4), ((0, 0, 4, 4),), 90, True)
    assert len(word_edits(case.edits("Q1"), 0)) == 6
    assert len({describe(case, entry) for entry in case.log}) == len(lines)


def test_a_result_of_the_first_format_still_reads():
    """The file holds made-up numbers. It is never to be regenerated."""
    finding = load_finding(Path(__file__).with_name("format-1-result.json").read_bytes())
    assert evidence_rows(finding)[0]["Statistic"] == "D = 0.250"
    assert (finding.term, finding.matches[0].closest[1].document) == ("indications", 1)
