"""The two models of a diff, and how the one maps onto the other."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from posixpath import join, normpath
from typing import Literal

from msgspec.structs import replace

from extractor.checks.diff.drafts import Subject
from extractor.checks.diff.pairing import pair_cards, pair_definitions, pair_units
from extractor.checks.wiring.linker import Files, Linker
from extractor.checks.wiring.problems import Certainty
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.graph.public import is_public
from extractor.graph.routes import reachable
from extractor.model.cards import Card
from extractor.model.secrets import Secret
from extractor.model.signatures import Parameter
from extractor.model.sites import UnresolvedCall
from extractor.model.tree import Gap, Import, Module
from extractor.model.types import Type, union

_WORD = re.compile(r"""(?<!["'])\b\w+""")
_MAY_BE = "not there, but it may be {}, which could not be read"


class Side:
    """One model, and what the model does not hold of its files.

    `lines` reads a file, and `secrets` its hidden values. `left_out` has the reason for each path
    that was skipped, and `unread` for each further file that could not be read.
    """

    def __init__(
        self,
        graph: Graph,
        lines: Callable[[str], list[bytes]],
        files: Files | None = None,
        left_out: Mapping[str, str] | None = None,
        unread: Iterable[Gap] = (),
        secrets: Callable[[str], Sequence[Secret]] = lambda path: (),
    ) -> None:
        self.graph, self.model, self.lines = graph, graph.model, cache(lines)
        self.linker = Linker(graph, files or Files(), Certainty.POSSIBLE)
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
        text = b"\n".join(self.lines(path)).decode(errors="replace")
        return not text or "\0" in text or not set(re.findall(r"\w+", text)).isdisjoint(words)

    def names_in(self, path: str) -> list[str]:
        """What a file defines."""
        cards = (card for card in self.model.cards if card.path == path)
        return [each.short_name for each in (*cards, *self.graph.definitions_in(path))]

    def has_name(self, name: str) -> bool:
        """Whether a qualified name leads anywhere."""
        module, _, word = name.rpartition(".")
        holders = self.graph.modules_by_name.get(module)
        if holders is None:
            return bool(self.graph.names.resolve(name))
        return any(word in each.names or word in each.exports for each in holders)

    def is_public(self, defined: Defined) -> bool:
        """Whether anyone who installs its unit may use it."""
        return is_public(defined)

    def is_shared(self, defined: Defined) -> bool:
        """Whether another unit uses or extends it."""
        paths = [use.path for use in defined.used_by]
        paths += [subclass.path for subclass in self.graph.subclasses(defined.id)]
        return self._any_outside(defined.unit, paths)

    def is_shared_member(self, card: Card, name: str) -> bool:
        """Whether another unit uses or overrides it."""
        member_id = f"{card.id}.{name}"
        paths = [call.path for call in self.graph.calls_of(member_id)]
        paths += [access.path for access in self.graph.accesses_of(member_id)]
        paths += [
            h.path for h in self.graph.subclasses(card.id) if name in self.graph.own_members(h)
        ]
        return self._any_outside(card.unit, paths)

    def _any_outside(self, unit: str, paths: list[str]) -> bool:
        return any(self.graph.unit_of.get(path, unit) != unit for path in paths)

    @cached_property
    def unresolved_calls(self) -> dict[str, list[UnresolvedCall]]:
        """By the name that is called."""
        return grouped((call.name, call) for call in self.model.unresolved_calls)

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
    def guarded_imports(self) -> dict[tuple[str, str], list[tuple[Module, Import]]]:
        """By the module and the name that they take from it."""
        found = ((module, i) for module in self.model.modules for i in module.imports if i.guarded)
        return grouped(((i.name, name), (module, i)) for module, i in found for name in i.names)

    @cached_property
    def exporters(self) -> dict[str, list[tuple[Module, str]]]:
        """For each id, the other modules that bind it, and the names under which they do."""
        modules = self.model.modules
        return grouped(
            (i, (module, name)) for module in modules for name, i in module.exports.items()
        )


class Sides:
    """Before and now, with units, paths and definitions of before told in today's terms."""

    def __init__(self, before: Side, now: Side) -> None:
        self.before, self.now = before, now
        old, new = before.model, now.model
        self.units = pair_units(old, new)
        self.cards = pair_cards(old.cards, new.cards, self.units)
        self.functions = pair_definitions(old.functions, new.functions, self.units)
        self.constants = pair_definitions(old.constants, new.constants, self.units)
        self.pairs: list[tuple[Defined, Defined]] = [*self.cards, *self.functions, *self.constants]
        self._ids = {was.id: each.id for was, each in self.pairs if was.id != each.id}
        self._names = {was.name: each.name for was, each in self.cards if was.name != each.name}
        self.card_before = {each.id: was for was, each in self.cards}
        self.blind: dict[tuple[str, Literal["before", "now"]], str] = {}
        """The reason for each file, by today's path, that one side could not see."""
        for path, reason in before.unreadable.items():
            self.blind[self.path_today(path), "before"] = reason
        for path, reason in now.unreadable.items():
            self.blind[path, "now"] = reason

    def id_today(self, old_id: str) -> str:
        return self._ids.get(old_id, old_id)

    def ids_today(self, old_ids: Iterable[str]) -> list[str]:
        return [self.id_today(old_id) for old_id in old_ids]

    def name_today(self, old_name: str | None) -> str | None:
        return old_name and self._names.get(old_name, old_name)

    def gives_other_type(self, old: Type | None, new: Type | None) -> bool:
        """Whether a value may now be of a type that its users were not told of.

        A class under a new name, or a subclass, is no other.
        """
        if old is None or old.name in ("typing.Any", "object"):
            return False
        known, cards = set(self.type_today(old).options), self.now.graph.cards_by_name
        return new is None or any(
            known.isdisjoint(map(Type, cards[each.name].mro) if each.name in cards else ())
            for each in set(new.options) - known
        )

    def type_today(self, old: Type) -> Type:
        inner = tuple(map(self.type_today, old.arguments))
        name = self._names.get(old.name, old.name)
        return union(inner) if old.kind == "union" else Type(name, inner, old.kind)

    def value_today(self, source: str | None) -> str | None:
        """Source text, with today's word for each definition that was renamed."""
        words = self._words
        return source and _WORD.sub(lambda word: words.get(word[0], word[0]), source)

    def parameters_today(self, old: Sequence[Parameter]) -> list[Parameter]:
        return [replace(each, default=self.value_today(each.default)) for each in old]

    @cached_property
    def _words(self) -> dict[str, str]:
        """Not those that another definition still has."""
        kept = {new.short_name for _, new in self.pairs}
        return {
            old.short_name: new.short_name for old, new in self.pairs if old.short_name not in kept
        }

    def unit_today(self, old_name: str) -> str:
        return self.units[old_name].name if old_name in self.units else old_name

    def path_today(self, old_path: str) -> str:
        """Where a file of before would be, had it only moved along with its unit."""
        return self._paths_today.get(old_path, old_path)

    def is_edited(self, path: str) -> bool:
        old_path = self._paths_before.get(path)
        return old_path is None or self.before.lines(old_path) != self.now.lines(path)

    def subject_before(self, old: Defined) -> Subject:
        return Subject(old.name, self.unit_today(old.unit), old.path, old.line)

    def may_still_supply(self, module: Module, name: str) -> bool:
        """Whether a catch-all of today's module may answer for a name that the module has lost.

        Not if it was there before, spells no such name, and calls nothing but errors.
        """
        graph, linker = self.now.graph, self.now.linker
        for word in linker.graph.conventions(module.language).catch_alls.intersection(module.names):
            function = graph.functions.get(linker.graph.id_in(module, word))
            earlier = self.before.graph.module_named(module.name, module.unit)
            if not (function and earlier and word in earlier.names) or name in module.mentions:
                return True
            called = [call.callee_id for call in graph.calls_within(function)]
            is_plain = all(each in graph.outside and graph.outside[each].error for each in called)
            if not is_plain or graph.unresolved_calls_within(function):
                return True
        return False

    def paths_of(self, old: Defined, new: Defined) -> tuple[str, ...]:
        return (*map(self.path_today, paths(old)), *paths(new))

    def is_partly_seen(self, old: Defined, new: Defined) -> bool:
        """Whether a file that declares or reopens it is unreadable on either side."""
        places = self.paths_of(old, new) if self.blind else ()
        return any((path, side) in self.blind for path in places for side in ("before", "now"))

    def was_seen(self, path: str) -> bool:
        """Whether what a file holds today would have been seen before. If not, that is noted."""
        old_path = self._paths_before.get(path)
        if reason := self.before.why_blind(old_path or path):
            self.blind[path, "before"] = reason
        elif old_path is None and (
            stray := _holder(path, self.now, self._strays_before, self.before)
        ):
            self.blind[path, "before"] = _MAY_BE.format(stray)
        return (path, "before") not in self.blind

    def is_seen(self, old_path: str) -> bool:
        """Whether what a file held before would be seen today. If not, that is noted."""
        path = self.path_today(old_path)
        if reason := self.now.why_blind(path):
            self.blind[path, "now"] = reason
        elif path not in self.now.paths and (
            stray := _holder(old_path, self.before, self._strays_now, self.now)
        ):
            self.blind[path, "now"] = _MAY_BE.format(stray)
        return (path, "now") not in self.blind

    def is_newly_unread(self, path: str) -> bool:
        old_path = self._paths_before.get(path, path)
        is_as_before = old_path in self.before.unreadable and (
            self.before.lines(old_path) == self.now.lines(path)
        )
        return path in self.now.unreadable and not is_as_before

    def may_be_swayed(self, path: str, *words: str) -> bool:
        """Whether a file that only one side can read may change what today's `path` means.

        It may if either of them depends on the other, or if its text has one of the words.
        """
        return bool(self._one_sided) and (
            path in self._tied_to_one_sided
            or any(
                side.may_hold(each, (_stem(path), *words)) for each, side in self._one_sided.items()
            )
        )

    @cached_property
    def _one_sided(self) -> dict[str, Side]:
        """The files that one side cannot read, by that side's path."""
        before = {self.path_today(path): path for path in self.before.unreadable}
        found = {before[path]: self.before for path in before.keys() - self.now.unreadable.keys()}
        return found | dict.fromkeys(self.now.unreadable.keys() - before.keys(), self.now)

    @cached_property
    def _tied_to_one_sided(self) -> set[str]:
        pairs = {
            (self.path_today(each.path), self.path_today(each.target_path))
            for side in (self.before, self.now)
            for each in side.graph.dependencies
        }
        starts = {self.path_today(path) for path in self._one_sided}
        return reachable(pairs, starts) | reachable({(b, a) for a, b in pairs}, starts)

    # An unreadable file with no counterpart may be a file that the other side alone has.

    @cached_property
    def _strays_now(self) -> list[str]:
        return sorted(self.now.unreadable.keys() - self._paths_before.keys())

    @cached_property
    def _strays_before(self) -> list[str]:
        return sorted(p for p in self.before.unreadable if self.path_today(p) not in self.now.paths)

    @cached_property
    def _paths_today(self) -> dict[str, str]:
        folders = {unit.name: unit.path for unit in self.before.model.units}
        found = {}
        for file in self.before.model.files:
            unit, folder = self.units.get(file.unit), folders[file.unit]
            if unit is None or unit.path == folder or file.path in self.now.paths:
                found[file.path] = file.path
            else:
                found[file.path] = normpath(join(unit.path, file.path.removeprefix(f"{folder}/")))
        return found

    @cached_property
    def _paths_before(self) -> dict[str, str]:
        return {new: old for old, new in self._paths_today.items()}


def _holder(path: str, side: Side, strays: list[str], other: Side) -> str | None:
    """The stray file of the other side that this one may have become."""
    names = side.names_in(path) if strays else ()
    return next((s for s in strays if _stem(s) == _stem(path) or other.may_hold(s, names)), None)


def _stem(path: str) -> str:
    """The word by which a file is imported."""
    return path.rpartition(".")[0].removesuffix("/__init__").rpartition("/")[2]


def subject_of(defined: Defined) -> Subject:
    return Subject(defined.name, defined.unit, defined.path, defined.line)


def paths(defined: Defined) -> tuple[str, ...]:
    return (defined.path, *defined.other_paths) if isinstance(defined, Card) else (defined.path,)
