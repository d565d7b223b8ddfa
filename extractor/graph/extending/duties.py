"""What a plugin must define, what most also define, what it may define, and who calls each."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from extractor.graph.extending.declared import Declared, Part, is_left_open
from extractor.graph.extending.family import Family, Plugin
from extractor.graph.members import written
from extractor.graph.public import is_private
from extractor.model.binding import without_receiver
from extractor.model.cards import Card, Method
from extractor.model.definitions import Constant, Function
from extractor.model.signatures import Parameter
from extractor.model.tree import Module

CONSTRUCTORS = ("__init__", "initialize")


class Duties:
    def __init__(self, family: Family) -> None:
        self._family, self._graph = family, family.graph
        self._counts = Counter(name for plugin in family.plugins for name in plugin.members)
        self._constructor = CONSTRUCTORS[family.language == "ruby"]
        inherited = {name: _documented(each) for name, each in family.inherited.items()}
        self._offered = family.sent | inherited

    @cached_property
    def constructor(self) -> Declared | None:
        """The base's, or else one that most plugins share, as their host must be calling it so."""
        name, plugins = self._constructor, self._family.plugins
        if found := self._offered.get(name):
            return found if isinstance(found.part, Method) else None
        forms = Counter(_form(p.members[name].part) for p in plugins if name in p.members)
        is_shared = self._family.point.entries and any(map(self._family.is_most, forms.values()))
        return self._commonest(name) if is_shared else None

    @cached_property
    def accepted(self) -> list[Parameter]:
        """The constructor's parameters that most plugins take too. They supply the others."""
        part = self.constructor.part if self.constructor else None
        given = without_receiver(part.parameters) if isinstance(part, Method) else ()

        def taken_by(plugin: Plugin) -> Iterator[str]:
            own = plugin.members.get(self._constructor)
            parameters = own.part.parameters if own and isinstance(own.part, Method) else given
            names = {each.name for each in parameters}
            # A host that loads a class passes by position, whatever a plugin has named these.
            takes_all = any(each.kind == "var-positional" for each in parameters) or (
                bool(self._family.point.entries) and len(parameters) > len(given)
            )
            return (each.name for each in given if takes_all or each.name in names)

        common = self._family.common(taken_by)
        return [each for each in given if each.name in common]

    @cached_property
    def required(self) -> list[Declared]:
        """In the order in which the base's own methods call them."""
        found = [each for _, each in sorted(self._offered.items()) if self._is_required(each)]
        return sorted(found, key=self._turn)

    @cached_property
    def usual(self) -> list[Declared]:
        """Where the base is not known, or there is none, the plugins' own declarations tell."""
        family, base = self._family, self._family.base
        names = {name for name, count in self._counts.items() if family.is_most(count)}
        names -= {self._constructor, *(each.name for each in self.required)}
        is_known = base or (family.point.kind != "group" and self._offered)
        return [
            self._offered.get(name) or self._commonest(name)
            for name in sorted(names)
            if name in self._offered or not (is_known or is_private(name))
        ]

    @cached_property
    def optional(self) -> list[Declared]:
        """Hooks with a default, and what any plugin overrides. All of a base with no hooks."""
        told = {self._constructor, *(each.name for each in (*self.required, *self.usual))}
        declared = self._family.inherited
        hooks = {name for name, each in declared.items() if any(is_left_open(d.part) for d in each)}
        hooks |= self._family.sent.keys()
        return [
            each
            for name, each in sorted(self._offered.items())
            if name not in told and getattr(each.part, "scope", "class") == "class"
            if name in hooks or name in self._counts or (not hooks and _is_plain_method(each.part))
        ]

    @cached_property
    def helpers(self) -> list[Declared]:
        """The private methods that a base documents for its subclasses."""
        told = {each.name for each in (*self.required, *self.usual, *self.optional)}
        return [
            each
            for name, each in sorted(self._offered.items())
            if isinstance(each.part, Method) and name not in told
            if each.part.summary and each.part.visibility != "public"
        ]

    @cached_property
    def most_used(self) -> list[Declared]:
        """One to begin with, where plugins have no member in common."""
        used = (each for each in self.optional if self._counts[each.name])
        return sorted(used, key=lambda each: -self._counts[each.name])[:1]

    def marks(self, duty: Declared) -> tuple[Module | None, list[str]]:
        """The decorators that most who define a hook give it, and a module where they do."""
        if not duty.name or duty.name in self._family.inherited:
            return None, []
        own = (plugin.members.get(duty.name) for plugin in self._family.plugins)
        found = [(d.owner, d.part) for d in own if d and isinstance(d.part, Method | Function)]
        counts = Counter(name for _, part in found for name in part.decorators)
        for owner, part in sorted(found, key=lambda each: len(str(each[1].written_decorators))):
            texts = [
                text
                for name, text in zip(part.decorators, part.written_decorators, strict=False)
                if 2 * counts[name] > len(found) and not name.startswith("builtins.")
            ]
            if texts and owner:
                return self._graph.modules[owner.path], texts
        return None, []

    def callers(self, duty: Declared) -> list[str]:
        """The ids of the host's public code that leads to it, the base's own if there is any."""
        ids = {each.id for each in self._family.inherited.get(duty.name, ())}
        sends = (s for s in self._family.point.sends if s.key == duty.name and s.kind != "hook")
        senders = {each.user_id for each in sends if each.user_id}
        found = {each for each in senders if not is_private(each.rpartition(".")[2])}
        ids |= senders - found
        seen = set(ids)
        while ids:
            ids = {caller for each in ids for caller, _ in self._sites(each)} - seen
            seen |= ids
            found |= {each for each in ids if not is_private(each.rpartition(".")[2])}
            ids -= found
        found = {each for each in found if self._is_host_code(each, duty.name)}
        own = {each for each in found if each.rpartition(".")[0] in self._family.lineage}
        return sorted(own or found)

    def _sites(self, member_id: str) -> Iterator[tuple[str, int]]:
        graph, hosts = self._graph, self._family.point.hosts
        sites = [(c.caller_id, c.path, c.line) for c in graph.calls_of(member_id)]
        sites += [(a.user_id, a.path, a.line) for a in graph.accesses_of(member_id)]
        for user, path, line in sites:
            if user and graph.unit_of[path] in hosts and path not in graph.loose:
                yield user, line

    def _is_host_code(self, caller_id: str, name: str) -> bool:
        """An override that calls on, or a wrapper that does, tells nothing of when it runs."""
        holder = self._graph.holder(caller_id)
        if isinstance(holder, Card) and holder.id not in self._family.lineage:
            return self._family.point.key not in holder.mro_ids and not is_private(
                holder.short_name
            )
        return bool(holder) and not (isinstance(holder, Card) and caller_id.endswith(f".{name}"))

    def _turn(self, duty: Declared) -> tuple[bool, list[tuple[int, int]]]:
        lineage = self._family.lineage
        sites = [
            (lineage.index(owner), line)
            for caller, line in self._sites(duty.id)
            if (owner := caller.rpartition(".")[0]) in lineage
        ]
        return not sites, sorted(sites)[:1]

    def _is_required(self, declared: Declared) -> bool:
        """A method that only raises is optional if a plugin does without it."""
        owner, part = declared.owner, declared.part
        if isinstance(owner, Card) and owner.kind == "protocol" and owner is self._family.base:
            return True
        if isinstance(part, Method) and "abstract" in part.sorts:
            return True
        count, family = self._counts[declared.name], self._family
        is_set = count == len(family.plugins) if isinstance(part, Method) else family.is_most(count)
        return is_left_open(part) and is_set and declared.name in family.inherited

    def _commonest(self, name: str) -> Declared:
        """As most plugins declare it, without what one of them says of itself."""
        found = [p.members[name] for p in self._family.plugins if name in p.members]
        forms = Counter(_form(each.part) for each in found)
        chosen = max(found, key=lambda each: forms[_form(each.part)])
        chosen = chosen._replace(id="")
        if isinstance(chosen.part, Method | Function):
            return chosen._replace(part=replace(chosen.part, summary="", doc=""))
        if isinstance(chosen.part, Constant):
            return chosen._replace(part=replace(chosen.part, summary="", value=None))
        return chosen._replace(part=replace(chosen.part, default=None))


def _form(part: Part) -> str:
    if isinstance(part, Function):
        return part.signature
    return part.type or "" if isinstance(part, Constant) else written(part)


def _is_plain_method(part: Part) -> bool:
    is_plain = isinstance(part, Method) and set(part.sorts) <= {"async"}
    return is_plain and not part.name.startswith("_")


def _documented(declarations: list[Declared]) -> Declared:
    """An override without a docstring means what the method that it overrides does."""
    nearest = declarations[0]
    told = (d.part for d in declarations if isinstance(d.part, Method) and d.part.summary)
    if isinstance(nearest.part, Method) and (source := next(told, None)):
        return nearest._replace(part=replace(nearest.part, summary=source.summary, doc=source.doc))
    return nearest
