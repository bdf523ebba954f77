"""From a page to its described words, as found or as the examiner corrected them."""
