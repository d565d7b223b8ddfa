"""All pages of one output folder."""

import posixpath
from collections.abc import Callable, Mapping
from functools import partial

from extractor.graph.extending.points import Extensions
from extractor.graph.extending.recipes import Recipes
from extractor.model.tree import Unit
from extractor.render.pages.application import DataModelView, HandlersView
from extractor.render.pages.guide import Guides, GuideView
from extractor.render.pages.index import IndexView
from extractor.render.pages.package import PackageView
from extractor.render.pages.site import DATA_MODEL, GUIDE, HANDLERS, INDEX, Contents, Site
from extractor.render.pages.templating import Templates, UserTemplate
from extractor.render.pages.workspace import WorkspaceView


class Book:
    """`recall` gives what a function makes of the site. It may know that from an earlier run.

    Its first argument names the function, with all that it reads apart from the site.
    """

    def __init__(self, site: Site, recall: Callable[[object, Callable[[Site], str]], str]) -> None:
        self._site, self._recall = site, recall
        self._compiled: dict[tuple[str, ...], Templates] = {}

    def pages(self, unit: Unit, readme: str, overrides: Mapping[str, str]) -> dict[str, str]:
        """The text of each page by file name. The root of a tree needs no source to have one.

        `readme` is the summary for a root that has no other. `overrides` has the texts of the
        user's templates, by path.
        """
        site, templates, is_root = self._site, self._templates(overrides), unit.path == "."
        is_unit = site.graph.units.get(unit.name) == unit
        contents = site.contents(unit.name) if is_unit else Contents(site, unit)
        if not (contents.has_source or (is_root and site.is_tree)):
            return {}
        if INDEX in contents.pages:
            templates.require_package_in_index()
        pages = self._overview(contents, readme, templates) if is_root else {}
        names = [
            INDEX,
            *[DATA_MODEL] * bool(contents.tables),
            *[HANDLERS] * bool(contents.handlers),
        ]
        for name in (*names, *contents.pages):
            if name not in pages:
                render = partial(_page, templates, unit.name, name)
                pages[name] = self._recall((templates.digest, unit.name, name), render)
        return pages

    def _overview(self, contents: Contents, readme: str, templates: Templates) -> dict[str, str]:
        """The root's index and guide. They read nearly all, so they are always rendered."""
        site, extensions = self._site, Extensions(self._site.graph)
        workspace = WorkspaceView(site, extensions) if site.is_tree else None
        has_guide = bool(extensions.points)
        index = IndexView(site, contents, contents.about or readme, workspace, GUIDE * has_guide)
        pages = {INDEX: templates.render("index.md.j2", INDEX, index)}
        if has_guide:
            guides = Guides(site, Recipes(extensions))
            pages[GUIDE] = templates.render("guide.md.j2", GUIDE, GuideView(guides))
            for name, point in guides.pages.items():
                pages[name] = templates.render("extension.md.j2", name, point)
        return pages

    def _templates(self, texts: Mapping[str, str]) -> Templates:
        if (paths := tuple(texts)) not in self._compiled:
            self._compiled[paths] = Templates(
                {posixpath.basename(path): UserTemplate(path, texts[path]) for path in paths}
            )
        return self._compiled[paths]


def _page(templates: Templates, unit: str, name: str, site: Site) -> str:
    contents = site.contents(unit)
    if name == INDEX:
        return templates.render(
            "index.md.j2", name, IndexView(site, contents, contents.about, None, "")
        )
    if name in contents.pages:
        return templates.render("package.md.j2", name, PackageView(site, contents, name))
    if name == DATA_MODEL:
        return templates.render("data-model.md.j2", name, DataModelView(site, contents))
    return templates.render("handlers.md.j2", name, HandlersView(site, contents))
