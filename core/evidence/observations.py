"""Signs of disguise or of imitation, for the examiner to weigh. None of them changes the LR."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.document import Document
from core.evidence.fluency import ink_fluency, pen_fluency
from core.evidence.limitations import Circumstances, listed
from core.evidence.style_terms import USUAL_BREADTH_CHANGE, USUAL_SLANT_CHANGE
from core.exhibit import Exhibit
from core.ink.measure import measure

# Line spacing is not among them: the paper or the tablet sets it, more than the writer does.
GROSS_MEASURES = {
    "letter_height": "letter height",
    "relative_word_spacing": "word spacing beside letter size",
}


def disguise_signs(case: Circumstances) -> Iterator[str]:
    """What a writer notices differs, while what they do not notice agrees."""
    if (case.style or 0) < 1 or (case.fused or 0) < 0:
        return
    changed = []
    if abs((case.questioned.slant - case.reference.slant).item()) > 1.5 * USUAL_SLANT_CHANGE:
        changed.append("slant")
    if abs((case.questioned.breadth - case.reference.breadth).item()) > 1.5 * USUAL_BREADTH_CHANGE:
        changed.append("width of the letters")
    questioned = measure(case.documents[0].pages)
    reference = measure([page for document in case.documents[1:] for page in document.pages])
    for field, name in GROSS_MEASURES.items():
        a, b = getattr(questioned, field), getattr(reference, field)
        if (
            a
            and b
            and a.outside(b)
            and b.outside(a)
            and not 0.75 < a.median / (b.median or 1) < 1.33
        ):
            changed.append(name)
    if changed:
        yield (
            f"The two sides differ in {listed(changed)}, while their fine detail agrees. "
            "Disguise does this, and so can another pen, posture or writing space."
        )


def fluency_signs(documents: Sequence[Document], exhibits: Sequence[Exhibit]) -> Iterator[str]:
    """Where the questioned writing is less fluent than the references, beside their range."""
    questioned, reference = (
        ink_fluency(documents[side]) | pen_fluency(exhibits[side])
        for side in (slice(0, 1), slice(1, None))
    )
    for sign, values in questioned.items():
        if len(values) and len(known := reference.get(sign, ())) >= 5:
            value, (low, high) = np.median(values), np.quantile(known, [0.1, 0.9])
            if value > max(1.1 * high, 1.25 * np.median(known)):
                yield (
                    f"The questioned writing shows {sign.finding}: {value:.2g} {sign.unit}, "
                    f"against {low:.2g} to {high:.2g} in the references. {sign.meaning}"
                )
