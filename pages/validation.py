"""Validation: how often the method is wrong on pairs whose writers are known."""

import streamlit as st

from core.evaluation import metrics
from core.evaluation.pairs import Pairs
from core.evaluation.summary import summary
from workbench.app import session
from workbench.app.plots import show_plot
from workbench.app.signatures.showing import show_signature_validation
from workbench.app.text import attempt, table
from workbench.charts.validation import calibration_plot, roc_plot, tippett_plot
from workbench.results.error_rates import MEANINGS, STAND_INS, rate_cells, with_interval
from workbench.validation import scored, views

MODELS, OWN = "The model's validation", "This laboratory's own"
ALL = "all"


def own_pairs() -> scored.Scored:
    st.caption(
        "Run `workbench validate INDEX.csv --out pairs.csv` on your own labelled writing, "
        "and upload the result."
    )
    upload = st.file_uploader("Scored pairs", label_visibility="collapsed")
    if upload is not None:
        with attempt():
            return scored.read_scored(upload.getvalue(), upload.name)
    st.stop()


def narrowed(pairs: Pairs, label: str, choices: views.Choices, optional: bool = False) -> Pairs:
    chosen = st.selectbox(label, [ALL, *choices] if optional else list(choices), key=label)
    return pairs[choices[chosen]] if chosen in choices else pairs


def show_figures(pairs: Pairs) -> None:
    figures = summary(pairs)
    cells = rate_cells(figures.rates)
    notes = {
        "EER": with_interval(cells["EER"], figures.eer_interval, ".1%"),
        "Cllr": with_interval(cells["Cllr"], figures.cllr_interval, ".2f")
        + f", Cllr-min {figures.cllr_min:.2f}",
    }
    for column, (name, meaning) in zip(st.columns(len(MEANINGS)), MEANINGS.items(), strict=True):
        column.metric(name, cells[name], help=meaning)
        if notes.get(name, cells[name]) != cells[name]:
            column.caption(notes[name])
    given = pairs.log10_lr, pairs.same, pairs.weight
    plots = {
        "ROC": roc_plot(metrics.roc(*given), figures.rates.eer),
        "Tippett plot": tippett_plot(metrics.tippett(*given)),
        "Calibration": calibration_plot(metrics.reliability(*given)),
    }
    for column, (title, plot) in zip(st.columns(3), plots.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            show_plot(plot, title)


st.title("Validation")
source = st.segmented_control(
    "Source", [MODELS, OWN], default=MODELS, required=True, label_visibility="collapsed"
)
known = scored.of_model(session.model()) if source == MODELS else own_pairs()
if warning := scored.seen_warning(known.files_seen):
    st.warning(warning, icon=":material/warning:")
st.caption(
    f"Pairs of known origin{', cross-validated by writer' * (source == MODELS)}. {STAND_INS} "
    "Casework varies more, so expect more errors."
)

boxes = st.columns([2, 4, 3, 3, 4])
with boxes[0]:
    pairs = views.with_evidence(known.pairs, st.selectbox("Evidence", list(views.EVIDENCE)))
with boxes[1]:
    pairs = every_kind = narrowed(pairs, "Questioned writing", views.by_form(pairs))
with boxes[2]:
    pairs = narrowed(pairs, "Comparison", views.by_label(pairs.comparison))
with boxes[3]:
    pairs = narrowed(pairs, "Amount of writing", views.by_amount(pairs), optional=True)
with boxes[4]:
    pairs = narrowed(pairs, "Data", views.by_label(pairs.data), optional=True)

if pairs.has_both_kinds:
    show_figures(pairs)
else:
    st.info("Error rates need both same-writer and different-writer pairs. Widen the choice.")

st.subheader("By amount of writing")
table(views.breakdown(every_kind, "Shorter side", views.by_amount(every_kind)))
st.subheader("By data")
table(views.breakdown(every_kind, "Data", views.by_label(every_kind.data)))
st.caption(
    "Different-writer pairs are a sample that holds all of the most alike. "
    "Rates weight each by the number of pairs that it stands for. "
    "Intervals are 95%, from resampling the writers. Cllr-min is Cllr under perfect calibration."
)
if source == MODELS:
    st.subheader("What reports quote")
    st.caption(
        "The combined evidence, whatever is chosen above. “New writers” is the choice "
        f"“{views.POOLED_FORMS}”: whole pages, short pieces and several references together."
    )
    table(views.quoted_table(views.quoted_by(session.model())))
    show_signature_validation()
