"""Choosing whom a comparison's unrelated writer is drawn from, and seeing what that changes."""

import streamlit as st

from core.evidence.population import FEWEST_TO_REPLACE
from workbench.app import session
from workbench.app.text import attempt, table
from workbench.cases.bench import Bench
from workbench.cases.wording import outcome
from workbench.writers.population import run_pair


def show_population(bench: Bench, pair: tuple[str, str]) -> None:
    last, tried = bench.case.runs(*pair)[-1].record, bench.by_population(*pair)
    with st.expander("Reference population", bool(last.library) or len(tried) > 1):
        table(
            [
                {
                    "The unrelated writer is from": run.population,
                    "Result": outcome(run),
                    "In the report": "the result" if run == last else "beside it",
                }
                for run in tried
            ]
        )
        st.caption(
            "Writing that is rare among the software's writers may be common where the case comes "
            f"from. A library of {FEWEST_TO_REPLACE} or more such writers can take their place. "
            "Every population that you try is logged and reported."
        )
        other = "the software's population" if last.library else "the writer library"
        # Keyed by the choice, so that a double click cannot go there and back.
        if st.button(f"Weigh against {other}", key=f"population/{bool(last.library)}"):
            with attempt(), st.spinner("Comparing"), session.progress() as report:
                run_pair(bench, *pair, not last.library, report)
                session.done("The comparison was run and logged")
