"""Searching a gallery of known writers. A file counts by its best hand."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from core.model import Model
from core.writers.identification import Candidate, Ranking, rank
from workbench.documents.sources import Source
from workbench.writers.features import FileFeatures, FileHand, hands_in
from workbench.writers.gallery import Known


class Lead(NamedTuple):
    """A candidate, with the two hands that gave its score."""

    candidate: Candidate
    asked: FileHand
    closest: FileHand
    filed_under: str
    named: bool  # whether `closest` is taken for the hand of that writer


@dataclass(frozen=True)
class Search:
    file: str
    ranking: Ranking
    leads: tuple[Lead, ...]  # for each of the ranking's candidates
    parts: tuple[tuple[str, str | None], ...]  # of several hands: place, and any abstention
    enrolled_as: tuple[str, ...]  # writers under whom this very file is enrolled

    @property
    def sentence(self) -> str:
        if self.enrolled_as:
            writers = " and ".join(self.enrolled_as)
            return f"This very file is enrolled under {writers}, so that match shows nothing."
        sentences = [self.ranking.sentence]
        if self.parts and not self.ranking.abstention:
            sentences.append(
                f"The file seems to hold {len(self.parts)} hands, and each writer is ranked by "
                "the one most like theirs."
            )
            sentences += [f"Not searched: {place}. {why}" for place, why in self.parts if why]
        return " ".join(sentences)

    def as_dict(self) -> dict[str, Any]:
        """What `workbench identify --json` prints for one file."""
        return {
            "file": self.file,
            "candidates": [
                {
                    "writer": lead.candidate.writer,
                    "score": lead.candidate.score,
                    "fits": lead.candidate.fits,
                    "part": lead.asked.place or None,
                    "closest_file": lead.closest.source.name,
                    "closest_part": lead.closest.place or None,
                    "filed_under": lead.filed_under,
                }
                for lead in self.leads
            ],
            "fits": self.ranking.fits,
            "writers_searched": self.ranking.searched,
            "abstention": self.ranking.abstention,
            "parts": [{"place": place, "abstention": why} for place, why in self.parts],
            "note": self.sentence,
        }


def search(
    source: Source, features: FileFeatures, known: Known, model: Model, most: int | None
) -> Search:
    rankings = {
        hand: rank(features.of_hand(hand.number), known.gallery, model, most)
        for hand in hands_in(source, features.hands)
    }
    # An unsuitable hand's scores mean little, and must not crowd out those of the others.
    usable = {hand: each for hand, each in rankings.items() if not each.abstention} or rankings
    found = [(candidate, hand) for hand, each in usable.items() for candidate in each.candidates]
    best: dict[str, Lead] = {}
    for candidate, hand in sorted(found, key=lambda pair: -pair[0].score):
        row = candidate.closest
        lead = Lead(candidate, hand, known.hands[row], known.filed_under[row], known.is_named(row))
        best.setdefault(candidate.writer, lead)
    leads = tuple(best.values())[:most]
    leading = usable[leads[0].asked]
    parts = tuple((hand.place, each.abstention) for hand, each in rankings.items() if hand.place)
    filed = zip(known.hands, known.filed_under, strict=True)
    return Search(
        source.name,
        Ranking(tuple(lead.candidate for lead in leads), leading.searched, leading.abstention),
        leads,
        parts,
        tuple(dict.fromkeys(name for hand, name in filed if hand.source.sha256 == source.sha256)),
    )
