"""The state that commands act on."""

from dataclasses import dataclass
from enum import Enum

from shop.cart import Cart, Line, Money


class State(Enum):
    """Where a till is in its day."""

    OPEN = "open"
    CLOSED = "closed"


@dataclass(frozen=True)
class Sale:
    """A cart that was paid for."""

    lines: tuple[Line, ...]
    paid: Money


class Till:
    """One counter: the cart in hand and the sales since it opened."""

    def __init__(self) -> None:
        self.state: State = State.OPEN
        self.cart = Cart()
        self.sales: list[Sale] = []

    def takings(self) -> Money:
        """The sum of the day's sales."""
        return sum((sale.paid for sale in self.sales), Money())
