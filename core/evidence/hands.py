"""Finding the hands in some writing: line by line on each page, and then page against page.

Both steps ask one thing of two bodies of writing: whether their style score lies below what one
writer's reaches with so little ink. Only like is set against like, so capitals beside small
letters, or a poor copy beside a good one, never count as another hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from core.analysis.damage import MOST_CROSSED
from core.analysis.page import only_words
from core.arrays import Bools, Columns, Floats, Ints, group_sums, unit_rows
from core.document import Document, PageAnalysis, WordAt
from core.evidence.conditions import A_LINE
from core.evidence.population import Population, writing_of
from core.evidence.style import UNLIKE_SHARES, project, written
from core.evidence.style_terms import text_in_common
from core.features.texture import flattened
from core.model import Model
from core.network import TRAITS, Weights
from core.words.clusters import SAME_WORD

FULL_LINE = 0.5  # of the longest in its column; a shorter one may be a heading, a name or a date
# One writer's style score stays above LEAST - ALLOWANCE * sqrt(1 / words + 1 / other words), but
# for under one page in a hundred. benchmarks/whose_ink.py measures this.
LEAST_ON_ONE_PAGE, LEAST_BETWEEN_PAGES, ALLOWANCE = 3.8, 4.5, 12.0
FOR_TEXT = 16.0  # two people who copy one text, or share a new language, score so much higher
LONGEST_RUN = 12  # lines that are tried as one passage, unless it runs to the end of the page


@dataclass(frozen=True, eq=False)
class Passages(Columns):
    """Lines, or several lines together. Every column adds up."""

    style: Floats  # (n, d), unit style vectors, each times the root of its amount
    amount: Floats  # average words
    distinct: Floats  # the same, with a word that recurs on the page counted once
    capitals: Floats  # the amount in capitals
    digits: Floats
    scripts: Floats  # (n, SCRIPTS)
    content: Floats  # (n, k), the identities of its words, each times its amount
    damaged: Floats  # the amount that is on a poor copy

    def summed(self, chosen: Bools) -> Passages:
        """One passage for each row of `chosen`, (m, n)."""
        shares = chosen.astype(np.float32)
        return Passages(**{name: shares @ column for name, column in self.columns().items()})


@dataclass(frozen=True, eq=False)
class Hands:
    """Hands are numbered from 0, in the order in which they first occur."""

    documents: Sequence[Document]
    of_word: dict[WordAt, int]  # every word that is not excluded

    @property
    def count(self) -> int:
        return len(set(self.of_word.values()))

    def words(self, hand: int) -> tuple[WordAt, ...]:
        return tuple(at for at, own in self.of_word.items() if own == hand)

    def place(self, hand: int, document: int = 0) -> str:
        """Where the hand is in one document, such as "page 2, lines 1 to 4"."""
        pages, places = self.documents[document].pages, []
        own = [at for at in self.words(hand) if at.document == document]
        whole = []
        for number, group in groupby(own, key=lambda at: at.page):
            page, words = pages[number], {at.word for at in group}
            present = {n: word.line for n, word in enumerate(page.words) if word.excluded is None}
            if words == present.keys():
                whole.append(page.number + 1)
                continue
            lines = {present[word] for word in words}
            shared = any(line in lines for n, line in present.items() if n not in words)
            order = sorted({word.line for word in page.words})
            where = "part of " * shared + _numbered("line", [order.index(n) + 1 for n in lines])
            places.append(f"page {page.number + 1}, {where}" if len(pages) > 1 else where)
        return "; ".join([_numbered("page", whole)] * bool(whole) + places)


def _numbered(noun: str, numbers: list[int]) -> str:
    ordered = np.sort(numbers)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    spans = (str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs if len(run))
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(spans)}"


def find_hands(document: Document, model: Model) -> Hands:
    """The hands of one exhibit."""
    return hands_in([document], model.weights)


def hand_documents(document: Document, model: Model) -> list[tuple[str, Document]]:
    """Each hand's place and its writing alone. One hand's place is empty."""
    hands = find_hands(document, model)
    if hands.count < 2:
        return [("", document)]
    return [
        (hands.place(hand), only_words(document, hands.words(hand), model))
        for hand in range(hands.count)
    ]


def hands_in(documents: Sequence[Document], weights: Weights) -> Hands:
    """The hands of several documents together, such as one writer's references."""
    pages = {
        (d, p): page
        for d, document in enumerate(documents)
        for p, page in enumerate(document.pages)
        if any(word.excluded is None for word in page.words)
    }
    if not pages:
        return Hands(documents, {})
    textures = np.concatenate([page.description.line_textures for page in pages.values()])
    embedded = np.concatenate([_line_hands(page) for page in pages.values()])
    styles = project(flattened(textures.astype(np.float32)), embedded, weights)
    passages: list[Passages] = []
    passage_of: dict[WordAt, int] = {}
    for (d, p), page in pages.items():
        own, styles = np.split(styles, [len(page.description.line_textures)])
        lines = _lines(page, own, weights)
        found = _divided(lines, _telling(page, lines), weights)
        for word, line in enumerate(page.description.line.tolist()):
            if page.words[word].excluded is None:
                passage_of[WordAt(d, p, word)] = len(passages) + int(found[line])
        passages += [lines.summed(found[None] == n) for n in range(found.max() + 1)]
    hand = _joined(Passages.stack(passages), weights)
    numbers: dict[int, int] = {}
    return Hands(
        documents,
        {at: numbers.setdefault(int(hand[n]), len(numbers)) for at, n in passage_of.items()},
    )


def _line_hands(page: PageAnalysis) -> Floats:
    described, amount = page.description, written(page)[:, None]
    count = len(described.line_textures)
    sums = group_sums(np.hstack([amount, amount * described.hand]), described.line, count)
    return sums[:, 1:] / (sums[:, :1] + 1e-6)


def _lines(page: PageAnalysis, styles: Floats, weights: Weights) -> Passages:
    described = page.description
    words = written(page)
    recurs = (described.identity @ described.identity.T > SAME_WORD) @ (words > 0).astype(float)
    capitals, digits = (described.traits[:, TRAITS.index(t)] > 0 for t in ("capitals", "digits"))

    def by_line(values: Floats) -> Floats:
        return group_sums(values.astype(np.float32), described.line, len(styles))

    amount = by_line(words)
    return Passages(
        style=styles * np.sqrt(amount)[:, None],
        amount=amount,
        distinct=by_line(words / np.maximum(recurs, 1)),
        capitals=by_line(words * capitals),
        digits=by_line(words * digits),
        scripts=by_line(words[:, None] * described.scripts),
        content=by_line(words[:, None] * described.identity),
        damaged=amount * bool(page.damage),
    )


def _telling(page: PageAnalysis, lines: Passages) -> Bools:
    """The lines that can show another hand: full, clear, and in the page's usual letters."""
    on_page = np.zeros(len(lines), int)
    on_page[page.description.line] = [word.line for word in page.words]
    column = np.cumsum(np.diff(on_page, prepend=-1) <= 0)
    longest = ((column == column[:, None]) * lines.distinct).max(axis=1)
    in_capitals = lines.capitals > lines.amount / 2
    usual = in_capitals == (lines.amount @ in_capitals > lines.amount.sum() / 2)
    # A line that print runs through has lost parts of its letters, and gained others.
    marks = page.ink.crossed
    crossed = [0 if marks is None else marks[word.points].mean() for word in page.words]
    spoilt = np.bincount(page.description.line, crossed * page.description.amount, len(lines))
    usual &= spoilt <= MOST_CROSSED * lines.amount
    return usual & (lines.distinct > FULL_LINE * longest)


def _shortfall(passages: Passages, pairs: Sequence[Ints], least: float, weights: Weights) -> Floats:
    """For each pair of rows, how far their score lies below one writer's. Above 0 is two hands."""
    styles, contents = unit_rows(passages.style), unit_rows(passages.content)
    amounts = replace(passages, style=passages.amount, content=passages.amount)
    (i, j), (a, b) = pairs, (amounts[rows] for rows in pairs)
    writing = writing_of(passages.scripts, passages.capitals, passages.digits)
    cohorts = Population.fitted(weights).cohorts(styles, contents)
    centre, spread, usual = cohorts[:, np.arange(len(writing)), writing]
    cosine = (styles @ styles.T)[i, j]
    score = ((cosine - centre[i]) / spread[i] + (cosine - centre[j]) / spread[j]) / 2
    score -= FOR_TEXT * text_in_common((contents @ contents.T)[i, j] - (usual[i] + usual[j]) / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        thin = np.sqrt(1 / a.distinct + 1 / b.distinct)
        comparable = (
            (np.minimum(a.distinct, b.distinct) >= A_LINE)
            & (np.abs(a.capitals / a.amount - b.capitals / b.amount) <= UNLIKE_SHARES)
            & (writing[i] == writing[j])
            & ~np.isnan(score)
            & (np.abs(a.damaged / a.amount - b.damaged / b.amount) < 0.5)
        )
        return np.where(comparable, least - ALLOWANCE * thin - score, -np.inf)


def _divided(lines: Passages, telling: Bools, weights: Weights) -> Ints:
    """A number for each line, shared by the lines of one hand."""
    count = len(lines)
    one_hand = np.zeros(count, int)
    if telling.sum() < 2:
        return one_hand
    rows = np.arange(count)
    starts, stops = np.triu_indices(count + 1, 1)
    tried = (starts > 0) & ((stops - starts <= LONGEST_RUN) | (stops == count))
    runs = (rows >= starts[tried, None]) & (rows < stops[tried, None])
    runs = np.vstack([runs, _two_kinds(lines)])
    one, other = runs & telling, ~runs & telling
    sides = lines.summed(np.vstack([one, other]))
    shortfall = _shortfall(sides, np.split(np.arange(len(sides)), 2), LEAST_ON_ONE_PAGE, weights)
    if shortfall.max() <= 0:
        return one_hand
    apart = _settled(lines, runs[shortfall.argmax()])
    numbers = one_hand.copy()
    numbers[~apart] = _divided(lines[~apart], telling[~apart], weights)
    numbers[apart] = numbers.max() + 1 + _divided(lines[apart], telling[apart], weights)
    return numbers


def _two_kinds(lines: Passages) -> Bools:
    """The lines on one side of their first principal axis: two people may write by turns."""
    common = unit_rows(lines.style.sum(axis=0))
    rest = lines.style - np.outer(lines.style @ common, common)
    products = rest @ rest.T
    np.fill_diagonal(products, 0)
    return np.linalg.eigh(products)[1][:, -1] > 0


def _settled(lines: Passages, apart: Bools) -> Bools:
    """Each line with the side whose other lines it is more like on average, while both last."""
    other_side = apart != apart[:, None]
    own_side = ~other_side & ~np.eye(len(lines), dtype=bool)
    products, roots = lines.style @ lines.style.T, np.sqrt(lines.amount)
    own, other = (
        (products * side).sum(1) / (side @ roots + 1e-6) for side in (own_side, other_side)
    )
    settled = apart ^ ((other > own) & (own_side @ lines.distinct >= A_LINE))
    lasts = min(lines.distinct @ settled, lines.distinct @ ~settled) >= A_LINE
    return settled if lasts else apart


def _joined(passages: Passages, weights: Weights) -> Ints:
    """A number for each passage's hand. The most alike are pooled first.

    A passage that can be set against none joins its nearest last, so that it links no two hands.
    """
    hand = np.arange(len(passages))
    while len(present := np.unique(hand)) > 1:
        pooled = passages.summed(hand == present[:, None])
        a, b = np.triu_indices(len(present), 1)
        shortfall = _shortfall(pooled, (a, b), LEAST_BETWEEN_PAGES, weights)
        fitting = np.flatnonzero((shortfall <= 0) & np.isfinite(shortfall))
        fitting = fitting[np.argsort(shortfall[fitting], kind="stable")]
        if not len(fitting):
            untold, styles = np.flatnonzero(np.isinf(shortfall)), unit_rows(pooled.style)
            fitting = untold[np.argsort(-(styles @ styles.T)[a[untold], b[untold]])[:1]]
        if not len(fitting):
            break
        free = np.ones(len(present), bool)
        for pair in fitting[: 1 + len(fitting) // 4]:
            if free[a[pair]] and free[b[pair]]:
                hand[hand == present[b[pair]]] = present[a[pair]]
                free[[a[pair], b[pair]]] = False
    return hand
