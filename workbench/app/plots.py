"""A plot on the screen, with hover and zoom. Plotly's script comes from the app itself."""

import plotly.graph_objects as go
import streamlit as st

from core.arrays import Floats
from workbench.charts.plot import Axis, Plot, Series
from workbench.charts.svg import INK, MUTED, PALE

# Named one by one, since Plotly's own choice can include a button that uploads the chart.
_BUTTONS = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]]


def show_plot(plot: Plot, key: str, edges: Floats | None = None) -> int | None:
    """`key` tells it from the other plots. Returns which of the bins with `edges` was clicked."""
    config = {"modeBarButtons": _BUTTONS, "displaylogo": False, "showTips": False}
    drawn = figure(plot)
    if edges is None:
        st.plotly_chart(drawn, key=key, theme=None, config=config)
        return None
    drawn.add_bar(
        x=(edges[1:] + edges[:-1]) / 2,
        y=[plot.y.span[1]] * (len(edges) - 1),
        width=edges[1] - edges[0],
        marker={"color": MUTED, "opacity": 0},
        selected={"marker": {"opacity": 0.2}},
        unselected={"marker": {"opacity": 0}},
        showlegend=False,
        hovertemplate="Click to see the pairs near %{x:.2f}<extra></extra>",
    )
    clicked = st.plotly_chart(
        drawn, key=key, theme=None, config=config, on_select="rerun", selection_mode="points"
    ).selection.points
    return int(edges[1:-1].searchsorted(clicked[0]["x"])) if clicked else None


def figure(plot: Plot) -> go.Figure:
    x_form, y_form = (".2%" if axis.shares else ".2f" for axis in (plot.x, plot.y))
    hover = f"{plot.x.title}: %{{x:{x_form}}}<br>{plot.y.title}: %{{y:{y_form}}}<extra></extra>"
    return go.Figure(
        [_trace(series, hover) for series in plot.series],
        {
            "template": "none",
            "height": 350,
            "margin": {"l": 60, "r": 14, "t": 70, "b": 48},
            "font": {"family": "Source Sans, sans-serif", "color": INK, "size": 13},
            "legend": {"x": 0, "y": 1.02, "yanchor": "bottom"},
            "showlegend": True,
            "modebar": {"orientation": "v"},
            "xaxis": _axis(plot.x),
            "yaxis": _axis(plot.y),
        },
    )


def _trace(series: Series, hover: str) -> go.Scatter:
    return go.Scatter(
        x=series.x,
        y=series.y,
        name=series.label,
        showlegend=bool(series.label),
        mode="markers" if series.style == "dots" else "lines",
        marker={"color": series.colour, "size": 10},
        line={
            "color": series.colour,
            "width": 3 if series.style == "heavy" else 2,
            "dash": "dash" if series.style == "dashed" else "solid",
        },
        fill="tozeroy" if series.filled else "none",
        fillcolor=f"rgba({','.join(map(str, bytes.fromhex(series.colour[1:])))},0.16)",
        cliponaxis=False,
        hovertemplate=hover,
    )


def _axis(axis: Axis) -> dict[str, object]:
    return {
        "title": axis.title,
        "range": axis.span,
        "tickformat": "~%" if axis.shares else "",
        "gridcolor": PALE,
        "linecolor": MUTED,
        "zeroline": False,
    }
