"""All pages of one output folder."""

import posixpath
from collections.abc import Mapping
from functools import cached_property

from extractor.graph.graph import Graph
from extractor.model.config import Config
from extractor.model.tree import Unit
from extractor.render.markdown import escape
from extractor.render.pages.extension import Implementers
from extractor.render.pages.index import IndexView, index_view, workspace_view
from extractor.render.pages.package import package_view
from extractor.render.pages.site import INDEX, Links, Site
from extractor.render.pages.templating import Templates, UserTemplate


class Book:
    def __init__(self, graph: Graph, config: Config) -> None:
        self.site = Site(graph, config)
        self._compiled: dict[tuple[str, ...], Templates] = {}

    @cached_property
    def _implementers(self) -> Implementers:
        return Implementers(self.site)

    def _templates(self, texts: Mapping[str, str]) -> Templates:
        if (paths := tuple(texts)) not in self._compiled:
            self._compiled[paths] = Templates(
                {posixpath.basename(path): UserTemplate(path, texts[path]) for path in paths}
            )
        return self._compiled[paths]

    def pages(self, unit: Unit, user_templates: Mapping[str, str]) -> dict[str, str]:
        """The text of each page by file name. The root of a tree needs no source to have one."""
        templates = self._templates(user_templates)
        site = self.site
        if unit.name in site.units_with_source and site.units[unit.name] == unit:
            view = index_view(site, unit, self._implementers)
        elif unit.path == "." and site.is_tree:
            workspace = workspace_view(site, Links(site, None, INDEX))
            view = IndexView(
                title=escape(unit.name), summary=escape(unit.summary), workspace=workspace
            )
            return {INDEX: templates.render("index.md.j2", INDEX, view)}
        else:
            return {}
        return {INDEX: templates.render("index.md.j2", INDEX, view)} | {
            page: templates.render(
                "package.md.j2", page, package_view(site, unit.name, package, page)
            )
            for package in site.packages(unit.name).values()
            for page in package.parts
        }
