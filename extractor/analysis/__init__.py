"""Builds the model of a workspace, with worker processes and a cache."""
