"""Write the table of standard-library classes, by asking real interpreters.

    python tools/python_classes.py python3.8 python3.9 ... python3.15 \\
        > extractor/languages/python/semantics/standard.json

Each section maps a name to spans of `[first minor version, last minor version, value]`.
This file also runs under each of those interpreters, so it keeps to Python 3.8.
"""

import ast
import contextlib
import importlib
import inspect
import io
import json
import os
import pkgutil
import subprocess
import sys
import sysconfig
import textwrap
import warnings

SECTIONS = ("modules", "names", "unexported", "aliases", "classes")
# Programs, demos and data, some of which act when imported.
SKIPPED = {"antigravity", "encodings", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test"}
SKIPPED |= {"tests", "this", "turtledemo", "site-packages", "_pyrepl", "__main__"}
SKIPPED_PREFIXES = ("_test", "_xx", "xx", "_sysconfigdata", "__", "_ctypes_test", "config-")
# Of these, every name is listed: they are imported with `*`, or probed in `try`.
COMPLETE = {"abc", "builtins", "collections", "dataclasses", "enum", "functools", "types", "typing"}
# What a class has, on any version. "*" among its attributes means that there may be any others.
UNIONS = ("members", "attributes")
SETS_ANY = {"setattr", "vars", "__dict__", "__getattr__", "__getattribute__"}


def module_names(folders, prefix=""):
    for found in pkgutil.iter_modules(folders):
        if found.name not in SKIPPED and not found.name.startswith(SKIPPED_PREFIXES):
            yield prefix + found.name
            if found.ispkg:
                below = [os.path.join(found.module_finder.path, found.name)]
                yield from module_names(below, f"{prefix}{found.name}.")


def is_class(value):
    return issubclass(type(value), type)


def attributes_of(cls):
    """The data in its body, and what its methods assign to `self`."""
    data = [key for key, value in vars(cls).items() if not hasattr(type(value), "__get__")]
    found = {key for key in data if not key.startswith("__")}
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(cls)))))
    except (OSError, TypeError, SyntaxError):  # It is compiled, or made by a call.
        brings_a_dict = cls.__dictoffset__ and not cls.__base__.__dictoffset__
        return found | {"*"} if brings_a_dict or cls.__name__ == "_local" else found
    for node in nodes:
        if any(getattr(node, field, None) in SETS_ANY for field in ("id", "attr", "name")):
            found.add("*")
        is_stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_stored and getattr(node.value, "id", "") == "self" and node.attr[:2] != "__":
            found.add(node.attr)
    return found


class Probe:
    """What this interpreter's standard library holds."""

    def __init__(self):
        self.table = {name: {} for name in (*SECTIONS, *UNIONS)}
        self._named = {}
        library = sysconfig.get_path("stdlib")
        on_disk = module_names([library, os.path.join(library, "lib-dynload")])
        built_in = [n for n in sys.builtin_module_names if not n.startswith(SKIPPED_PREFIXES)]
        names = sorted({*on_disk, *built_in, "collections.abc", "os.path"})
        for name in [*names, *getattr(sys, "stdlib_module_names", ()), "__future__", "encodings"]:
            self.table["modules"][name.partition(".")[0]] = ""
        for name in names:
            try:
                module = importlib.import_module(name)
            except (Exception, SystemExit):
                continue
            self._add_module(name, module)

    def _add_module(self, name, module):
        for key in sorted({*vars(module), *getattr(module, "__all__", ())}):
            value, full = getattr(module, key, None), f"{name}.{key}"
            origin = getattr(value, "__origin__", None) if name == "typing" else None
            if is_class(origin):
                self.table["aliases"][full] = self._add_class(origin)
            if is_class(value) and not key.startswith("__"):
                self.table["names"][full] = self._add_class(value)
            elif name in COMPLETE and not key.startswith("_"):
                self.table["names"][full] = ""
            is_exported = key in getattr(module, "__all__", [key]) or key.startswith("_")
            if full in self.table["names"] and not is_exported:
                self.table["unexported"][full] = ""

    def _add_class(self, cls):
        if id(cls) not in self._named:
            name = f"{cls.__module__}.{cls.__qualname__}"
            holder = getattr(sys.modules.get(cls.__module__), cls.__qualname__, cls)
            # A class may extend a named tuple of the same name.
            if name in self.table["classes"] or (is_class(holder) and cls in holder.__mro__[1:]):
                name += "@1"
            self._named[id(cls)] = name
            self.table["classes"][name] = None
            self.table["classes"][name] = [
                " ".join(map(self._add_class, cls.__bases__)),
                "" if type(cls) is type else self._add_class(type(cls)),
                " ".join(sorted(getattr(cls, "__abstractmethods__", ()))),
            ]
            self.table["members"][name] = [
                key
                for key, value in vars(cls).items()
                if hasattr(type(value), "__get__") and key not in ("__dict__", "__weakref__")
            ]
            self.table["attributes"][name] = sorted(attributes_of(cls))
        return self._named[id(cls)]


def merged(tables):
    sections = {name: {} for name in SECTIONS}
    unions = {name: {} for name in UNIONS}
    for minor, table in sorted(tables):
        for section, entries in unions.items():
            for name, keys in table[section].items():
                entries.setdefault(name, set()).update(keys)
        for section, entries in sections.items():
            for name, value in table[section].items():
                spans = entries.setdefault(name, [])
                if spans and spans[-1][1:] == [minor - 1, value]:
                    spans[-1][1] = minor
                else:
                    spans.append([minor, minor, value])
    for section, entries in unions.items():
        sections[section] = {name: " ".join(sorted(keys)) for name, keys in entries.items() if keys}
    return sections


def main():
    if sys.argv[1:] == ["--probe"]:
        warnings.simplefilter("ignore")
        with contextlib.redirect_stdout(io.StringIO()):
            table = Probe().table
        print(json.dumps([sys.version_info[1], table]))
        return
    if not sys.argv[1:]:
        sys.exit(__doc__)
    tables = [
        json.loads(subprocess.check_output([python, "-I", "-S", __file__, "--probe"]))
        for python in sys.argv[1:]
    ]
    blocks = [
        f'"{section}": {{\n'
        + ",\n".join(f'"{k}":{json.dumps(entries[k], separators=",:")}' for k in sorted(entries))
        + "\n}"
        for section, entries in merged(tables).items()
    ]
    print("{\n" + ",\n".join(blocks) + "\n}")


if __name__ == "__main__":
    main()
