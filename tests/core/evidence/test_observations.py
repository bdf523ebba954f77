import pytest

import workbench


@pytest.mark.parametrize("writer", "123")
def test_the_layout_of_a_tablet_s_form_is_no_sign_of_disguise(corpus, writer):
    files = corpus / "dual" / f"{writer}_normal.jpg", corpus / "dual" / f"{writer}_slow.csv.gz"
    finding = workbench.compare(*files).finding
    assert finding.style.log10_lr > 0
    assert not [each for each in finding.observations if "line spacing" in each]
