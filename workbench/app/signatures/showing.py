"""A signature's figures on the screen."""

from collections.abc import Sequence

import streamlit as st

from core.evidence.finding import Finding
from core.exhibit import PenPage
from core.signatures.calibration import signature_calibrator
from workbench.app import session
from workbench.app.text import paragraph, table
from workbench.cases.bench import Bench
from workbench.cases.records import Run
from workbench.charts.replay import colourings, replay_chart
from workbench.charts.specimen import Specimen
from workbench.results.signatures import Figure, figures, rate_rows, rates_basis

PACES = {"Still": None, "As written": 1.0, "Quarter speed": 0.25}


def show_figure(figure: Figure) -> None:
    st.subheader(figure.title)
    with st.container(gap="xxsmall"):
        for chart in figure.charts:
            st.image(chart, width=900)
    paragraph(figure.note, "muted")


def show_replay(specimens: Sequence[Specimen]) -> None:
    """Of whichever of them are pen records."""
    pens = {each.label: each for each in specimens if each.signed and each.exhibit.kind == "pen"}
    if not pens:
        return
    st.subheader("Replay")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        specimen = pens[st.selectbox("Pen record", list(pens), width=140)]
        original = specimen.original(specimen.signed_page)
        assert isinstance(original, PenPage)
        offered = colourings(original)
        colouring = st.segmented_control(
            "Colour by", offered, default=offered[0], format_func=str.capitalize, required=True
        )
        pace = st.segmented_control("Play", list(PACES), default="Still", required=True)
    st.image(
        replay_chart(specimen, specimen.signed_page, colouring, (), pace=PACES[pace]), width=900
    )


@st.cache_data(max_entries=20, show_spinner=False)
def _figures(
    case_id: str, run: Run, names: list[str], _finding: Finding, _specimens: list[Specimen]
) -> list[Figure]:
    return list(figures(_finding, _specimens).values())


def show_signature_result(bench: Bench, run: Run, finding: Finding) -> None:
    with session.progress() as report:
        specimens = bench.run_specimens(run, report)
    if specimens is None:
        st.caption("Run the comparison again to see its signatures with this version.")
        return
    names = [f"{each.label} {each.signed and each.signed.dated}" for each in specimens]
    for figure in _figures(bench.case.id, run, names, finding, specimens):
        show_figure(figure)
    show_replay(specimens)


def show_signature_rates(finding: Finding) -> None:
    assert finding.signature
    table(rate_rows(finding.signature.rates))
    paragraph(rates_basis(finding), "muted")


def show_signature_validation() -> None:
    st.subheader("Signatures")
    st.caption("What a signature's report quotes. Five knowns, unless the row says otherwise.")
    comparisons = signature_calibrator(session.model()).comparisons
    table(rate_rows(comparisons[st.selectbox("Signatures compared", comparisons, width=400)].rates))
