"""The API of one side: the paths by which users may import something.

Without `public` in the config, those are all public paths. With `public = ["shop"]`, they are the
names in the `__all__` of `shop`, or else those that it defines and re-exports.
"""

import re
from collections.abc import Sequence

from extractor.graph.index import Defined, Index
from extractor.graph.public import is_private, is_public_module
from extractor.model.definitions import Constant
from extractor.model.tree import Module
from extractor.model.wildcards import wildcard_matcher


class Api:
    def __init__(self, index: Index, public: Sequence[str] | None) -> None:
        self._index = index
        self._patterns = None if public is None else [*map(wildcard_matcher, public)]
        self._chosen: dict[str, list[str]] = {}
        """With patterns, the paths of each definition."""
        for module in filter(self.has_module, index.model.modules if public else ()):
            defined = (*index.cards_in(module.path), *index.definitions_in(module.path))
            names = {*(each.short_name for each in defined), *module.reexports}
            offered = [name for name in names if not is_private(name)]
            for name in sorted(offered if module.listed is None else module.listed):
                self._chosen.setdefault(index.id_in(module, name), []).append(
                    f"{module.name}.{name}"
                )

    def has_module(self, module: Module) -> bool:
        if self._patterns is None:
            return is_public_module(module)
        return any(matches(module.name) for matches in self._patterns)

    def paths(self, defined: Defined) -> Sequence[str]:
        """Empty for what is no API."""
        if self._patterns is None:
            paths: Sequence[str] = defined.public_names
        elif outer := self._index.owner(defined.id):
            is_offered = defined.visibility == "public"
            paths = [f"{path}.{defined.short_name}" for path in self.paths(outer) if is_offered]
        else:
            paths = self._chosen.get(defined.id, ())
        return () if paths and self.is_incidental(defined) else paths

    def exposes(self, defined: Defined) -> bool:
        """Whether users get what it has, be it only through a subclass."""
        return any(map(self.paths, (defined, *self._index.subclasses(defined.id))))

    def is_incidental(self, defined: Defined) -> bool:
        """A type variable, a logger or `__getattr__` only lives in a module, unless exported."""
        module = self._index.modules.get(defined.path)
        conventions = self._index.conventions(defined.language)
        if (
            module is None
            or len(defined.public_names) > 1
            or defined.short_name in (module.listed or ())
        ):
            return False
        if not isinstance(defined, Constant):
            return defined.short_name in conventions.machinery
        is_variable = defined.alias is not None and defined.alias.kind == "variable"
        pattern = conventions.incidental_value
        return is_variable or bool(pattern and re.match(pattern, defined.value or ""))
