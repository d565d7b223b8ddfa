"""Why a list may lack something. `show` and the explorer both ask here, so they say the same."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import Struct

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.listing import Listing, Omission
from extractor.graph.members import ClassMember
from extractor.graph.names import steps
from extractor.graph.trails import Hop, Stop, Trails
from extractor.model.cards import Card, Method
from extractor.model.sites import UnresolvedCall
from extractor.model.tree import GapKind, Model

UNREAD: tuple[GapKind, ...] = ("unreadable", "lost-statement")


class Doubts(Struct, frozen=True):
    """Places in the source that was read which may use a name, though that is not known."""

    unresolved_calls: tuple[UnresolvedCall, ...]
    mentioned_in: tuple[str, ...]
    """Files with that word in a string, on an unknown object, or in code for another target."""
    unread: tuple[str, ...]
    """Files of which some or all could not be read."""


class Place(NamedTuple):
    """Where an omission comes from. A whole file has the line 0."""

    path: str
    line: int
    stop: Stop | None = None
    note: str = ""


def unread_files(model: Model) -> list[str]:
    """The path of each gap that leaves some or all of a file unread."""
    return [gap.path for gap in model.gaps if gap.kind in UNREAD]


class Completeness:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.trails = graph, Trails(graph)
        self.gaps = cache(self._gaps)

    def doubts(self, word: str) -> Doubts:
        unread = set(unread_files(self.graph.model))
        calls, files = self._unresolved.get(word, ()), self._mentions.get(word, ())
        return Doubts(tuple(calls), tuple(files), tuple(sorted(unread)))

    def callers(self, stop: Stop) -> Listing[Hop]:
        """The omissions hold for its other users too."""
        return Listing(self.trails.into(stop.id), list(self._of_callers(stop)))

    def callees(self, stop: Stop) -> Listing[Hop]:
        """A call that could not be followed is a step too, to a stop that is unknown."""
        return Listing(self.trails.out_of(stop.id), list(self._of_callees(stop)))

    def ancestors(self, card: Card) -> list[Omission]:
        unknown = [Omission("ancestor", each) for each in card.mro_ids if each in self.unpinned]
        return unknown or [Omission("ancestor", "")] * (not card.mro_complete)

    def members(self, card: Card) -> list[Omission]:
        found = self.graph.member_names(card).omissions
        named = [each for each in found if each != Omission("ancestor", "")]
        return list(dict.fromkeys([*self.ancestors(card), *named]))

    def descendants(self, class_id: str) -> list[Omission]:
        """A library's class may descend from any outside one."""
        found = self.gaps("", "unreadable", "no-card", "ancestry")
        is_open = class_id not in self.graph.cards and self.unpinned.keys() - {class_id}
        return [*[Omission("unpinned", "")] * bool(is_open), *found]

    def places(self, omission: Omission) -> Sequence[Place]:
        graph, name = self.graph, omission.name
        match omission.cause:
            case "namesake":
                calls = self._unresolved[name]
                return [Place(c.path, c.line, self.trails.caller_of(c)) for c in calls]
            case "mention":
                return [Place(path, 0) for path in self._mentions[name]]
            case "handed-on":
                uses = (use for use in graph.users(name) if use.kind in ("refers", "string"))
                return [Place(use.path, use.line) for use in uses]
            case "unpinned":
                cards = {card.id: card for each in self.unpinned.values() for card in each}
                return [
                    Place(card.path, card.line, self.trails.stop(i), ", ".join(card.bases))
                    for i, card in cards.items()
                ]
        return [
            Place(gap.path, gap.line, None, gap.reason)
            for gap in graph.model.gaps
            if gap.kind == omission.cause and f"{gap.path}/".startswith(f"{name}/" if name else "")
        ]

    @cached_property
    def unpinned(self) -> dict[str, list[Card]]:
        """The outside classes whose own ancestors are not known, each with its descendants."""
        unknown = (each.name for each in self.graph.model.outside if not each.mro_complete)
        return {name: cards for name in unknown if (cards := self.graph.subclasses(name))}

    def _gaps(self, within: str, *kinds: GapKind) -> list[Omission]:
        """`within` is a file or a folder, or empty for the whole workspace."""
        return [each for kind in kinds if self.places(each := Omission(kind, within))]

    def _of_callers(self, stop: Stop) -> Iterator[Omission]:
        graph, word = self.graph, steps(stop.name)[-1]
        if stop.kind in ("event", "hook", "method", "group", "registry"):
            yield Omission("outside-sender", "")
        if stop.kind == "hook" and word in self._mentions:
            yield Omission("mention", word)
        if stop.kind not in ("code", "module", "outside"):
            return
        if word in self._unresolved and word not in self._hooks:
            yield Omission("namesake", word)
        if word in self._mentions:
            yield Omission("mention", word)
        if stop.id in graph.cards and self.places(handed_on := Omission("handed-on", stop.id)):
            yield handed_on
        if found := graph.member_at(stop.id):
            yield from self._from_outside(found)
        routine = graph.functions.get(stop.id) or (found and found.member)
        is_handed = any(hop.how in ("handler", "listener") for hop in self.trails.into(stop.id))
        if getattr(routine, "wrapped", False) and not is_handed:
            yield Omission("wrapper", ", ".join(getattr(routine, "decorators", ())))
        yield from self._of_language(stop)
        yield from self.gaps("", *UNREAD)

    def _from_outside(self, found: ClassMember) -> Iterator[Omission]:
        """A library calls the hooks of its bases, also those that a mixin brings."""
        graph, (card, member) = self.graph, found
        conventions = graph.conventions(card.language)
        if conventions.is_special(member.name):
            if isinstance(member, Method) and member.name not in conventions.constructors:
                yield Omission("special", member.name)
            return
        family = (card, *graph.subclasses(card.id))
        for name in dict.fromkeys(i for each in family for i in each.mro_ids):
            if (known := graph.outside.get(name)) and not known.root:
                if member.name in (*(known.members or ()), *(m.name for m in known.methods)):
                    yield Omission("outside-hook", name)
                elif not known.mro_complete:
                    yield Omission("outside-base", name)

    def _of_callees(self, stop: Stop) -> Iterator[Omission]:
        graph = self.graph
        if stop.kind in ("event", "hook", "method", "group", "registry"):
            yield Omission("outside-listener", "")
        if any(hop.target.kind == "unknown" for hop in self.trails.out_of(stop.id)):
            yield Omission("unknown-call", "")
        if card := graph.cards.get(stop.id):
            yield from self.ancestors(card)
        if holder := graph.holder(stop.id) or graph.modules.get(stop.id):
            yield from self._of_language(stop)
            yield from self.gaps(holder.path, "lost-statement")

    def _of_language(self, stop: Stop) -> Iterator[Omission]:
        holder = self.graph.holder(stop.id)
        module = self.graph.modules.get(holder.path if holder else stop.id)
        if module and not self.graph.conventions(module.language).calls_are_recorded:
            yield Omission("language", module.language)

    @cached_property
    def _unresolved(self) -> dict[str, list[UnresolvedCall]]:
        return grouped((call.name, call) for call in self.graph.model.unresolved_calls)

    @cached_property
    def _hooks(self) -> set[str]:
        """A call of such a name is followed to the hook."""
        return {send.key for send in self.graph.model.sends if send.kind == "hook"}

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        modules = self.graph.model.modules
        return grouped((word, module.path) for module in modules for word in module.mentions)
