"""The record of each module."""

from collections.abc import Iterator

from extractor.languages.python import ledger
from extractor.languages.python.describing.register import Register
from extractor.languages.python.describing.uses import Uses
from extractor.languages.python.resolving.names import submodule_of
from extractor.languages.python.resolving.objects import name_of
from extractor.languages.python.resolving.program import Program
from extractor.languages.python.resolving.scopes import PyModule
from extractor.model.tree import Import, Module


def module_record(module: PyModule, program: Program, register: Register, uses: Uses) -> Module:
    file, facts, scope = module.file, module.ledger, module.scope
    assert file and facts
    bound = scope.final()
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
        imports=tuple(sorted(set(_imports(module, facts)), key=_in_order)),
        uses=uses.of_module(module),
        inactive=tuple(sorted(register.inactive[module], key=lambda each: each.line)),
    )


def _in_order(found: Import) -> tuple[int, str, bool, bool]:
    return found.line, found.name, found.type_only, found.in_function


def _imports(module: PyModule, facts: ledger.Ledger) -> Iterator[Import]:
    """An import that only a script runs counts as one in a function: neither loads on import."""
    steps = [(step, branch.state) for step, branch in module.imports]
    for step, state in [*steps, *((step, "script") for step in facts.function_imports)]:
        source = module.machine.find(step.module, module)
        if isinstance(source, PyModule) and step.name not in (None, "*"):
            source = _submodule(source, str(step.name), module) or source
        path = source.file.path if isinstance(source, PyModule) and source.file else None
        # Its name as written: the resolver takes `typing_extensions` for `typing`.
        name = (
            name_of(source)
            if step.module[0] == "." or isinstance(source, PyModule)
            else step.module
        )
        if name != module.name:
            yield Import(name or step.module, path, step.line, state == "typing", state == "script")


def _submodule(package: PyModule, name: str, importer: PyModule) -> PyModule | None:
    """For `from package import name`, unless the package has something else of that name."""
    submodule = submodule_of(package, name)
    own = package.run().at(name) if submodule and package is not importer else ()
    return None if own and own[0].value.get() is not submodule else submodule
