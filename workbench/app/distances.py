"""The within and between distances, and the pairs of words behind any part of them."""

import numpy as np
import streamlit as st

from core.evidence.finding import DistanceTests, Finding
from workbench.app.examine.occurrences import Shown, show_occurrences
from workbench.app.pickers import paged
from workbench.app.plots import show_plot
from workbench.app.text import count
from workbench.cases.bench import Bench
from workbench.cases.records import Run
from workbench.cases.search import occurrences_at
from workbench.charts.distances import bin_edges, cumulative_plot, distributions_plot

PAIRS_SHOWN = 6


def show_distances(bench: Bench, run: Run, finding: Finding) -> None:
    st.header("Within and between")
    tests = finding.tests
    if tests is None:
        st.caption("Too little recurs on both sides for the KS and KL tests.")
        return
    basis = (
        f"The tests use {count(tests.clusters, 'cluster')} of whole words."
        if tests.unit == "words"
        else "Whole words recur too rarely, so the tests use letter-sized pieces that read alike."
    )
    traced = tests.ends is not None and not bench.stale(run)
    st.caption(
        f"{basis} If one person wrote both, the two curves should lie close together."
        + " Click a part of the first plot to see the pairs in it." * traced
    )
    edges = bin_edges(tests)
    left, right = st.columns(2)
    with left:
        key = f"distributions/{run.finding}"
        chosen = show_plot(distributions_plot(tests), key, edges if traced else None)
    with right:
        show_plot(cumulative_plot(tests), "cumulative")
    if chosen is not None:
        _show_pairs(bench, run, tests, *edges[chosen : chosen + 2])


def _show_pairs(bench: Bench, run: Run, tests: DistanceTests, low: float, high: float) -> None:
    assert tests.ends is not None
    assert tests.places is not None
    kinds = {"Between": (tests.between, len(tests.within)), "Within": (tests.within, 0)}
    inside = {name: np.flatnonzero((d >= low) & (d < high)) for name, (d, _) in kinds.items()}
    kind = st.segmented_control(
        f"Pairs at distances from {low:.2f} to {high:.2f}",
        list(kinds),
        default=max(inside, key=lambda name: bool(len(inside[name]))),
        format_func=lambda name: f"{name}: {count(len(inside[name]), 'pair')}",
        required=True,
        key=f"pairs/{run.finding}/{low}",
    )
    distances, first = kinds[kind]
    gallery, rows = st.container(), []
    for number, row in paged(list(enumerate(inside[kind], 1)), PAIRS_SHOWN, f"pairs/{kind}/{low}"):
        found = occurrences_at(bench, run, tests.places[tests.ends[first + row]].tolist())
        rows.append(Shown(f"Pair {number}: distance {distances[row]:.2f}", found))
    with gallery:
        if rows:
            show_occurrences(bench, f"{kind}/{low}", rows, slot="pairs")
