"""One of the two models of a diff."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property

from extractor.checks.diff.api import Api
from extractor.checks.wiring.kinds import problems
from extractor.checks.wiring.linker import Files, Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.graph.public import is_public
from extractor.model.cards import Card
from extractor.model.secrets import Secret
from extractor.model.sites import Call, UnresolvedCall, UntypedParameter
from extractor.model.tree import Gap, Import, Module


def notice_of(record: object) -> str | None:
    """That of its deprecation. Constants, fields and attributes have none."""
    return getattr(record, "deprecated", None)


class Side:
    """A model, and what the model does not hold of its files.

    `text` reads a file, and `secrets` its hidden values. `left_out` has the reason for each path
    that was skipped, and `unread` for each further file that could not be read. `public` is the
    config's key. With `judged`, only the problems of those units are looked for.
    """

    def __init__(
        self,
        graph: Graph,
        text: Callable[[str], bytes],
        files: Files | None = None,
        left_out: Mapping[str, str] | None = None,
        unread: Iterable[Gap] = (),
        secrets: Callable[[str], Sequence[Secret]] = lambda path: (),
        public: Sequence[str] | None = None,
        judged: Collection[str] | None = None,
    ) -> None:
        self.graph, self.model, self.text = graph, graph.model, cache(text)
        self.lines = cache(lambda path: self.text(path).splitlines())
        """Without their ends, which git may have changed on their way to the disk."""
        self.api = Api(graph, public)
        self.linker = Linker(graph, files or Files(), Certainty.POSSIBLE, judged)
        self.left_out, self.secrets = left_out or {}, cache(secrets)
        self.paths = {file.path for file in self.model.files}
        gaps = reversed((*self.model.gaps, *unread))
        self.unreadable = {gap.path: gap.reason for gap in gaps if gap.kind == "unreadable"}

    def why_blind(self, path: str) -> str | None:
        """Why this side cannot tell what `path` holds."""
        if path in self.paths:  # A folder that is left out may be read all the same, as a user.
            return self.unreadable.get(path)
        while path:
            if path in self.unreadable:
                return self.unreadable[path]
            if path in self.left_out:
                return f"left out: {self.left_out[path]}"
            path = path.rpartition("/")[0]
        return None

    def may_hold(self, path: str, words: Iterable[str]) -> bool:
        """Whether a file's text has one of the words, or cannot even be had."""
        text = self.text(path).decode(errors="replace")
        return not text or "\0" in text or not set(re.findall(r"\w+", text)).isdisjoint(words)

    def may_mean(self, path: str, word: str) -> bool:
        """Whether a file may mean something by a word, as an attribute of an unknown object.

        The bodies of a file that is not judged may have been skimmed, so there the text tells.
        """
        is_mentioned = word in self.graph.modules[path].mentions
        if is_mentioned or path in self.linker.judged:
            return is_mentioned
        written = re.compile(rb"""[^#]*[."']%b\b""" % re.escape(word.encode()))
        return any(written.match(line) for line in self.lines(path) if word.encode() in line)

    def count_in(self, unit: str, part: str) -> int:
        """How often the text of a unit has it."""
        written = part.encode()
        return sum(self.text(each.path).count(written) for each in self.graph.modules_of(unit))

    def text_at(self, path: str, line: int) -> bytes:
        """Empty if the file has no such line."""
        return b"".join(self.lines(path)[line - 1 : line])

    def has_name(self, name: str, unit: str) -> bool:
        """Whether a qualified name leads anywhere, be it out of the workspace."""
        holder, _, word = name.rpartition(".")
        if module := self.graph.module_named(holder, unit):
            return word in self.graph.module_names(module).known
        return bool(self.graph.names.resolve(name))

    def definition_at(self, name: str, unit: str) -> Defined | None:
        """What a user gets under a qualified name."""
        holder, _, word = name.rpartition(".")
        if module := self.graph.module_named(holder, unit):
            return self.graph.definition(self.graph.id_in(module, word))
        return next((e for e in self.graph.names.resolve(name) if isinstance(e, Defined)), None)

    def is_design(self, defined: Defined) -> bool:
        """Whether a change to it is worth telling. Every class is part of the design."""
        if isinstance(defined, Card) or (
            is_public(defined) and not self.api.is_incidental(defined)
        ):
            return True
        paths = [use.path for use in defined.used_by]
        return bool(self.api.paths(defined)) or self._any_outside(defined.unit, paths)

    def is_deprecated(self, found: Defined | Module) -> bool:
        """Itself, or with the class, module or package around it."""
        module = self.graph.modules.get(found.path)
        around: list[object] = [found, module]
        around += map(self.graph.modules.get, module.parents if module else ())
        around += [] if isinstance(found, Module) else [self.graph.owner(found.id)]
        return any(notice_of(each) is not None for each in around)

    def is_shared_member(self, card: Card, name: str) -> bool:
        """Whether another unit uses or overrides it."""
        graph, member_id = self.graph, f"{card.id}.{name}"
        paths = [call.path for call in graph.calls_of(member_id)]
        paths += [access.path for access in graph.accesses_of(member_id)]
        paths += [
            each.path for each in graph.subclasses(card.id) if name in graph.own_members(each)
        ]
        return self._any_outside(card.unit, paths)

    def _any_outside(self, unit: str, paths: list[str]) -> bool:
        return any(self.graph.unit_of.get(path, unit) != unit for path in paths)

    def dispatches(self, card: Card, name: str) -> list[Call]:
        """The calls of a method that would run an override of it."""
        owners = self.graph.declarers(card, name)
        return [c for each in owners for c in self.graph.calls_of(f"{each.id}.{name}") if c.virtual]

    def instantiations(self, card: Card) -> list[Call]:
        """The calls of a class, and of the subclasses that are called as it is."""
        alike = (each for each in self.linker.family(card) if each.constructor == card.constructor)
        return [call for each in alike for call in self.graph.calls_of(each.id)]

    @cached_property
    def problems(self) -> list[Problem]:
        return problems(self.linker)

    @cached_property
    def names_missed(self) -> dict[str, list[str]]:
        """By the name of the module or class that lacks them."""
        return grouped((each.owner, each.name) for each in self.model.missing_names)

    @cached_property
    def unresolved_calls(self) -> dict[str, list[UnresolvedCall]]:
        """By the name that is called."""
        return grouped((call.name, call) for call in self.model.unresolved_calls)

    @cached_property
    def parameters_reading(self) -> dict[str, list[UntypedParameter]]:
        """Those of no known type, by each member that is read on them."""
        found = self.model.untyped_parameters
        return grouped((name, each) for each in found for name in {r.name for r in each.reads})

    @cached_property
    def declarers_of(self) -> dict[str, list[Card]]:
        cards = self.model.cards
        return grouped((name, card) for card in cards for name in self.graph.own_members(card))

    @cached_property
    def mentions(self) -> dict[str, list[Module]]:
        """The modules that may mean something by a word, as an attribute of an unknown object."""
        return grouped((word, module) for module in self.model.modules for word in module.mentions)

    @cached_property
    def lines_with_known_member(self) -> dict[tuple[str, str], list[int]]:
        """By path and the member's own name."""
        found = self.model.accesses
        return grouped(((a.path, a.member.rpartition(".")[2]), a.line) for a in found)

    @cached_property
    def imports(self) -> dict[tuple[str, str], list[tuple[Module, Import]]]:
        """By the module and the name that they take from it."""
        found = ((module, i) for module in self.model.modules for i in module.imports)
        return grouped(((i.name, name), (module, i)) for module, i in found for name in i.names)

    @cached_property
    def exporters(self) -> dict[str, list[tuple[Module, str]]]:
        """For each id, the other modules that bind it, and the names under which they do."""
        modules = self.model.modules
        return grouped(
            (i, (module, name)) for module in modules for name, i in module.exports.items()
        )
