"""`show` on a function, a method, a constant and a module."""

import json

import pytest

from extractor.graph.graph import Graph
from extractor.graph.trails import Trails

FILES = {
    "shop/__init__.py": "from shop.pay import charge",
    "shop/pay.py": """
        import json
        LIMIT = 3
        class Card:
            def __init__(self): ...
            def save(self): ...
        class Debit(Card):
            def save(self): ...
        def charge(card: Card, log) -> None:
            "Take the money."
            card.save()
            log.write(json.dumps(LIMIT))
        """,
    "shop/web.py": """
        from shop import pay
        def view(request):
            pay.charge(pay.Debit(), None)
            request.user.save()
        VIEWS = [pay.charge]
        """,
}


@pytest.fixture
def show(tree, run):
    return lambda name, *options: run("show", name, tree(FILES), *options)


def test_a_function(show):
    assert (
        show("charge").out
        == """shop.pay.charge
  charge(card: Card, log) -> None
  Take the money.
  kind          function
  declared      shop/pay.py:8
  unit          shop
  import as     shop.charge

Calls
  shop.pay.Card.save
  json.dumps  [outside]
  write  shop/pay.py:11  [not followed]
  Some calls could not be followed.
    Next: Annotate the object that is called, or `pin` its library.

Also reaches
  shop.pay.Card.save  shop/pay.py:10
    shop.pay.Debit.save  [override]

Called by (1)
  shop.web.view  shop/web.py:3

Used by (1)
  shop.web  shop/web.py:5

Is that all?
  No other place in the source that was read has this name.
  Not seen: tests, templates, computed names and other repositories.
"""
    )


def test_a_method_says_who_else_may_call_it(show):
    out = show("Debit.save").out
    assert "Overrides\n  shop.pay.Card.save  shop/pay.py:5\n" in out
    assert "May be called through a base by\n  shop.pay.charge  shop/pay.py:10\n" in out
    assert "1 call of `save` on unknown receivers.\n    shop.web.view  shop/web.py:4\n" in out
    assert "Overridden by\n  shop.pay.Debit.save" in show("Card.save").out


def test_a_constructor_is_called_through_its_class(show):
    assert "Called by (1)\n  shop.web.view" in show("Card.__init__").out


def test_a_module_and_a_constant(show):
    module = json.loads(show("shop.pay", "--format", "json").out)
    assert [each["name"].split(".")[-1] for each in module["contents"]] == [
        "LIMIT",
        "Card",
        "Debit",
        "charge",
    ]
    assert [each["name"] for each in module["users"]] == ["shop", "shop.web"]
    assert "Used by (1)\n  shop.pay.charge  shop/pay.py:11\n" in show("LIMIT").out


def test_a_bare_method_name_lists_the_choices(show):
    result = show("save")
    assert result.code == 2
    assert "shop.pay.Card.save" in result.err and "shop.pay.Debit.save" in result.err


def test_the_diagram_has_callers_and_callees(show):
    out = show("charge", "--format", "mermaid").out
    assert '"shop.web.view"' in out and '"shop.pay.Card.save"' in out
    assert out.count("-->") == 3


def test_an_inner_function_is_no_stop_of_a_trail(model_of):
    source = "def pay(): ...\ndef main():\n    def inner():\n        pay()\n    inner()"
    hops = Trails(Graph(model_of({"a.py": source}))).hops
    assert [(hop.source.name, hop.target.name) for hop in hops] == [("a.main", "a.pay")]
