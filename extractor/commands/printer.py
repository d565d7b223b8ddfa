"""A unit's pages as they are, and as they should be."""

from functools import cache, partial

from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.analysis.recording import Recorder
from extractor.commands.modelling import Analysis
from extractor.model.pages import StoredPages, output_folder
from extractor.model.tree import Unit
from extractor.project.design import read_readme_summary, read_templates
from extractor.project.pages import read_pages
from extractor.render.pages.book import Book
from extractor.render.pages.site import Site


class Printer:
    def __init__(self, analysis: Analysis, options: ReadOptions) -> None:
        self._workspace = workspace = analysis.workspace
        self._templates_in = cache(partial(read_templates, workspace.root))
        site = Site(analysis.with_roles.graph, workspace.config)
        self._book = Book(site, Recorder(open_cache(options), site).recall)

    def pages(self, unit: Unit) -> tuple[StoredPages, dict[str, str]]:
        """Those on disk, and the text that each should have."""
        root, config = self._workspace.root, self._workspace.config
        templates = self._templates_in(".") | self._templates_in(unit.path)
        stored = read_pages(root, output_folder(unit.path, config.output))
        readme = read_readme_summary(root) if unit.path == "." and not unit.summary else ""
        return stored, self._book.pages(unit, readme, templates)
