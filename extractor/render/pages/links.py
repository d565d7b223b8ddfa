"""Names and links as they are written on one page."""

import posixpath
from functools import lru_cache
from urllib.parse import quote

from extractor.graph.public import is_private
from extractor.model.cards import Card
from extractor.render.markdown import code, plain
from extractor.render.pages.names import within
from extractor.render.pages.site import INDEX, Definition, Site


def short_name(card: Card) -> str:
    """With the classes around it, but without its module."""
    return within(within(card.name, card.module), card.package)


class Links:
    """`unit` is None for what the root says of all units."""

    def __init__(self, site: Site, unit: str | None, page: str) -> None:
        self.site = site
        self._unit = unit
        self._page = page
        self._folder = site.folder(site.graph.units[unit].path if unit else ".")

    def label(self, any_id: str) -> str:
        """Short for a public class of this unit, and otherwise the name to import."""
        found = self.site.graph.definition(any_id)
        if found is None:
            known = self.site.graph.outside.get(any_id)
            return known.short_name if known and known.mro_complete else any_id
        if (
            isinstance(found, Card)
            and found.unit == self._unit
            and not is_private(found.public_name.rpartition(".")[0])
        ):
            return short_name(found)
        return found.public_name

    def to(self, any_id: str, label: str = "") -> str:
        """A link to its card, or else to its source. What is outside the workspace has neither."""
        found = self.site.graph.definition(any_id)
        label = label or self.label(any_id)
        return f"[{code(label)}]({self.target(found)})" if found else code(label)

    def to_base(self, class_id: str, name: str) -> str:
        """By a name that does not change when another unit moves the class."""
        card = self.site.graph.cards.get(class_id)
        return self.to(class_id, card.public_name if card else name)

    def to_unit(self, unit: str) -> str:
        return f"[{plain(unit)}]({self._page_of(unit, INDEX) or INDEX})"

    def to_file(self, path: str, label: str = "") -> str:
        return f"[{code(label or posixpath.basename(path))}]({self._source(path)})"

    def target(self, found: Definition) -> str:
        if self._unit not in (None, found.unit):
            # Not to its card: these pages would change whenever that unit's were rearranged.
            return self._page_of(found.unit, INDEX)
        if place := self.site.contents(found.unit).places.get(found.id):
            return f"{self._page_of(found.unit, place[0])}#{place[1]}"
        return self._source(found.path)

    def _page_of(self, unit: str, page: str) -> str:
        folder = self._folder if unit == self._unit else self._folder_of(unit)
        if folder == self._folder:
            return "" if page == self._page else page
        return self._relative(f"{folder}/{page}")

    def _folder_of(self, unit: str) -> str:
        return self.site.folder(self.site.graph.units[unit].path)

    def _source(self, path: str) -> str:
        base = self.site.config.source_url
        return f"{base.rstrip('/')}/{quote(path)}" if base else self._relative(path)

    def _relative(self, path: str) -> str:
        return _relative_url(path, self._folder)


@lru_cache(maxsize=256)
def _relative_url(path: str, folder: str) -> str:
    return quote(posixpath.relpath(f"/{path}", f"/{folder}"))
