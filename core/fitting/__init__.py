"""Fitting a model to labelled writing."""
