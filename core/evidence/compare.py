"""The main job: weighing a questioned document against one writer's references."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.page import only_words
from core.document import Document, WordAt
from core.evidence.calibration import calibrator_of
from core.evidence.conditions import comparison_of, stratum_of
from core.evidence.copies import share_writing, without_repeats
from core.evidence.distance_tests import PERMUTATIONS
from core.evidence.finding import Finding, Form, Part, Ruling, Rulings, Weight
from core.evidence.forms import forms_of
from core.evidence.hands import Hands, hands_in
from core.evidence.limitations import Circumstances, limitations
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.observations import disguise_signs, fluency_signs
from core.evidence.population import Population
from core.evidence.pulls import neutral_cosine
from core.evidence.recurrence import recurrence
from core.evidence.screening import REASONS, Reason, bounded, limits_on, reasons
from core.evidence.style import Profiles, profile_with
from core.evidence.style_terms import style_terms
from core.exhibit import Exhibit
from core.model import Model

NO_RULINGS = Rulings()
LIFTED_BY: dict[Reason, Ruling] = {
    Reason.SEEN_TWICE: "separate_writings",
    Reason.SEVERAL_HANDS: "one_hand",
    Reason.MIXED_REFERENCES: "references_agree",
}


def compare(
    questioned: Document,
    references: Sequence[Document],
    model: Model,
    miss_rate: float = DEFAULT_MISS_RATE,
    exhibits: Sequence[Exhibit] = (),
    permutations: int = PERMUTATIONS,
    rulings: Rulings = NO_RULINGS,
    population: Population | None = None,
    explained: bool = False,
) -> Finding:
    """The weight of the evidence that one person wrote both sides, for each hand if several.

    `exhibits`, questioned first, add observations on pen movement and change no number.
    `permutations` affects only the p-values. `population` replaces the model's own.
    `explained` adds the finding's `forms`, for which the questioned pages are read again.
    """
    population = population or Population.fitted(model.weights)
    # In the order of their contents, so that the order in which they were given changes nothing.
    order = sorted(range(len(references)), key=lambda n: references[n].sha256)
    known, known_repeats = without_repeats([references[n] for n in order])
    (questioned,), repeats = without_repeats([questioned])
    against = _Weighing(
        known,
        [n + 1 for n in order],
        profile_with(known, model.weights, population),
        hands_in(known, model.weights),
        repeats or known_repeats,
        model,
        miss_rate,
        permutations,
        rulings,
        population,
        explained,
    )
    hands = hands_in([questioned], model.weights)
    whole = against.finding(questioned, hands, exhibits)
    if hands.count < 2 or rulings.one_hand:
        return whole
    parts = []
    for hand in range(hands.count):
        alone = only_words(questioned, hands.words(hand), model)
        # The pen's movement is measured on a whole file, and so says nothing of one part.
        finding = against.finding(alone, None, ())
        parts.append(Part(part_label(hand), hands.place(hand), hands.words(hand), finding))
    return replace(whole, parts=tuple(parts))


def part_label(number: int) -> str:
    """From 0: "a" to "z", then "aa"."""
    return (part_label(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)


@dataclass(frozen=True, eq=False)
class _Weighing:
    """One writer's references, and the terms on which writing is weighed against them."""

    known: Sequence[Document]
    numbers: Sequence[int]  # of each, as the caller counts documents
    profile: Profiles
    hands: Hands
    repeats: bool
    model: Model
    miss_rate: float
    permutations: int
    rulings: Rulings
    population: Population
    explained: bool

    def finding(
        self, questioned: Document, hands: Hands | None, exhibits: Sequence[Exhibit]
    ) -> Finding:
        calibrator, documents = calibrator_of(self.model), [questioned, *self.known]
        a, b = profile_with([questioned], self.model.weights, self.population), self.profile
        noticed = {
            Reason.SEEN_TWICE: share_writing([questioned], self.known),
            Reason.SEVERAL_HANDS: hands is not None and hands.count > 1,
            Reason.MIXED_REFERENCES: self.hands.count > 1,
        }
        overruled = [r for r in noticed if noticed[r] and getattr(self.rulings, LIFTED_BY[r])]
        standing = {r: noticed[r] and r not in overruled for r in noticed}

        found = recurrence(documents, self.permutations)
        (kind,), (stratum,) = comparison_of(a, b), stratum_of(a, b)
        terms = np.array([np.asarray(term).item() for term in style_terms(a, b)], float)[:, None]
        ratios = calibrator.test_ratios(kind, found.scores[None])
        score, limits = calibrator.combined(terms, ratios), calibrator.bounds_of(kind, stratum)
        reason = Reason(bounded(score, reasons(a, b, standing)[0], limits)[1].item())
        fused, style, ks, kl = (
            None if reason or np.isnan(value) else float(value)
            for value in (*score, *calibrator.style(terms), *ratios[:, 0])
        )
        comparison = calibrator.comparisons[kind.item()]
        bounds = (comparison and calibrator.bounds[stratum.item()]) or (0.0, 0.0)
        values = [*terms[:, 0].tolist(), ks or 0.0, kl or 0.0]

        def within(log10_lr: float | None) -> float | None:
            return None if log10_lr is None else min(max(log10_lr, bounds[0]), bounds[1])

        set_aside_from = (
            np.inf if reason else calibrator.least_miss_rates(score, kind, stratum).item()
        )
        circumstances = Circumstances(
            documents, a, b, reason, found.tests, fused, style, bounds, self.repeats, overruled
        )
        mixed = standing[Reason.MIXED_REFERENCES]
        return Finding(
            log10_lr=within(fused) or 0.0,
            unbounded_log10_lr=fused,
            bounds=bounds,
            decision="set_aside" if self.miss_rate >= set_aside_from else "refer",
            set_aside_from=set_aside_from,
            abstention=REASONS[reason] or None,
            limitations=limitations(circumstances, calibrator, self._groups() if mixed else ()),
            observations=()
            if reason
            else (*disguise_signs(circumstances), *fluency_signs(documents, exhibits)),
            tests=found.tests and found.tests.renumbered([0, *self.numbers]),
            ks=Weight(ks, calibrator.test_bounds[0]),
            kl=Weight(kl, calibrator.test_bounds[1]),
            style=Weight(within(style)),
            matches=tuple(match.renumbered([0, *self.numbers]) for match in found.matches),
            error_rates=comparison.rates[stratum.item()] if comparison else None,
            model_version=self.model.version,
            disagreeing=self._disagreeing() if mixed else (),
            awaits=LIFTED_BY.get(reason),
            limits=tuple(limit for limit, holds in limits_on(a, b, calibrator).items() if holds),
            population=self.population.described(a.writing.item(), b.writing.item()),
            terms={} if reason else dict(zip(calibrator.coefficients, values, strict=True)),
            forms=self._forms(questioned, a) if self.explained and not reason else (),
        )

    def _forms(self, questioned: Document, a: Profiles) -> tuple[Form, ...]:
        b, documents = self.profile, [questioned, *self.known]
        others = self.population.vectors[self.population.writing == b.writing.item()]
        neutral = neutral_cosine(a, b, calibrator_of(self.model))
        forms = forms_of(documents, b.vector[0], others, neutral, self.model.weights)
        return tuple(form.renumbered([0, *self.numbers]) for form in forms)

    def _groups(self) -> list[str]:
        """Each hand among the references in words, such as "reference 1 and reference 3"."""
        groups = []
        for hand in range(self.hands.count):
            places = []
            for document in {at.document for at in self.hands.words(hand)}:
                shared = len({h for at, h in self.hands.of_word.items() if at.document == document})
                where = f" ({self.hands.place(hand, document)})" if shared > 1 else ""
                places.append((self.numbers[document], where))
            groups.append(sorted(places))
        return [" and ".join(f"reference {n}{where}" for n, where in g) for g in sorted(groups)]

    def _disagreeing(self) -> tuple[WordAt, ...]:
        """The words that are not in the references' commonest hand."""
        ((usual, _),) = Counter(self.hands.of_word.values()).most_common(1)
        others = (at for at, hand in self.hands.of_word.items() if hand != usual)
        return tuple(sorted(at._replace(document=self.numbers[at.document]) for at in others))
