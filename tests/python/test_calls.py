"""Calls, reads of members and missing names. `check_sites` explains the comments."""

import pytest

HOST = """
from typing import Self
class Line:
    def price(self): ...
class Cart:
    lines: list[Line]
    def __init__(self, first: Line = None):
        self.first = first
        self.last = Line()  # -> host.Line
    def total(self): ...
    def copy(self) -> Self: ...
    def best(self) -> "Line | None": ...
    async def load(self) -> Line: ...
    def __enter__(self):
        return self
    @property
    def top(self) -> Line: ...
    @classmethod
    def empty(cls) -> "Cart":
        return cls()  # -> host.Cart
def helper(): ...
DEFAULT = Cart()  # -> host.Cart
"""

CASES = {
    "functions, by any import": """
        import host, host as h
        from host import helper as aid
        def f():
            host.helper()  # -> host.helper
            h.helper(aid())  # -> host.helper host.helper
            from host import helper
            helper()  # -> host.helper
            def inner(): ...
            inner()  # -> a.f.<locals>.inner
        def g(aid):
            aid()  # -> ?aid
        """,
    "self, cls and super go through the MRO": """
        from host import Cart
        class Big(Cart):
            def total(self):
                super().total()  # -> host.Cart.total
                self.total()  # -> a.Big.total
                self.copy().total()  # -> host.Cart.copy a.Big.total
                type(self).empty()  # -> host.Cart.empty
                self.__hidden()  # -> a.Big._Big__hidden
            def __hidden(self): ...
            @staticmethod
            def apart(self):
                self.total()  # -> ?total
        """,
    "receivers": """
        from typing import Optional
        from host import Cart, Line, DEFAULT
        async def f(cart: Optional[Cart], table: dict[str, Line], thing):
            cart.first.price()  # -> host.Line.price .host.Cart.first
            cart.last.price()  # -> host.Line.price .host.Cart.last
            cart.top.price()  # -> host.Line.price .host.Cart.top
            cart.best().price()  # -> host.Cart.best host.Line.price
            (await cart.load()).price()  # -> host.Cart.load host.Line.price
            [line.price() for line in cart.lines]  # -> host.Line.price .host.Cart.lines
            for _, line in table.items():  # -> @builtins.dict.items
                line.price()  # -> host.Line.price
            with Cart() as entered:  # -> host.Cart
                entered.total()  # -> host.Cart.total
            DEFAULT.total()  # -> host.Cart.total
            thing.total()  # -> ?total
            print(cart.total)  # -> .host.Cart.total
            return f"{Line().price()}"  # -> host.Line host.Line.price
        """,
    "branches": """
        from host import Cart, Line
        def f(thing, flag):
            if isinstance(thing, Cart):
                thing.total()  # -> host.Cart.total?
            cart = Cart()  # -> host.Cart
            if flag:
                cart = thing
            cart.total()  # -> host.Cart.total?
            cart = thing.other
            cart.total()  # -> ?total
            try:
                Line(1)  # -> host.Line?
            except TypeError:
                pass
        """,
    "a call is on its own first line": """
        from host import Cart, helper
        print(
            Cart()  # -> host.Cart host.Cart.total
            .total(),
            helper(  # -> host.helper
            ),
        )
        """,
    "missing names": """
        import host
        from host import Cart, gone  # -> !gone
        def optional():
            try:
                from host import optional  # -> !optional?
            except ImportError:
                pass
        class Odd(Cart, unknown.Base):  # -> !unknown?
            def run(self):
                self.anything  # -> !anything?
        def f(cart: Cart, other: host.Nope):  # -> !Nope
            host.lost()  # -> !lost ?lost
            cart.totl()  # -> !totl ?totl
            if hasattr(cart, "extra"):
                cart.extra  # -> !extra?
            cart.note = 1
            cart.note  # -> !note?
            gone.attribute
        CLASSES = ["host.Cart.Gone", "host.log"]  # -> !Gone !log?
        """,
}


@pytest.mark.parametrize("source", CASES.values(), ids=CASES)
def test_each_line(check_sites, source):
    check_sites({"host.py": HOST, "a.py": source})


def test_a_call_keeps_the_shape_of_its_arguments(model_of):
    source = "class A:\n def f(self, *a, **k):\n  self.f(1, *a, b=2, **k)\n  A.f(A())\n"
    first, _, second = model_of({"a.py": source}).calls
    assert (first.caller, first.caller_id, first.callee_id) == ("a.A.f", "a:a.A.f", "a:a.A.f")
    assert (first.positional, first.keywords, first.unpacks) == (1, ("b",), ("*", "**"))
    assert (first.bound, first.virtual, second.bound, second.virtual) == (True, True, False, False)


def test_every_reference_is_a_use(model_of):
    model = model_of(
        {
            "p/__init__.py": "",
            "p/parts.py": "class A: 1\nclass B: 1\nclass C: 1\ndef mark(f): 1\nLIMIT = 1\n",
            "p/user.py": """
                import importlib
                from p.parts import A, B, LIMIT, mark
                REGISTRY = {"a": A, "c": "p.parts.C"}
                @mark
                def f[T: B](x):
                    importlib.import_module("p.parts").C.objects
                    match x:
                        case A(): mark(LIMIT)
                """,
        }
    )
    user = model.modules[-1]
    assert [(use.kind, use.name.removeprefix("p.parts."), use.via) for use in user.uses] == [
        ("refers", "A", ""),
        ("string", "C", ""),
        ("refers", "mark", "f"),
        ("refers", "B", "f"),
        ("refers", "C", "f"),
        ("refers", "A", "f"),
        ("calls", "mark", "f"),
        ("refers", "LIMIT", "f"),
    ]
    assert [(each.name, each.in_function) for each in user.imports if each.dynamic] == [
        ("p.parts", True)
    ]
    assert [use.name for use in model.constants[0].used_by] == ["p.user"]
