"""All that has a page in the explorer, numbered as it is first asked for."""

import posixpath
from typing import Any

from extractor.graph.members import Member, own_members, parent_ids, written
from extractor.graph.names import steps
from extractor.graph.trails import Stop, Trails
from extractor.model.cards import Card, Field, Method
from extractor.model.definitions import Constant, Function
from extractor.render.facts import details, role_reason, traits
from extractor.render.markdown import without_roles

Entry = dict[str, Any]
Row = list[Any]
ROOT = 0
_CHANNELS = {
    "event": "signal or event",
    "hook": "hook",
    "method": "method fetched by name",
    "group": "entry-point group",
    "script": "script",
    "registry": "registry",
}


class Catalog:
    """An entry's `parent` holds it: workspace, unit, packages, module, class, member."""

    def __init__(self, title: str, trails: Trails) -> None:
        self.entries: list[Entry] = [{"kind": "workspace", "name": title, "short": title}]
        self.stops: dict[int, Stop] = {}
        self._trails, self._graph = trails, trails.graph
        self._numbers: dict[tuple[str, ...], int] = {}
        self._undescribed: list[str] = []

    def add(self, kind: str, name: str, short: str, parent: int | None, **facts: Any) -> int:
        self.entries.append({"kind": kind, "name": name, "short": short, "parent": parent, **facts})
        return len(self.entries) - 1

    def add_stop(self, stop: Stop, kind: str, parent: int | None, **facts: Any) -> int:
        number = self.add(kind, stop.name, stop.name, parent, id=stop.id, **facts)
        self._numbers["stop", stop.id], self.stops[number] = number, stop
        return number

    def stop(self, stop: Stop) -> int | None:
        """None for what is unknown or outside."""
        if stop.kind in ("code", "module"):
            return self.code(stop.id) if stop.kind == "code" else self.file(stop.id)
        if stop.kind in _CHANNELS and ("stop", stop.id) not in self._numbers:
            self.add_stop(stop, "channel", None, form=_CHANNELS[stop.kind])
        return self._numbers.get(("stop", stop.id))

    def file(self, path: str) -> int:
        """A module, or a plain file if the model has no module for it."""
        if ("file", path) not in self._numbers:
            short = posixpath.basename(path)
            if module := self._graph.modules.get(path):
                parent = self._folder(module.unit, posixpath.dirname(path), module.package)
                summary = without_roles(module.summary)
                number = self.add("module", module.name, short, parent, path=path, summary=summary)
                self.stops[number] = self._trails.stop(path)
                self.entries[number]["blank"] = not (module.names or module.imports or module.uses)
                if module.name == module.package and not self.entries[parent].get("summary"):
                    self.entries[parent]["summary"] = summary
            else:
                number = self.add("file", path, short, None, path=path)
            self._numbers["file", path] = number
        return self._numbers["file", path]

    def code(self, any_id: str | None) -> int | None:
        """A class, function, constant or member. What has no entry counts as its class."""
        if any_id is None:
            return None
        if ("code", any_id) not in self._numbers:
            if found := self._graph.definition(any_id):
                self._enter(any_id, self._definition(found))
            elif any_id in self._graph.outside:
                return self.any_class(any_id)
            elif owner := self._graph.owner(any_id):
                return self.member(owner, steps(any_id[len(owner.id) :])[1])
        return self._numbers.get(("code", any_id))

    def member(self, card: Card, name: str) -> int:
        owner = self.any_class(card.id)
        return self._numbers.get(("member", card.id, name), owner)

    def any_class(self, class_id: str) -> int:
        if ("code", class_id) not in self._numbers:
            card = self._graph.cards.get(class_id)
            self._enter(class_id, self._definition(card) if card else self._outside(class_id))
        return self._numbers["code", class_id]

    def link_ancestors(self) -> None:
        """Done last and in a loop, since a line of ancestors can be very long."""
        while self._undescribed:
            class_id = self._undescribed.pop()
            if card := self._graph.cards.get(class_id):
                bases, mro = parent_ids(card), card.mro_ids
            else:
                bases, mro = self._graph.outside[class_id].bases, self._graph.outside[class_id].mro
            self.entries[self.any_class(class_id)].update(
                bases=[self.any_class(base) for base in bases],
                mro=[self.any_class(each) for each in mro if each != class_id],
            )

    def _enter(self, any_id: str, number: int) -> None:
        self._numbers["code", any_id], self.stops[number] = number, self._trails.stop(any_id)

    def _folder(self, unit_name: str, folder: str, package: str) -> int:
        key, unit = ("folder", unit_name, folder), self._graph.units[unit_name]
        if key not in self._numbers:
            above, short = posixpath.split(folder)
            if folder and folder != unit.path:
                is_package = steps(package)[-1] == short
                outer = package.removesuffix(short).rstrip(".:") if is_package else ""
                parent = self._folder(unit_name, above, outer)
                name = package if is_package else folder
                self._numbers[key] = self.add("package", name, short, parent, path=folder)
            else:
                points = [[each.group, each.name, each.target] for each in unit.entry_points]
                facts = {"path": unit.path, "summary": unit.summary, "entryPoints": points}
                self._numbers[key] = self.add("unit", unit.name, unit.name, ROOT, **facts)
        return self._numbers[key]

    def _definition(self, found: Card | Function | Constant) -> int:
        names = sorted({found.public_name, *found.public_names} - {found.name})
        facts: Entry = {"line": found.line, "aliases": names}
        facts["summary"] = without_roles(found.summary)
        place = (found.name, found.short_name, self.file(found.path))
        if isinstance(found, Function):
            before = "".join(f"{sort} " for sort in found.sorts)
            return self.add("function", *place, before=before, after=found.signature, **facts)
        if isinstance(found, Constant):
            after = f" = {found.value}" if found.value else ""
            return self.add("constant", *place, after=after, **facts)
        facts |= self._card_facts(found)
        number = self.add("class", *place, **facts)
        self._undescribed.append(found.id)
        for member in own_members(found):
            own = self._numbers["member", found.id, member.name] = self._member(member, number)
            self.stops[own] = self._trails.stop(f"{found.id}.{member.name}")
        return number

    def _card_facts(self, card: Card) -> Entry:
        return {
            "form": card.kind,
            "traits": traits(card),
            "details": [each for each in details(card, self._graph) if each[0] != "to implement"],
            "role": card.role,
            "why": role_reason(card),
            "evidence": [
                [each.asserted_role, each.confidence, each.pattern_id, each.rationale]
                for each in card.evidence
            ],
            "toImplement": card.to_implement,
        }

    def _member(self, member: Member, owner: int) -> int:
        """Its name is left for the script to form from its class's."""
        facts: Entry = {"line": getattr(member, "line", 0)}
        kind, before = "field" if isinstance(member, Field) else "attribute", ""
        if isinstance(member, Method):
            kind, before = "method", "".join(f"{sort} " for sort in member.sorts)
            facts |= {"summary": without_roles(member.summary), "hook": member.not_implemented}
        after = written(member)[len(before) + len(member.name) :]
        private = not isinstance(member, Field) and member.visibility == "private"
        facts |= {"before": before, "after": after, "private": private}
        return self.add(kind, "", member.name, owner, **facts)

    def _outside(self, name: str) -> int:
        if (known := self._graph.outside.get(name)) is None:
            return self.add("class", name, name, None, outside=True, incomplete=True, opaque=True)
        facts = {"root": known.root, "incomplete": not known.mro_complete}
        facts |= {"outside": True, "opaque": known.members is None}
        number = self.add("class", name, known.short_name, None, **facts)
        self._undescribed.append(name)
        for method in known.methods:
            self.entries[self._member(method, number)]["line"] = 0
        for member in sorted({*(known.members or ())} - {each.name for each in known.methods}):
            self.add("attribute", "", member, number)
        return number
