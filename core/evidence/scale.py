"""The nine-point scale, and the product's convention for placing a likelihood ratio on it."""

TERMS = {
    4: "identification",
    3: "strong probability",
    2: "probable",
    1: "indications",
    0: "no conclusion",
    -1: "indications did not",
    -2: "probably did not",
    -3: "strong probability did not",
    -4: "elimination",
}

MEANINGS = {
    4: "The examiner has no reservation that one writer made both.",
    3: "The evidence for one writer is very persuasive, but something needed is missing.",
    2: "The evidence points fairly strongly to one writer, and falls short of persuasive.",
    1: "A few significant features agree, and suggest one writer.",
    0: "The evidence leans neither way, or the exhibits are unsuitable.",
    -1: "A few significant features differ, and suggest different writers.",
    -2: "The evidence points fairly strongly to different writers, and falls short of persuasive.",
    -3: "The evidence for different writers is very persuasive, but something needed is missing.",
    -4: "The examiner has no reservation that different writers made them.",
}

STRONGEST_SUGGESTED = 3  # the two ends of the scale are the examiner's alone


def level_of(log10_lr: float | None) -> int:
    """One step for each whole power of ten."""
    if log10_lr is None:
        return 0
    return max(-STRONGEST_SUGGESTED, min(STRONGEST_SUGGESTED, int(log10_lr)))
