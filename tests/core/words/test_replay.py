from dataclasses import replace

import numpy as np
import pytest

from core.analysis.page import analyse_page, replay
from core.model import load_model
from core.simulation.synthesis import write_text
from core.words.edits import Exclude, Label, Merge, Redraw, Split, Transcript
from core.words.replay import edited_words

TEXT = "Please bring the signed agreement\nto the office on Wednesday morning"


@pytest.fixture(scope="module")
def page():
    found = analyse_page(write_text(TEXT, 1, np.random.default_rng(0)), 0, load_model())
    assert len(found.words) == len(TEXT.split())
    return found


def middle(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def inks(words):
    return [word.points.tolist() for word in words]


def test_a_split_and_a_merge_undo_each_other(page):
    split = Split(0, page.words[4].box, middle(page.words[4].box))
    halves, _ = edited_words(page, [split])
    assert len(halves) == len(page.words) + 1
    assert halves[4].box[0] < halves[5].box[0]
    whole, missed = edited_words(page, [split, Merge(0, (halves[4].box, halves[5].box))])
    assert (inks(whole), missed) == (inks(page.words), ())


def test_right_to_left_halves_are_read_from_the_right(page):
    box = page.words[4].box
    halves, _ = edited_words(replace(page, right_to_left=True), [Split(0, box, middle(box))])
    assert halves[4].box[0] > halves[5].box[0]


def test_a_redrawn_word_takes_its_ink_from_the_others_and_none_is_lost(page):
    first, second = page.words[0].box, page.words[1].box
    box = first[0], min(first[1], second[1]), middle(second)[0], max(first[3], second[3])
    words, _ = edited_words(page, [Redraw(0, box)])
    assert len(words[0].points) > len(page.words[0].points)
    assert 0 < len(words[1].points) < len(page.words[1].points)
    held = np.concatenate(inks(words)).tolist()
    assert len(held) == len(set(held)) and set(held) >= set(np.concatenate(inks(page.words)))


def test_an_edit_finds_its_word_after_the_list_and_the_box_have_shifted(page):
    box = tuple(side + 3 for side in page.words[3].box)
    words, _ = edited_words(replace(page, words=page.words[1:]), [Exclude(0, (box,), "print")])
    assert [row for row, word in enumerate(words) if word.excluded] == [2]


def test_an_edit_whose_word_is_gone_is_reported_and_touches_no_other(page):
    edit = Exclude(0, (page.words[0].box,), "print")
    words, missed = edited_words(replace(page, words=page.words[1:]), [edit])
    assert missed == (edit,) and not any(word.excluded for word in words)


def test_an_excluded_word_stays_out_when_it_is_found_in_parts(page):
    box = page.words[4].box
    words, _ = edited_words(page, [Split(0, box, middle(box)), Exclude(0, (box,), "another hand")])
    assert [row for row, word in enumerate(words) if word.excluded] == [4, 5]


def replayed(page, edits):
    return replay(page, edits, load_model())[0].words


def test_a_transcript_yields_to_names_given_by_hand_before_or_after_it(page):
    before, after = (Label(0, (page.words[row].box,), "named") for row in (0, 1))
    words = replayed(page, [before, Transcript(0, TEXT), after])
    assert [word.label for word in words] == ["named", "named", *TEXT.split()[2:]]


def test_a_cleared_name_is_gone_though_a_transcript_gave_it(page):
    words = replayed(page, [Transcript(0, TEXT), Label(0, (page.words[0].box,), None)])
    assert [word.label for word in words] == [None, *TEXT.split()[1:]]


def test_no_redrawing_or_merging_brings_excluded_ink_back(page):
    short, long = page.words[2].box, page.words[3].box
    both = short[0], min(short[1], long[1]), long[2], max(short[3], long[3])
    for edit in Redraw(0, short), Redraw(0, both), Merge(0, (short, long)):
        words, _ = edited_words(page, [Exclude(0, (short,), "another hand"), edit])
        in_use = np.concatenate([word.points for word in words if not word.excluded])
        assert not np.isin(page.words[2].points, in_use).any()


def test_a_redrawn_word_keeps_its_name(page):
    box = page.words[3].box
    assert edited_words(page, [Label(0, (box,), "named"), Redraw(0, box)])[0][3].label == "named"


def test_a_transcript_passes_over_excluded_words(page):
    left_out = Exclude(0, (page.words[0].box,), "print")
    words = replayed(page, [Transcript(0, TEXT.removeprefix("Please")), left_out])
    assert [word.label for word in words] == [None, *TEXT.split()[1:]]


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("signed ", "")])
def test_a_crossed_out_word_may_be_in_the_transcript_or_not(page, text):
    words = replayed(page, [Transcript(0, text), Exclude(0, (page.words[3].box,), "crossed out")])
    assert [word.label or "signed" for word in words] == TEXT.split()


def test_the_edited_page_is_described_again(page):
    merged, _ = replay(page, [Merge(0, (page.words[0].box, page.words[1].box))], load_model())
    assert len(merged.description.amount) == len(merged.words) == len(page.words) - 1
