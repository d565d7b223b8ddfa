"""Functions, constants, parameters, constructors and deprecations."""

import inspect
import sys
import types
from textwrap import dedent

import pytest

RECORDS = dedent("""
    from dataclasses import KW_ONLY, InitVar, dataclass, field
    from typing import ClassVar, NamedTuple
    import attrs
    import pydantic

    class Plain: pass
    class Written:
        def __init__(self, a, /, b=1, *c, d, **e): pass
    class Heir(Written): pass
    class ByNew:
        def __new__(cls, a): pass
    class Spot(NamedTuple):
        x: int
        y: int = 0
    @dataclass
    class Base:
        a: int
        shared: ClassVar[int] = 0
        seed: InitVar[int] = 0
        _: KW_ONLY
        b: int
        hidden: int = field(init=False, default=0)
        c: int = field(kw_only=False, default=2)
    @dataclass
    class Child(Base):
        c: int
        d: list = field(default_factory=list)
    @dataclass(kw_only=True)
    class Named(Base):
        e: int
    @dataclass(init=False)
    class NoInit(Base):
        f: int = 0
    class Undecorated(Base):
        g: int
    @attrs.define
    class Attrs:
        _secret: int
        other: int = attrs.field(alias="renamed")
        late: int = attrs.field(kw_only=True)
        made: int = attrs.field()
        skipped: int = attrs.field(init=False)
        @made.default
        def _made(self): return 1
    class Model(pydantic.BaseModel, extra="forbid"):
        size: int = pydantic.Field(alias="Size")
        label: str = "x"
    """)


def test_constructors_are_those_of_the_interpreter(model_of, monkeypatch):
    module = types.ModuleType("records")
    monkeypatch.setitem(sys.modules, "records", module)
    exec(RECORDS, vars(module))
    cards = model_of({"records.py": RECORDS}).cards
    assert len(cards) == 12
    for card in cards:
        real = inspect.signature(getattr(module, card.short_name)).parameters.values()
        expected = [
            (p.name, p.kind.name.lower().replace("_", "-"), p.default is not p.empty) for p in real
        ]
        assert [(p.name, p.kind, p.default is not None) for p in card.constructor] == expected, (
            card.name
        )
        assert not card.constructor_lenient, card.name


@pytest.mark.parametrize(
    "source",
    [
        "import lib\nclass A(lib.Base): pass",
        "import lib\n@lib.mark\nclass A: pass",
        "class A(dict): pass",
    ],
)
def test_what_may_take_anything_is_not_called_exact(model_of, source):
    (card,) = model_of({"a.py": source}).cards
    assert card.constructor is None or card.constructor_lenient


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("Optional[int]", "int | None"),
        ("None | int", "int | None"),
        ("Union[str, 'int', Optional[str]]", "int | str | None"),
        ("t.List[Dict[str, 'Cart']]", "list[dict[str, b.Cart]]"),
        ("c.Cart", "c.Cart"),
        ("Annotated[Either, 1]", "b.Cart | int"),
        ("Callable[[Cart], None]", "collections.abc.Callable[[b.Cart], None]"),
        ("Literal['b', 'a']", 'Literal["a"] | Literal["b"]'),
    ],
)
def test_annotations_have_a_normal_form(model_of, written, normal):
    head = "import c, typing as t\nfrom typing import *\nfrom b import Cart\nEither = int | Cart\n"
    model = model_of(
        {
            "a.py": f"{head}def f(x: {written}) -> {written}: ...",
            "b.py": "class Cart: ...",
            "c.py": "class Cart: ...",
        }
    )
    (function,) = model.functions
    assert function.parameters[0].resolved_type == function.resolved_returns == normal


def test_values_are_kept_whole(model_of):
    value = str(list(range(200)))
    model = model_of({"a.py": f"X = {value}\ndef f(a={value}): ...\nclass A:\n b = {value}\n"})
    assert model.constants[0].value == model.cards[0].attributes[0].default == value
    assert model.functions[0].signature == f"(a={value})"


def test_functions_and_constants_have_every_public_path(model_of):
    model = model_of(
        {
            "p/__init__.py": "from ._core import pay, LIMIT\nfrom .more import *",
            "p/_core.py": 'def pay():\n """Take money. More."""\n'
            'LIMIT: int = 3\n"""At most."""\nalias = pay',
            "p/more.py": "from ._core import pay as pay\ndef refund(): ...\ndef _own(): ...",
        }
    )
    assert [
        (each.name, each.public_name, each.public_names, each.summary)
        for each in (*model.functions, *model.constants)
    ] == [
        ("p._core.pay", "p.pay", ("p.more.pay", "p.pay"), "Take money."),
        ("p.more._own", "p.more._own", (), ""),
        ("p.more.refund", "p.refund", ("p.more.refund", "p.refund"), ""),
        ("p._core.LIMIT", "p.LIMIT", ("p.LIMIT",), "At most."),
    ]


def test_deprecations(model_of):
    source = """
        import warnings
        from typing_extensions import deprecated
        class Removal(DeprecationWarning): pass
        @deprecated("Use b.")
        def a(): ...
        def b():
            warnings.warn("Use c.", category=Removal, stacklevel=2)
        def c():
            '''Old.

            .. deprecated:: 2.0
               Use d.
            '''
        def d(old):
            if old:
                warnings.warn("Only this.", DeprecationWarning)
        def e():
            warnings.warn("Slow.", RuntimeWarning)
        class Old:
            def __init__(self):
                warnings.warn("Gone soon.", DeprecationWarning)
        """
    model = model_of({"a.py": source})
    assert [each.deprecated for each in model.functions] == [
        "Use b.",
        "Use c.",
        "2.0 Use d.",
        None,
        None,
    ]
    assert [card.deprecated for card in model.cards] == ["Gone soon.", None]


def test_keys_setters_and_hooks(model_of):
    source = """
        from typing import NotRequired, Required, TypedDict
        class A(TypedDict):
            a: int
            b: NotRequired[int]
        class B(A, total=False):
            c: int
            d: Required[int]
        class C:
            @property
            def size(self): ...
            @size.setter
            def size(self, value): ...
            @property
            def label(self):
                raise NotImplementedError("label")
        """
    _, keys, members = model_of({"a.py": source}).cards
    assert [field.required for field in keys.fields] == [True, False, False, True]
    assert [(m.has_setter, m.not_implemented) for m in members.methods] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("guard", "type_only"),
    [
        ("if TYPE_CHECKING:", True),
        ("if TYPE_CHECKING and x:", True),
        ("if not TYPE_CHECKING: pass\nelse:", True),
        ("if TYPE_CHECKING or x:", False),
        ("if TYPE_CHECKING or sys.platform == 'win32':", False),
        ("if not TYPE_CHECKING and x: pass\nelse:", False),
        ("if settings.TYPE_CHECKING:", False),
    ],
)
def test_an_import_is_type_only_if_it_can_never_run(model_of, guard, type_only):
    source = f"import sys, settings\nfrom typing import TYPE_CHECKING\n{guard}\n import heavy\n"
    assert model_of({"a.py": source}).modules[0].imports[-1].type_only is type_only


def test_calling_the_type_of_an_object_makes_no_class(model_of):
    source = (
        "def empty(message):\n return type(message)('')\ndef user(text):\n return empty(text)\n"
    )
    assert model_of({"a.py": source}).gaps == ()


def test_a_starred_default_keeps_its_star(model_of):
    (card,) = model_of({"a.py": "class A[*Ts = *tuple[int]]: pass"}).cards
    assert card.type_parameters == ("*Ts = *tuple[int]",)


@pytest.mark.parametrize(("python", "members"), [("3.12", ["A", "B"]), ("3.13", ["A"])])
def test_a_partial_in_an_enum(model_of, python, members):
    source = "import enum, functools\nclass E(enum.Enum):\n A = 1\n B = functools.partial(int)\n"
    (card,) = model_of({"a.py": source, "system-model.toml": f'python = "{python}"'}).cards
    assert [field.name for field in card.fields] == members
