"""What `owner.name` stands for."""

from collections.abc import Iterable

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.members import owners_of
from extractor.languages.python.semantics.methods import assigned_attributes
from extractor.languages.python.semantics.names import module_member, submodule_of
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction, name_of
from extractor.languages.python.semantics.releases import Release
from extractor.languages.python.semantics.scopes import Place, PyModule, Scope, value_of
from extractor.languages.python.semantics.types import Instance
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Bound,
    Either,
    Map,
    Outside,
    Partial,
    Seq,
    Unknown,
    Value,
    as_seq,
    for_each,
    ready,
    tuple_of,
)

_VERSION_PARTS = ("major", "minor", "micro", "releaselevel", "serial")


def attribute(owner: Value, name: str, place: Place) -> Value:
    match owner:
        case Unknown():
            return owner
        case PyModule():
            return _of_module(owner, name, place.scope.module)
        case Outside() if not owner.mro:
            return member(owner, name, place.scope.module)
        case PyClass() | Outside():
            return _of_class(owner, name, place)
        case Instance(cls=PyClass() as cls):
            return _of_instance(cls, name, place)
        case Alias():
            return attribute(owner.origin, name, place)
        case Either():
            # Where a module is None for want of a library, no code gets past its attribute.
            live = Either(tuple(each for each in owner.options if each.value is not None))
            return for_each(live, lambda each: attribute(each, name, place))
        case Seq() if owner is place.interpreter.library.version and name in _VERSION_PARTS:
            return owner.items[_VERSION_PARTS.index(name)].get()
        case Release():
            return owner.attribute(name)
        case PyFunction() if name == "__name__":
            return name_of(owner).rpartition(".")[2] or "<lambda>"
        case str() | Seq() | Map() | Scope():
            return Bound(owner, name)
    return UNKNOWN


def attribute_chain(owner: Value, names: Iterable[str], place: Place) -> Value:
    for name in names:
        owner = attribute(owner, name, place)
    return owner


def member(module: Value, name: str, asker: PyModule) -> Value:
    """What `from module import name` gives, wherever the module is."""
    library = asker.interpreter.library
    if isinstance(module, PyModule):
        full = f"{module.name}.{name}"
        # Even where the tree is the standard library, typing's forms are known by name alone.
        if module.name == "typing" and library.has_name(full):
            known = library.get(full)
            if not (isinstance(known, Outside) and known.mro):
                return known
        return module_member(module, name, asker)
    if not isinstance(module, Outside):
        return module
    full = f"{module.name}.{name}"
    if module.absent:
        return Outside(full, absent=True)
    if asker.interpreter.config.search_paths and not library.has_module(full):
        return asker.interpreter.find(full, asker)  # A search path may hold a namespace package.
    return library.get(full)


def _of_module(module: PyModule, name: str, asker: PyModule) -> Value:
    if name == "__dict__":
        return module.run()
    full = f"{module.name}.{name}"
    # The first import of a submodule overwrites the package's attribute of that name.
    module.run()
    if (
        full in asker.loaded
        and full not in module.loaded
        and (sub := submodule_of(module, name, asker))
    ):
        return sub
    return member(module, name, asker)


def _of_class(cls: Class, name: str, place: Place) -> Value:
    match name:
        case "__name__" | "__qualname__":
            own = cls.name if isinstance(cls, PyClass) else cls.name.rpartition(".")[2]
            return own or UNKNOWN
        case "__module__" if isinstance(cls, PyClass):
            return cls.place.scope.module.name
        case "__bases__" | "__mro__" if ancestry.is_complete(cls):
            parents = ancestry.bases(cls) or (place.interpreter.library.object,)
            return tuple_of(parents if name == "__bases__" else ancestry.mro(cls))
        case "__class__":
            return type_of(cls, place)
        case "__dict__" if isinstance(cls, PyClass):
            return cls.body()
        case "_fields":
            for each in ancestry.mro(cls):
                if (
                    isinstance(each, PyClass)
                    and ancestry.NAMED_TUPLE in ancestry.lineage(each).markers
                ):
                    return Seq(tuple_of(each.body().annotations).items, open=each.body().open)
    if isinstance(cls, Outside):
        return place.interpreter.library.get(f"{cls.name}.{name}")
    # Its own body first: a base may be asking, and the ancestry is then not known yet.
    for owner in (cls,) if cls.body().at(name) else owners_of(cls, name, on_import=True):
        if isinstance(owner, PyClass):
            value = value_of(owner.body().at(name))
            if isinstance(value, PyFunction) and "class" in value.sorts:
                return Partial(value, Arguments((ready(cls),)))
            return value
        if owner.pinned or not owner.mro:
            library = place.interpreter.library
            return library.get(f"{owner.name}.{name}") if name[:1].isupper() else UNKNOWN
    return UNKNOWN


def _of_instance(cls: PyClass, name: str, place: Place) -> Value:
    """Only a table that the class holds, as a `__getattr__` may consult."""
    owners = owners_of(cls, name)
    if any(type(each) is PyClass and name in assigned_attributes(each) for each in owners):
        return UNKNOWN
    table = _of_class(cls, name, place)
    return table if isinstance(table, (Seq, Map)) and as_seq(table).items else UNKNOWN


def type_of(value: Value, place: Place) -> Value:
    library = place.interpreter.library
    match value:
        case PyClass() | Outside() if ancestry.is_complete(value):
            return ancestry.metaclass(value) or library.get("builtins.type")
        case Seq():
            return library.get(f"builtins.{value.kind}")
        case Map():
            return library.get("builtins.dict")
        case str() | int():
            return library.get(f"builtins.{type(value).__name__}")
    return UNKNOWN
