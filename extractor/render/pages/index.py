"""The values of an index: that of a unit, or of a root that has no source of its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from extractor.graph.extending.points import (
    imported_units,
    introduces_hooks,
    is_abstract,
    required_members,
)
from extractor.graph.public import is_public
from extractor.model.cards import Card
from extractor.model.tree import Unit
from extractor.render.markdown import code, plain
from extractor.render.pages.diagrams import layers
from extractor.render.pages.links import Links
from extractor.render.pages.package import PackageView
from extractor.render.pages.site import DATA_MODEL, HANDLERS, INDEX, Contents, Site
from extractor.render.pages.values import Overview, Table, summary, table
from extractor.render.pages.workspace import WorkspaceView

_MANY_SUBCLASSES = 4
_MAX_ERROR_PATH = 6


class ExtensionPoint(Struct, frozen=True):
    link: str
    summary: str
    facts: dict[str, list[str]]


class IndexView:
    """`guide` is the file name of the guide, on the root's index if there is one."""

    def __init__(
        self,
        site: Site,
        contents: Contents,
        about: str,
        workspace: WorkspaceView | None,
        guide: str,
    ) -> None:
        self._site = site
        self._graph = site.graph
        self._contents = contents
        self._unit: Unit = contents.unit
        self._links = Links(site, self._unit.name if contents.has_source else None, INDEX)
        self.title = plain(self._unit.title or self._unit.name)
        self.summary = summary(about)
        self.full = site.is_full
        self.workspace = workspace
        self.guide = guide
        self.package = PackageView(site, contents, INDEX) if INDEX in contents.pages else None

    @cached_property
    def depends_on(self) -> list[str]:
        units = imported_units(self._graph, self._unit.name) if self._contents.has_source else ()
        return [self._links.to_unit(name) for name in units]

    @cached_property
    def requires(self) -> list[str]:
        """What its project file declares, without extras."""
        names = {each.name for each in self._unit.requirements if not each.extra}
        if self.workspace:  # A root often requires every unit, only to install them.
            names -= {unit.distribution for unit in self._graph.units.values()}
        return [code(name) for name in sorted(names)]

    @cached_property
    def application(self) -> list[str]:
        """A line for its tables, one for its handlers, and one for each folder of migrations."""
        contents = self._contents
        return [
            *[f"[Data model]({DATA_MODEL})"] * bool(contents.tables),
            *[f"[Routes and other handlers]({HANDLERS})"] * bool(contents.handlers),
            *[
                f"Migrations in {code(contents.inside(each) + '/')}"
                for each in contents.migration_folders
            ],
        ]

    @cached_property
    def overview(self) -> Overview | None:
        """The modules of a plugin are no layers worth a review."""
        return None if self.package and self._contents.is_plugin else layers(self._contents.modules)

    @cached_property
    def packages(self) -> Table | None:
        contents = self._contents
        about = {name: own.summary for name, own in contents.packages.items() if own.summary}
        if self.package:
            about = {name: text for name, text in about.items() if text != contents.about}
        pages = {p.package: name for name, p in reversed(contents.pages.items()) if name != INDEX}
        rows = []
        for name in sorted({*about, *pages}):
            label = code(name) or "Top level"
            link = f"[{label}]({pages[name]})" if name in pages else label
            rows.append((link, summary(about.get(name, ""))))
        return table(("Package", "Summary"), rows)

    @cached_property
    def points(self) -> list[ExtensionPoint]:
        """All extension points, the public ones first."""
        return self._points(introduces_hooks)

    @cached_property
    def extension_points(self) -> list[ExtensionPoint]:
        return self._points(is_abstract)

    @cached_property
    def informal_points(self) -> list[ExtensionPoint]:
        return self._points(lambda card: introduces_hooks(card) and not is_abstract(card))

    @cached_property
    def main_bases(self) -> Table | None:
        rows = [
            (self._links.to(card.id), summary(card.summary), ", ".join(subclasses))
            for card in self._contents.cards
            if not (card.error or is_abstract(card))
            if len(subclasses := self._subclasses(self._graph.extended_by.get(card.id, ()), card))
            >= _MANY_SUBCLASSES
        ]
        return table(("Class", "Summary", "Subclasses"), rows)

    @cached_property
    def entry_points(self) -> Table | None:
        rows = (
            (code(e.group), code(e.name), self._links.to(target.id if target else "", e.target))
            for e, target in self._contents.entry_points
        )
        return table(("Group", "Name", "Target"), rows)

    @cached_property
    def exceptions(self) -> list[str]:
        """The lines of a list, in which each exception follows its ancestors."""
        errors = (card for card in self._contents.cards if card.error)
        paths = sorted(([*self._error_ancestors(c), self._links.label(c.id)], c.id) for c in errors)
        return [
            "- " + " ← ".join([*map(code, path[:-1]), self._links.to(card_id)])
            for path, card_id in paths
        ]

    @cached_property
    def values(self) -> Table | None:
        rows = (
            (self._links.to(c.id), ", ".join(code(f.name) for f in c.fields), summary(c.summary))
            for c in self._contents.cards
            if c.value and "unnamed" not in c.flags
        )
        return table(("Class", "Fields", "Summary"), rows)

    @cached_property
    def gaps(self) -> list[str]:
        """Those that may hide a declaration. What is not known of a class is on its card."""
        found = {
            (module.path, gap.reason)
            for module in self._contents.modules
            for gap in self._graph.gaps_in(module.path)
            if gap.kind == "no-card" and (self.full or not gap.in_function)
        }
        return [
            f"{self._links.to_file(path, self._contents.inside(path))}: {summary(reason)}"
            for path, reason in sorted(found)
        ]

    def _points(self, is_point: Callable[[Card], bool]) -> list[ExtensionPoint]:
        graph, points = self._graph, []
        for card in sorted(
            filter(is_point, self._contents.cards), key=lambda card: not is_public(card)
        ):
            required = required_members(card, graph)
            names = {
                *card.to_implement,
                *(m.name for owner, m in required if owner.unit == card.unit),
            }
            facts = {
                "Implement": [", ".join(map(code, sorted(names)))] * bool(names),
                "Registered in": self._registries(card),
                "Extended by": self._subclasses(graph.extended_by.get(card.id, ()), card),
            }
            facts = {label: lines for label, lines in facts.items() if lines}
            points.append(
                ExtensionPoint(
                    self._links.to(card.id, card.public_name), summary(card.summary), facts
                )
            )
        return points

    def _registries(self, point: Card) -> list[str]:
        """Those of this unit in which most branches of its family are entered."""
        entries, graph, shown = self._site.registrations, self._graph, self._contents.shown
        branches = [i for i in graph.extended_by.get(point.id, ()) if entries and i in shown]
        counts = Counter(
            registry
            for branch in branches
            for registry in {
                entry.registry
                for subclass in (branch, *graph.inherited_by.get(branch, ()))
                for entry in entries.get(subclass, ())
                if entry.unit == point.unit and subclass in shown
            }
        )
        return [code(name) for name in sorted(counts) if 2 * counts[name] > len(branches)]

    def _subclasses(self, ids: Sequence[str], base: Card) -> list[str]:
        """A namesake of the base has its whole name."""
        links, shown = self._links, self._contents.shown
        return [
            links.to(each, shown[each].public_name * (shown[each].short_name == base.short_name))
            for each in sorted(filter(shown.__contains__, ids), key=lambda i: (links.label(i), i))
        ]

    def _error_ancestors(self, card: Card) -> Iterator[str]:
        """From the first outside its unit down to its parent."""
        graph = self._graph
        chain: list[str] = []
        found: Card | None = card
        while found and found.unit == card.unit and len(chain) < _MAX_ERROR_PATH:
            known = {
                base: graph.cards.get(base) or graph.outside.get(base) for base in found.base_ids
            }
            parent = next((base for base, each in known.items() if each and each.error), "")
            chain += [self._links.label(parent)] * bool(parent)
            found = graph.cards.get(parent)
        return reversed(chain)
