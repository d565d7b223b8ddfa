"""The methods and attributes of a class, once every site that opens it has run."""

from collections.abc import Iterable

from msgspec.structs import replace

from extractor.languages.ruby.ledger import ANY_ARGUMENTS, Alias, Definition, Exposure, Site
from extractor.model.cards import Attribute, Method, Visibility

Methods = dict[tuple[str, bool], Method]
"""By name, and whether it is a method of the class itself."""


def methods_of(sites: Iterable[Site]) -> Methods:
    methods: Methods = {}
    for site in sites:
        for member in site.members:
            match member:
                case Definition(method, singleton, fallback):
                    if not (fallback and (method.name, singleton) in methods):
                        methods[method.name, singleton] = method
                case Alias(name, singleton, original, line):
                    unknown = Method(name, signature="(...)", parameters=ANY_ARGUMENTS)
                    method = methods.get((original, singleton), unknown)
                    summary = f"Alias of {original}."
                    methods[name, singleton] = replace(
                        method, name=name, line=line, summary=summary
                    )
                case Exposure():
                    _expose(member, methods)
    return methods


def undefined_in(sites: Iterable[Site]) -> tuple[str, ...]:
    exposures = (m for site in sites for m in site.members if isinstance(m, Exposure))
    return tuple(sorted({m.name for m in exposures if m.change == "undefine" and not m.singleton}))


def guarded_methods(sites: Iterable[Site]) -> dict[str, str]:
    """Those that only one branch defines, each with its condition."""
    guards: dict[str, set[str]] = {}
    for site in sites:
        for member in site.members:
            if isinstance(member, Definition):
                guards.setdefault(member.method.name, set()).add(member.guard)
    return {name: min(found) for name, found in guards.items() if len(found) == 1 and min(found)}


def _expose(exposure: Exposure, methods: Methods) -> None:
    key = exposure.name, exposure.singleton
    if (method := methods.get(key)) is None:
        return
    if exposure.change == "remove" or exposure.change == "undefine":
        del methods[key]
    elif exposure.change == "module_function":
        methods[key] = replace(method, visibility="private")
        methods[exposure.name, True] = replace(method, visibility="public")
    else:
        methods[key] = replace(method, visibility=exposure.change)


def variables_of(sites: Iterable[Site]) -> list[Attribute]:
    """One per name and scope, with a type only where every `new` that is assigned agrees."""
    types: dict[Attribute, set[str]] = {}
    for site in sites:
        for attribute in site.attributes:
            seen = types.setdefault(replace(attribute, type=None), set())
            seen.update([attribute.type] if attribute.type else [])
    return [replace(a, type=min(seen)) if len(seen) == 1 else a for a, seen in types.items()]


def constant_visibility(sites: Iterable[Site]) -> dict[str, Visibility]:
    return {name: said for site in sites for name, said in site.constant_visibility.items()}
