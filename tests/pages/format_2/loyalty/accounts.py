"""Who has how many points."""

from dataclasses import dataclass

from shop import Refused


class TooFewPoints(Refused):
    """The account does not hold the points that were asked of it."""


@dataclass(frozen=True)
class Member:
    """A customer with a loyalty card."""

    number: str
    name: str


class Account:
    """The points of one member. The balance never falls below zero."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self._balance = 0

    def earn(self, points: int) -> None:
        self._balance += points

    def spend(self, points: int) -> None:
        """Take all the points or none."""
        if points > self._balance:
            raise TooFewPoints(f"only {self._balance} points left")
        self._balance -= points
