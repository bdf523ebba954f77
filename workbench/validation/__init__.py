"""Fitting and validating on a laboratory's writers."""
