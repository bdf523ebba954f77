"""Splits, pairs and error rates: the one path to every figure."""
