"""The values of a package's page."""

from msgspec import Struct

from extractor.graph.doubts import Completeness
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.tree import Module
from extractor.render.markdown import code, paragraphs, plain, prose
from extractor.render.omissions import mark_of
from extractor.render.pages.cards import CardView
from extractor.render.pages.diagrams import Diagram, hierarchies
from extractor.render.pages.links import Links
from extractor.render.pages.members import MemberView, definition_view
from extractor.render.pages.site import INDEX, Contents, Site
from extractor.render.pages.values import Table, summary, table


class ModuleView(Struct, frozen=True):
    link: str
    summary: str
    exports: list[str]
    members: list[MemberView]


class InternalClass(Struct, frozen=True):
    link: str
    bases: list[str]
    summary: str


class PackageView:
    def __init__(self, site: Site, contents: Contents, file_name: str) -> None:
        self._site = site
        self._contents = contents
        self._file_name = file_name
        self._page = page = contents.pages[file_name]
        self._links = Links(site, contents.unit.name, file_name)
        self._own_module = contents.packages.get(page.package)
        self.full = site.is_full
        self.is_in_index = file_name == INDEX
        self.title = plain(page.package or "Top level") + f", {page.part}" * bool(page.part)
        self.unit = f"[{plain(contents.unit.name)}]({INDEX})"

    @property
    def summary(self) -> str:
        return summary(self._own_module.summary) if self._own_module else ""

    @property
    def doc(self) -> str:
        return paragraphs(self._own_module.doc) if self._own_module else ""

    @property
    def parts(self) -> list[str]:
        return [
            f"[Modules that begin with {page.part}]({name})"
            for name, page in (self._contents.pages.items() if self._page.part else ())
            if page.part and page.package == self._page.package
        ]

    @property
    def depends_on(self) -> list[str]:
        """The packages that it imports."""
        modules, package = self._site.graph.modules, self._page.package
        imported = {
            modules[found.path].package
            for module in self._contents.modules
            if module.package == package
            for found in module.imports
            if found.path in modules
        }
        return [code(name) or "top level" for name in sorted(imported - {package})]

    @property
    def doubts(self) -> list[str]:
        """Why its lists by role may lack a class. They have no count, which would move."""
        completeness = Completeness(self._site.graph)
        open_cards = [card for card in self._page.cards if not card.mro_complete]
        omissions = [each for card in open_cards for each in completeness.ancestors(card)]
        marks = [mark_of(each, completeness) for each in dict.fromkeys(omissions)]
        return sorted({f"{prose(mark.text)} {mark.next_step}" for mark in marks})

    @property
    def module_sections(self) -> list[ModuleView]:
        return [self._module(module) for module in self._page.modules]

    @property
    def modules(self) -> Table | None:
        rows = [(each.link, each.summary) for each in self.module_sections if each.summary]
        return table(("Module", "Summary"), rows)

    @property
    def tables(self) -> list[Table]:
        """The classes that have no role, then a table for each role."""
        by_role = grouped((card.role or "", self._row(card)) for card in self._page.cards)
        columns = ("Class", "Module", "Bases", "Summary")
        tables = (
            table(columns, rows, f"Role: {plain(role)}" if role else "")
            for role, rows in sorted(by_role.items())
        )
        return list(filter(None, tables))

    @property
    def diagrams(self) -> list[Diagram]:
        return list(hierarchies(self._page.cards, self._links))

    @property
    def cards(self) -> list[CardView]:
        return [CardView(card, self._links) for card in self._page.cards]

    @property
    def internal(self) -> list[InternalClass]:
        return [
            InternalClass(self._links.to(c.id, c.name), self._bases(c), summary(c.summary))
            for c in self._page.internal
        ]

    def _module(self, module: Module) -> ModuleView:
        contents = self._contents
        return ModuleView(
            self._links.to_file(module.path, module.name),
            summary(contents.summary(module)),
            [code(name) for name in contents.exports(module)],
            [definition_view(each, is_full=self.full) for each in contents.definitions(module)],
        )

    def _bases(self, card: Card) -> list[str]:
        return [code(self._links.label(base)) for base in card.base_ids]

    def _row(self, card: Card) -> tuple[str, ...]:
        bases = ", ".join(self._bases(card))
        return self._links.to(card.id), code(card.module), bases, summary(card.summary)
