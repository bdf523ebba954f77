import csv
import re
from dataclasses import asdict

import numpy as np
import pytest

from core.errors import InputError
from core.evaluation import summary
from core.evidence.conditions import BANDS, band_of
from core.evidence.error_rates import ErrorRates
from core.model import load_model
from workbench.results.error_rates import quoted_basis, quoted_rows, rates_in_words, share_text
from workbench.storage.output import csv_bytes
from workbench.validation import scored, views


def test_the_shipped_model_quotes_its_own_cross_validated_pairs():
    pairs, quoted = scored.of_model(load_model()).pairs, views.quoted_by(load_model())
    (own,) = (each for each in quoted if each.comparison == f"scan against pen, {BANDS[-1]}")
    alike = (pairs.comparison == "scan against pen") & (band_of(pairs.amount) == len(BANDS) - 1)
    measured = summary.rates(
        pairs[alike & np.isin(pairs.form, summary.UNDISGUISED) & ~pairs.collection_left_out]
    )
    assert (own.same_pairs, own.cllr) == (measured.same_pairs, pytest.approx(measured.cllr))
    assert own.collection_left_out
    assert "IAM-OnDB (rendered)" in own.data and "whiteboard" not in own.data


def test_rates_of_the_first_release_are_not_called_cross_validated():
    stored = asdict(views.quoted_by(load_model())[0])
    for added in "abstained", "cross_validated", "collection_left_out", "simulated_disguise":
        del stored[added]
    rates = ErrorRates(**stored)
    (row,) = quoted_rows(rates)
    assert (row["Tested on"], row["Abstained"]) == ("The calibration's own pairs", "not counted")
    assert "understate" in quoted_basis(rates) and "flatter" in rates_in_words(rates)


def test_pairs_of_the_first_release_open_and_admit_what_they_lack():
    columns = scored.of_model(load_model()).pairs[:50].columns()
    del columns["set_aside_from"]
    old = scored.read_scored(csv_bytes(list(columns), zip(*columns.values(), strict=True)), "p.csv")
    assert old.pairs.log10_lr == pytest.approx(columns["log10_lr"])
    assert "does not say" in scored.seen_warning(old.files_seen)


def test_a_small_rate_does_not_read_as_none():
    assert [share_text(share) for share in (0.00045, 0.022)] == ["under 0.1%", "2.2%"]


def test_pairs_that_a_spreadsheet_saved_are_read_alike_or_refused():
    pairs = scored.of_model(load_model()).pairs[:50]
    text = scored.scored_csv(scored.Scored(pairs, 0)).decode("utf-8-sig")
    rows = [
        [re.sub(r"^(-?\d+)\.", r"\1,", cell) for cell in row]
        for row in csv.reader(text.splitlines())
    ]

    def read(rows):
        saved = "\n".join(["Our validation", *map(";".join, rows)]).replace("False", "FALSE")
        return scored.read_scored(saved.encode(), "p.csv").pairs

    assert read(rows).log10_lr == pytest.approx(pairs.log10_lr)
    assert read(rows).referred.tolist() == pairs.referred.tolist()
    total = ["Total", *("50" if name == "weight" else "" for name in rows[0][1:])]
    assert len(read([*rows, total])) == len(pairs)
    translated = [[cell.replace("True", "WAHR") for cell in row] for row in rows]
    for spoilt in translated, [row[1:] for row in rows]:
        with pytest.raises(InputError, match="its column"):
            read(spoilt)


def test_keywords_that_a_spreadsheet_capitalised_are_still_known():
    own = scored.Scored(scored.of_model(load_model()).pairs[:50], 0)
    data = scored.scored_csv(own).replace(b" against ", b" Against ")
    assert (scored.read_scored(data, "pairs.csv").pairs.comparison == own.pairs.comparison).all()
