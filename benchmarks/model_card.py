"""Writes the tables of docs/model-card.md and docs/method.md that describe the shipped model.

    python -m benchmarks.model_card [CORPUS]

With CORPUS it also scores the writers who were set aside, which is for a finished design only.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.corpus import set_aside
from core.evaluation.pairs import LEFT_OUT, Pairs
from core.evaluation.summary import UNDISGUISED, rates, sets, summary
from core.evaluation.variants import DISGUISED, NATURAL, SHORT, UNFORESEEN
from core.evidence.calibration import Calibrator, calibrator_of
from core.evidence.conditions import STRATA
from core.evidence.statistic_ratios import TESTS
from core.model import load_model
from workbench.cli.progress import Ticker
from workbench.results.error_rates import share_text
from workbench.validation.runs import validate_comparisons
from workbench.validation.views import form_name

DOCS = Path(__file__).parent.parent / "docs"

Rows = Iterator[dict[str, str]]


def _wrong(pairs: Pairs) -> str:
    found = rates(pairs)
    return f"{share_text(found.misleading_same)}, {share_text(found.misleading_different)}"


def _accuracy(pairs: Pairs | None) -> str:
    return f"{share_text(rates(pairs).eer)}, {rates(pairs).cllr:.3f}" if pairs else "–"


def _of_form(pairs: Pairs, form: str) -> list[tuple[str, str, Pairs]]:
    chosen = sets(pairs[(pairs.form == form) & ~pairs.collection_left_out])
    return [(data, kind, chosen[data, kind, form]) for data, kind, _ in sorted(chosen)]


def last_test(pairs: Pairs) -> Rows:
    every = sets(pairs)
    for data, comparison, own in _of_form(pairs, NATURAL):
        s = summary(own)
        yield {
            "Data": data,
            "Comparison": comparison,
            "Writers": str(s.rates.writers),
            "EER, Cllr": _accuracy(own),
            "Wrong at ±1: same, different": _wrong(own),
            "Abstained": share_text(s.rates.abstained),
            "EER of KS, KL alone": f"{share_text(s.ks_eer)}, {share_text(s.kl_eer)}",
            "A line or two: EER, Cllr": _accuracy(every.get((data, comparison, SHORT))),
        }


def by_collection(pairs: Pairs) -> Rows:
    every = sets(pairs)
    left_out = {
        (d.replace(LEFT_OUT, ""), *rest): p for (d, *rest), p in every.items() if LEFT_OUT in d
    }
    for data, comparison, own in _of_form(pairs, NATURAL):
        yield {
            "Data": data,
            "Comparison": comparison,
            "Writers": str(rates(own).writers),
            "EER, Cllr": _accuracy(own),
            "Wrong at ±1: same, different": _wrong(own),
            "With the collection left out": _accuracy(left_out.get((data, comparison, NATURAL))),
        }


def by_form(pairs: Pairs) -> Rows:
    for form in UNFORESEEN, DISGUISED, *UNDISGUISED:
        s = summary(own := pairs[(pairs.form == form) & ~pairs.collection_left_out])
        yield {
            "Questioned writing": form_name(form),
            "EER, Cllr": _accuracy(own),
            "Wrong at ±1: same, different": _wrong(own),
            "At ±2": f"{share_text(s.badly_wrong_same)}, {share_text(s.badly_wrong_different)}",
            "Abstained": share_text(s.rates.abstained),
        }


def disguise(pairs: Pairs) -> Rows:
    every = sets(pairs)
    for data, comparison, warped in _of_form(pairs, UNFORESEEN):
        row = {"Data": data, "Comparison": comparison}
        for name, own in ("Warped", warped), ("Sheared", every.get((data, comparison, DISGUISED))):
            s = own and summary(own)
            row[f"{name}: EER, Cllr"] = _accuracy(own)
            row[f"{name}: writer at −1 or lower"] = (
                share_text(s.rates.misleading_same) if s else "–"
            )
            row[f"{name}: kept, set aside"] = f"{s.kept:.0%}, {s.set_aside:.0%}" if s else "–"
        yield row


def coefficients(calibrator: Calibrator) -> Rows:
    for name, value in calibrator.coefficients.items():
        alone = calibrator.style_coefficients.get(name)
        yield {
            "Term": f"`{name}`",
            "Coefficient": f"{value:.4f}",
            "For style alone": "–" if alone is None else f"{alone:.4f}",
        }


def bounds(calibrator: Calibrator) -> Rows:
    names = [*STRATA, *(f"{test.upper()} alone" for test in TESTS)]
    for name, own in zip(names, [*calibrator.bounds, *calibrator.test_bounds], strict=True):
        lower, upper = np.char.mod("%.2f", own) if own else "––"
        yield {"Writing": name, "Lower bound": lower, "Upper bound": upper}


def rewrite(page: str, **tables: Rows) -> None:
    """Each table follows a comment with its name."""
    text = (DOCS / page).read_text("utf-8")
    for name, table in tables.items():
        rows = list(table)
        cells = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
        lines = "".join(f"| {' | '.join(line)} |\n" for line in cells)
        text = re.sub(rf"(?<=<!-- {name} -->\n)(\|.*\n)*", lines, text)
    (DOCS / page).write_text(text, "utf-8")


def main(corpus: Path | None = None) -> None:
    model = load_model()
    pairs, calibrator = Pairs.of_model(model), calibrator_of(model)
    rewrite("method.md", coefficients=coefficients(calibrator), bounds=bounds(calibrator))
    rewrite("model-card.md", by_collection=by_collection(pairs), disguise=disguise(pairs))
    if corpus:
        last = validate_comparisons(set_aside(corpus), model, Ticker()).pairs
        rewrite("model-card.md", last_test=last_test(last), by_form=by_form(last))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
