"""The records of classes that cards refer to, but that the workspace does not declare."""

from collections.abc import Iterable
from functools import cache, partial

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.objects import Class, PyClass, name_of
from extractor.languages.python.semantics.registry import ERROR_ROOT, Registry
from extractor.model.cards import OutsideClass


class OutsideRecords:
    def __init__(self, registry: Registry) -> None:
        self._classes = registry.outside
        self._record = cache(partial(_record, registry=registry))

    def among(self, ids: Iterable[str | None]) -> list[OutsideClass]:
        """Of the outside classes among these, and of their ancestors."""
        records: dict[str, OutsideClass] = {}
        pending = list(dict.fromkeys(ids))
        while pending:
            name = pending.pop()
            if name and name not in records and name in self._classes:
                records[name] = self._record(self._classes[name])
                pending += records[name].mro
        return list(records.values())


def _record(cls: Class, registry: Registry) -> OutsideClass:
    name = name_of(cls)
    parents = [registry.refer(base)[0] for base in ancestry.bases(cls)]
    return OutsideClass(
        name=name,
        language="python",
        short_name=name.rpartition(".")[2],
        bases=tuple(base for base in parents if base not in ("builtins.object", name)),
        mro=tuple([registry.refer(ancestor)[0] for ancestor in ancestry.mro(cls)]),
        mro_complete=ancestry.is_complete(cls),
        metaclass=name_of(ancestry.metaclass(cls)) or None,
        error=ancestry.descends_from(cls, ERROR_ROOT),
        root=name == "builtins.object",
        members=_members(cls),
    )


def _members(cls: Class) -> tuple[str, ...] | None:
    """Those of a class of the standard library, if they are all known."""
    if isinstance(cls, PyClass) or not cls.mro or cls.pinned:
        return None
    if "*" in cls.attributes and not cls.name.startswith("builtins."):
        return None
    names = {*cls.members, *cls.attributes} - {"*"}
    return tuple(sorted(name for name in names if not name.startswith("__")))
