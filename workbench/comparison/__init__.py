"""Comparing files, outside any case."""
