"""The forms behind a result, in words."""

from collections.abc import Sequence

from core.evidence.finding import Finding, Form

TOWARDS, AWAY = "Towards one writer", "Away from one writer"
ABOUT_THE_FORMS = (
    "A form's pull is its part in the likeness of style, which is dealt out among the questioned "
    "letters, and again among the words. Some pull each way in most comparisons. Those that pull "
    "hardest for their amount of ink come first. The pictures are the most typical of each side, "
    "and a name may be misread. Among so many forms some seem rare by chance, or because both "
    "sides share a text or a scanner. So no count shows that a form is unique, and counts must "
    "not be multiplied."
)


def by_direction(finding: Finding) -> dict[str, list[tuple[str, Form]]]:
    """Each form with its name, the most telling first. The direction of the result leads."""
    both = {
        TOWARDS: _named([form for form in finding.forms if form.pull > 0], "Towards"),
        AWAY: _named([form for form in reversed(finding.forms) if form.pull <= 0], "Away"),
    }
    return both if finding.log10_lr > 0 else dict(reversed(both.items()))


def balance(finding: Finding) -> str:
    towards, away = (len(by_direction(finding)[direction]) for direction in (TOWARDS, AWAY))
    return (
        f"Letters and words found on both sides: {towards + away}. "
        f"Pulling towards one writer: {towards}. Pulling away: {away}."
    )


def form_note(form: Form) -> str:
    """How hard it pulls, and how common it is."""
    share = f"{abs(form.pull):.0%}" if abs(form.pull) >= 0.01 else "under 1%"
    return (
        f"Share of all the pull: {share}. Unrelated documents as close to this form as the "
        f"references are: {form.as_close:,} of {form.population:,}."
    )


def _named(forms: Sequence[Form], direction: str) -> list[tuple[str, Form]]:
    """No two alike, since the examiner's chart joins rows that have one caption."""
    return [(f"{direction} {n}: {_name(form)}", form) for n, form in enumerate(forms, 1)]


def _name(form: Form) -> str:
    """It may hold the examiner's own text."""
    if not form.name:
        return f"{'a word' if form.unit == 'words' else 'part of a word'}, matched by its shape"
    if form.unit == "words":
        return f"a word read as “{form.name}”"
    return f"the {'digit' if form.name.isdigit() else 'letter'} “{form.name}”"
