"""Validation: how often the method is wrong on pairs whose writers are known."""

import numpy as np
import streamlit as st

from core.evaluation import metrics
from core.evaluation.pairs import Pairs
from workbench.app import session
from workbench.app.text import attempt, table
from workbench.charts.validation import calibration_chart, roc_chart, tippett_chart
from workbench.validation import error_rates

MODELS, OWN = "The model's validation", "This laboratory's own"
ALL = "all"
MEANINGS = {
    "EER": "Equal error rate: the share of each kind of pair that is wrong, at the threshold "
    "where the two shares are equal.",
    "Cllr": "The cost of the likelihood ratios: 0 is perfect, and 1 is no better than abstaining.",
    "Misleading, same writer": "Same-writer pairs placed at “indications did not” or stronger.",
    "Misleading, different": "Different-writer pairs placed at “indications” or stronger.",
    "Abstained": "Pairs for which no likelihood ratio was given. They count as LR = 1.",
}


def chosen_source() -> Pairs:
    source = st.segmented_control(
        "Source", [MODELS, OWN], default=MODELS, required=True, label_visibility="collapsed"
    )
    if source == MODELS:
        st.caption(
            "Pairs of known origin, cross-validated by writer. Disguise is simulated, and a "
            "rendered scan is drawn from pen data. Casework varies more, so expect more errors."
        )
        return error_rates.model_pairs(session.model())
    st.caption(
        "Run `workbench validate INDEX.csv --out pairs.csv` on your own labelled writing, "
        "and upload the result."
    )
    upload = st.file_uploader("Scored pairs", label_visibility="collapsed")
    if upload is not None:
        with attempt():
            return error_rates.read_pairs(upload.getvalue(), upload.name)
    st.stop()


def narrowed(pairs: Pairs, label: str, labels: error_rates.Labels, optional: bool = False) -> Pairs:
    options = sorted(np.unique(labels).tolist(), key=error_rates.in_order)
    chosen = st.selectbox(label, [ALL, *options] if optional else options, key=label)
    return pairs if optional and chosen == ALL else pairs[labels == chosen]


def show_plots(pairs: Pairs) -> None:
    figures, intervals = error_rates.figures(pairs), error_rates.intervals(pairs)
    for column, (name, meaning) in zip(st.columns(len(MEANINGS)), MEANINGS.items(), strict=True):
        column.metric(name, figures[name], help=meaning)
        if name in intervals:
            column.caption(f"95%: {intervals[name]}", help="From resampling the writers.")
    scored = pairs.log10_lr, pairs.same, pairs.weight
    charts = {
        "ROC": roc_chart(metrics.roc(*scored), metrics.eer(*scored)),
        "Tippett plot": tippett_chart(metrics.tippett(*scored)),
        "Calibration": calibration_chart(metrics.calibration(*scored)),
    }
    for column, (title, chart) in zip(st.columns(3), charts.items(), strict=True):
        column.markdown(f"**{title}**")
        column.image(chart, width="stretch")


st.title("Validation")
pairs = chosen_source()
boxes = st.columns(5)
with boxes[0]:
    pairs = error_rates.with_evidence(pairs, st.selectbox("Evidence", list(error_rates.EVIDENCE)))
with boxes[1]:
    pairs = every_kind = narrowed(pairs, "Questioned writing", error_rates.forms(pairs))
with boxes[2]:
    pairs = narrowed(pairs, "Comparison", pairs.comparison)
with boxes[3]:
    pairs = narrowed(pairs, "Amount of writing", error_rates.amounts(pairs), optional=True)
with boxes[4]:
    pairs = narrowed(pairs, "Data", error_rates.data_sets(pairs), optional=True)

if error_rates.has_both_kinds(pairs):
    show_plots(pairs)
else:
    st.info("Error rates need both same-writer and different-writer pairs. Widen the choice.")

st.subheader("By amount of writing")
table(error_rates.breakdown(every_kind, "Shorter side", error_rates.amounts(every_kind)))
st.subheader("By data")
table(error_rates.breakdown(every_kind, "Data", error_rates.data_sets(every_kind)))
st.caption(
    "Different-writer pairs are a sample that holds all of the most alike. "
    "Rates weight each by the number of pairs that it stands for."
)
