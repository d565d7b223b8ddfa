"""A unit's pages as they are, and as they should be."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from extractor.analysis.cache import open_cache
from extractor.analysis.known_design import KnownDesign
from extractor.analysis.known_pages import KnownPages
from extractor.analysis.options import ReadOptions
from extractor.commands.modelling import Analysis
from extractor.model.errors import SystemModelError
from extractor.model.pages import StoredPages, output_folder
from extractor.model.tree import Unit
from extractor.project.design import read_readme_summary, read_templates
from extractor.project.pages import read_pages
from extractor.render.template_folder import TEMPLATES

if TYPE_CHECKING:  # Late: a run that finds its pages up to date needs no jinja2.
    from extractor.render.pages.book import Book


class Printer(AbstractContextManager["Printer"]):
    """`bare` gets its roles only if its design is new. What was learnt is cached on leaving."""

    def __init__(self, bare: Analysis, options: ReadOptions) -> None:
        self._bare, self._workspace, self._cache = bare, bare.workspace, open_cache(options)
        self._templates: dict[str, dict[str, str]] = {}

    def __exit__(self, *_: object) -> None:
        if self._cache.is_on:
            self._known_design.save()

    def pages(self, unit: Unit) -> tuple[StoredPages, dict[str, str]]:
        """Those on disk, and the text that each should have."""
        root, config = self._workspace.root, self._workspace.config
        has_templates = bool(self._templates_of(unit))
        folder = output_folder(unit.path, config.output)
        stored = read_pages(root, folder)
        readme = read_readme_summary(root) if unit.path == "." and not unit.summary else ""
        if has_templates or not self._cache.is_on:
            return stored, self._book.pages(unit, readme)
        # The root's pages link to cards, which a unit with templates has on other pages.
        linked = self._bare.model.units if unit.path == "." else ()
        about = ascii((unit, readme, [*map(self._has_templates, linked)])).encode()
        pages = stored.texts
        if not self._known_design.has(about, pages):
            design = self._known.of_unit(unit) + about
            if not self._known.has(design, pages):
                pages = self._changed_pages_rendered(unit, readme, pages)
                self._known.add(design, pages)
            self._known_design.add(about, pages)
        return stored, pages

    def _changed_pages_rendered(
        self, unit: Unit, readme: str, stored: dict[str, str]
    ) -> dict[str, str]:
        known, sources = self._known, self._book.sources(unit)
        designs = {name: known.of_files(unit, paths, sources) for name, paths in sources.items()}
        kept = {
            name: stored[name]
            for name, design in designs.items()
            if name in stored and known.has(design, {name: stored[name]})
        }
        rendered = self._book.pages(unit, readme, skip=kept)
        for name in designs.keys() - kept.keys():
            known.add(designs[name], {name: rendered[name]})
        return rendered | kept

    def _templates_of(self, unit: Unit) -> dict[str, str]:
        """The workspace's, and then the unit's own."""
        for owner in (".", unit.path):
            if owner not in self._templates:
                self._templates[owner] = read_templates(self._workspace.root, owner)
        return self._templates["."] | self._templates[unit.path]

    def _has_templates(self, unit: Unit) -> bool:
        try:
            return bool(self._templates_of(unit))
        except SystemModelError:  # That unit reports it.
            return True

    @cached_property
    def _settings(self) -> str:
        layouts = [template.read_bytes() for template in sorted((TEMPLATES / "pages").iterdir())]
        return self._cache.key("pages", layouts, ascii(self._workspace.config))

    @cached_property
    def _known_design(self) -> KnownDesign:
        bare, config = self._bare, self._workspace.config
        return KnownDesign(self._cache, self._settings, bare.model, bare.patterns, config)

    @cached_property
    def _known(self) -> KnownPages:
        graph = self._bare.with_roles.graph
        return KnownPages(self._cache, self._settings, graph, self._workspace.config)

    @cached_property
    def _book(self) -> "Book":
        from extractor.render.pages.book import Book

        config = self._workspace.config
        return Book(self._bare.with_roles.graph, config, self._templates_of, self._has_templates)
