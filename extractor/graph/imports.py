"""Which module depends on which, counting modules that have no file in the model."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractor.graph.graph import Graph
from extractor.graph.members import parent_ids
from extractor.model.tree import Import, Module


class Node(NamedTuple):
    """A module. One outside the workspace has no unit, and one with no file has no path."""

    name: str
    unit: str = ""
    path: str = ""
    unknown: str = ""
    """Why not all of its imports are known, as a predicate: "was not read"."""


class Edge(NamedTuple):
    """One site where a module depends on another."""

    source: Node
    line: int
    target: Node
    type_only: bool = False
    verb: str = "imports"
    names: tuple[str, ...] = ()
    """What it takes from the target."""

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}: {self.source.name} {self.verb} {self.target.name}"


class ImportGraph:
    """`named` are modules that count if they are in the tree, even if nothing imports them."""

    def __init__(self, graph: Graph, named: Iterable[str] = ()) -> None:
        self._graph = graph
        self._around = around = graph.around
        lost = {gap.path for gap in graph.model.gaps if gap.kind == "lost-statement"}
        self.by_path = {
            path: Node(module.name, module.unit, path, self._doubt(module, path in lost))
            for path, module in graph.modules.items()
        }
        self._unread: dict[str, Node] = {}
        edges = [edge for module in graph.model.modules for edge in self._imports(module)]
        self.edges = [edge for edge in (*edges, *self._uses()) if edge.source != edge.target]
        for language in sorted({module.language for module in graph.model.modules}):
            for name in named:
                if path := around.left_out(language, name):
                    self._not_read(name, self._unit_at(path), path)
        targets = (edge.target for edge in self.edges)
        self.nodes = list(dict.fromkeys((*self.by_path.values(), *self._unread.values(), *targets)))

    def _doubt(self, module: Module, has_lost_statement: bool) -> str:
        if module.path.endswith(self._around.of(module.language).stub_suffixes):
            return "has only a stub"
        return "has a statement that could not be read" if has_lost_statement else ""

    def _imports(self, module: Module) -> Iterator[Edge]:
        for found in module.imports:
            for target in self._targets(found, module):
                names = found.names if target.name == found.name else ()
                yield Edge(
                    self.by_path[module.path], found.line, target, found.type_only, names=names
                )

    def _targets(self, found: Import, importer: Module) -> list[Node]:
        """`from shop import fast` may mean a name in `shop`, or the module `shop.fast`."""
        inner = [f"{found.name}.{member}" for member in found.members]
        if package := self._graph.modules.get(found.path or ""):
            is_module = package.names_complete and not self.by_path[package.path].unknown
            modules = [
                self._without_record(name, importer)
                for name in inner
                if is_module or self._around.left_out(importer.language, name)
            ]
            only_modules = modules and len(modules) >= len(found.names or inner)
            return modules if only_modules else [self.by_path[package.path], *modules]
        whole = self._without_record(found.name, importer)
        if whole.unknown:
            inner = [name for name in inner if self._around.left_out(importer.language, name)]
        return [self._without_record(name, importer) for name in inner] or [whole]

    def _without_record(self, name: str, importer: Module) -> Node:
        package = self._graph.module_around(name, importer.unit)
        if name in self._graph.submodules:
            return Node(name, package.unit if package else importer.unit)
        if path := self._around.left_out(importer.language, name):
            return self._not_read(name, package.unit if package else self._unit_at(path), path)
        # An empty package is often shared with other distributions; a module never has children.
        if package and package.package == package.name:
            if not self._around.installed(importer.language, name):
                return self._not_read(name, package.unit, "")
        elif package:
            return self.by_path[package.path]
        return Node(name)

    def _not_read(self, name: str, unit: str, path: str) -> Node:
        why = "was not read" if path else "has no source in the tree"
        return self._unread.setdefault(name, Node(name, unit, path, why))

    def _unit_at(self, path: str) -> str:
        """The innermost unit around a file. One that is in no unit stands for itself."""
        units = self._graph.model.units
        around = [unit for unit in units if unit.path == "." or path.startswith(f"{unit.path}/")]
        return max(around, key=lambda unit: len(unit.path)).name if around else path

    def _uses(self) -> Iterator[Edge]:
        """In a language that loads files by itself, naming a class is as good as importing it."""
        graph, nodes = self._graph, self.by_path
        for user in graph.code:
            if self._around.of(user.language).imports_what_it_uses:
                continue
            sites = [(use.path, use.line, use.id) for use in user.uses if use.kind != "string"]
            if not isinstance(user, Module):
                sites += [(user.path, user.line, parent) for parent in parent_ids(user)]
            for path, line, used_id in sites:
                if (used := graph.definition(used_id)) and path in nodes and used.path in nodes:
                    yield Edge(nodes[path], line, nodes[used.path], verb="uses")
