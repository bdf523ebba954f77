"""Fitting and error rates."""
