"""Import modules for real, and write down the classes that the interpreter built.

This is a script for any Python from 3.8 on, so it uses the standard library alone. Its argument is
a JSON request. It appends one JSON line to the request's journal for each event, so that whoever
started it can tell which file was running when it hung or died.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any


class Broken(BaseException):
    """Importing a file that stopped an earlier run. No `except ImportError` may take it."""


class Probe:
    def __init__(self, request: dict[str, Any]) -> None:
        self._request = request
        self._paths: dict[str, str] = request["files"]
        self._process = os.getpid()
        self._started: set[str] = set()
        self._loaded: list[tuple[str, str, ModuleType]] = []
        self._classes: list[type] = []
        self._numbers: dict[int, int] = {}

    def run(self) -> None:
        self._arrange_import_path()
        self._watch_imports()
        for name, path in self._request["modules"]:
            failure = self._import(name, path)
            if failure:
                self._note(event="failed", path=path, reason=failure)
        self._note(event="found", **self._findings())

    def _note(self, **event: object) -> None:
        if os.getpid() != self._process:  # A module forked.
            os._exit(0)
        with open(self._request["journal"], "a", encoding="ascii") as journal:
            journal.write(json.dumps(event) + "\n")

    def _arrange_import_path(self) -> None:
        """As the model has it: the unit, the standard library, the rest of the tree, packages."""
        own = os.path.dirname(os.path.realpath(__file__))
        usual = [entry for entry in sys.path if os.path.realpath(entry) != own]
        cut = next((i for i, e in enumerate(usual) if e.endswith("-packages")), len(usual))
        sys.path[:] = self._request["roots"] + usual[:cut] + self._request["others"] + usual[cut:]

    def _watch_imports(self) -> None:
        execute = SourceFileLoader.exec_module

        def watched(loader: SourceFileLoader, module: ModuleType) -> None:
            path = self._path_of(loader.path)
            if path is None:
                return execute(loader, module)
            if path in self._request["broken"]:
                raise Broken(path)
            is_new = path not in self._started
            self._started.add(path)
            if is_new:
                self._note(event="entered", path=path)
            try:
                execute(loader, module)
            finally:
                if is_new:
                    self._note(event="left", path=path)
            return self._loaded.append((path, loader.name, module))

        setattr(SourceFileLoader, "exec_module", watched)  # noqa: B010

    def _path_of(self, file: str) -> str | None:
        folder, name = os.path.split(file)  # A link to a file is a module of its own.
        return self._paths.get(os.path.join(os.path.realpath(folder), name))

    def _import(self, name: str, path: str) -> str | None:
        """Why it cannot be imported."""
        sys.argv[:] = [name]
        try:
            importlib.import_module(name)
        except Broken as error:
            return str(self._request["broken"].get(path) or f"it needs {error}")
        except BaseException as error:
            return _described(error)
        if all(path != loaded for loaded, _, _ in self._loaded):
            return f"`import {name}` gives another module"
        return None

    def _findings(self) -> dict[str, object]:
        modules = [
            {"path": path, "name": name, "names": self._classes_in(vars(module))}
            for path, name, module in self._loaded
        ]
        named = self._classes_in({name: _look_up(name) for name in self._request["outside"]})
        classes = []
        for cls in self._classes:  # It grows as ancestors and members get their numbers.
            home = _of_type(cls, "__module__")
            classes.append(
                {
                    "module": home if isinstance(home, str) else "",
                    "name": _of_type(cls, "__qualname__"),
                    "mro": [self._number(each) for each in _of_type(cls, "__mro__")],
                    "names": self._classes_in(_of_type(cls, "__dict__")),
                }
            )
        return {"modules": modules, "outside": named, "classes": classes}

    def _classes_in(self, namespace: Any) -> dict[str, int]:
        return {
            name: self._number(value)
            for name, value in list(namespace.items())
            if type(name) is str and issubclass(type(value), type)
        }

    def _number(self, cls: type) -> int:
        if id(cls) not in self._numbers:
            self._numbers[id(cls)] = len(self._classes)
            self._classes.append(cls)
        return self._numbers[id(cls)]


def _of_type(cls: type, attribute: str) -> Any:
    """Asked of `type` itself, for a metaclass could run code, or lie."""
    try:
        return vars(type)[attribute].__get__(cls)
    except AttributeError:
        return None


def _look_up(name: str) -> object:
    """What a dotted name leads to among the modules that are loaded."""
    parts = name.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        value: object = sys.modules.get(".".join(parts[:cut]))
        if value is not None:
            try:
                for part in parts[cut:]:
                    value = getattr(value, part)
            except Exception:
                continue
            return value
    return None


def _described(error: BaseException) -> str:
    try:
        words = str(error).strip().partition("\n")[0][:200]
    except Exception:
        words = ""
    return type(error).__name__ + (f": {words}" if words else "")


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as request_file:
        probe = Probe(json.load(request_file))
    probe.run()
    os._exit(0)  # A module may have left a thread running.
