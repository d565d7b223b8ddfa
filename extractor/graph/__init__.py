"""Inheritance, uses and dependencies as graphs. The only importer of networkx."""
