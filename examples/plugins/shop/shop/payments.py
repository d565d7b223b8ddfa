"""Ways to pay."""

from typing import Protocol

from shop.cart import Money
from shop.errors import Refused


class PaymentMethod(Protocol):
    """A way to pay. Register one under the entry point `shop.payments`."""

    def charge(self, amount: Money) -> None:
        """Take the whole amount, or raise `Refused` and take nothing."""


class Cash(PaymentMethod):
    """Notes and coins on the counter."""

    def __init__(self, tendered: Money) -> None:
        self.tendered = tendered

    def charge(self, amount: Money) -> None:
        if self.tendered < amount:
            raise Refused("not enough cash")
