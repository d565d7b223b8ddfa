"""A unit's pages as they are, and as they should be."""

from functools import cached_property
from typing import TYPE_CHECKING

from extractor.analysis.cache import open_cache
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


class Printer:
    def __init__(self, analysis: Analysis, options: ReadOptions) -> None:
        self._analysis = analysis
        self._workspace = analysis.workspace
        self._options = options
        self._templates: dict[str, dict[str, str]] = {}

    def pages(self, unit: Unit) -> tuple[StoredPages, dict[str, str]]:
        """Those on disk, and the text that each should have."""
        root, config = self._workspace.root, self._workspace.config
        has_templates = bool(self._templates_of(unit))
        stored = read_pages(root, output_folder(unit.path, config.output))
        readme = read_readme_summary(root) if unit.path == "." and not unit.summary else ""
        if has_templates or not self._options.cache:
            return stored, self._book.pages(unit, readme)
        design = self._known.of_unit(unit) + readme.encode(errors="replace")
        if unit.path == ".":  # It links to cards, which a unit with templates has on other pages.
            design += bytes(map(self._has_templates, self._analysis.model.units))
        if self._known.has(design, stored.texts):
            return stored, stored.texts
        pages = self._changed_pages_rendered(unit, readme, stored.texts)
        self._known.add(design, pages)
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
        if unit.path not in self._templates:
            self._templates[unit.path] = read_templates(self._workspace.root, unit.path)
        return self._templates[unit.path]

    def _has_templates(self, unit: Unit) -> bool:
        try:
            return bool(self._templates_of(unit))
        except SystemModelError:  # That unit reports it.
            return True

    @cached_property
    def _known(self) -> KnownPages:
        cache = open_cache(self._options)
        return KnownPages(cache, self._analysis.graph, self._workspace.config, TEMPLATES / "pages")

    @cached_property
    def _book(self) -> "Book":
        from extractor.render.pages.book import Book

        config = self._workspace.config
        return Book(self._analysis.graph, config, self._templates_of, self._has_templates)
