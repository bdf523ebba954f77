"""Identification, enrolment, challenge and verification."""
