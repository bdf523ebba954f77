"""Times every feature. docs/speed.md has the command and the results."""
