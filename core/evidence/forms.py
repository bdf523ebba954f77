"""Why a result is what it is: which letters and words pull towards one writer, and which away."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints, members
from core.document import Document
from core.evidence.finding import Form, Place, Unit
from core.evidence.pulls import Makings
from core.evidence.recurrence import SAME_PIECE
from core.network import Weights
from core.words.clusters import cluster, cluster_documents
from core.words.letters import piece_letters, text_of
from core.words.transcript import label_of

KEPT_OF_THE_REFERENCES = 12  # occurrences of each form


class _Group(NamedTuple):
    """One questioned form's occurrences on each side, the most typical first."""

    name: str
    questioned: tuple[Place, ...]
    reference: tuple[Place, ...]


def forms_of(
    documents: Sequence[Document],
    reference: Floats,
    population: Floats,
    neutral: float,
    weights: Weights,
) -> tuple[Form, ...]:
    """Each letter and word that both sides have, from the most telling for one writer to the most
    telling against.

    The first document is the questioned one. `reference` is the style vector of the rest, and
    `population` holds unrelated writers'. A form pulls by what it adds to the two sides' cosine,
    less its ink's share of the `neutral` cosine, at which style favours neither proposition.
    Chance gives a pull that grows as the root of the ink, and the order allows for that.
    """
    makings, ranked, whole = Makings.of(documents[0].pages, weights), [], 0.0
    units: dict[Unit, list[_Group]] = {"pieces": _letters(documents), "words": _words(documents)}
    for unit, groups in ((unit, groups) for unit, groups in units.items() if groups):
        vectors, ink = makings.dealt(_parts(makings, groups, unit), len(groups), weights)
        likeness = vectors @ reference
        as_close = np.sum(vectors @ population.T >= likeness[:, None], axis=1)
        pulls = likeness - ink * neutral
        # Words hold the same ink as letters, so the letters alone give the whole.
        whole = whole or float(np.abs(pulls).sum())
        for (name, ours, theirs), pull, share, count in zip(
            groups, pulls.tolist(), ink.tolist(), as_close.tolist(), strict=True
        ):
            if theirs and share:
                kept = theirs[:KEPT_OF_THE_REFERENCES]
                form = Form(
                    unit, name, pull / whole, count, len(population), ours, kept, len(theirs)
                )
                ranked.append((pull / share**0.5, form))
    return tuple(form for _, form in sorted(ranked, key=lambda each: -each[0]))


def _words(documents: Sequence[Document]) -> list[_Group]:
    """The clusters that both sides have, but for words of one letter."""
    clusters = cluster_documents(documents)
    pages = [documents[at.document].pages[at.page] for at in clusters]
    words = list(zip(pages, (at.word for at in clusters), strict=True))
    places = np.array([(*at, -1) for at in clusters])
    identity = np.array([page.description.identity[word] for page, word in words])
    groups = []
    for rows in members(np.array(list(clusters.values())), max(clusters.values()) + 1):
        if len(set(places[rows, 0] == 0)) == 2:
            own = [words[row] for row in rows]
            named = [(page, word) for page, word in own if page.words[word].label] or own
            texts = Counter(filter(None, (label_of(text_of(*each)) for each in named)))
            groups.append(
                _group(max(texts, key=texts.__getitem__, default=""), places[rows], identity[rows])
            )
    return [group for group in groups if len(group.name) != 1]


def _letters(documents: Sequence[Document]) -> list[_Group]:
    """All that the questioned writing has. Those that were read go by name.

    The other pieces are clustered by how they look, and the references' join the nearest cluster.
    """
    found = [
        ((document, number, word, piece), letter, page.description.piece_text[piece])
        for document, each in enumerate(documents)
        for number, page in enumerate(each.pages)
        for piece, (word, letter) in piece_letters(page).items()
        if page.words[word].excluded is None
    ]
    places, letters, vectors = map(np.array, zip(*found, strict=True))
    questioned, unread = places[:, 0] == 0, letters == ""
    names, group = np.unique(letters, return_inverse=True)
    group[unread] = -1
    if len(ours := np.flatnonzero(unread & questioned)):
        clusters, theirs = cluster(vectors[ours], SAME_PIECE), np.flatnonzero(unread & ~questioned)
        means = [vectors[ours[own]].mean(axis=0) for own in members(clusters, clusters.max() + 1)]
        cosines = vectors[theirs] @ np.transpose(means)
        near = cosines.max(axis=1) >= SAME_PIECE
        group[ours] = len(names) + clusters
        group[theirs[near]] = len(names) + cosines[near].argmax(axis=1)
    return [
        _group(str(letters[rows[0]]), places[rows], vectors[rows])
        for rows in members(group, group.max() + 1)
        if questioned[rows].any()
    ]


def _group(name: str, places: Ints, vectors: Floats) -> _Group:
    """Typical of their own side, so that no picture is chosen for how it looks beside the other."""

    def typical_first(side: Bools) -> tuple[Place, ...]:
        order = np.argsort(-vectors[side] @ vectors[side].sum(axis=0), kind="stable")
        return tuple(map(tuple, places[side][order].tolist()))

    return _Group(name, typical_first(places[:, 0] == 0), typical_first(places[:, 0] > 0))


def _parts(makings: Makings, groups: Sequence[_Group], unit: Unit) -> Ints:
    """For each keypoint, the number of the group that it lies in, or -1."""
    keypoints = makings.keypoints
    column, within = (2, keypoints.word) if unit == "words" else (3, keypoints.piece)
    number = {(at[1], at[column]): n for n, group in enumerate(groups) for at in group.questioned}
    keys = zip(makings.page.tolist(), within.tolist(), strict=True)
    return np.array([number.get(key, -1) for key in keys])
