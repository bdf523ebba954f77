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

    def touch(self, kind, *points):
        """Each point is an id, a place on the pad and a radius."""
        touches = [
            {"id": name, "radiusX": radius, "radiusY": radius}
            | dict(zip("xy", self.on_screen(xy), strict=True))
            for name, xy, radius in points
        ]
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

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
    for label, text in (("Writer", "Writer A"), ("PIN", "2468"), ("PIN again", "2468")):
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
    expect(tab.main).to_contain_text("in the case as K1, K2")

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


def test_a_resting_hand_leaves_no_ink_and_coalesced_samples_are_kept(tab):
    collect.start(create_case(Details("A case")), "Writer A", "one", 3, "2468")
    tab.visit()
    pad = Pad(tab)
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
            const move = (more) => new PointerEvent("pointermove", {pointerId: 1, ...more});
            const coalescedEvents = [1, 2, 3].map(i => move({clientX: 200 * i, clientY: 300}));
            pad.dispatchEvent(move({coalescedEvents}));
        }"""
    )
    tab.page.mouse.up()
    expect(pad.ink).to_have_attribute("d", re.compile(r"L(\S+ ){7}\S+$"))  # four points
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
