"""Exhibits, parts and writers keep their work through every change of label, side and name."""

import pytest

from core.errors import InputError
from core.words.edits import Transcript
from workbench.cases.records import (
    Divided,
    Facts,
    FactsChanged,
    Observation,
    Opinion,
    PartsMerged,
    Region,
    Restored,
    Withdrawn,
    WriterRenamed,
)


def levels(file, questioned, writer):
    return [entry.record.level for entry in file.read().opinions(questioned, writer)]


def test_opinions_follow_two_writers_who_swap_names(file, pen_file):
    file.add_exhibit(pen_file(3), "b.csv", "reference", Facts(writer="Writer B"))
    file.append(Opinion("Q1", "Writer A", 2, "why"))
    file.append(Opinion("Q1", "Writer B", -2, "why"))
    shown = len(file.read().log)
    with pytest.raises(InputError, match="already"):
        file.append(WriterRenamed("Writer A", "Writer B"))
    for old, new in ("Writer A", "Spare"), ("Writer B", "Writer A"), ("Spare", "Writer B"):
        file.append(WriterRenamed(old, new))
    assert file.read().writers == {"Writer B": ("K1",), "Writer A": ("K2",)}
    assert (levels(file, "Q1", "Writer B"), levels(file, "Q1", "Writer A")) == ([2], [-2])
    with pytest.raises(InputError, match="since this screen was drawn"):
        file.append(Opinion("Q1", "Writer A", 3, "meant for the other", basis=shown))


def test_a_new_writer_under_a_former_name_inherits_nothing(file, pen_file):
    file.append(Opinion("Q1", "Writer A", 2, "why"))
    file.append(WriterRenamed("Writer A", "Writer C"))
    file.add_exhibit(pen_file(3), "b.csv", "reference", Facts(writer="Writer A"))
    assert (levels(file, "Q1", "Writer C"), levels(file, "Q1", "Writer A")) == ([2], [])


def test_an_exhibit_changes_side_and_comes_back_with_its_work(file):
    file.edit("transcript", {"Q1": [Transcript(0, "a")]})
    file.append(FactsChanged("Q1", {"source": "a drawer"}))
    file.append(Observation("Q1", "slow"))
    file.append(Opinion("Q1", "Writer A", 2, "why"))
    assert file.reassign("Q1", "reference", "Writer B") == "K2"
    case = file.read()
    assert (case.edits("K2"), case.exhibits["K2"].facts.source) == (
        (Transcript(0, "a"),),
        "a drawer",
    )
    assert [entry.record.text for entry in case.observations("K2")] == ["slow"]
    assert file.reassign("K2", "questioned") == "Q1"
    assert levels(file, "Q1", "Writer A") == [2]


def test_a_withdrawal_is_undone_unless_the_file_has_been_added_again(file, pen_file):
    file.append(Opinion("Q1", "Writer A", 2, "why"))
    file.append(Withdrawn("K1", "a slip"))
    file.append(Restored("K1"))
    assert levels(file, "Q1", "Writer A") == [2]
    file.append(Withdrawn("K1", "a slip"))
    file.add_exhibit(pen_file(2), "k.csv", "reference", Facts(writer="Writer A"))
    with pytest.raises(InputError, match="already, as K2"):
        file.append(Restored("K1"))


def test_parts_have_sides_and_writers_of_their_own_until_they_are_merged(file):
    file.append(Opinion("Q1", "Writer A", 2, "why"))
    file.append(Divided("Q1", (Region("b", 0, (0, 0, 5, 5)),), {"b": "the date"}))
    file.append(Divided("Q1b", (Region("c", 0, (5, 5, 9, 9)),)))
    assert file.read().questioned == ["Q1a", "Q1b", "Q1c"]
    assert levels(file, "Q1a", "Writer A") == []
    assert file.reassign("Q1b", "reference", "Writer B") == "K2"
    file.append(PartsMerged("Q1c", "K2"))
    case = file.read()
    assert case.pairs == [("Q1a", "Writer A"), ("Q1a", "Writer B")]
    assert case.whole_of("K2").label == "Q1"
    assert [region.part for region in case.regions("K2", 0)] == ["a", "b", "b"]
    file.append(PartsMerged("K2", "Q1a"))
    assert file.read().pairs == [("Q1", "Writer A")] and levels(file, "Q1", "Writer A") == [2]


def test_a_part_keeps_the_machines_place_only_while_it_is_true(file):
    def contents():
        return [part.facts.content for part in file.read().parts("Q1")]

    regions = Region("b", 0, (0, 0, 5, 5)), Region("c", 0, (5, 5, 9, 9))
    file.append(Divided("Q1", regions, {"a": "line 1", "b": "line 2", "c": "line 3"}, True))
    file.append(PartsMerged("Q1c", "Q1b"))
    assert contents() == ["line 1", "line 2; line 3"]
    file.append(FactsChanged("Q1a", {"content": "the body"}))
    file.append(Divided("Q1a", (Region("a", 0, (0, 0, 2, 2)),)))
    assert contents() == ["the body", ""]
