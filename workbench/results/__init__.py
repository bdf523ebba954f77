"""Results as data and as text, the same for screen, command and report."""
