"""Convert tach's modules and layers. tach judges direct imports only.

Each module that tach knows gets one rule, which lists those that it may not import. In tach each
match of a wildcard is a module of its own, so `shop.**` is read as `shop`, `shop.*`, `shop.*.*`...
"""

import tomllib
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from extractor.graph.grouping import grouped
from extractor.model.proposals import Conversion, Proposal
from extractor.model.wildcards import MAX_STARS, alternatives, has_wildcard
from extractor.project.linters.files import reading, tool_table
from extractor.project.validation import read_text

Table = dict[str, Any]
_SETTINGS = {
    *("modules", "layers", "layers_explicit_depends_on"),
    *("source_roots", "ignore_type_checking_imports"),
}
_OF_A_MODULE = {
    *("path", "paths", "depends_on", "cannot_depend_on", "cannot_depend_on_external"),
    *("layer", "utility", "unchecked"),
}
_LISTS = ("depends_on", "cannot_depend_on")


class _Module(NamedTuple):
    pattern: str
    """It has no `**`."""
    path: str
    table: Table


def convert(root: Path, modules: Collection[str]) -> Conversion | None:
    file = "tach.toml" if (root / "tach.toml").is_file() else "pyproject.toml"
    with reading(root / file):
        is_own = file == "tach.toml"
        settings = tomllib.loads(read_text(root / file)) if is_own else tool_table(root, "tach")
        if settings is None:
            return None
        missed = [f"`{key}`" for key, value in settings.items() if value and key not in _SETTINGS]
        declared: list[_Module] = []
        for table in settings.get("modules", ()):
            for path in table.get("paths") or [table["path"]]:
                if path in ("<root>", "."):
                    missed.append(f"the module `{path}`")
                    continue
                declared += [_Module(each, path, table) for each in _patterns([path])]
                missed += [f"`{key}` of `{path}`" for key in table if key not in _OF_A_MODULE]
                missed += [f"`{path}` past {MAX_STARS} levels"] * ("**" in path)
                written = [path, *_paths(table, _LISTS[0]), *_paths(table, _LISTS[1])]
                missed += [f"the brackets in `{each}`" for each in written if "[" in each]
        domains = (root / source for source in settings.get("source_roots", ["."]))
        if any(any(source.glob("*/**/tach.domain.toml")) for source in domains):
            missed.append("the tach.domain.toml files")
        rules = _rules(_refined(declared), settings, modules)
        return Conversion(file, [Proposal("forbidden", rule) for rule in rules], missed)


def _rules(declared: list[_Module], settings: Table, present: Collection[str]) -> Iterator[Table]:
    for path, own in grouped((each.path, each) for each in declared).items():
        if (table := own[0].table).get("unchecked"):
            continue
        others = [each for each in declared if each.pattern != path or has_wildcard(path)]
        banned = _only([e for e in others if not _may_import(table, e, settings)], declared)
        itself, libraries = _only(own, declared), table.get("cannot_depend_on_external", [])
        if banned or libraries:
            options = {
                "ignore-type-only": settings.get("ignore_type_checking_imports", True),
                "may-be-empty": any(each.lstrip("!") not in present for each in (*itself, *banned)),
            }
            rule = {"name": f"{path}-uses", "modules": itself, "must-not-use": banned + libraries}
            yield rule | {"indirect": False} | {key: True for key in options if options[key]}


def _may_import(table: Table, used: _Module, settings: Table) -> bool:
    layers = [{"name": e} if isinstance(e, str) else e for e in settings.get("layers", ())]
    names, is_utility = [each["name"] for each in layers], used.table.get("utility", False)
    if table.get("layer") in names and used.table.get("layer") in names:
        ours, theirs = names.index(table["layer"]), names.index(used.table["layer"])
        if theirs < ours or any(each.get("closed") for each in layers[ours + 1 : theirs]):
            return False
        if theirs > ours and (is_utility or not settings.get("layers_explicit_depends_on")):
            return True
    is_listed, is_banned = (
        any(_shared(each, used.pattern) == used.pattern for each in _patterns(_paths(table, key)))
        for key in _LISTS
    )
    return not is_banned and ("depends_on" not in table or is_utility or is_listed)


def _refined(declared: list[_Module]) -> list[_Module]:
    """What a list singles out of a wildcard gets a pattern of its own. Later ones take over."""
    listed = _patterns(p for each in declared for key in _LISTS for p in _paths(each.table, key))
    listed += [each.pattern for each in declared]
    found: dict[str, _Module] = {}
    for module in declared:
        parts = {module.pattern}
        for each in listed if has_wildcard(module.pattern) else ():
            parts.update(filter(None, [_shared(each, part) for part in parts]))
        for pattern in sorted(parts, key=lambda p: (-p.count("*") - p.count("?"), len(p), p)):
            found.pop(pattern, None)
            found[pattern] = module._replace(pattern=pattern)
    # A name that a later wildcard matches is that wildcard's.
    order = list(found.values())
    return [
        module
        for at, module in enumerate(order)
        if not any(_shared(e.pattern, module.pattern) == module.pattern for e in order[at + 1 :])
    ]


def _only(chosen: list[_Module], declared: list[_Module]) -> list[str]:
    """In tach a module does not include the modules that are declared below it, or after it."""

    def takes_from(other: _Module, module: _Module) -> bool:
        parts, depth = other.pattern.split("."), module.pattern.count(".") + 1
        is_first = len(parts) > depth or declared.index(other) > declared.index(module)
        return bool(_shared(".".join(parts[:depth]), module.pattern)) and is_first

    others = [e for e in declared if e not in chosen and any(takes_from(e, c) for c in chosen)]
    return [each.pattern for each in chosen] + [f"!{each.pattern}" for each in others]


def _shared(first: str, second: str) -> str | None:
    """The pattern for what both match."""
    if first.count(".") != second.count("."):
        return None
    pairs = zip(first.split("."), second.split("."), strict=True)
    parts = [b if fnmatchcase(b, a) else a if fnmatchcase(a, b) else "" for a, b in pairs]
    return ".".join(parts) if all(parts) else None


def _paths(table: Table, key: str) -> list[str]:
    return [each["path"] if isinstance(each, dict) else each for each in table.get(key, ())]


def _patterns(paths: Iterable[str]) -> list[str]:
    """With each `**` written out, as no part at all, one `*`, and so on."""
    found, pending = [], [each for path in paths for each in alternatives(path)]
    for pattern in pending:
        parts = pattern.split(".")
        if "**" not in parts:
            found += [pattern] * bool(pattern)
            continue
        at, spare = parts.index("**"), MAX_STARS - pattern.replace("**", "").count("*")
        pending += [".".join([*parts[:at], *"*" * n, *parts[at + 1 :]]) for n in range(spare + 1)]
    return list(dict.fromkeys(found))
