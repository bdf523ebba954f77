"""Synthetic writing, sent to Chromium as stylus, finger and mouse events."""

import re
import time

import cv2
import numpy as np
import pytest

from core.ink.strokes import bounds, moved
from core.model import load_model
from core.read import read_exhibit
from core.simulation.pages import as_scan
from core.simulation.responses import compose
from core.simulation.synthesis import write_text, write_words
from core.words.edits import Transcript
from workbench.cases.bench import Bench
from workbench.cases.records import Details
from workbench.cases.store import create_case
from workbench.collection import sitting as collect
from workbench.collection.pen_input import PAD_WIDTH
from workbench.verification import enrolments

expect = pytest.importorskip("playwright.sync_api").expect

TEXT = "Leave the money under the old bridge on Friday night"
HAND = 4


class Pad:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.device = self.page.context.new_cdp_session(self.page)
        self.surface = self.page.get_by_role("img", name="Pen pad")
        self.ink = self.surface.locator(".ink")
        self.clock = time.time()
        self.prompt = self.page.locator(".prompt")

    def on_screen(self, xy):
        self.surface.scroll_into_view_if_needed()
        box = self.surface.bounding_box()
        return np.asarray(xy) * box["width"] / PAD_WIDTH + [box["x"], box["y"]]

    def write(self, strokes, every=3):
        """Strokes in pad units. Chromium takes a frame over each event, so some are skipped."""
        zero, across = self.on_screen([[0, 0], [1, 1]])
        started = time.time() - strokes[0].t[0]
        for stroke in strokes:
            rows = [*range(0, len(stroke.xy) - 1, every), -1]
            kinds = ["mousePressed", *["mouseMoved"] * (len(rows) - 1), "mouseReleased"]
            for kind, row in zip(kinds, [*rows, -1], strict=True):
                x, y = zero + stroke.xy[row] * (across - zero)
                event = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen"}
                event |= {"force": stroke.pressure[row], "tiltX": 25, "tiltY": -10}
                event |= {"buttons": int(kind != "mouseReleased")}
                self.device.send(
                    "Input.dispatchMouseEvent", event | {"timestamp": started + stroke.t[row]}
                )

    def pen(self, kind, xy, buttons, force, button="left"):
        event = dict(zip("xy", self.on_screen(xy), strict=True)) | {"pointerType": "pen"}
        event |= {"type": kind, "button": button, "buttons": buttons, "force": force}
        self.device.send("Input.dispatchMouseEvent", event)

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=3)
        self.page.mouse.up()

    def lines(self):
        """Each stroke's first and last point, to the nearest ten units."""
        paths = self.ink.evaluate_all("lines => lines.map(line => line.getAttribute('d'))")
        points = [np.array(re.findall(r"[-\d.]+", path), float).round(-1) for path in paths]
        return [(*line[:2].tolist(), *line[-2:].tolist()) for line in points]

    def touch(self, kind, *points, after=0.05):
        """Each point is an id, a place on the pad and a radius. `after` is in seconds."""
        self.clock += after
        touches = [
            {"id": name, "radiusX": radius, "radiusY": radius}
            | dict(zip("xy", self.on_screen(xy), strict=True))
            for name, xy, radius in points
        ]
        event = {"type": kind, "touchPoints": touches, "timestamp": self.clock}
        self.device.send("Input.dispatchTouchEvent", event)

    def finish(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()
        self.tab.settle()


def fitted(strokes, scale=None):
    low, high = bounds(strokes)
    scale = scale or min(0.3, 1100 / (high - low)[0])
    small = [
        type(s)((s.xy - [low[0], (low[1] + high[1]) / 2]) * scale, s.t, s.pressure) for s in strokes
    ]
    return moved(small, np.array([40, 170]))


def start_sitting(tab, case_id, rounds):
    tab.visit("collect", case_id)
    expect(tab.main.locator("img")).to_have_count(0)
    tab.main.get_by_text("Show the questioned writing").click()
    expect(tab.main.locator("img")).to_have_count(1)
    tab.page.get_by_role("spinbutton", name="Rounds").fill(str(rounds))
    for label, text in (("Whose writing", "Writer A"), ("PIN", "2468"), ("PIN again", "2468")):
        tab.page.get_by_label(label, exact=True).fill(text)
    tab.settle()
    tab.click("Lock and start")


def enter_pin(tab, pin):
    if not tab.page.get_by_label("PIN", exact=True).is_visible():
        tab.click("Examiner")
    tab.page.get_by_label("PIN", exact=True).fill(pin)
    tab.click("End the sitting")


def test_collect_a_reference_under_lock_and_compare_it_with_a_scan(app, new_tab):
    file = create_case(Details("Secret title"))
    rng = np.random.default_rng(0)
    scan = as_scan(write_text(TEXT, HAND, rng, width_mm=120), rng)
    file.add_exhibit(cv2.imencode(".png", scan.grey)[1].tobytes(), "note.png", "questioned")
    file.edit("Transcript", {"Q1": [Transcript(0, TEXT)]})
    idle = new_tab()
    idle.visit("exhibits", file.id)
    expect(idle.main).to_contain_text("Secret title")
    tab = new_tab()
    start_sitting(tab, file.id, 2)

    expect(idle.page.get_by_role("img", name="Pen pad")).to_be_visible()
    idle.visit("case_file", file.id)
    expect(idle.page.get_by_role("img", name="Pen pad")).to_be_visible()
    expect(idle.page.locator("body")).not_to_contain_text(re.compile("Secret|Case file|not found"))
    idle.page.close()

    pad = Pad(tab)
    for number in range(4):
        expect(tab.main).to_contain_text(f"Line {number + 1} of 4")
        pad.write(fitted(write_text(pad.prompt.inner_text(), HAND, rng).strokes, 0.17), every=4)
        pad.finish("Next")
        if number == 0:
            expect(tab.main).to_contain_text("Line 2 of 4")
            app.restart()
            tab.visit()
    expect(tab.main).to_contain_text("That was the last line.")
    enter_pin(tab, "1111")
    expect(tab.page.get_by_text("That is not the PIN.")).to_be_visible()
    enter_pin(tab, "2468")
    expect(tab.main).to_contain_text("Saved 4 of 4 lines as K1, K2.")

    held = file.read().exhibits["K1"]
    data = file.attachment(held.sha256)
    assert "stylus" in held.facts.source
    assert b" 25 -10," in data
    stroke = read_exhibit(data, "K1").pages[0].strokes[0]
    assert np.diff(stroke.t)[0] == pytest.approx(0.04, abs=0.002)
    assert np.ptp(stroke.pressure) > 0.1

    tab.click("Compare")
    tab.click("Run the comparison")
    tab.main.get_by_text("Kolmogorov").first.wait_for()
    assert [run.record.references for run in file.read().runs("Q1", "Writer A")] == [("K1", "K2")]
    words = Bench.of(file, load_model()).page("K1", 0).words
    assert [word.label for word in words] == TEXT.split()


@pytest.fixture
def file():
    return create_case(Details("A case"))


@pytest.fixture
def pad(tab, file):
    """A sitting of three lines, at its first."""
    collect.start(file, "Writer A", "one", 3, "2468")
    tab.visit()
    expect(tab.main).to_contain_text("Line 1 of 3")
    return Pad(tab)


def strokes_in(file):
    held = file.read().exhibits.values()
    return [len(read_exhibit(file.attachment(k.sha256), "").pages[0].strokes) for k in held]


def test_the_line_on_the_pad_outlasts_a_reload_and_an_early_pin(tab, pad, file, new_tab):
    for x in (100, 200, 300):
        pad.drag((x, 100), (x + 50, 200))
    pad.finish("Undo")
    tab.reload()
    expect(pad.ink).to_have_count(2)
    assert pad.lines() == [(100, 100, 150, 200), (200, 100, 250, 200)]
    pad.finish("Next")
    expect(pad.ink).to_have_count(0)
    pad.drag((100, 100), (150, 200))
    tab.settle()
    examiner = new_tab()
    examiner.visit()
    enter_pin(examiner, "2468")
    expect(examiner.main).to_contain_text("Saved 2 of 3 lines as K1, K2. Left on the pad")
    assert strokes_in(file) == [2, 1]


def test_a_sitting_without_writing_claims_none(tab, pad, file):
    pad.drag((100, 100), (150, 200))
    pad.finish("Clear")
    enter_pin(tab, "2468")
    expect(tab.main).to_contain_text("Nothing was written")
    assert strokes_in(file) == []


def test_the_last_line_can_be_completed_or_written_again(tab, pad, file):
    for line in (2, 3):
        pad.drag((100, 100), (150, 200))
        pad.page.get_by_role("button", name="Next", exact=True).dblclick()
        expect(tab.main).to_contain_text(f"Line {line} of 3")
        tab.settle()
    pad.drag((500, 100), (550, 200))
    tab.click("Go back to line 2")
    expect(tab.main).to_contain_text("Line 2 of 3")
    expect(tab.main).not_to_contain_text("Go back")
    assert pad.lines() == [(100, 100, 150, 200)]
    pad.finish("Clear")
    for x in (200, 300):
        pad.drag((x, 100), (x + 50, 200))
    pad.finish("Next")
    expect(tab.main).to_contain_text("Line 3 of 3")
    assert pad.lines() == [(500, 100, 550, 200)]
    pad.finish("Next")
    tab.click("Go back to line 3")
    pad.finish("Next")
    enter_pin(tab, "2468")
    expect(tab.main).to_contain_text("Saved 3 of 3 lines")
    assert strokes_in(file) == [1, 2, 1]


def test_a_held_barrel_button_leaves_no_ink_in_the_air(pad):
    tip, barrel = 1, 2
    pad.pen("mousePressed", (100, 100), tip, 0.5)
    pad.pen("mousePressed", (150, 150), tip | barrel, 0.5, "right")
    pad.pen("mouseReleased", (200, 200), barrel, 0)
    pad.pen("mouseMoved", (400, 250), barrel, 0, "right")
    pad.pen("mousePressed", (500, 100), tip | barrel, 0.5)
    pad.pen("mouseReleased", (550, 150), tip, 0.5, "right")
    pad.pen("mouseReleased", (600, 200), 0, 0)
    pad.pen("mousePressed", (700, 100), tip, 0)  # as some report their button, in the air
    pad.pen("mouseMoved", (800, 200), tip, 0)
    pad.pen("mouseReleased", (800, 200), 0, 0)
    assert pad.lines() == [(100, 100, 200, 200), (500, 100, 600, 200)]


def test_a_stroke_ends_where_the_pen_was_lifted(pad):
    pad.pen("mousePressed", (100, 100), 1, 0.5)
    pad.pen("mouseReleased", (200, 200), 0, 0)
    assert pad.lines() == [(100, 100, 200, 200)]


def test_a_hand_that_slides_does_not_beat_the_finger(pad):
    pad.touch("touchStart", (1, (800, 250), 4))
    hand = 1, (860, 250), 4
    pad.touch("touchMove", hand, after=2)
    pad.touch("touchStart", hand, (2, (100, 100), 4))
    pad.touch("touchMove", hand, (2, (100, 130), 4))
    pad.touch("touchEnd")
    pad.touch("touchStart", hand)
    pad.touch("touchEnd", after=2)
    pad.touch("touchStart", (1, (200, 100), 4))
    pad.touch("touchMove", (1, (200, 150), 4))
    pad.touch("touchStart", (1, (200, 150), 4), (2, (800, 250), 15))
    pad.touch("touchMove", (1, (200, 200), 4), (2, (600, 250), 15))
    pad.touch("touchEnd")
    assert pad.lines() == [(100, 100, 100, 130), (200, 100, 200, 200)]


def test_a_stray_touch_does_not_block_the_mouse_nor_the_mouse_wipe_a_finger(tab, pad):
    pad.touch("touchStart", (1, (800, 250), 4))
    pad.touch("touchEnd")
    expect(pad.ink).to_have_count(1)
    pad.drag((100, 100), (150, 200))
    assert pad.lines() == [(100, 100, 150, 200)]
    pad.finish("Clear")
    pad.touch("touchStart", (1, (300, 100), 4))
    pad.touch("touchMove", (1, (300, 200), 4))
    pad.touch("touchEnd")
    pad.drag((100, 100), (150, 200))
    expect(tab.page.get_by_text("This was begun with a finger")).to_be_visible()
    assert pad.lines() == [(300, 100, 300, 200)]


def test_a_resting_hand_leaves_no_ink_and_coalesced_samples_are_kept(tab, pad):
    palm, knuckle = (1, (900, 250), 60), (2, (800, 250), 4)
    pad.touch("touchStart", palm)
    pad.touch("touchStart", palm, knuckle)
    pad.touch("touchStart", palm, knuckle, (3, (100, 100), 4))
    pad.touch("touchMove", palm, knuckle, (3, (200, 180), 4))
    pad.touch("touchEnd")
    expect(pad.ink).to_have_count(1)
    expect(pad.ink).to_have_attribute("d", re.compile(r"^M(100|99)\."))

    word = fitted(write_text("one", HAND, np.random.default_rng(0)).strokes)
    pad.write(word)
    pad.touch("touchStart", knuckle)
    pad.touch("touchEnd")
    expect(pad.ink).to_have_count(len(word))
    pad.finish("Clear")
    tab.page.mouse.move(*pad.on_screen([100, 100]))
    tab.page.mouse.down()
    pad.surface.evaluate(
        """pad => {
            const move = (at) => new PointerEvent("pointermove", {pointerId: 1, buttons: 1, ...at});
            const coalescedEvents = [1, 2, 3].map(i => move({clientX: 200 * i, clientY: 300}));
            pad.dispatchEvent(move({coalescedEvents}));
        }"""
    )
    tab.page.mouse.up()
    expect(pad.ink).to_have_attribute("d", re.compile(r"L(\S+ ){9}\S+$"))  # and both ends
    pad.finish("Next")
    expect(tab.main).to_contain_text("Line 2 of 3")
    enter_pin(tab, "2468")
    tab.go("Exhibits")
    expect(tab.main).to_contain_text("K1")


def test_enrol_challenge_and_verify(tab):
    pad, rng = Pad(tab), np.random.default_rng(0)

    def letters(hand):
        written = write_words(enrolments.ALPHABET, hand, rng)
        return dict(zip(enrolments.ALPHABET.split(), written, strict=True))

    def open_enrolment():
        tab.visit("enrol")
        tab.page.get_by_role("combobox", name="Writer").fill("Writer *A*")
        tab.page.keyboard.press("Enter")

    open_enrolment()
    for box in range(9):
        pad.drag((box * PAD_WIDTH / 9 + 30, 150), (box * PAD_WIDTH / 9 + 90, 150 + box))
    pad.finish("Next")
    expect(tab.main).to_contain_text("not the letters or words asked for")
    assert enrolments.take_counts() == {}
    pad.finish("Clear")
    for number in range(6):
        if number == 3:  # the two middle rounds skip the pad, to keep the test short
            enrolments.enrol_takes("Writer *A*", [*letters(HAND).items(), *letters(HAND).items()])
            open_enrolment()
        expect(tab.main).to_contain_text(f"Row {number + (1 if number < 3 else 7)} of 12")
        expect(pad.surface).to_contain_text("ajs"[number % 3])
        boxes, take = pad.surface.locator("text").all_text_contents(), letters(HAND)
        strokes = [
            stroke
            for box, letter in enumerate(boxes)
            for stroke in moved(fitted(take[letter]), np.array([box * PAD_WIDTH / len(boxes), 0]))
        ]
        pad.write(strokes)
        pad.finish("Next")
    expect(tab.main).to_contain_text("Writer *A* is enrolled.")

    tab.go("Verify")
    for hand, outcome in ((77, "Rejected."), (HAND, "Accepted.")):
        tab.click("New challenge")
        pad.write(fitted(compose(pad.prompt.inner_text().split(), letters(hand), rng)))
        pad.finish("Verify")
        expect(tab.main).to_contain_text(outcome)
    before = enrolments.take_counts()
    tab.click("Add this response to the enrolment")
    assert enrolments.take_counts() != before
    tab.click("Take it out of the enrolment")
    assert enrolments.take_counts() == before


@pytest.mark.parametrize("then", ["another screen", "another writer", "a minute"])
def test_the_next_person_sees_no_old_verdict(tab, then):
    rng = np.random.default_rng(0)

    def letters(hand):
        written = write_words(enrolments.ALPHABET, hand, rng)
        return dict(zip(enrolments.ALPHABET.split(), written, strict=True))

    for writer, hand in [("Writer A", HAND), ("Writer B", 77)] * 3:
        enrolments.enrol_takes(writer, letters(hand).items())
    tab.page.clock.install()
    tab.visit("verify")
    tab.click("New challenge")
    pad = Pad(tab)
    pad.drag((100, 100), (150, 200))
    pad.finish("Verify")
    expect(tab.main).to_contain_text("Claimed writer: Writer A")
    if then == "another screen":
        tab.go("Enrol")
        tab.go("Verify")
    elif then == "another writer":
        for writer in ("Writer B", "Writer A"):
            tab.page.get_by_role("combobox", name="Claimed writer").click()
            tab.page.get_by_role("option", name=writer).click()
            tab.settle()
    else:
        tab.page.clock.fast_forward("01:01")
    expect(tab.main).to_contain_text("New challenge")
    expect(tab.main).not_to_contain_text("Rejected.")
