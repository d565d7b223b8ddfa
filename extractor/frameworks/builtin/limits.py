"""How far nested routers are followed. Past that, a gap says so."""

from extractor.frameworks import CannotKnow
from extractor.frameworks.facts import Place

MAX_DEPTH = 20
MAX_ENTRIES = 20_000


class Budget:
    """Routers that include each other many times over stand for more routes than can be listed."""

    def __init__(self) -> None:
        self._left = MAX_ENTRIES

    def refusal(self, at: Place, depth: int, *, is_cycle: bool = False) -> CannotKnow | None:
        """Spend one entry. None if it may be followed."""
        self._left -= 1
        if is_cycle:
            return CannotKnow(at, "this includes itself, and is followed only once")
        if depth > MAX_DEPTH:
            return CannotKnow(at, f"this is nested deeper than the limit of {MAX_DEPTH}")
        if self._left < 0:
            return CannotKnow(at, f"entries past the limit of {MAX_ENTRIES:,} are left out")
        return None

    @property
    def is_spent(self) -> bool:
        return self._left < 0
