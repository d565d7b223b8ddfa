"""A unit's pages as they are, and as they should be."""

from functools import cached_property
from typing import TYPE_CHECKING

from extractor.analysis.cache import Cache, default_folder
from extractor.analysis.known_pages import KnownPages
from extractor.analysis.options import ReadOptions
from extractor.commands.modelling import Analysis
from extractor.model.pages import StoredPages, output_folder
from extractor.model.tree import Unit
from extractor.project.design import read_templates
from extractor.project.pages import read_pages
from extractor.render.template_folder import TEMPLATES

if TYPE_CHECKING:  # Late: a run that finds its pages up to date needs no jinja2.
    from extractor.render.pages.book import Book


class Printer:
    def __init__(self, analysis: Analysis, options: ReadOptions) -> None:
        self._analysis = analysis
        self._workspace = analysis.workspace
        self._options = options

    def pages(self, unit: Unit) -> tuple[StoredPages, dict[str, str]]:
        """Those on disk, and the text that each should have."""
        root, config = self._workspace.root, self._workspace.config
        templates = read_templates(root, unit.path)
        stored = read_pages(root, output_folder(unit.path, config.output))
        known = self._known if self._options.cache and not templates else None
        if known and known.has(unit, stored.texts):
            return stored, stored.texts
        pages = self._book.pages(unit, templates)
        if known:
            known.add(unit, pages)
        return stored, pages

    @cached_property
    def _known(self) -> KnownPages:
        cache = Cache(self._options.cache_dir or default_folder())
        return KnownPages(cache, self._analysis.model, self._workspace.config, TEMPLATES / "pages")

    @cached_property
    def _book(self) -> "Book":
        from extractor.render.pages.book import Book

        return Book(self._analysis.graph, self._workspace.config)
