"""A recorded function runs again if, and only if, something that it read has changed."""

import pytest
from msgspec import Struct

from extractor.analysis.cache import Cache
from extractor.analysis.recording import Recorder


class Item(Struct, frozen=True):
    name: str
    price: int


class Shop:
    def __init__(self, tax=1, **prices):
        self.items = {name: Item(name, price) for name, price in prices.items()}
        self._tax = tax

    def gross(self, item, times=1):
        return (item.price + self._tax) * times

    def names(self):
        yield from self.items


def price_or_none(shop):
    try:
        return shop.items["jam"].price
    except KeyError:
        return None


@pytest.mark.parametrize(
    ("read", "later", "runs_again"),
    [
        (lambda shop: shop.items["tea"].price, Shop(tea=2, jam=9), False),
        (lambda shop: shop.items["tea"].price, Shop(tea=3), True),
        (lambda shop: "jam" in shop.items, Shop(tea=3), False),
        (lambda shop: "jam" in shop.items, Shop(jam=3), True),
        (lambda shop: "tea" in shop.items and shop.items["tea"].price, Shop(), True),
        (lambda shop: len(shop.items), Shop(), True),
        (lambda shop: list(shop.items), Shop(tea=3), False),
        (lambda shop: list(shop.items.values()), Shop(tea=3), True),
        (lambda shop: [*shop.names(), *shop.names()], Shop(tea=2, jam=1), True),
        (lambda shop: shop.gross(shop.items["tea"]), Shop(tea=2, jam=1), False),
        (lambda shop: shop.gross(shop.items["tea"]), Shop(tax=5, tea=2), True),
        (lambda shop: shop.gross(Item("own", 1), times=2), Shop(tax=5), True),
        (lambda shop: list(reversed(shop.items)), Shop(tea=3), False),
        (lambda shop: shop.items.get("jam", ()), Shop(tea=3), False),
        (price_or_none, Shop(jam=1), True),
    ],
)
def test_the_text_is_that_of_a_fresh_run(tmp_path, read, later, runs_again):
    cache, runs = Cache(tmp_path), []

    def make(shop):
        runs.append(None)
        return repr(read(shop))

    for shop in (Shop(tea=2), later):
        assert Recorder(cache, shop).recall("a", make) == repr(read(shop))
    assert len(runs) == 1 + runs_again


@pytest.mark.parametrize("make", [lambda shop: str(shop.items == {}), lambda shop: f"{shop.items}"])
def test_what_no_stand_in_can_do_is_done_on_the_subject(tmp_path, make):
    cache = Cache(tmp_path)
    for shop in (Shop(), Shop(tea=2)):
        assert Recorder(cache, shop).recall("a", make) == make(shop)
