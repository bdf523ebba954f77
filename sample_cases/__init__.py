"""Synthetic cases, and the commands that make them."""
