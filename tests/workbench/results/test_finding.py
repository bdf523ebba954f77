import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.scale import level_of
from workbench.results.finding import log_lr_text


@pytest.mark.parametrize(
    ("value", "text"),
    [(1.996, "+1.99"), (-0.999, "−0.99"), (2.0, "+2.00"), (0.29, "+0.29"), (-0.001, "0.00")],
)
def test_a_ratio_is_never_rounded_up(value, text):
    assert log_lr_text(value) == text


@given(st.floats(-4, 4, width=32))
def test_the_printed_ratio_lies_on_the_printed_step(value):
    assert level_of(float(log_lr_text(value).replace("−", "-"))) == level_of(value)
