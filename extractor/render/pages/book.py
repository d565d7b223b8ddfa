"""All pages of one output folder."""

import posixpath
from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from extractor.graph.graph import Graph
from extractor.model.config import Config
from extractor.model.tree import Unit
from extractor.render.pages.application import DataModelView, HandlersView
from extractor.render.pages.extension import Extensions
from extractor.render.pages.guide import GuideView
from extractor.render.pages.index import IndexView
from extractor.render.pages.package import PackageView
from extractor.render.pages.site import DATA_MODEL, GUIDE, HANDLERS, INDEX, Contents, Site
from extractor.render.pages.templating import Templates, UserTemplate
from extractor.render.pages.workspace import WorkspaceView


class Book:
    """`templates_of` gives the texts of the user's templates for a unit, by path."""

    def __init__(
        self,
        graph: Graph,
        config: Config,
        templates_of: Callable[[Unit], Mapping[str, str]],
        has_templates: Callable[[Unit], bool],
    ) -> None:
        self._site = Site(graph, config, has_templates)
        self._templates_of = templates_of
        self._compiled: dict[tuple[str, ...], Templates] = {}

    def sources(self, unit: Unit) -> dict[str, set[str]]:
        """By the file name of each package's page, the files whose declarations it shows."""
        pages = self._contents(unit).pages
        return {name: page.paths for name, page in pages.items() if name != INDEX}

    def pages(self, unit: Unit, readme: str, skip: Collection[str] = ()) -> dict[str, str]:
        """The text of each page by file name. The root of a tree needs no source to have one.

        `readme` is the summary for a unit that has no other.
        """
        site, contents, templates = self._site, self._contents(unit), self._templates(unit)
        is_root = unit.path == "."
        if not (contents.has_source or (is_root and site.is_tree)):
            return {}
        workspace = WorkspaceView(site, self._extensions) if is_root and site.is_tree else None
        has_guide = is_root and bool(self._extensions.groups or self._extensions.implementations)
        views: dict[str, tuple[str, object]] = {
            INDEX: (
                "index.md.j2",
                IndexView(site, contents, contents.about or readme, workspace, GUIDE * has_guide),
            )
        }
        if has_guide:
            views[GUIDE] = "guide.md.j2", GuideView(site, self._extensions)
        if contents.tables:
            views[DATA_MODEL] = "data-model.md.j2", DataModelView(site, contents)
        if contents.handlers:
            views[HANDLERS] = "handlers.md.j2", HandlersView(site, contents)
        for name in contents.pages:
            if name != INDEX and name not in skip:
                views[name] = "package.md.j2", PackageView(site, contents, name)
        return {
            name: templates.render(layout, name, view) for name, (layout, view) in views.items()
        }

    def _contents(self, unit: Unit) -> Contents:
        is_unit = self._site.graph.units.get(unit.name) == unit
        return self._site.contents(unit.name) if is_unit else Contents(self._site, unit)

    @cached_property
    def _extensions(self) -> Extensions:
        return Extensions(self._site)

    def _templates(self, unit: Unit) -> Templates:
        texts = self._templates_of(unit)
        if (paths := tuple(texts)) not in self._compiled:
            self._compiled[paths] = Templates(
                {posixpath.basename(path): UserTemplate(path, texts[path]) for path in paths}
            )
        return self._compiled[paths]
