"""The imports of a module. They come from its syntax, whichever branches the target runs.

One that the target rules out counts as any other: it loads on some machine.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extractor.languages.python import ledger
from extractor.languages.python.semantics.bodies import steps_of
from extractor.languages.python.semantics.guards import (
    catches_import_errors,
    is_for_checkers_only,
    is_for_scripts_only,
)
from extractor.languages.python.semantics.names import bindings_in, submodule_of
from extractor.languages.python.semantics.objects import name_of
from extractor.languages.python.semantics.scopes import PyModule, value_of
from extractor.languages.python.semantics.values import Value, as_seq
from extractor.languages.python.sites.recorder import DynamicImport
from extractor.model.tree import Import


class _Context(NamedTuple):
    type_only: bool = False
    in_function: bool = False
    """Or under `if __name__ == "__main__"`: neither loads when the module is imported."""
    guarded: bool = False
    dynamic: bool = False


def imports_of(module: PyModule, dynamic: Sequence[DynamicImport]) -> tuple[Import, ...]:
    assert module.ledger
    steps = list(_imports_in(module.ledger.body, _Context(type_only=module.is_stub), module))
    steps += [
        (
            ledger.Import(each.line, each.module),
            _Context(False, each.in_function, each.guarded, True),
        )
        for each in dynamic
    ]
    found: dict[tuple[int, str, str, _Context], tuple[dict[str, None], dict[str, None]]] = {}
    for step, context in steps:
        is_late = context.in_function or context.dynamic
        with module.interpreter.reading_bodies_of(module if is_late else None):
            sources = _sources(step, module)
        for source, taken, may_be_submodule in sources:
            path = source.file.path if isinstance(source, PyModule) and source.file else ""
            # As written: the resolver takes `typing_extensions` for `typing`.
            is_resolved = step.module[0] == "." or isinstance(source, PyModule)
            name = (is_resolved and name_of(source)) or step.module
            if source is not module or may_be_submodule:
                members, names = found.setdefault((step.line, name, path, context), ({}, {}))
                if taken:
                    names[taken] = None
                    members.update({taken: None} if may_be_submodule else {})
    return tuple(
        Import(
            name,
            path or None,
            line,
            c.type_only,
            c.in_function,
            tuple(members),
            tuple(names),
            c.guarded,
            c.dynamic,
        )
        for (line, name, path, c), (members, names) in sorted(
            found.items(), key=lambda item: item[0][:2]
        )
    )


def _imports_in(
    steps: Sequence[ledger.Step], context: _Context, module: PyModule
) -> Iterator[tuple[ledger.Import, _Context]]:
    for step in steps:
        if type(step) is ledger.Import:
            yield step, context
        elif type(step) is ledger.ClassStatement:
            yield from _imports_in(step.body, context, module)
        elif type(step) is ledger.Function:
            if (body := module.bodies.of(step)).imports:
                inside = _Context(context.type_only, in_function=True)
                yield from _imports_in(steps_of(body), inside, module)
        elif type(step) is ledger.If:
            for arm, inside in zip(step.arms, _arm_contexts(step, context, module), strict=True):
                yield from _imports_in(arm.body, inside, module)
        elif type(step) is ledger.Try:
            is_optional = context.guarded or any(map(catches_import_errors, step.handlers))
            for block in ledger.blocks_of(step):
                yield from _imports_in(block, context._replace(guarded=is_optional), module)
        elif type(step) is ledger.Loop:
            yield from _imports_in(step.body, context, module)


def _arm_contexts(step: ledger.If, around: _Context, module: PyModule) -> Iterator[_Context]:
    place, earlier_always_holds = module.scope.end(), around.type_only
    for arm in step.arms:
        test = arm.test
        if earlier_always_holds or (test and is_for_checkers_only(test, place)):
            yield around._replace(type_only=True)
        elif test and is_for_scripts_only(test):
            yield around._replace(in_function=True)
        else:
            yield around._replace(guarded=True)
        if test and is_for_checkers_only(ledger.Operation("not", (test,)), place):
            earlier_always_holds = True


def _sources(step: ledger.Import, importer: PyModule) -> list[tuple[Value, str | None, bool]]:
    """The modules that it loads, each with the name taken from it, and if that may be a module."""
    source = importer.interpreter.find(step.module, importer)
    if step.name is None or not isinstance(source, PyModule):
        return [(source, step.name, step.name not in (None, "*"))]
    if not source.is_package:
        return [(source, step.name, False)]
    if step.name == "*":
        listed = source.run().at("__all__")
        names = [item.get() for item in as_seq(value_of(listed) if listed else None).items]
        loaded = [_submodule(source, name, importer) for name in names if isinstance(name, str)]
        return [(source, "*", False), *[(each, None, False) for each in loaded if each]]
    if submodule := _submodule(source, step.name, importer):
        return [(submodule, None, False)]
    is_bound = source is not importer and bindings_in(source.run(), step.name)
    return [(source, step.name, not is_bound)]


def _submodule(package: PyModule, name: str, importer: PyModule) -> PyModule | None:
    """For `from package import name`, unless the package has something else of that name."""
    submodule = submodule_of(package, name, importer)
    own = package.run().at(name) if submodule and package is not importer else ()
    return None if own and own[0].value.get() is not submodule else submodule
