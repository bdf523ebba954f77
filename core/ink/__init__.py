"""Cleaning, centre lines, size and slant: where scan and pen meet."""
