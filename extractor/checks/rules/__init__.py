"""Enforcement: one file per kind of rule, then the baseline and the verdicts."""
