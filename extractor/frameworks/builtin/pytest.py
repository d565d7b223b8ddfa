"""pytest finds hooks and fixtures by their names. `pluggy` has those that are marked."""

from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Fixtures, Handles, Hooks, Listens, Specifies, Type
from extractor.frameworks.builtin.pluggy import marked
from extractor.model.declarations import Name

_PREFIX, _SPECIFICATIONS = "pytest_", "_pytest.hookspec"
HINTS = (
    Hooks("hookspec", "hookimpl", prefix=_PREFIX, module=_SPECIFICATIONS),
    Fixtures("fixture", "test_", (("request", Type("_pytest.fixtures.SubRequest")),)),
)


def read(code: Code) -> Iterator[Fact]:
    yield from _hooks(code)
    yield from _fixtures(code)


def _hooks(code: Code) -> Iterator[Fact]:
    specified = {f.id for f, _, project in marked(code, "Hookspec") if project}
    implemented = {f.id: (call, project) for f, call, project in marked(code, "Hookimpl")}
    homes = {_SPECIFICATIONS} | {
        function.name.rpartition(".")[0] for function, _, _ in marked(code, "Hookspec")
    }
    for adding in code.calls_ending("add_hookspecs"):
        if isinstance(given := code.follow(adding.argument(0)), Name):
            homes.add(given.name)
    loaded = _loaded_on_their_own(code)
    fixtures = {function.id for function, _ in code.decorated_ending("fixture")}
    for function in code.functions_starting(_PREFIX):
        home, _, name = function.name.rpartition(".")
        call, project = implemented.get(function.id, (None, ""))
        if home in homes and not call:
            if function.id not in specified:
                yield Specifies("hook", "pytest", name, function)
        elif not project and function.id not in fixtures:
            options = call.keywords if call else {}
            key = code.text(options.get("specname")) or name
            is_optional = options.get("optionalhook") is True
            is_required = home in loaded and not is_optional
            yield Listens("hook", "pytest", key, function, function, is_required, is_optional)
            if not call:
                yield Handles("hook", key, function, function)


def _loaded_on_their_own(code: Code) -> set[str]:
    """The modules of entry points, unless another plugin may bring hooks for them."""
    present = {unit.distribution for unit in code.model.units}
    return {
        entry.module
        for unit in code.model.units
        if present.issuperset(r.name for r in unit.requirements if r.name.startswith("pytest-"))
        for entry in unit.entry_points
        if entry.group == "pytest11"
    }


def _fixtures(code: Code) -> Iterator[Fact]:
    for function, call in code.decorated_ending("fixture"):
        if not code.name(call).startswith(("pytest", "_pytest")):
            continue
        name = code.text(call.keywords.get("name")) or function.name.rpartition(".")[2]
        yield Specifies("fixture", "", name, function)
        for parameter in function.parameters:
            if parameter.value is None and parameter.name not in ("self", "request", name):
                yield Listens("fixture", "", parameter.name, function, function)
