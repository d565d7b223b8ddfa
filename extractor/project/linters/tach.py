"""Convert tach's modules and layers. tach judges direct imports only."""

import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from extractor.model.proposals import Conversion, Proposal
from extractor.project.linters.files import one_layer, reading, tool_table
from extractor.project.validation import read_text

Table = dict[str, Any]
_SETTINGS = {"modules", "layers", "source_roots", "ignore_type_checking_imports"}
_OF_A_MODULE = {
    *("path", "paths", "depends_on", "cannot_depend_on", "cannot_depend_on_external"),
    *("layer", "visibility", "utility", "unchecked"),
}
_ROOT = "<root>"


def convert(root: Path, modules: Collection[str]) -> Conversion | None:
    file = "tach.toml" if (root / "tach.toml").is_file() else "pyproject.toml"
    with reading(root / file):
        is_own = file == "tach.toml"
        settings = tomllib.loads(read_text(root / file)) if is_own else tool_table(root, "tach")
        if settings is None:
            return None
        missed = [f"`{key}`" for key, value in settings.items() if value and key not in _SETTINGS]
        declared: dict[str, Table] = {}
        for table in settings.get("modules", ()):
            for path in table.get("paths") or [table["path"]]:
                found = _expanded([path], modules)
                declared |= dict.fromkeys(found, table)
                missed += [] if found else [f"the module `{path}`"]
                missed += [f"`{key}` of `{path}`" for key in table if key not in _OF_A_MODULE]
        domains = (root / source for source in settings.get("source_roots", ["."]))
        if any(any(source.glob("*/**/tach.domain.toml")) for source in domains):
            missed.append("the tach.domain.toml files")
        layers = settings.get("layers", [])
        missed += ["`closed` layers"] * any(isinstance(x, dict) and "closed" in x for x in layers)
        layers = [each["name"] if isinstance(each, dict) else each for each in layers]
        options: Table = {"indirect": False}
        if settings.get("ignore_type_checking_imports", True):
            options["ignore-type-only"] = True
        rules = _rules(declared, layers)
        return Conversion(file, [Proposal(key, rule | options) for key, rule in rules], missed)


def _rules(declared: dict[str, Table], layers: list[str]) -> Iterator[tuple[str, Table]]:
    members = [[n for n, table in declared.items() if table.get("layer") == x] for x in layers]
    depth = {name: number for number, names in enumerate(members) for name in names}
    if len(order := [one_layer(names) for names in members if names]) > 1:
        yield "layers", {"name": "layers", "order": order}
    for name, table in declared.items():
        banned = _expanded(table.get("cannot_depend_on", ()), declared)
        if "depends_on" in table:
            listed = (d["path"] if isinstance(d, dict) else d for d in table["depends_on"])
            allowed = _expanded(listed, declared)
            banned += [
                other
                for other, theirs in declared.items()
                if other not in allowed
                and not (theirs.get("utility") or theirs.get("unchecked"))
                and not (name in depth and depth.get(other, depth[name]) != depth[name])
            ]
        banned = _only([other for other in dict.fromkeys(banned) if other != name], declared)
        banned += table.get("cannot_depend_on_external", ())
        itself = _only([name], declared)
        if banned and not table.get("unchecked"):
            yield "forbidden", {"name": f"{name}-uses", "modules": itself, "must-not-use": banned}
        if "visibility" in table:
            users = _only(_expanded(table["visibility"], declared), declared)
            yield "protected", {"name": f"{name}-users", "modules": itself, "users": users}


def _only(names: list[str], declared: Collection[str]) -> list[str]:
    """In tach a module does not include the modules that are declared below it."""
    starts = tuple(f"{name}." for name in names)
    return names + [f"!{n}" for n in declared if n not in names and n.startswith(starts)]


def _expanded(patterns: Any, names: Collection[str]) -> list[str]:
    escaped = (re.escape(pattern) for pattern in patterns if pattern != _ROOT)
    wanted = "|".join(p.replace(r"\*\*", ".+").replace(r"\*", "[^.]*") for p in escaped)
    return [name for name in sorted(names) if re.fullmatch(wanted, name)]
