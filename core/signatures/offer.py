"""Noticing that what was loaded as running text may be a signature."""

from collections.abc import Sequence
from dataclasses import replace

from core.document import PageAnalysis
from core.evidence.finding import Finding

MOST_WORDS = 9  # the word finder cuts a signature into several
OFFER = (
    "The questioned writing is short enough to be a signature, and was examined as text. If it is "
    "one, nothing here applies: examine it as a signature, so that an imitator is weighed."
)


def may_be_a_signature(pages: Sequence[PageAnalysis]) -> bool:
    """A few words in all, or nothing but marks that were left out: flourishes pass for scribble."""
    words = sum(word.excluded != "print" for page in pages for word in page.words)
    return words <= MOST_WORDS and any(page.words or page.left_out for page in pages)


def with_offer(finding: Finding, pages: Sequence[PageAnalysis]) -> Finding:
    """A finding on running text, which says first if its questioned `pages` may be a signature."""
    if not may_be_a_signature(pages):
        return finding
    return replace(finding, limitations=(OFFER, *finding.limitations))
