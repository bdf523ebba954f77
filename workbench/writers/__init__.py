"""Known writers, and searching among them."""
