"""What a signature's finding says in words. "Reference 3" is the third known that was given."""

from collections.abc import Sequence

from core.evidence.signature_evidence import Measured, SignatureEvidence
from core.signatures.copies import LEANING
from core.signatures.measures import ENDS, LIFTS, PACE, SLOPE, TIME, TREMOR
from core.signatures.scores import FEWEST_KNOWNS, PEN_SCAN, SCAN_PEN, SCANS, UNTIMED, Scores

NO_SIGNATURE = "No signature was found on the questioned exhibit. Mark where it is."
ASKEW = 4  # degrees beyond every known; a turn past LEANING is undone
# How far beyond every known a feature must lie to be remarked on, and what that suggests.
SIGNS = {
    TREMOR: (1.15, "The line wavers more than in any known signature"),
    PACE: (0.9, "The line looks more slowly drawn than in any known signature"),
    TIME: (1.2, "It took longer than any known signature"),
    LIFTS: (1.2, "The pen was lifted more often than in any known signature"),
    ENDS: (1.3, "The line stops and starts more often than in any known signature"),
}


def too_few(count: int) -> str:
    return (
        f"At least {FEWEST_KNOWNS} separate known signatures are needed to show how the signer "
        f"varies, and there {'is' if count == 1 else 'are'} {count}. Add more, best eight or more."
    )


def too_many(most: int) -> str:
    return f"Only the first {most} known signatures were weighed."


def blank(number: int) -> str:
    return f"Reference {number} was not used: no signature is marked or was found on it."


def repeat(number: int, earlier: int) -> str:
    return f"Reference {number} is the same signing as reference {earlier}, so it was not used."


def copy(number: int, simple: bool) -> str:
    if simple:
        return (
            f"The questioned signature lies on reference {number} as closely as a copy would, but "
            "one so simple can do that by chance. It is no support for the signer, and no sign "
            "of copying."
        )
    return (
        f"The questioned signature lies on reference {number} far more closely than separate "
        "signings do. One seems to be a tracing or a pasted copy of the other, or both are one "
        "signing seen twice. That is no support for the signer having signed this document."
    )


def _named(numbers: Sequence[int]) -> str:
    return ", ".join(f"reference {number}" for number in numbers)


def discord(outliers: Sequence[int]) -> str:
    return (
        f"The known signatures disagree: the rest are unlike {_named(outliers)}. Two people may "
        "have signed, or one person in two forms."
    )


def overruled(outliers: Sequence[int]) -> str:
    return (
        f"The software found {_named(outliers)} unlike the other known signatures. The examiner "
        "ruled that all are by one person. Such knowns were not among those that it was tested on."
    )


def uncalibrated(comparison: str) -> str:
    return f"This model has no calibration for signatures compared {comparison}."


def limitations(scores: Scores, knowns: int, log10_lr: float) -> list[str]:
    """Those of a comparison that was weighed."""
    said = {
        "A difference cannot tell an imitation from the signer's own disguise, or from a change "
        "by age, illness or an awkward position. The ratio assumes that the signer signed as "
        "usual.": log10_lr < 0,
        "The imitators in the tests were volunteers who had practised. A very skilled forger, or a "
        "freehand tracing, may come closer than they did.": log10_lr >= 0,
        "A pasted or closely traced copy of a signature that is not among the known ones looks "
        "genuine to the software. Only the original document can rule that out.": log10_lr >= 0,
        "Only the form of the signature and the quality of its line were weighed, since timing is "
        "not known on both sides.": scores.comparison in (SCANS, SCAN_PEN, PEN_SCAN, UNTIMED),
        f"Timing was weighed against the {scores.knowns} known signatures that have it.": (
            scores.knowns < knowns
        ),
        "A signature can change over years. The tests had known signatures from about the same "
        "time as the questioned one.": True,
    }
    return [sentence for sentence, holds in said.items() if holds]


def askew(evidence: SignatureEvidence) -> list[str]:
    """Slope counts in the ratio, and a page that lay askew on the scanner changes it."""
    for measured in evidence.measures:
        own, *known = (value for value in measured.values if value is not None)
        if measured.name == SLOPE and ASKEW < max(min(known) - own, own - max(known)) < LEANING:
            return [
                f"The signature slopes by {own:.0f}°, and the knowns by {min(known):.0f}° to "
                f"{max(known):.0f}°. That counts against the signer. If its page lay askew, "
                "set it level and compare again."
            ]
    return []


def observations(evidence: SignatureEvidence) -> tuple[str, ...]:
    """What can tell imitation from disguise: a copyist draws, where a signer stays fluent."""
    signs = list(filter(None, map(_sign, evidence.measures)))
    if signs:
        signs.append(
            "A slow, hesitant line is usual in an imitation or a tracing. Age, illness, a poor "
            "surface and a laboured disguise can cause it too."
        )
    elif min(evidence.between) > max(evidence.within):
        signs.append(
            "The signature is further from every known than any two knowns are from each other, "
            "with no marked loss of fluency. That fits a disguise as well as a freehand imitation."
        )
    return tuple(signs)


def _sign(measured: Measured) -> str | None:
    own, *others = measured.values
    known = [value for value in others if value is not None]
    if measured.name not in SIGNS or own is None or len(known) < FEWEST_KNOWNS:
        return None
    factor, sentence = SIGNS[measured.name]
    if not (own > factor * max(known) if factor > 1 else own < factor * min(known)):
        return None
    unit = f" {measured.unit}".rstrip()
    return f"{sentence}: {own:.3g}{unit}, against {min(known):.3g} to {max(known):.3g}."
