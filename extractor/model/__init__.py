"""Frozen records that every stage shares. Nothing here knows a language or does I/O."""
