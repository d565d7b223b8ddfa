"""What `from module import *` brings.

Nothing is copied. A name is looked for when it is used, and sets of modules, held as bits, show
at once which imports cannot bring it. So a web of star imports costs no more than its uses.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from extractor.languages.python.semantics.names import bindings_in, submodule_of
from extractor.languages.python.semantics.scopes import Binding, Choices, PyModule, value_of
from extractor.languages.python.semantics.values import Outside, as_seq, outcomes, ready


class Exports(NamedTuple):
    """`__all__`. If it is open, any public name may be in it too."""

    listed: frozenset[str] = frozenset()
    open: bool = True

    def include(self, name: str) -> bool:
        return name in self.listed or (self.open and not name.startswith("_"))


class Stars:
    def __init__(self) -> None:
        self._exports: dict[PyModule, Exports] = {}
        self._offers: dict[tuple[PyModule, str], Choices] = {}
        self._visited: set[tuple[PyModule, str]] | None = None
        self._web: _Web | None = None

    def index(self, modules: Sequence[PyModule]) -> None:
        """Call this once all modules have run."""
        self._web = _Web(modules, lambda module: self.exports(module).listed)
        self._offers.clear()

    def exports(self, module: PyModule) -> Exports:
        if module in self._exports:
            return self._exports[module]
        choices = module.run().at("__all__")
        exports = Exports()
        if choices and not choices[0].value.busy:
            lists = [as_seq(value) for value in outcomes(value_of(choices))]
            names = [item.get() for each in lists for item in each.items]
            listed = [name for name in names if isinstance(name, str)]
            is_open = len(listed) < len(names) or any(each.open for each in lists)
            exports = Exports(frozenset(listed), is_open)
        if module.progress == "done" and not (choices and choices[0].value.busy):
            self._exports[module] = exports
        return exports

    def brought(self, star: Binding, name: str) -> Choices:
        source, library = star.value.get(), star.place.interpreter.library
        if isinstance(source, Outside):
            full = f"{source.name}.{name}"
            if name[0] == "_" or not library.exports(full):
                return ()
            return (Binding(name, ready(library.get(full)), star.place),)
        if not isinstance(source, PyModule) or name == "__all__":
            return ()
        provider = self._web.narrow(source, name) if self._web else source
        return self._offer(provider, name, star) if provider else ()

    def _offer(self, module: PyModule, name: str, star: Binding) -> Choices:
        key = (module, name)
        if key in self._offers:
            return self._offers[key]
        is_outermost = self._visited is None
        visited = self._visited = set() if self._visited is None else self._visited
        choices: Choices = ()
        try:
            if key not in visited:
                visited.add(key)
                choices = self._exported(module, name, star)
        finally:
            self._visited = None if is_outermost else visited
        # Within a cycle, finding nothing is only final once the outermost search has failed.
        if choices:
            self._offers[key] = choices
        elif is_outermost and all(each.progress == "done" for each, _ in visited):
            for each in visited:
                self._offers.setdefault(each, ())
        return choices

    def _exported(self, module: PyModule, name: str, star: Binding) -> Choices:
        exports = self.exports(module)
        if not exports.include(name):
            return ()
        if (choices := bindings_in(module.run(), name)) or name not in exports.listed:
            return choices
        if submodule := submodule_of(module, name, module):
            return (Binding(name, ready(submodule), star.place),)
        return module.scope.typed.get(name, ())


class _Web:
    def __init__(
        self, modules: Sequence[PyModule], listed: Callable[[PyModule], Iterable[str]]
    ) -> None:
        self._listed = listed
        self._modules: list[PyModule] = []
        self._bit: dict[PyModule, int] = {}
        self._binders: dict[str, int] = defaultdict(int)
        self._selective = 0
        """Modules with `__all__`, which may hold a name back."""
        self._foreign = 0
        """Modules with a star import from outside, which may bring any name."""
        edges: dict[PyModule, list[PyModule]] = {}
        for module in modules:
            for source in _sources(module):
                self._add(source, edges)
        self._reach = dict(self._bit)
        grew = True
        while grew:  # Sources come before their importers, so only a cycle needs a second round.
            grew = False
            for module in self._modules:
                before = self._reach[module]
                for source in edges[module]:
                    self._reach[module] |= self._reach[source]
                grew |= self._reach[module] != before

    def _add(self, module: PyModule, edges: dict[PyModule, list[PyModule]]) -> None:
        if module in edges:
            return
        edges[module] = _sources(module)
        for source in edges[module]:
            self._add(source, edges)
        bit = self._bit[module] = 1 << len(self._modules)
        self._modules.append(module)
        for name in (*module.scope.current, *self._listed(module)):
            self._binders[name] |= bit
        live = [star for star in module.scope.stars if star.place.branch.state == "runs"]
        self._foreign |= bit * (len(live) > len(edges[module]))
        self._selective |= bit * ("__all__" in module.scope.current)

    def narrow(self, source: PyModule, name: str) -> PyModule | None:
        """The module to ask: the only one that can have the name, if there is one."""
        reach = self._reach.get(source)
        if reach is None or reach & self._foreign:
            return source
        binders = reach & self._binders.get(name, 0)
        if binders.bit_count() > 1 or (binders and reach & self._selective & ~binders):
            return source
        return self._modules[binders.bit_length() - 1] if binders else None


def _sources(module: PyModule) -> list[PyModule]:
    values = [star.value.get() for star in module.run().stars if star.place.branch.state == "runs"]
    return [value for value in values if isinstance(value, PyModule)]
