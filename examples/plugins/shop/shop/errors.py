"""What can go wrong at the till."""


class ShopError(Exception):
    """The base of every error that the till shows to the cashier."""


class EmptyCart(ShopError):
    """There is nothing to pay for."""


class Refused(ShopError):
    """A payment was not made. The cart is kept, so the customer can pay another way."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
