"""A small host and a plugin are generated, the host is changed, and CPython runs both sides.

The plugin is broken only if it then fails, and if it fails it is at least named.
"""

import asyncio
import json
import random
import sys
import warnings
from dataclasses import dataclass, replace
from types import ModuleType

import pytest


def meaning(parameter):
    return "mode" if parameter == "style" else parameter


@dataclass(frozen=True)
class Host:
    hook: str = "heat"
    parameters: tuple = ("level", "mode")
    optional: str = ""
    by_keyword: bool = False
    is_async: bool = False
    abstract: str = ""
    metaclass: str = ""
    function: str = "probe"
    takes: str = "slot, unit='C'"
    gives: str = "slot, unit"
    unit: str = "unit"
    alias: str = ""
    size: str = "size = 3"
    in_base: bool = False

    def source(self):
        given = ", ".join(
            f"{name}=" * self.by_keyword + repr(meaning(name)) for name in self.parameters
        )
        hook = (
            f"    {'async ' * self.is_async}def {self.hook}"
            f"(self, {', '.join(self.parameters)}{self.optional}): return 'host'"
        )
        return "\n".join(
            [
                "from abc import ABC, abstractmethod",
                f"class _Base({self.metaclass}):",
                hook if self.in_base else "    pass",
                "class Oven(_Base):",
                f"    {self.size}",
                "" if self.in_base else hook,
                f"    @abstractmethod\n    def {self.abstract}(self): ..." if self.abstract else "",
                "    async def run(self):",
                f"        return {'await ' * self.is_async}self.{self.hook}({given})",
                f"def {self.function}({self.takes}): return {self.gives}".replace(
                    "unit", self.unit
                ),
                self.alias,
            ]
        )


CHANGES = [
    {"hook": "warm"},
    {"parameters": ("mode", "level")},
    {"parameters": ("level", "mode", "fuel")},
    {"parameters": ("level",)},
    {"parameters": ("level", "style")},
    {"optional": ", fan=None"},
    {"by_keyword": True},
    {"is_async": True},
    {"is_async": False},
    {"abstract": "cool"},
    {"in_base": True},
    {"function": "measure"},
    {"function": "measure", "alias": "probe = measure"},
    {"takes": "slot, depth, unit='C'"},
    {"takes": "slot, *, unit='C'"},
    {"takes": "slot, unit='C', depth=0"},
    {"unit": "scale"},
    {"gives": "slot, unit, 0"},
    {"size": "pass"},
    {"size": "size = 1 + 2"},
    {"size": "size = property(lambda self: 3)"},
    {"size": "def size(self): return 3"},
]
USES = [
    "assert kiln.probe(1)[1] == 'C'",
    "assert kiln.probe(1, 'F')[1] == 'F'",
    "assert kiln.probe(slot=1, unit='F')[1] == 'F'",
    "slot, unit = kiln.probe(1)",
    "slot, *rest = kiln.probe(1)",
    "from kiln import probe",
    "try: from kiln import probe\n    except ImportError: pass",
    "if TYPE_CHECKING: from kiln import probe",
    "label = 'kiln.probe'",
    "assert Gas().size == 3",
    "kiln.Oven().size = 4",
    "getattr(Gas(), 'size', None)",
]


def plugin(host, style, use):
    """One that is written for this host."""
    names = ", ".join(host.parameters)
    checks = " and ".join(f"{name} == {meaning(name)!r}" for name in host.parameters)
    result = f"'mine' if {checks} else 'mixed up'"
    head = f"    {'async ' * host.is_async}def {host.hook}"
    hook = {
        "same": f"{head}(self, {names}): return {result}",
        "any": f"{head}(self, *args, **kwargs): return 'mine'",
        "extra": f"{head}(self, {names}, *more, **options): return {result}",
        "helper": f"    def {host.hook}(self, {names}): return self._own({names})\n"
        f"    {'async ' * host.is_async}def _own(self, {names}): return {result}",
        "none": "    pass",
    }[style]
    extra = f"    def {host.abstract}(self): ..." if host.abstract else ""
    head = "from typing import TYPE_CHECKING\nimport kiln\nclass Gas(kiln.Oven):"
    return f"{head}\n{hook}\n{extra}\ndef use():\n    {use}\n"


def works(host, source, expected, monkeypatch):
    kiln, glaze = ModuleType("kiln"), ModuleType("glaze")
    monkeypatch.setitem(sys.modules, "kiln", kiln)
    exec(host.source(), vars(kiln))
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(source, vars(glaze))
            glaze.use()
            return asyncio.run(glaze.Gas().run()) == expected
    except Exception:
        return False


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize("seed", range(3 * len(CHANGES)))
def test_the_verdict_on_each_plugin_agrees_with_a_run(tree, run, monkeypatch, seed):
    chance = random.Random(seed)
    old = Host(
        by_keyword=chance.random() < 0.4,
        is_async=chance.random() < 0.3,
        metaclass=chance.choice(["", "ABC"]),
        in_base=chance.random() < 0.2,
    )
    new = replace(
        old, **CHANGES[seed % len(CHANGES)] | (chance.choice(CHANGES) if seed % 3 == 2 else {})
    )
    files, failing = (
        {"old/plugins/kiln/kiln.py": old.source(), "new/plugins/kiln/kiln.py": new.source()},
        set(),
    )
    for number, use in enumerate(USES):
        name, style = (
            f"glaze{number}",
            chance.choice(["same", "same", "any", "extra", "helper", "none"]),
        )
        before = plugin(old, style, use)
        now = plugin(new, style, use) if chance.random() < 0.3 else before
        files |= {f"old/plugins/{name}/{name}.py": before, f"new/plugins/{name}/{name}.py": now}
        expected = "host" if style == "none" else "mine"
        assert works(old, before, expected, monkeypatch)
        failing |= set() if works(new, now, expected, monkeypatch) else {name}
    root = tree(files)
    answer = json.loads(
        run("diff", root / "new", "--against", root / "old", "--format", "json").out
    )
    doubtful = {site["unit"] for change in answer["changes"] for site in change["may_break"]}
    assert set(answer["breaks"]) <= failing
    assert failing <= set(answer["breaks"]) | doubtful
