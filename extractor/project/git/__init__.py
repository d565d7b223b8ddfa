"""Questions that only git can answer."""
