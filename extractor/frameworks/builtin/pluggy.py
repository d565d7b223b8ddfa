"""pluggy's hooks: their specifications and their implementations.

hookspec = pluggy.HookspecMarker("shop")    # Markers are constants, and tell the project.
hookimpl = pluggy.HookimplMarker("shop")    # What they decorate are the hooks.
"""

from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Handles, Listens, Specifies
from extractor.model.declarations import Call, FunctionDeclaration, Name


def read(code: Code) -> Iterator[Fact]:
    for function, _, project in marked(code, "Hookspec"):
        if project:
            yield Specifies("hook", project, function.name.rpartition(".")[2], function)
    for function, call, project in marked(code, "Hookimpl"):
        key = code.text(call.keywords.get("specname")) or function.name.rpartition(".")[2]
        yield Handles("hook", key, function, call, guards=code.wrappers(function, call))
        if project:
            is_optional = call.keywords.get("optionalhook") is True
            yield Listens("hook", project, key, function, function, not is_optional, is_optional)


def marked(code: Code, kind: str) -> Iterator[tuple[FunctionDeclaration, Call, str]]:
    """With the project's name. A host's marker may be outside the workspace, and then has none."""
    marker, usual = f"pluggy.{kind}Marker", kind.lower()
    words = {usual} | {
        name.rpartition(".")[2]
        for path in code.paths_with(f"{kind}Marker")
        for name, versions in code.file(path).variables.items()
        if code.matches(versions[-1].value, marker)
    }
    for function, call in code.decorated_ending(*sorted(words)):
        if code.matches(call, marker):
            made = code.origin(call.callee) if isinstance(call.callee, Name) else None
            yield function, call, code.text(made.argument(0, "project_name")) if made else ""
        elif call.word == usual:
            yield function, call, ""
