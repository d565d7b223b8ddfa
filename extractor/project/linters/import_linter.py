"""Convert import-linter's contracts."""

import configparser
import re
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from extractor.model.proposals import Conversion, Proposal
from extractor.model.wildcards import has_wildcard, wildcard_matcher
from extractor.project.linters.files import reading, tool_table
from extractor.project.validation import read_text

Table = dict[str, Any]
_EXCEPTIONS = ("ignore_imports", "ignored_imports", "allowed_imports")
_KNOWN = {
    *("id", "name", "type", "broken_contract_guidance", "as_packages", *_EXCEPTIONS),
    *("layers", "containers", "exhaustive", "exhaustive_ignores", "modules", "source_modules"),
    *("forbidden_modules", "allow_indirect_imports", "protected_modules", "allowed_importers"),
}


def convert(root: Path, modules: Collection[str]) -> Conversion | None:
    if not (found := _config(root)):
        return None
    file, settings = found
    result = Conversion(file, [], [])
    with reading(root / file):
        roots = _lines(settings, "root_package") + _lines(settings, "root_packages")
        for contract in settings.get("contracts", ()):
            title = contract.get("name") or contract["id"]
            if not (converted := _rule(contract, roots)):
                result.not_converted.append(f"`{title}`, a contract of type {contract['type']}")
                continue
            result.not_converted.extend(f"`{k}` of `{title}`" for k in contract if k not in _KNOWN)
            result.not_converted.extend(f"{each} in `{title}`" for each in _inexact(contract))
            name = re.sub(r"\W+", "-", contract.get("id") or title).strip("-").lower()
            key, rule = converted
            options = {
                "may-be-empty": _awaits_modules(rule, modules),
                "exceptions": [each for word in _EXCEPTIONS for each in _lines(contract, word)],
                "ignore-type-only": _is_set(settings, "exclude_type_checking_imports"),
                "reason": " ".join(contract.get("broken_contract_guidance", "").split()),
            }
            given = {word: value for word, value in options.items() if value}
            result.proposals.append(Proposal(key, {"name": name, **rule, **given}, title))
    return result


def _config(root: Path) -> tuple[str, Table] | None:
    for name in ("setup.cfg", ".importlinter"):
        if (root / name).is_file() and "[importlinter]" in (text := read_text(root / name)):
            parser = configparser.ConfigParser(interpolation=None)
            with reading(root / name):
                parser.read_string(text)
                contracts = [
                    {"id": section.rpartition(":")[2], **parser[section]}
                    for section in parser.sections()
                    if section.startswith("importlinter:")
                ]
                return name, {**parser["importlinter"], "contracts": contracts}
    table = tool_table(root, "importlinter")
    return ("pyproject.toml", table) if table else None


def _rule(contract: Table, roots: list[str]) -> tuple[str, Table] | None:
    def names(key: str) -> list[str]:
        listed = _lines(contract, key)
        if _is_set(contract, "as_packages", default=True):
            return listed
        # To import-linter a library is one module.
        own = [
            n for n in listed if has_wildcard(n) or any(f"{n}.".startswith(f"{r}.") for r in roots)
        ]
        below = [f"{name}.*" for name in own if "**" not in name]
        return listed + [f"!{each}" for each in below if not {each, f"{each}*"} & {*listed}]

    match contract["type"]:
        case "independence":
            return "independent", {"modules": names("modules")}
        case "protected":
            users = names("allowed_importers")
            return "protected", {"modules": names("protected_modules"), "users": users}
        case "forbidden":
            rule = {"modules": names("source_modules"), "must-not-use": names("forbidden_modules")}
            direct = {"indirect": False} if _is_set(contract, "allow_indirect_imports") else {}
            return "forbidden", {**rule, **direct}
        case "layers":
            return "layers", _layers(contract)
    return None


def _inexact(contract: Table) -> Iterator[str]:
    """Each match of `**` stands alone there. Here it is one with all that lies below it."""
    if not _is_set(contract, "as_packages", default=True):
        keys = ("source_modules", "forbidden_modules", "protected_modules", "allowed_importers")
        listed = [each for key in keys for each in _lines(contract, key)]
        yield from (f"`as_packages` for `{each}`" for each in listed if "**." in each)
        return
    sides = _lines(contract, "source_modules"), _lines(contract, "forbidden_modules")
    for patterns, others in (sides, sides[::-1]):
        for pattern, other in product(patterns, others):
            if pattern.endswith("**") and wildcard_matcher(pattern)(f"{other}.inner"):
                yield f"what `{pattern}` says of imports within `{other}`"


def _awaits_modules(rule: Table, modules: Collection[str]) -> bool:
    """Whether a wildcard has too few matches today. import-linter does not mind."""
    keys = ("containers", "modules", "users", "must-not-use")
    patterns = [
        each.lstrip("!") for key in keys for each in rule.get(key, ()) if has_wildcard(each)
    ]
    fewest = 2 if rule.keys() == {"modules"} else 1
    return any(len([*filter(wildcard_matcher(each), modules)]) < fewest for each in patterns)


def _layers(contract: Table) -> Table:
    order: list[str | list[str]] = []
    optional = []
    for line in _lines(contract, "layers"):
        tails = [tail.strip() for tail in re.split("[|:]", line)]
        names = [tail.strip("()") for tail in tails]
        optional += [tail.strip("()") for tail in tails if tail[0] == "("]
        order.append(
            names if "|" in line else "{" + ",".join(names) + "}" if names[1:] else names[0]
        )
    rule = {
        "containers": _lines(contract, "containers"),
        "order": order,
        "optional": optional,
        "exhaustive": _is_set(contract, "exhaustive"),
        "unlayered": _lines(contract, "exhaustive_ignores"),
    }
    return {key: value for key, value in rule.items() if value}


def _lines(table: Table, key: str) -> list[str]:
    value = table.get(key, ())
    lines = value.splitlines() if isinstance(value, str) else value
    return [line.strip() for line in lines if line.strip()]


def _is_set(table: Table, key: str, default: bool = False) -> bool:
    return str(table.get(key, default)).lower() == "true"
