"""The implementations of pluggy's hooks."""

from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Handles
from extractor.model.declarations import Call


def read(code: Code) -> Iterator[Fact]:
    markers = {"hookimpl"} | {
        name.rpartition(".")[2]
        for path in code.paths_with("HookimplMarker")
        for name, versions in code.file(path).variables.items()
        if code.matches(versions[-1].value, "pluggy.HookimplMarker")
    }
    for function, call in code.decorated_ending(*sorted(markers)):
        if _is_marker(code, call):
            key = code.text(call.keywords.get("specname")) or function.name.rpartition(".")[2]
            yield Handles("hook", key, function, call, guards=code.wrappers(function, call))


def _is_marker(code: Code, call: Call) -> bool:
    """A host's marker, such as `pytest.hookimpl`, is often outside the workspace."""
    return call.word == "hookimpl" or code.matches(call, "pluggy.HookimplMarker")
