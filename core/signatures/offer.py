"""Noticing that what was loaded as running text may be a signature."""

from collections.abc import Sequence

from core.document import PageAnalysis

MOST_WORDS = 9  # the word finder cuts a signature into several


def may_be_a_signature(pages: Sequence[PageAnalysis]) -> bool:
    """A few words in all, or nothing but marks that were left out: flourishes pass for scribble."""
    words = sum(word.excluded != "print" for page in pages for word in page.words)
    return words <= MOST_WORDS and any(page.words or page.left_out for page in pages)
