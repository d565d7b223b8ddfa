"""Recorded evaluations: the database, and the HTTP service in front of it."""
