"""Write random hierarchies across modules and forms, import them, and compare with `__mro__`."""

import importlib
import random
import sys

import pytest

HEADER = """\
import abc, collections.abc, dataclasses, sys, types, typing
from typing import Generic, Protocol
T = typing.TypeVar("T")
def build(name, *bases):
    return types.new_class(name, bases)
def derive(bases):
    class Made(*bases):
        pass
    return Made
"""
OUTSIDE = [
    "Exception",
    "KeyError",
    "dict",
    "abc.ABC",
    "Generic[T]",
    "Protocol",
    "typing.Dict[str, T]",
    "typing.Iterable[T]",
    "list[int]",
    "collections.abc.Mapping",
    "collections.OrderedDict",
]
FORMS = [
    "class {name}({bases}): pass",
    "class {name}({bases}): pass",
    "class {name}({bases} metaclass=abc.ABCMeta): pass",
    "@dataclasses.dataclass\nclass {name}({bases}): {name}_field: int = 0",
    "{name} = type('{name}', ({bases}), {{}})",
    "{name} = abc.ABCMeta('{name}', ({bases}), {{}})",
    "{name} = types.new_class('{name}', ({bases}))",
    "{name} = build('{name}', {bases})",
    "{name} = derive([{bases}])",
    "{name} = dataclasses.make_dataclass('{name}', [], bases=({bases}))",
    "for key in ['{name}']: globals()[key] = build(key, {bases})",
    "if sys.version_info >= (3,):\n class {name}({bases}): pass\nelse:\n class {name}: pass",
    "try:\n from .absent import {name}\nexcept ImportError:\n class {name}({bases}): pass",
]
IMPORTS = [
    ("from .{module} import {name}", "{name}"),
    ("from .{module} import {name} as Other{name}", "Other{name}"),
    ("from . import {module}", "{module}.{name}"),
    ("import {package}.{module}", "{package}.{module}.{name}"),
    ("import {package}.{module} as alias_{module}", "alias_{module}.{name}"),
    ("from .{module} import *", "{name}"),
]


def declaration(dice, package, module, name, known):
    lines, bases = [], []
    for home, parent in dice.sample(known, min(len(known), dice.randrange(4))):
        statement, spelling = dice.choice(IMPORTS) if home != module else ("", "{name}")
        words = {"package": package, "module": home, "name": parent}
        lines.append(statement.format(**words))
        bases.append(spelling.format(**words) + dice.choice(["", "", "[T]"]))
    if dice.random() < 0.5:
        bases.insert(dice.randint(0, len(bases)), dice.choice(OUTSIDE))
    listed = "".join(f"{base}, " for base in bases)
    return "\n".join([*lines, dice.choice(FORMS).format(name=name, bases=listed)]) + "\n"


def grow(dice, folder):
    """Keep the declarations that CPython accepts. Returns its classes by name."""
    known, classes = [], {}
    for module in ("m0", "m1", "m2", "m3"):
        file = folder / f"{module}.py"
        file.write_text(text := HEADER)
        importlib.invalidate_caches()
        live = vars(importlib.import_module(f"{folder.name}.{module}"))
        for number in range(25):
            name = f"C{module}_{number}"
            code, before = declaration(dice, folder.name, module, name, known), dict(live)
            try:
                exec(code, live)
            except TypeError:
                live.clear()
                live.update(before)
                continue
            text += code
            known.append((module, name))
            classes[f"{folder.name}.{module}.{name}"] = live[name]
        file.write_text(text)
    return classes


@pytest.mark.parametrize("seed", range(12))
def test_every_mro_is_cpythons(seed, tree, model_of, monkeypatch):
    package = f"random_{seed}"
    config = f'python = "3.{sys.version_info.minor}"'
    root = tree({f"{package}/__init__.py": "", "system-model.toml": config})
    monkeypatch.syspath_prepend(root)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    classes = grow(random.Random(seed), root / package)
    names = {cls: name for name, cls in classes.items()}

    def named(found):
        return tuple(names.get(cls) or f"{cls.__module__}.{cls.__qualname__}" for cls in found)

    cards = {card.name: card for card in model_of({}).cards if not card.local}
    assert len(classes) > 30
    assert cards.keys() == classes.keys()
    for name, cls in classes.items():
        card = cards[name]
        assert card.mro == named(cls.__mro__)
        assert (card.bases or ("builtins.object",)) == named(cls.__bases__)
        assert (card.metaclass or "builtins.type",) == named([type(cls)])
        assert card.mro_complete
        assert set(card.to_implement) >= set(getattr(cls, "__abstractmethods__", ()))
        assert [field.name for field in card.fields] == [*getattr(cls, "__dataclass_fields__", ())]
