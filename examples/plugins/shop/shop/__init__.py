"""Sell a cart, take the payment, and close the day.

A `Till` holds the cart in hand and the sales of the day, and every change to it is a `Command`.
Other plugins add commands and ways to pay through entry points.
"""

from shop.cart import Cart, Line, Money
from shop.commands import Command
from shop.errors import Refused, ShopError
from shop.payments import PaymentMethod
from shop.till import Till

__all__ = ["Cart", "Command", "Line", "Money", "PaymentMethod", "Refused", "ShopError", "Till"]
