"""Convert import-linter's contracts."""

import configparser
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from extractor.model.proposals import Conversion, Proposal
from extractor.project.linters.files import one_layer, reading, tool_table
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
        for contract in settings.get("contracts", ()):
            title = contract.get("name") or contract["id"]
            rules = list(_rules(contract, modules))
            if not rules:
                result.not_converted.append(f"`{title}`, a contract of type {contract['type']}")
                continue
            result.not_converted.extend(f"`{k}` of `{title}`" for k in contract if k not in _KNOWN)
            name = re.sub(r"\W+", "-", contract.get("id") or title).strip("-").lower()
            options = {
                "exceptions": [each for key in _EXCEPTIONS for each in _lines(contract, key)],
                "ignore-type-only": _is_set(settings, "exclude_type_checking_imports"),
                "reason": " ".join(contract.get("broken_contract_guidance", "").split()),
            }
            options = {key: value for key, value in options.items() if value}
            for key, rule in rules:
                result.proposals.append(Proposal(key, {"name": name, **rule, **options}, title))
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


def _rules(contract: Table, modules: Collection[str]) -> Iterator[tuple[str, Table]]:
    def names(key: str) -> list[str]:
        listed = _lines(contract, key)
        if _is_set(contract, "as_packages", default=True):
            return listed
        inner = (name.rpartition(".")[0] for name in modules if name not in listed)
        return listed + [f"!{name}.*" for name in sorted(set(inner).intersection(listed))]

    match contract["type"]:
        case "independence":
            yield "independent", {"modules": names("modules")}
        case "protected":
            users = names("allowed_importers")
            yield "protected", {"modules": names("protected_modules"), "users": users}
        case "forbidden":
            rule = {"modules": names("source_modules"), "must-not-use": names("forbidden_modules")}
            direct = {"indirect": False} if _is_set(contract, "allow_indirect_imports") else {}
            yield "forbidden", {**rule, **direct}
        case "layers":
            patterns = [re.escape(each) for each in _lines(contract, "containers")]
            wanted = "|".join(p.replace(r"\*\*", ".+").replace(r"\*", "[^.]+") for p in patterns)
            containers = [f"{name}." for name in sorted(modules) if re.fullmatch(wanted, name)]
            for container in containers if patterns else [""]:
                yield "layers", _layers(contract, container, modules)


def _layers(contract: Table, container: str, modules: Collection[str]) -> Table:
    order: list[str | list[str]] = []
    for line in _lines(contract, "layers"):
        tails = [tail.strip() for tail in re.split("[|:]", line)]
        names = [
            container + tail.strip("()")
            for tail in tails
            if tail[0] != "(" or container + tail.strip("()") in modules
        ]
        if names:
            order.append(names if "|" in line and names[1:] else one_layer(names))
    rule: Table = {"order": order}
    if _is_set(contract, "exhaustive"):
        rule["exhaustive"] = True
        if spared := _lines(contract, "exhaustive_ignores"):
            rule["unlayered"] = [container + tail for tail in spared]
    return rule


def _lines(table: Table, key: str) -> list[str]:
    value = table.get(key, ())
    lines = value.splitlines() if isinstance(value, str) else value
    return [line.strip() for line in lines if line.strip()]


def _is_set(table: Table, key: str, default: bool = False) -> bool:
    return str(table.get(key, default)).lower() == "true"
