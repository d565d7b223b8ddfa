"""The record of each module."""

from collections.abc import Iterable

from extractor.languages.python import ledger
from extractor.languages.python.describing.imports import imports_of
from extractor.languages.python.describing.served import served_by
from extractor.languages.python.describing.signatures import notice_on_import
from extractor.languages.python.semantics.certainty import is_given_a_catch_all
from extractor.languages.python.semantics.names import bindings_in
from extractor.languages.python.semantics.program import Program
from extractor.languages.python.semantics.scopes import Binding, PyModule
from extractor.languages.python.semantics.serving import refuses
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.sites.recorder import Recorder
from extractor.model.cards import Use
from extractor.model.tree import Module


class Modules:
    def __init__(self, program: Program, symbols: Symbols) -> None:
        self._program, self._symbols = program, symbols

    def record(self, module: PyModule, uses: tuple[Use, ...], sites: Recorder) -> Module:
        file, facts, scope = module.file, module.ledger, module.scope
        assert file and facts
        bound = scope.current
        exports, reexports = self._exports(module)
        imported_for_checkers = {
            name
            for name, found in scope.typed.items()
            if name not in bound
            and type(found[0].step) is ledger.Import
            and "__getattr__" not in bound
        }
        return Module(
            name=module.name,
            unit=file.unit,
            language="python",
            path=file.path,
            package=module.package,
            summary=facts.summary,
            doc=facts.doc if module.is_package else "",
            functions=tuple(
                n for n, found in bound.items() if isinstance(found[0].step, ledger.Function)
            ),
            names=tuple(sorted({*scope.history, *scope.annotations} - imported_for_checkers)),
            names_complete=not (scope.open or scope.stars or _may_answer_to_any_name(module)),
            served=served_by(scope),
            deprecated=notice_on_import(module),
            guarded_names=tuple(
                sorted(
                    n
                    for n in scope.possibly_unbound
                    if n in bound and bound[n][0].place.branch.guard
                )
            ),
            exports=exports,
            reexports=reexports,
            outside_reexports=tuple(
                sorted(n for n in bound if n not in exports and _is_marked(bound[n][0].step))
            ),
            listed=tuple(sorted(self._program.stars.exports(module).listed))
            if "__all__" in bound
            else None,
            parents=tuple(p.file.path for p in self._program.finder.packages_of(module) if p.file),
            imports=imports_of(module, sites.dynamic_imports),
            uses=uses,
            mentions=tuple(sorted(sites.mentioned - {""})),
            inactive=tuple(
                sorted(self._symbols.registry.inactive[module], key=lambda each: each.line)
            ),
        )

    def _exports(self, module: PyModule) -> tuple[dict[str, str], tuple[str, ...]]:
        """A package offers what it imports from within itself. Any module offers its `__all__`."""
        scope, offered = module.scope, self._program.stars.exports(module)
        lazy = scope.typed if "__getattr__" in scope.current else {}
        starred = self._starred_names(module) if module.is_package and scope.stars else ()
        is_skimmed = self._program.skims(module)
        exports, reexports = {}, []
        for name in sorted({*scope.current, *lazy, *offered.listed, *starred}):
            choices = bindings_in(scope, name) or lazy.get(name, ())
            if is_skimmed and choices and all(map(_is_from_a_search_path, choices)):
                continue  # To learn that it has no record would take parsing its file.
            symbol = (
                self._symbols.of_bindings(choices)
                if choices
                else self._symbols.attribute(module, name, module)
            )
            if not symbol.id or symbol.name == f"{module.name}.{name}":
                continue
            exports[name], step = symbol.id, choices[0].step if choices else None
            is_imported = isinstance(step, ledger.Import) or name not in scope.current
            is_within = (
                module.is_package and is_imported and symbol.name.startswith(f"{module.name}.")
            )
            if offered.include(name) and (name in offered.listed or _is_marked(step) or is_within):
                reexports.append(name)
        return exports, tuple(reexports)

    def _starred_names(self, package: PyModule) -> Iterable[str]:
        """At least those that its star imports bring from within itself."""
        seen, pending, names = {package}, [package], set[str]()
        while pending:
            for star in pending.pop().run().stars:
                source = star.value.get()
                if (
                    isinstance(source, PyModule)
                    and source not in seen
                    and source.name.startswith(package.name)
                ):
                    seen.add(source)
                    pending.append(source)
                    names.update(source.run().current)
        return [name for name in names if bindings_in(package.scope, name)]


def _may_answer_to_any_name(module: PyModule) -> bool:
    """Through its `__getattr__`, another class that it takes on, or an object in its place."""
    bound = module.scope.current
    is_disguised = "__class__" in bound or module.name in module.installs
    has_catch_all = "__getattr__" in bound and not refuses(module.scope)
    return is_disguised or has_catch_all or is_given_a_catch_all(module)


def _is_from_a_search_path(binding: Binding) -> bool:
    step, importer = binding.step, binding.place.scope.module
    if type(step) is not ledger.Import or step.name is None:
        return False
    source = importer.interpreter.find(step.module, importer)
    return type(source) is PyModule and not (source.file or source.is_package)


def _is_marked(step: ledger.Step | None) -> bool:
    """As `from shop import Cart as Cart` is, for export."""
    return isinstance(step, ledger.Import) and step.alias is not None and step.alias == step.name
