"""Random sequences of work on a case, checked against a plain account kept beside it."""

import json
import random
from dataclasses import dataclass, field

import numpy as np
import pytest

from core.area import inside
from core.ink.inkml import to_inkml
from core.model import load_model
from core.simulation.synthesis import write_text
from core.words.edits import Crop, Exclude, Label, Mask, Turn, page_setup
from workbench.cases import records
from workbench.cases.bench import Bench
from workbench.cases.store import create_case
from workbench.cases.wording import describe
from workbench.report.case import case_pairs, issue_report, results_json

TEXT = "Leave the money under the old bridge\nand bring the key to the old bridge"


@pytest.fixture(scope="module")
def pages():
    rng = np.random.default_rng(0)
    return [to_inkml(write_text(TEXT, hand, rng), {}) for hand in (4, 4, 7)]


@dataclass
class Writer:
    name: str
    label: str
    withdrawn: bool = False
    run: tuple | None = None  # the result, and the edits that it was run on
    opinion: tuple | None = None  # its reasons, the writing then, and the level that was seen
    reviews: dict = field(default_factory=dict)  # by name: reasons, the writing then, blind


class Examination:
    """Does one random thing at a time, and notes what must now be true."""

    def __init__(self, seed, pages):
        self.rng = random.Random(seed)
        self.file = create_case(records.Details("Random"), "Examiner 1")
        self.writers = [Writer("Writer A", "K1"), Writer("Writer B", "K2")]
        self.file.add_exhibit(pages[0], "q.inkml", "questioned")
        for writer, data in zip(self.writers, pages[1:], strict=True):
            self.file.add_exhibit(data, "k.inkml", "reference", records.Facts(writer=writer.name))
        self.steps, self.sighted, self.count = {}, set(), 0

    @property
    def bench(self):
        return Bench.of(self.file, load_model())

    @property
    def present(self):
        return [writer for writer in self.writers if not writer.withdrawn]

    def edits(self, label, kind=object):
        return [edit for on, edit in self.steps.values() if on == label and isinstance(edit, kind)]

    def writing(self, writer):
        return [
            (self.edits(label, Crop)[-1:], self.edits(label, Mask), self.edits(label, Exclude))
            for label in ("Q1", writer.label)
        ]

    def turn(self, label):
        turns = self.edits(label, Turn)
        return sum(turn.degrees for turn in turns) % 360 if turns else None

    def weighed(self, writer):
        named = [self.edits(label, Label | Exclude) for label in ("Q1", writer.label)]
        return self.writing(writer), named, self.turn("Q1"), self.turn(writer.label)

    def seen(self, label):
        bench = self.bench
        words = [(word.box, word.label, word.excluded) for word in bench.page(label, 0).words]
        return words, page_setup(bench.case.edits(label), 0)

    def edit(self):
        rng, label = self.rng, self.rng.choice(["Q1", *(each.label for each in self.present)])
        box = rng.choice(self.bench.page(label, 0).words).box
        edit = rng.choice(
            [
                Crop(0, (-1e5, -1e5, rng.choice([9e3, 1e5]), 1e5)),
                Mask(0, box),
                Turn(0, rng.choice([-2, 2]), False, (0, False)),
                Exclude(0, (box,), "crossed out"),
                Label(0, (box,), f"name{self.count}"),
            ]
        )
        self.steps[self.file.edit(f"Step {self.count}.", {label: [edit]})] = label, edit

    def undo(self):
        labels = ["Q1", *(writer.label for writer in self.present)]
        if numbers := [number for number, (on, _) in self.steps.items() if on in labels]:
            number = self.rng.choice(numbers)
            label, _ = self.steps.pop(number)
            before = self.seen(label)
            self.bench.undo(number)
            case = self.file.read()
            assert describe(case, case.log[-1]).startswith("Undid") == (self.seen(label) != before)

    def rename(self):
        writer = self.rng.choice(self.present)
        names = [f"Writer {letter}" for letter in "ABC"]
        name = self.rng.choice([n for n in names if all(n != w.name for w in self.writers)])
        self.file.append(records.WriterRenamed(writer.name, name))
        writer.name = name

    def withdraw_or_restore(self):
        writer = self.writers[1]
        label, writer.withdrawn = writer.label, not writer.withdrawn
        self.file.append(
            records.Withdrawn(label, "why") if writer.withdrawn else records.Restored(label)
        )

    def run(self, writer=None):
        writer = writer or self.rng.choice(self.present)
        writer.run = self.bench.run("Q1", writer.name), self.weighed(writer)

    def opine(self):
        writer, reasons = self.rng.choice(self.present), f"Reasons {self.count}."
        self.file.append(records.Opinion("Q1", writer.name, self.rng.randint(-4, 4), reasons))
        writer.opinion = reasons, self.writing(writer), writer.run and writer.run[0].level

    def review(self):
        writer, name = self.rng.choice(self.present), self.rng.choice(["Examiner 2", "Examiner 3"])
        reasons = f"Review {self.count}."
        self.file.append(records.ReviewStarted(name))
        self.file.append(records.Opinion("Q1", writer.name, self.rng.randint(-4, 4), reasons, True))
        self.file.append(records.ReviewEnded())
        writer.reviews[name] = reasons, self.writing(writer), name not in self.sighted
        if any(each.run or each.opinion for each in self.writers):
            self.sighted.add(name)

    def step(self):
        self.count += 1
        common = [self.edit, self.edit, self.undo, self.rename, self.run, self.opine, self.review]
        self.rng.choice([*common, *common, self.withdraw_or_restore])()


def check_analysis(work):
    bench = work.bench
    assert [entry.number for entry in bench.case.standing_edits] == list(work.steps)
    for label in bench.case.exhibits:
        setup, page = page_setup(bench.case.edits(label), 0), bench.page(label, 0)
        assert setup.crop == next((crop.area for crop in work.edits(label, Crop)[::-1]), None)
        assert list(setup.masks) == [mask.area for mask in work.edits(label, Mask)]
        assert setup.rotation == work.turn(label)
        for word in page.words:
            assert not any(inside(page.ink.xy[word.points], m).mean() > 0.5 for m in setup.masks)
        assert {w.label for w in page.words} <= {None, *(e.label for e in work.edits(label, Label))}
        assert work.edits(label, Exclude) or all(w.excluded != "crossed out" for w in page.words)


def check_results(work):
    bench = work.bench
    pairs = case_pairs(bench)
    assert [(p.writer, p.labels) for p in pairs] == [
        (w.name, ("Q1", w.label)) for w in work.present
    ]
    for pair, writer in zip(pairs, work.present, strict=True):
        assert (pair.finding is None, pair.opinion is None) == (not writer.run, not writer.opinion)
        if writer.run:
            run, weighed = writer.run
            assert pair.finding.log10_lr == run.log10_lr
            assert bool(bench.stale(run)) == (weighed != work.weighed(writer))
        if writer.opinion:
            reasons, writing, level = writer.opinion
            stands = writing == work.writing(writer) and (level is None or level == run.level)
            assert (pair.opinion.reasons, not pair.opinion.outdated) == (reasons, stands)
            assert ("had been run" in pair.opinion.note) == (level is not None)
        assert {r.by: (r.reasons, r.blind) for r in pair.reviews} == {
            name: (reasons, blind) for name, (reasons, _, blind) in writer.reviews.items()
        }
        for review in pair.reviews:
            assert review.outdated or writer.reviews[review.by][1] == work.writing(writer)


@pytest.mark.parametrize("seed", range(6))
def test_the_log_the_analysis_and_the_report_agree(seed, pages, pdf_text):
    work = Examination(seed, pages)
    for _ in range(30):
        work.step()
        check_analysis(work)
        check_results(work)
    for writer in work.present:
        work.run(writer)
    head = work.file.verify().head
    exported = json.loads(results_json(work.bench))["comparisons"]
    text = pdf_text(work.file.attachment(issue_report(work.bench, draft=True).sha256))

    assert head in text
    assert text.count(": Step ") == len(work.steps)
    for row, writer in zip(exported, work.present, strict=True):
        reasons = writer.opinion and writer.opinion[0]
        assert (row["writer"], row["log10_lr"]) == (writer.name, writer.run[0].log10_lr)
        assert row["opinion_reasons"] == reasons and (reasons or "") in text
        assert {each["reasons"] for each in row["reviews"]} == {
            r for r, *_ in writer.reviews.values()
        }
        assert all(each["reasons"] in text for each in row["reviews"])
