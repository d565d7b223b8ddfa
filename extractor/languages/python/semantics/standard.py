"""What is known outside the tree: the pins, and the standard library of the target.

That comes from a table that tools/python_classes.py writes.
"""

from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec

from extractor.languages.python.semantics.c3 import merge
from extractor.languages.python.semantics.values import Alias, Outside, Value, tuple_of
from extractor.model.config import Config
from extractor.model.pins import PinnedClass, Pins

T = TypeVar("T")
_Spans: TypeAlias = list[tuple[int, int, T]]

_LATEST_PATCH = 99
_PYTHON_2_MODULES = frozenset(
    """BaseHTTPServer ConfigParser Cookie HTMLParser Queue SimpleHTTPServer SocketServer StringIO
    Tkinter UserDict UserList UserString __builtin__ cPickle cStringIO cookielib copy_reg httplib
    thread urllib2 urlparse xmlrpclib""".split()  # noqa: SIM905
)
_FULLY_LISTED = (
    "abc",
    "builtins",
    "collections",
    "dataclasses",
    "enum",
    "functools",
    "types",
    "typing",
)
_SYSTEMS = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}
_SAME_AS = {"typing_extensions": "typing", "mypy_extensions": "typing"}


class _Table(msgspec.Struct):
    modules: dict[str, _Spans[str]]
    names: dict[str, _Spans[str]]
    """The class that a name leads to; "" if it is none."""
    unexported: dict[str, _Spans[str]]
    """Public names that `__all__` leaves out."""
    aliases: dict[str, _Spans[str]]
    classes: dict[str, _Spans[tuple[str, str, str]]]
    """Bases, metaclass and abstract methods."""
    members: dict[str, str]
    attributes: dict[str, str]


@cache
def _table() -> _Table:
    data = Path(__file__).with_name("standard.json").read_bytes()
    return msgspec.json.decode(data, type=_Table)


def is_standard_module(name: str) -> bool:
    """In any release."""
    return name in _table().modules or name in _PYTHON_2_MODULES or name in _SAME_AS


def is_standard_member(name: str) -> bool:
    return any(name in each and name in each.split() for each in _table().members.values())


class Library:
    """Every name outside the tree, each as one object."""

    def __init__(self, config: Config, pins: Pins) -> None:
        self.pins = pins
        self._table = _table()
        self._builtins: dict[str, Value] = {}
        self._classes: dict[str, Outside] = {}
        _, self.minor, patch = [*map(int, (config.python or "3.11").split(".")), _LATEST_PATCH][:3]
        oldest, newest, _ = self._table.modules["sys"][0]
        self._minor = min(max(self.minor, oldest), newest)
        self.version = tuple_of([3, self.minor, patch, "final", 0])
        self.system = _SYSTEMS.get(config.platform)
        self._values: dict[str, Value] = {
            "sys.version_info": self.version,
            "sys.hexversion": 3 << 24 | self.minor << 16 | patch << 8 | 0xF0,
            "sys.platform": config.platform,
            "sys.implementation.name": "cpython",
            "os.name": "nt" if config.platform == "win32" else "posix",
            "six.PY2": False,
            "six.PY3": True,
        }
        self.object = self.standard_class("builtins.object")

    def get(self, name: str) -> Value:
        if name not in self._values:
            self._values[name] = self._look_up(name)
        return self._values[name]

    def builtin(self, name: str) -> Value:
        """None if the target has no such built-in name."""
        if name not in self._builtins:
            full = f"builtins.{name}"
            self._builtins[name] = self.get(full) if self.has_name(full) else None
        return self._builtins[name]

    def _look_up(self, name: str) -> Value:
        module, dot, rest = name.partition(".")
        if module in _SAME_AS:
            return self.get(_SAME_AS[module] + dot + rest)
        if pinned := self.pins.classes.get(name):
            return self._pinned_class(name, pinned)
        if (defined := self.pins.names.get(name)) and defined not in self.pins.names:
            return self.get(defined)
        if spans := self._table.aliases.get(name):
            return Alias(self.standard_class(self._nearest(spans)), named=True)
        if (spans := self._table.names.get(name)) and (target := self._nearest(spans)):
            return self.standard_class(target)
        return self.standard_class(name) if name in self._table.classes else Outside(name)

    def _pinned_class(self, name: str, pinned: PinnedClass) -> Outside:
        def classes(names: Iterable[str]) -> tuple[Outside, ...]:
            return tuple(each for each in map(self.get, names) if isinstance(each, Outside))

        known = self._values[name] = Outside(name, abstract=pinned.abstract, pinned=True)
        known.members = (*pinned.attributes, *(method.name for method in pinned.methods))
        known.bases = classes(pinned.bases) or (self.object,)
        known.mro = (known, *(classes(pinned.ancestors) or (self.object,)))
        known.metaclass = next(iter(classes(filter(None, [pinned.metaclass]))), None)
        return known

    def is_pinned(self, name: str) -> bool:
        """Whether it is a pinned class, or a module that holds one: then it can be imported."""
        return name in self._pinned_names

    @cached_property
    def _pinned_names(self) -> set[str]:
        paths = (name.split(".") for name in (*self.pins.names, *self.pins.classes))
        return {".".join(path[:end]) for path in paths for end in range(1, len(path) + 1)}

    def standard_class(self, name: str) -> Outside:
        if name not in self._classes:
            bases, metaclass, abstract = self._nearest(self._table.classes[name])
            known = self._classes[name] = Outside(name, abstract=tuple(abstract.split()))
            known.members = tuple(self._table.members.get(name, "").split())
            known.attributes = tuple(self._table.attributes.get(name, "").split())
            known.bases = tuple(map(self.standard_class, bases.split()))
            known.mro = (known, *merge([base.mro for base in known.bases])[0])
            known.metaclass = self.standard_class(metaclass) if metaclass else None
        return self._classes[name]

    def members_of(self, name: str) -> set[str]:
        """Those of a class of the standard library, with the inherited ones."""
        cls = self.get(name)
        return {each for owner in getattr(cls, "mro", ()) for each in owner.members}

    def has_module(self, name: str) -> bool | None:
        """Whether the target's library has it. None where only an installation could tell."""
        top = name.partition(".")[0]
        if spans := self._table.modules.get(top):
            if self._holds(spans):
                return True
            return False if self._minor < spans[0][0] else None
        return False if top in _PYTHON_2_MODULES else None

    def has_name(self, name: str) -> bool | None:
        """The table knows every class, and every name of a few modules."""
        if spans := self._table.names.get(name):
            return self._holds(spans)
        module, _, last = name.rpartition(".")
        is_listed = module in _FULLY_LISTED and last[:1] != "_" and name != "collections.abc"
        return False if is_listed else None

    def exports(self, name: str) -> bool:
        """Whether a star import is known to bring it."""
        return bool(self.has_name(name)) and not self._holds(self._table.unexported.get(name, []))

    def _holds(self, spans: _Spans[T]) -> bool:
        return any(first <= self._minor <= last for first, last, _ in spans)

    def _nearest(self, spans: _Spans[T]) -> T:
        return min(spans, key=lambda span: max(span[0] - self._minor, self._minor - span[1]))[2]
