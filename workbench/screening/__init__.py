"""Screening: many pairs in, a ranked review queue out."""
