"""Collecting references with a pen."""
