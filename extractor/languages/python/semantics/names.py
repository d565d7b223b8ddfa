"""What a name stands for at a place, and what a module has under a name."""

from extractor.languages.python.ledger import Import
from extractor.languages.python.semantics.scopes import (
    END,
    Choices,
    Place,
    PyModule,
    Scope,
    value_of,
)
from extractor.languages.python.semantics.values import Outside, Unknown, Value


def look_up(name: str, place: Place) -> Value:
    if choices := bindings_of(name, place):
        return value_of(choices)
    module = place.scope.module
    if builtin := module.interpreter.library.builtin(name):
        return builtin
    if name in ("__name__", "__package__"):
        return module.name if name == "__name__" else module.package
    # The code is taken to run, so the name comes from somewhere.
    if choices := typed_bindings_of(name, place) or (module.scope.at(name) * module.is_stub):
        return value_of(choices)
    return _from_any_star(name, module)


def bindings_of(name: str, place: Place) -> Choices:
    current: Place | None = place
    while current:
        scope = current.scope
        if choices := bindings_in(scope, scope.key(name), current.order):
            return choices
        current = scope.outer
    return ()


def typed_bindings_of(name: str, place: Place) -> Choices:
    """What only a type checker sees."""
    scope = place.scope
    while True:
        if choices := scope.typed.get(name):
            return choices
        if scope.outer is None:
            break
        scope = scope.outer.scope
    for star in reversed(scope.stars):
        if star.place.branch.state == "typing" and (found := place.interpreter.starred(star, name)):
            return found
    return ()


def bindings_in(scope: Scope, key: str, order: int = END) -> Choices:
    """The scope's own binding, or that of a later star import."""
    choices = scope.at(key, order)
    if not scope.stars:
        return choices
    since = choices[0].place.order if choices else -1
    for second_choice in (False, True):
        for star in reversed(scope.stars):
            branch = star.place.branch
            if (
                since < star.place.order < order
                and branch.state == "runs"
                and branch.second_choice == second_choice
                and (found := scope.module.interpreter.starred(star, key))
            ):
                return found
    return choices


def _from_any_star(name: str, module: PyModule) -> Value:
    """A star import may bring more than can be seen: `__all__` may grow, or be third-party."""
    third_party, seen, pending = set(), {module}, [module]
    while pending:
        for star in pending.pop().run().stars:
            source = star.value.get()
            if isinstance(source, Outside):
                third_party.add(source.name)
            elif isinstance(source, PyModule) and source not in seen:
                if choices := source.run().at(name):
                    return value_of(choices)
                seen.add(source)
                pending.append(source)
    library = module.interpreter.library
    third_party = {each for each in third_party if not library.has_module(each)}
    if len(third_party) == 1:
        return library.get(f"{third_party.pop()}.{name}")
    return Unknown(f"no definition of `{name}` was found")


def module_member(module: PyModule, name: str, asker: PyModule) -> Value:
    """What `from module import name` gives."""
    scope = module.run()
    if choices := _settled(scope, name, asker):
        return value_of(choices)
    if submodule := submodule_of(module, name, asker):
        return submodule
    if choices := typed_bindings_of(name, scope.end()) or scope.at(name):
        return value_of(choices)
    if name == "__name__":
        return module.name
    if module.ledger is None:
        return Unknown(f"`{module.name}` cannot be read")
    if module.file is None and module.is_package and not module.ledger.body:
        return module.interpreter.find(
            f"{module.name}.{name}", module
        )  # A namespace may go on outside.
    found = _from_any_star(name, module)
    return Unknown(f"`{module.name}` has no `{name}`") if isinstance(found, Unknown) else found


def submodule_of(package: PyModule, name: str, asker: PyModule) -> PyModule | None:
    return package.interpreter.submodule(package, name, asker) if package.is_package else None


def _settled(scope: Scope, name: str, asker: PyModule) -> Choices:
    """The last binding that does not wait for the asker, as in a cycle of imports."""
    choices = bindings_in(scope, name)
    if not choices or not _waits(choices, asker):
        return choices
    for _, earlier in reversed(scope.history.get(name, ())):
        if earlier and earlier[0].place.branch.state == "runs" and not _waits(earlier, asker):
            return earlier
    return ()


def _waits(choices: Choices, asker: PyModule) -> bool:
    first = choices[0]
    if first.value.busy:
        return True
    step, place = first.step, first.place
    return (
        isinstance(step, Import)
        and step.name is not None
        and place.interpreter.find(step.module, place.scope.module) is asker
    )
