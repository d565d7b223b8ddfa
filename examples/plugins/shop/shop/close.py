"""The end of the day."""

from shop.cart import Money
from shop.commands import Command
from shop.errors import ShopError
from shop.till import State, Till

Failed = type("Failed", (ShopError,), {"__doc__": "The count does not match the day's sales."})


class CloseDay(Command):
    """Compare what was counted with the takings, and close the till if they agree."""

    def __init__(self, counted: Money) -> None:
        self.counted = counted

    def run(self, till: Till) -> str:
        if self.counted != till.takings():
            raise Failed("count again")
        till.state = State.CLOSED
        return "Closed"
