"""Error rates as text, the same in the report, on the screens and from the commands."""

from core.evidence.error_rates import ErrorRates, Rates

MEANINGS = {
    "EER": "Equal error rate: the share of each kind of pair that is wrong, at the threshold "
    "where the two shares are equal.",
    "Cllr": "The cost of the likelihood ratios: 0 is perfect, and 1 is no better than abstaining.",
    "Misleading, same writer": "Same-writer pairs placed at −1 on the scale, or lower.",
    "Misleading, different": "Different-writer pairs placed at +1 on the scale, or higher.",
    "Abstained": "Pairs for which no likelihood ratio was given. They count as LR = 1.",
}
STAND_INS = (
    "A “rendered” scan was drawn from pen data, and is not real paper. Short pieces were cut from "
    "longer ones. Disguise is simulated, unless it is called real."
)


def share_text(share: float | None) -> str:
    """A rate too small to show must not read as no error at all."""
    if share is None:
        return "not counted"
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def with_interval(figure: str, interval: tuple[float, float] | None, form: str) -> str:
    """Where no error was seen, resampling finds none either, and that is no interval."""
    if not interval or interval[1] == 0:
        return figure
    return f"{figure} ({interval[0]:{form}} to {interval[1]:{form}})"


def rate_cells(rates: Rates) -> dict[str, str]:
    """One row of a table. MEANINGS explains its headings."""
    return {
        "Writers": f"{rates.writers:,}",
        "Pairs, same / different": f"{rates.same_pairs:,} / {rates.different_pairs:,}",
        "EER": share_text(rates.eer),
        "Cllr": f"{rates.cllr:.2f}",
        "Misleading, same writer": share_text(rates.misleading_same),
        "Misleading, different": share_text(rates.misleading_different),
        "Abstained": share_text(rates.abstained),
    }


def quoted_rows(rates: ErrorRates) -> list[dict[str, str]]:
    """A finding's error rates, with a row for each way in which they were measured."""
    measured = {
        "New writers" if rates.cross_validated else "The calibration's own pairs": rates,
        "New collection": rates.collection_left_out,
        "Simulated disguise": rates.simulated_disguise,
    }
    return [{"Tested on": name} | rate_cells(each) for name, each in measured.items() if each]


def quoted_basis(rates: ErrorRates) -> str:
    """How the rows of `quoted_rows` were measured."""
    if not rates.cross_validated:
        return (
            f"For {rates.comparison}, from {rates.data}. These rates come from the pairs that the "
            "calibration was fitted on, with abstentions left out, so they understate the errors. "
            "A model that is fitted with this release gives cross-validated rates."
        )
    left_out = (
        " For “new collection”, the style space was fitted without the pair's whole collection; "
        "that row is the better guide to casework."
    )
    return (
        f"For {rates.comparison}, from these data: {rates.data}. The rates are cross-validated: "
        "the style space was fitted on neither writer of a pair, nor the calibration on the first."
        f"{left_out if rates.collection_left_out else ''} {STAND_INS}"
    )


def rates_in_words(rates: ErrorRates) -> str:
    """For a lay reader: how often such a result pointed the wrong way, at the worse measure."""
    measured = [rates, rates.collection_left_out or rates]
    same = share_text(max(each.misleading_same for each in measured))
    different = share_text(max(each.misleading_different for each in measured))
    tests = "tests on writing of known origin"
    if not rates.cross_validated:
        tests = "tests on the writing that it was adjusted to, which flatter it"
    return (
        f"In {tests} ({rates.comparison}), the software pointed to different writers for "
        f"{same} of pairs by one writer, and to one writer for {different} of pairs by different "
        "writers. Casework varies more than test data, so it may err more often."
    )
