"""Read pages back into a model, so that `check` can explain drift with the comparison of `diff`.

The line ``- Method `total(self) -> int` — The sum.`` becomes a `Method` with that signature. All
that follows the code is kept as its summary. What a user's template lays out anew is missed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from extractor.graph.grouping import grouped
from extractor.model.cards import Attribute, Card, Field, Method
from extractor.model.definitions import Constant, Function
from extractor.model.handlers import Handler
from extractor.model.tables import Column, Table
from extractor.model.tree import EntryPoint, FileOutcome, Import, Model, Module, Requirement, Unit
from extractor.render.markdown import SPAN_JOINT
from extractor.render.pages.application import TITLES
from extractor.render.pages.site import HANDLERS, INDEX

_CODE = re.compile(r"(?P<ticks>`+) ?(?P<code>.+?) ?(?P=ticks)(?!`)")
_LINK = re.compile(r"\[((?:`[^`]*`|[^\]`])*)\]\([^)\s]*\)")
_HEADING = re.compile(r"^(?=#{1,3} )", re.MULTILINE)
_IDENTITY = re.compile(r"^- Defined in .* as (\w+) `([^`]+)`$", re.MULTILINE)
_FACT = re.compile(r"^(?:- )?([A-Z][a-z ]+):(.*(?:\n[^-\n<].*)*)", re.MULTILINE)
_MEMBER = re.compile(rf"^- (?P<noun>[A-Z][a-z ]+) {_CODE.pattern}(?P<rest>.*)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"(?:: (.*?))?(?: = (.*))?")
_INTERNAL = re.compile(r"^- `([^`]+)`(?: extends (.*?))?(?: — (.*))?$", re.MULTILINE)
_HANDLER = re.compile(r"^- `(.+?)`(?: — behind (.+?))? — \[`(.+?)`\]", re.MULTILINE)
_GUARD = re.compile(rf"{_CODE.pattern}(?: \((?P<state>conditional|unknown)\))?")
_KINDS = {f"## {title}": kind for kind, title in TITLES.items()}


def read_back(pages: Mapping[str, str]) -> Model:
    """The pages are those of one unit."""
    unit = pages.get(INDEX, "").partition("\n")[0].removeprefix("# ")
    records: dict[str, list[Any]] = defaultdict(list)
    for page, text in pages.items():
        for key, record in _records(unit, page, text.replace(f"`{SPAN_JOINT}`", "")):
            records[key].append(record)
    needs = {label: items for facts in records.pop("needs", ()) for label, items in facts.items()}
    used, required = needs.get("Depends on", ()), map(Requirement, needs.get("Requires", ()))
    own = Unit(unit, ".", "", tuple(records.pop("entries", ())), None, tuple(required), True, INDEX)
    # The index stands for a module that imports one file of each unit that it depends on.
    imports = tuple(Import(each, each, 0) for each in used)
    module = Module(name="", unit=unit, language="", path=INDEX, package="", imports=imports)
    files = [(INDEX, unit), *zip(used, used, strict=True)]
    fields: dict[str, Any] = {key: tuple(found) for key, found in records.items()}
    return Model(
        units=(own, *(Unit(each, each) for each in used)),
        modules=(module,),
        files=tuple(FileOutcome(*file, "", "modelled", "") for file in files),
        **fields,
    )


def _records(unit: str, page: str, text: str) -> Iterator[tuple[str, object]]:
    """Each with the list that it belongs in."""
    place: dict[str, Any] = {"unit": unit, "path": page, "line": 0}
    for section in _HEADING.split(text):
        heading, _, body = section.partition("\n")
        if page == INDEX and heading.startswith(("# ", "## What the root")):
            yield "needs", _facts(body)
        elif heading == "## Entry points":
            rows = (_codes(line) for line in body.split("\n"))
            yield from (
                ("entries", EntryPoint(r[0], r[1], r[2], page)) for r in rows if len(r) == 3
            )
        elif page == HANDLERS and (kind := _KINDS.get(heading)):
            for key, guards, to in _HANDLER.findall(body):
                states = grouped((m["state"], m["code"]) for m in _GUARD.finditer(guards))
                lists: dict[str, Any] = {
                    f"{s}_guards" if s else "guards": tuple(g) for s, g in states.items()
                }
                yield "handlers", Handler(kind=kind, key=key, target=to, **place | lists)
        elif heading.startswith("### Table `"):
            columns = (Column(n, type=(r + rest).lstrip(": ")) for _, n, r, rest in _members(body))
            table = Table(heading[10:].strip("`"), tuple(columns))
            yield "cards", _card(f"table {table.name}", place, table=table, flags=("unnamed",))
        elif heading == "## Classes of private modules":
            for name, bases, summary in _INTERNAL.findall(_LINK.sub(r"\1", body)):
                yield "cards", _card(name, place, _codes(bases), summary=summary)
        elif heading.startswith('### <a id="class-') and (identity := _IDENTITY.search(body)):
            yield "cards", _full_card(identity[2], identity[1], body, place)
        elif heading.startswith("### [`"):
            yield from _definitions(_codes(heading)[0], body, place)


def _identity(name: str, place: dict[str, Any]) -> dict[str, Any]:
    module, _, short_name = name.replace("::", ".").rpartition(".")
    names = {"name": name, "id": name, "public_name": name, "public_names": (name,)}
    return (
        place | names | {"module": module, "short_name": short_name, "package": "", "language": ""}
    )


def _card(name: str, place: dict[str, Any], bases: tuple[str, ...] = (), **more: Any) -> Card:
    known: dict[str, Any] = _identity(name, place) | {"kind": "class", "form": ""} | more
    return Card(bases=bases, base_ids=bases, **known)


def _full_card(name: str, kind: str, body: str, place: dict[str, Any]) -> Card:
    facts, fields, attributes, methods = _facts(body), [], [], []
    for (*sorts, noun), word, written, rest in _members(body):
        if noun in ("field", "member"):
            declared, default = _assignment(written)
            fields.append(Field(word, declared, default))
        elif noun == "attribute":
            attributes.append(Attribute(word, "class", "public", *_assignment(written)))
        else:
            sorts += ["property"] * (noun == "property")
            methods.append(Method(word, signature=written, sorts=tuple(sorts), summary=rest))
    first_line = body.strip().partition("\n")[0]
    return _card(
        name,
        place,
        facts.get("Bases", ()),
        kind=kind,
        summary="" if first_line.startswith("- ") else first_line,
        public_name=facts.get("Public name", [name])[0],
        role=", ".join(facts.get("Role", ())),
        metaclass=", ".join(facts.get("Metaclass", ())) or None,
        flags=facts.get("Flags", ()),
        decorators=facts.get("Decorators", ()),
        type_parameters=facts.get("Type parameters", ()),
        fields=tuple(fields),
        attributes=tuple(attributes),
        methods=tuple(methods),
    )


def _definitions(module: str, body: str, place: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for (*sorts, noun), word, written, rest in _members(body):
        known: dict[str, Any] = _identity(f"{module}.{word}", place) | {"summary": rest}
        if noun == "constant":
            declared, value = _assignment(written)
            yield "constants", Constant(type=declared, value=value, **known)
        else:
            yield "functions", Function(signature=written, sorts=tuple(sorts), **known)


def _members(body: str) -> Iterator[tuple[list[Any], str, str, str]]:
    """The words before each, its name, the code after its name, and the rest of its line."""
    for found in _MEMBER.finditer(body):
        name = re.split(r"[\s(\[:]", found["code"])[0]
        yield found["noun"].lower().split(), name, found["code"][len(name) :], found["rest"]


def _assignment(written: str) -> tuple[str | None, str | None]:
    found = _ASSIGNMENT.fullmatch(written)
    return (found[1], found[2]) if found else (None, written)


def _facts(body: str) -> dict[str, tuple[str, ...]]:
    """The items after each label, on its line or below it."""
    found = ((label, _LINK.sub(r"\1", text)) for label, text in _FACT.findall(body))
    return {label: _codes(t) or tuple(re.split(r", |\n", t.strip())) for label, t in found}


def _codes(text: str) -> tuple[str, ...]:
    return tuple(found["code"] for found in _CODE.finditer(text))
