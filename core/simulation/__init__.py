"""Synthetic writing, and simulated scans, pens and disguise."""
