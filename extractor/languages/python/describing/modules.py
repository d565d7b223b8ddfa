"""The record of each module."""

from extractor.languages.python import ledger
from extractor.languages.python.describing.registry import Registry
from extractor.languages.python.describing.uses import Uses
from extractor.languages.python.resolving.names import bindings_in, submodule_of
from extractor.languages.python.resolving.objects import name_of
from extractor.languages.python.resolving.program import Program
from extractor.languages.python.resolving.scopes import PyModule, value_of
from extractor.languages.python.resolving.values import Value, as_seq
from extractor.model.tree import Import, Module


def module_record(module: PyModule, program: Program, registry: Registry, uses: Uses) -> Module:
    file, facts, scope = module.file, module.ledger, module.scope
    assert file and facts
    bound = scope.current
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
        names=tuple(sorted({*scope.history, *scope.annotations})),
        names_complete=not (scope.open or scope.stars or "__getattr__" in bound),
        parents=tuple(p.file.path for p in program.finder.packages_of(module) if p.file),
        imports=tuple(sorted(_imports(module, facts), key=lambda each: (each.line, each.name))),
        uses=uses.of_module(module),
        inactive=tuple(sorted(registry.inactive[module], key=lambda each: each.line)),
    )


def _imports(module: PyModule, facts: ledger.Ledger) -> list[Import]:
    """An import that only a script runs counts as one in a function: neither loads on import.

    One that the target rules out counts as any other: it loads on some machine.
    """
    steps = [(step, branch.state) for step, branch in module.imports]
    found: dict[tuple[str, str | None, int, bool, bool], dict[str, None]] = {}
    for step, state in [*steps, *((step, "script") for step in facts.function_imports)]:
        for source, member in _sources(step, module):
            path = source.file.path if isinstance(source, PyModule) and source.file else None
            # As written: the resolver takes `typing_extensions` for `typing`.
            is_resolved = step.module[0] == "." or isinstance(source, PyModule)
            name = (is_resolved and name_of(source)) or step.module
            if source is not module or member:
                key = (name, path, step.line, state == "typing", state == "script")
                found.setdefault(key, {}).update({member: None} if member else {})
    return [Import(*key, tuple(members)) for key, members in found.items()]


def _sources(step: ledger.Import, importer: PyModule) -> list[tuple[Value, str | None]]:
    """The modules that it loads, each with any name that may be a further submodule."""
    source = importer.interpreter.find(step.module, importer)
    if step.name is None or not isinstance(source, PyModule):
        return [(source, None if step.name == "*" else step.name)]
    if not source.is_package:
        return [(source, None)]
    if step.name == "*":
        listed = source.run().at("__all__")
        names = [item.get() for item in as_seq(value_of(listed) if listed else None).items]
        loaded = [_submodule(source, name, importer) for name in names if isinstance(name, str)]
        return [(each, None) for each in (source, *loaded) if each]
    if submodule := _submodule(source, step.name, importer):
        return [(submodule, None)]
    is_bound = source is not importer and bindings_in(source.run(), step.name)
    return [(source, None if is_bound else step.name)]


def _submodule(package: PyModule, name: str, importer: PyModule) -> PyModule | None:
    """For `from package import name`, unless the package has something else of that name."""
    submodule = submodule_of(package, name)
    own = package.run().at(name) if submodule and package is not importer else ()
    return None if own and own[0].value.get() is not submodule else submodule
