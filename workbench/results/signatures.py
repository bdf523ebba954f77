"""A signature's finding as captioned figures and text, the same on the screen and in the report."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.evidence.error_rates import Rates
from core.evidence.finding import Finding
from core.evidence.signature_evidence import SignatureEvidence
from core.signatures.signature import Signature
from workbench.charts.signatures.ink import departures_chart, gallery, overlay_chart
from workbench.charts.signatures.ranges import distances_chart, ranges_chart
from workbench.charts.specimen import Specimen
from workbench.results.error_rates import share_text


class Figure(NamedTuple):
    title: str
    charts: list[str]
    note: str


def _signature(specimen: Specimen) -> Signature:
    assert specimen.signed
    return specimen.signed.described.signature


def side_by_side(specimens: Sequence[Specimen], marked: Sequence[int] = (0,)) -> Figure:
    """The first specimen, and then the others in date order. `marked` are places among them."""

    def caption(place: int) -> str:
        signed = specimens[place].signed
        return " · ".join([specimens[place].label, (signed and signed.dated) or "undated"])

    dates = {n: each.signed.dated for n, each in enumerate(specimens) if each.signed}
    order = sorted(dates, key=lambda n: (n > 0 or 0 not in marked, not dates[n], dates[n]))
    captioned = {caption(place): _signature(specimens[place]) for place in order}
    return Figure(
        "The signatures side by side",
        gallery(captioned, list(map(caption, marked))) if captioned else [],
        "The known signatures are in date order. All whose size is known are at one scale. "
        "Each is shown as it was compared, lifted from lines and print.",
    )


def overlaid(specimens: Sequence[Specimen], number: int, fitted: bool = False) -> Figure:
    questioned, known = specimens[0], specimens[number]
    first, second = _signature(questioned), _signature(known)
    note = "Both are at true scale, with their middles together."
    if fitted:
        note = f"{questioned.label} was moved, turned and stretched to fit, and not bent."
        note += " Where the two coincide, the line is dark."
    elif not (first.units_per_mm and second.units_per_mm):
        note = "A true size is not known, so they were brought to one size, middles together."
    chart = overlay_chart(first, second, (questioned.label, known.label), fitted)
    return Figure(f"{questioned.label} laid over {known.label}", [chart], note)


def figures(finding: Finding, specimens: Sequence[Specimen]) -> dict[str, Figure]:
    """By name. `specimens` are the questioned one and then the references.

    An abstention shows only what its reason rests on, or it would read as the withheld result.
    """
    evidence = finding.signature
    assert evidence
    shown = {"gallery": side_by_side(specimens, (0, *evidence.outliers))}
    if evidence.copy_of:
        shown["copy"] = overlaid(specimens, evidence.copy_of, fitted=True)
    if finding.abstention or not evidence.closest:
        return {name: figure for name, figure in shown.items() if figure.charts}
    closest = overlaid(specimens, evidence.closest)
    return shown | {
        "overlay": closest._replace(note=f"It is the known that is most alike. {closest.note}"),
        "departures": Figure(
            "Where it leaves the knowns' range",
            [departures_chart(_signature(specimens[0]), evidence.departures)],
            f"The shaded parts, {evidence.departing_share:.0%} of the line, are unlike the same "
            f"part of every known. Each known, tested against the others, has "
            f"{evidence.usual_departing_share:.0%} at most. A missing part cannot be shaded.",
        ),
        "ranges": Figure(
            "Measured ranges",
            [ranges_chart(evidence.measures)],
            "A figure in bold is outside the knowns' range. By chance, about "
            f"{2 / (len(evidence.used) + 1):.0%} of a genuine signature's figures are. "
            "Size is shown, but does not enter the ratio.",
        ),
        "distances": Figure("Within and between", [distances_chart(evidence)], tests_text(finding)),
    }


def tests_text(finding: Finding) -> str:
    if not (tests := finding.tests):
        return "The KS and KL tests need eight known signatures."
    return (
        f"Kolmogorov–Smirnov (KS) D = {tests.ks_statistic:.3f}, p = {tests.ks_p_value:.2f}. "
        f"Kullback–Leibler (KL) divergence {tests.kl_divergence:.3f} nats, p = "
        f"{tests.kl_p_value:.2f}. Each p comes from letting each signature stand as the questioned "
        f"one, so it cannot fall much below 1 in {len(tests.between) + 1}. Neither enters the "
        "ratio."
    )


def rate_rows(measured: Mapping[str, Rates]) -> list[dict[str, str]]:
    return [
        {
            "Tested on": name,
            "Signers": f"{rates.writers:,}",
            "Trials, genuine / other": f"{rates.same_pairs:,} / {rates.different_pairs:,}",
            "EER": share_text(rates.eer),
            "Cllr": f"{rates.cllr:.2f}",
            "Misleading, same writer": share_text(rates.misleading_same),
            "Misleading, different": share_text(rates.misleading_different),
            "Abstained": share_text(rates.abstained),
        }
        for name, rates in measured.items()
    ]


def rates_basis(finding: Finding) -> str:
    rates = finding.error_rates
    assert rates
    return (
        f"For {rates.comparison}, from these data: {rates.data}. There were five knowns unless "
        "the row says otherwise, or four where a signer had no more. No calibration was fitted on "
        "the signer of a trial. The signers did not disguise their signatures."
    )


def reliability(evidence: SignatureEvidence) -> str:
    """For a lay reader: how often such a result pointed the wrong way, at the worst measure."""
    measured = [rates for name, rates in evidence.rates.items() if name.startswith("Imitations")]
    if not measured:
        return ""
    same = share_text(max(each.misleading_same for each in measured))
    different = share_text(max(each.misleading_different for each in measured))
    return (
        f"In tests on signatures of known origin ({evidence.comparison}), the software pointed "
        f"away from the signer for up to {same} of genuine signatures, and to the signer for up to "
        f"{different} of imitations. Casework varies more than test data, so it may err more often."
    )
