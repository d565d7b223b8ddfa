"""Names in hand-written design notes must exist. What cannot be known raises no alarm."""

import json

import pytest

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\nentry-points."shop.hooks".a = "shop:Cart"\n',
    "shop/__init__.py": "from shop.cart import Cart\nVERSION = 1\n",
    "shop/cart.py": """
        import enum
        from abc import ABC
        from vendor import Model
        class Base(ABC):
            def save(self): ...
        class Cart(Base):
            class Line: ...
            def __init__(self):
                self.items = []
            def total(self): ...
        class Refused(Exception): ...
        class Order(Model): ...
        class Proxy:
            def __getattr__(self, name): ...
        class State(enum.Enum):
            OPEN = 1
        def checkout(): ...
    """,
    "shop/kinds.py": """
        import json
        from typing import NamedTuple, Protocol, TypedDict
        class Payer(Protocol):
            def pay(self): ...
        class Spot(NamedTuple):
            x: int
        class Row(TypedDict):
            total: int
        class Lost(FileNotFoundError): ...
        class Garbled(json.JSONDecodeError): ...
    """,
    "shop/star.py": "from vendor import *\n",
    "shop/tests/test_cart.py": "class TestCart: ...\n",
}


@pytest.fixture
def findings(tree, run):
    def check(note, files=SHOP):
        root = tree({**files, "design/notes.md": note})
        done = run("check", root, "--only", "references", "--format", "json")
        found = [f for verdict in json.loads(done.out)["verdicts"] for f in verdict["findings"]]
        assert done.code == any(finding["blocking"] for finding in found)
        return [(finding["line"], finding["message"]) for finding in found]

    return check


@pytest.mark.parametrize(
    "name",
    [
        *("shop", "shop.cart", "shop.cart.Cart", "shop.Cart", "shop.VERSION", "shop.__doc__"),
        *("shop.cart.checkout()", "shop.Cart.total(tax=1)", "Cart.items", "Cart.save", "Cart.Line"),
        *("Cart.__eq__", "State.OPEN.value", "State.value", "Refused.args", "Order.objects"),
        *("Proxy.anything", "shop.star.Anything", "shop.tests.test_cart.TestCart", "shop.hooks"),
        *("shop.py", "shop.example.com", "shop/gone.py", "os.path.join", "ValueError", "Model"),
        *("Refused.add_note", "Lost.errno", "Lost.winerror", "Garbled.lineno", "Payer.register"),
        *("Spot.x", "Spot.count", "Spot._replace", "Row.total", "Row.keys", "Payer.pay"),
        "pip install shop.gone",
    ],
)
def test_no_alarm(findings, name):
    assert findings(f"See `{name}`.") == []


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("shop.cart.Refusal", "shop.cart.Refused"),
        ("shop.carts", "shop.cart"),
        ("shop.errors.Refused", "shop.cart.Refused"),
        ("shop.Cart.totals", "shop.Cart.total"),
        ("Cart.saved", "Cart.save"),
        ("State.OPENED", "State.OPEN"),
        ("shop.cart.Zzz", None),
        ("Refused.arg", "Refused.args"),
        *((f"shop.kinds.{name}.zzz", None) for name in ("Payer", "Spot", "Row", "Lost")),
    ],
)
def test_a_name_that_is_gone_fails_with_the_nearest(findings, name, nearest):
    hint = f". Did you mean `{nearest}`?" if nearest else ""
    assert findings(f"See `{name}`.") == [(1, f"`{name}` does not exist{hint}")]


@pytest.mark.parametrize(
    ("name", "nearest"), [("Refuse", "Refused"), ("store.cart.Cart", "shop.cart.Cart")]
)
def test_a_name_that_may_be_someone_elses_only_warns(findings, name, nearest):
    assert findings(f"`{name}`") == [(1, f"`{name}` may not exist. Did you mean `{nearest}`?")]


NOTE = """\
# `shop.z1`

A paragraph
with ``shop.z4`` and
[`shop.z5()`](link).

| a |
| --- |
| `shop.z9` |

```
`shop.in_a_fence`
```

    `shop.indented`

<!-- `shop.in_a_comment` -->

Once `shop.old`. <!-- system-model: ignore -->
"""


@pytest.mark.parametrize("saved", [NOTE.encode(), NOTE.replace("\n", "\r\n").encode("utf-8-sig")])
def test_code_spans_are_found_on_their_lines_and_blocks_are_not_read(findings, saved):
    assert findings(saved) == [(n, f"`shop.z{n}` does not exist") for n in (1, 4, 5, 9)]


def test_a_whole_note_can_opt_out(findings):
    assert findings("<!-- system-model: ignore-file -->\n\n`shop.gone`") == []


def test_the_notes_of_a_tree_may_name_any_plugin(findings):
    plugins = {"plugins/a/alpha.py": "class A: ...", "plugins/b/beta.py": "class B: ..."}
    assert findings("`alpha.A` `beta.B` `beta.Zzz`", plugins) == [(1, "`beta.Zzz` does not exist")]


@pytest.mark.parametrize(
    "name",
    [
        *("shop.db", "shop.log", "Cart.name", "shop.cart.Cart.html", "Cart.__enter__"),
        *("shop.__version__", "shop.views.Cart.gone"),
    ],
)
def test_no_shape_of_name_passes_unchecked(findings, name):
    [(_, message)] = findings(f"`{name}`", SHOP | {"shop/views.py": "from shop import Cart"})
    assert "does not exist" in message


def test_a_name_that_may_be_a_file_fails_nothing(findings):
    found = findings("`shop.json` `shop.db`", SHOP | {"shop.db": ""})
    assert found == [(1, "`shop.json` may not exist")]


def test_footnotes_are_read_and_markers_in_code_are_not_obeyed(findings):
    note = (
        "```\n<!-- system-model: ignore-file -->\n```\nText.[^1]\n\n"
        "[^1]: `shop.z6`\n\n    `shop.z8` `<!-- system-model: ignore -->`\n"
    )
    assert findings(note) == [(n, f"`shop.z{n}` does not exist") for n in (6, 8)]
