"""What this plugin adds to the till."""

from shop import Command, Money, PaymentMethod, ShopError, Till

from loyalty.accounts import Account


class NothingSold(ShopError):
    """There is no sale to earn points on."""


class Points(PaymentMethod):
    """Pay with the points of an account."""

    def __init__(self, account: Account) -> None:
        self.account = account

    def charge(self, amount: Money) -> None:
        self.account.spend(amount.cents)


class Reward(Command):
    """Credit an account with the points of the last sale."""

    def __init__(self, account: Account) -> None:
        self.account = account

    def run(self, till: Till) -> str:
        if not till.sales:
            raise NothingSold("sell first")
        points = till.sales[-1].paid.cents // 100
        self.account.earn(points)
        return f"{points} points earned"
