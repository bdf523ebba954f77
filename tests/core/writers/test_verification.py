import string

import numpy as np
import pytest

from core.errors import InputError
from core.evaluation.challenges import rotations, validate_challenges
from core.evaluation.takes import read_takes
from core.exhibit import Stroke
from core.ink.strokes import bounds, moved
from core.simulation.responses import compose
from core.simulation.synthesis import write_text, write_words
from core.writers.alignment import align, split_spaced, synthesise
from core.writers.challenge import THRESHOLDS, boost, challenge_of, generate
from core.writers.enrolment import MOST_POWER, PowerTable, Roster, power_table
from core.writers.primitives import describe, distances
from core.writers.verification import REPLAYED, UNLIKE, WRONG_TEXT, verify

LETTERS = list(string.ascii_lowercase)
WORDS = ["quick", "brown", "jumps", "lazy", "dwarf", "sphinx", "glove", "maybe"]
TEXT = "lazy foxes grab quick jugs"


def one_take(hand, seed, items=LETTERS):
    written = write_words(" ".join(items), hand, np.random.default_rng([hand, seed]))
    return dict(zip(items, written, strict=True))


def enrolment(hand, items=LETTERS):
    takes = [one_take(hand, seed, items) for seed in range(4)]
    return {item: [take[item] for take in takes] for item in items}


def response(text, hand, seed=9):
    return compose(text.split(), one_take(hand, seed), np.random.default_rng(seed))


@pytest.fixture(scope="module")
def roster():
    return Roster({f"Writer {hand}": enrolment(hand) for hand in range(5)})


@pytest.fixture(scope="module")
def table(roster):
    return power_table(roster, "Writer 0")


@pytest.fixture(scope="module")
def asked(table):
    return challenge_of(table, "Writer 0", TEXT)


@pytest.mark.parametrize("kind", ["dtw", "curvature"])
def test_distance_ignores_size_place_tempo_and_force(kind):
    takes = list(one_take(1, 0).values())
    changed = [
        tuple(Stroke(s.xy * 3 + 500, s.t * 2 + 7, s.pressure * 900) for s in take) for take in takes
    ]
    found = distances(describe(takes), describe(changed), kind)
    assert np.diag(found).max() < 0.01
    assert found[~np.eye(26, dtype=bool)].min() > 0.02
    assert np.allclose(found, found.T, atol=0.01)


@pytest.mark.parametrize("kind", ["dtw", "curvature"])
def test_the_writer_is_accepted_and_others_are_not(roster, kind):
    roster = Roster(roster.enrolments, kind)
    asked = challenge_of(power_table(roster, "Writer 0"), "Writer 0", TEXT)
    assert verify(asked, response(TEXT, 0), roster).accepted
    for impostor in (1, 2, 77):
        assert verify(asked, response(TEXT, impostor), roster).reason == UNLIKE


def test_a_writer_who_is_enrolled_alone_is_told_from_a_stranger(roster):
    alone = Roster({"Writer 0": roster.enrolments["Writer 0"]})
    asked = generate(power_table(alone, "Writer 0"), "Writer 0", np.random.default_rng(0))
    assert verify(asked, response(asked.text, 0), alone).accepted
    assert not verify(asked, response(asked.text, 77), alone).accepted


def test_without_the_whole_alphabet_a_challenge_lists_enough_letters():
    roster = Roster({"Writer 0": enrolment(0, LETTERS[:22])})
    asked = generate(power_table(roster, "Writer 0"), "Writer 0", np.random.default_rng(0))
    assert len(set(asked.text.split())) == 20
    assert verify(asked, response(asked.text, 0), roster).accepted


def test_whole_words_can_be_the_primitives():
    roster = Roster({f"Writer {hand}": enrolment(hand, WORDS) for hand in range(3)})
    rng = np.random.default_rng(0)
    asked = generate(power_table(roster, "Writer 1"), "Writer 1", rng)
    assert set(asked.primitives) <= set(WORDS)
    assert verify(asked, write_text(asked.text, 1, rng).strokes, roster).accepted
    assert not verify(asked, write_text(asked.text, 77, rng).strokes, roster).accepted


@pytest.mark.parametrize(
    "written",
    ["lazy foxes chew quick jugs", "lazy foxes grab quick", "foxes lazy grab quick jugs", "l"],
)
def test_the_wrong_text_is_rejected(roster, asked, written):
    assert verify(asked, response(written, 0), roster).reason in (WRONG_TEXT, UNLIKE)


def test_replays_are_rejected(roster, asked):
    assert verify(asked, response(TEXT, 0, seed=2), roster).reason == REPLAYED  # enrolled
    earlier = {letter: [take] for letter, take in one_take(0, 9).items()}
    assert verify(asked, response(TEXT, 0), roster, earlier).reason == REPLAYED
    assert verify(asked, response(TEXT, 0, seed=10), roster, earlier).accepted


def test_dots_and_scribble_are_rejected_without_a_fault(roster, asked):
    rng = np.random.default_rng(0)
    for _ in range(25):
        sizes = rng.choice([1, 1, 2, 40], rng.choice([0, 1, 2, 30, 200]))
        spread = rng.choice([0, 1, 1e4])
        strokes = [Stroke(spread * rng.normal(size=(n, 2)), np.zeros(n)) for n in sizes]
        assert not verify(asked, strokes, roster).accepted


def test_twenty_challenges_differ_and_are_short(table):
    rng = np.random.default_rng(0)
    texts = {generate(table, "Writer 0", rng).text for _ in range(20)}
    assert len(texts) == 20
    assert max(map(len, texts)) <= 30
    first = generate(table, "Writer 0", np.random.default_rng(1)).text
    assert generate(table, "Writer 0", np.random.default_rng(1), {first}).text != first


def test_power_is_capped_and_is_low_against_a_twin(roster):
    twin = {letter: [one_take(0, seed)[letter] for seed in (5, 6, 7)] for letter in LETTERS}
    table = power_table(Roster({**roster.enrolments, "Twin": twin}), "Writer 0")
    power = dict(zip(table.rivals, table.power.mean(axis=0), strict=True))
    assert power["Twin"] < 0.2 < 0.6 < power["Writer 1"]
    assert table.power.max() == MOST_POWER


def test_boosting_turns_to_the_rival_whom_earlier_picks_miss():
    # Of nine rivals, b separates more than c does, but only c separates the one that a misses.
    separated = np.array([[1] * 8 + [0], [1] * 7 + [0] * 2, [0] * 3 + [1] * 6], float)
    scores = separated[..., None].repeat(4, axis=2)
    table = PowerTable(list("abc"), list("123456789"), np.zeros(3), np.zeros((3, 4)), scores)
    assert list(boost(table, range(3), THRESHOLDS)[0]) == [0, 2, 1]


def test_alignment_finds_the_letters_without_their_boundaries():
    letters = TEXT.replace(" ", "")
    model = synthesise([one_take(3, 0)[letter] for letter in letters])
    true = one_take(3, 9)
    found = align(response(TEXT, 3), model, len(letters))
    assert [sum(len(s.xy) for s in take) for take in found] == [
        sum(len(s.xy) for s in true[letter]) for letter in letters
    ]


def test_alignment_follows_late_dots_and_a_second_line():
    alphabet, strokes = one_take(3, 9), []
    for line, word in enumerate(["inkwells", "ivory"]):
        stem, dot, *rest = compose([word], alphabet, np.random.default_rng(0))
        strokes += moved([stem, *rest, dot], np.array([0, 600 * line]))
    found = align(strokes, synthesise([one_take(3, 0)[c] for c in "inkwellsivory"]), 13)
    assert [len(take) for take in found] == [len(alphabet[c]) for c in "inkwellsivory"]


def test_alignment_cuts_inside_a_stroke_that_joins_letters():
    joined = write_text("mum", 0, np.random.default_rng(1)).strokes
    assert len(joined) < 3
    found = align(joined, synthesise([one_take(0, 0)[letter] for letter in "mum"]), 3)
    m, u, last = (np.subtract(*bounds(take)[::-1])[0] for take in found)
    assert 0.4 * m < u < m
    assert last == pytest.approx(m, rel=0.35)


def test_spaced_items_are_split_and_a_wrong_count_is_refused():
    take = one_take(4, 0)
    strokes = [stroke for letter in take.values() for stroke in letter]
    assert split_spaced(strokes, 26) == list(take.values())
    for count in (20, 500):
        with pytest.raises(InputError, match=str(count)):
            split_spaced(strokes, count)


def test_validation_never_enrols_a_held_out_take_and_keeps_strangers():
    takes = {f"Writer {hand}": enrolment(hand, WORDS) for hand in range(5)}
    for enrolled, held in rotations(takes):
        assert len(held.keys() - enrolled.keys()) == 1
        for writer, own in enrolled.items():
            assert all(held[writer][word] not in own[word] for word in WORDS)
    with pytest.raises(InputError, match="at least 5 writers"):
        validate_challenges({"Writer 0": takes["Writer 0"]})


def test_error_rates_on_real_characters(corpus):
    takes = read_takes(corpus / "characters" / "index.csv")
    rates = validate_challenges({writer: takes[writer] for writer in sorted(takes)[1:16:2]})
    assert rates.far <= 0.02
    assert rates.frr <= 0.02
    assert rates.longest_challenge <= 30
