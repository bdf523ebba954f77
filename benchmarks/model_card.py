"""Writes the tables of docs/model-card.md that come from the shipped model's stored pairs.

python -m benchmarks.model_card
"""

import re
from collections.abc import Iterator
from pathlib import Path

from core.evaluation.pairs import LEFT_OUT, Pairs
from core.evaluation.summary import rates, sets, summary
from core.evaluation.variants import BOTH_SHORT, DISGUISED, NATURAL, SHORT, UNFORESEEN
from core.model import load_model
from workbench.results.error_rates import share_text, with_interval
from workbench.validation.views import form_name

CARD = Path(__file__).parent.parent / "docs" / "model-card.md"

Rows = Iterator[dict[str, str]]


def by_collection(pairs: Pairs) -> Rows:
    written = sets(pairs[pairs.form == NATURAL])
    left_out = {
        (d.replace(LEFT_OUT, ""), c): p for (d, c, _), p in written.items() if LEFT_OUT in d
    }
    for data, comparison in sorted(left_out, key=lambda key: key[::-1]):
        s, again = summary(written[data, comparison, NATURAL]), rates(left_out[data, comparison])
        yield {
            "Comparison": comparison,
            "Data": data,
            "Writers": f"{s.rates.writers:,}",
            "Same-writer pairs": f"{s.rates.same_pairs:,}",
            "EER": with_interval(share_text(s.rates.eer), s.eer_interval, ".1%"),
            "Cllr": with_interval(f"{s.rates.cllr:.2f}", s.cllr_interval, ".2f"),
            "EER of style, KS, KL alone": ", ".join(
                map(share_text, (s.style_eer, s.ks_eer, s.kl_eer))
            ),
            "EER, Cllr with the collection left out": f"{share_text(again.eer)}, {again.cllr:.2f}",
        }


def by_form(pairs: Pairs) -> Rows:
    for form in NATURAL, SHORT, BOTH_SHORT, DISGUISED, UNFORESEEN:
        s = summary(pairs[(pairs.form == form) & ~pairs.collection_left_out])
        yield {
            "Questioned writing": form_name(form),
            "EER": share_text(s.rates.eer),
            "Same writer, −2 or lower": share_text(s.badly_wrong_same),
            "Different writers, +2 or higher": share_text(s.badly_wrong_different),
            "Abstained": share_text(s.rates.abstained),
            "Same writer kept": share_text(s.kept),
            "Others set aside": f"{s.set_aside:.0%}",
        }


def screening(pairs: Pairs) -> Rows:
    groups = sets(pairs[~pairs.collection_left_out])
    for data, comparison, form in sorted(groups, key=lambda key: key[1]):
        if form == UNFORESEEN:
            each = {f: summary(groups[data, comparison, f]) for f in (NATURAL, DISGUISED, form)}
            yield {"Comparison": comparison, "Data": data} | {
                form_name(f).capitalize(): f"{s.kept:.1%}, {s.set_aside:.0%}"
                for f, s in each.items()
            }


def with_tables(card: str, pairs: Pairs) -> str:
    """Each table follows a comment with its name."""
    for table in by_collection, by_form, screening:
        rows = list(table(pairs))
        cells = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
        text = "".join(f"| {' | '.join(line)} |\n" for line in cells)
        card = re.sub(rf"(?<=<!-- {table.__name__} -->\n)(\|.*\n)*", text, card)
    return card


if __name__ == "__main__":
    CARD.write_text(with_tables(CARD.read_text("utf-8"), Pairs.of_model(load_model())), "utf-8")
