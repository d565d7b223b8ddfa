"""What a customer is about to buy, and what it costs."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Money:
    """An amount in whole cents, so that sums never round."""

    cents: int = 0

    def __add__(self, other: "Money") -> "Money":
        return Money(self.cents + other.cents)


@dataclass(frozen=True)
class Line:
    """One article in a cart, at the price it had when it was scanned."""

    article: str
    price: Money
    quantity: int = 1

    @property
    def total(self) -> Money:
        return Money(self.price.cents * self.quantity)


class Cart:
    """The lines that one customer has not yet paid for."""

    def __init__(self) -> None:
        self.lines: list[Line] = []

    def add(self, line: Line) -> None:
        self.lines.append(line)

    def total(self) -> Money:
        """The amount due."""
        return sum((line.total for line in self.lines), Money())
