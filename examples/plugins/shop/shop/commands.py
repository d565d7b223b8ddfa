"""What a cashier can do."""

from abc import ABC, abstractmethod

from shop.cart import Cart
from shop.errors import EmptyCart, ShopError
from shop.payments import PaymentMethod
from shop.till import Sale, Till


class Command(ABC):
    """One action at the till. Register one under the entry point `shop.commands`."""

    @abstractmethod
    def run(self, till: Till) -> str:
        """Change the till, and return the line to show to the cashier."""


class Sell(Command):
    """Take the payment for the cart in hand, and start a new cart."""

    def __init__(self, payment: PaymentMethod) -> None:
        self.payment = payment

    def run(self, till: Till) -> str:
        if not till.cart.lines:
            raise EmptyCart("scan an article first")
        due = till.cart.total()
        self.payment.charge(due)
        till.sales.append(Sale(tuple(till.cart.lines), due))
        till.cart = Cart()
        return "Thank you"


def execute(command: Command, till: Till) -> str:
    """Run a command. An error of the shop becomes a line for the cashier."""
    try:
        return command.run(till)
    except ShopError as error:
        return f"Sorry: {error}"
