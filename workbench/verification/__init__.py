"""Low-security verification of an enrolled writer from a generated challenge."""
