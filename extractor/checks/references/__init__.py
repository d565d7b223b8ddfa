"""Whether the names in hand-written notes still exist."""
