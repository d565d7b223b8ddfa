"""Whether all names of a module or a class are known, so that a missing one is a fault."""

from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.methods import assigned_attributes, sets_any_attribute
from extractor.languages.python.resolving.modifiers import has_unknown_decorator
from extractor.languages.python.resolving.objects import PyClass, name_of
from extractor.languages.python.resolving.scopes import PyModule

_ADD_NO_MEMBERS = frozenset(
    [
        "abc.ABC",
        "typing.Generic",
        "typing.Protocol",
        "enum.Enum",
        "enum.ReprEnum",
        "enum.IntEnum",
        "enum.StrEnum",
    ]
)
_PLAIN_METACLASSES = ("", "abc.ABCMeta", "typing._ProtocolMeta", "enum.EnumType", "enum.EnumMeta")
_FROM_METACLASSES = ("mro", "register")
_CATCH_ALLS = ("__getattr__", "__getattribute__")


def module_is_closed(module: PyModule) -> bool:
    seen, pending = {module}, [module]
    while pending:
        current = pending.pop()
        ledger, scope = current.ledger, current.run()
        if ledger is None or ledger.unread or ledger.has_dynamic_names or not current.file:
            return False
        if scope.open or current.is_stub or "__getattr__" in scope.history:
            return False
        for star in scope.stars:
            if not isinstance(source := star.value.get(), PyModule) or star.place.branch.guard:
                return False
            if source not in seen:
                seen.add(source)
                pending.append(source)
    return True


def class_is_closed(cls: PyClass, name: str, skip: int = 0) -> bool:
    """Whether the class would be known to have a member of this name, if it had one.

    `skip` is 1 to start after the class itself, as `super()` does.
    """
    if not ancestry.is_complete(cls) or name in _FROM_METACLASSES:
        return False
    if name_of(ancestry.metaclass(cls)) not in _PLAIN_METACLASSES:
        return False
    for owner in ancestry.mro(cls)[skip:]:
        if not isinstance(owner, PyClass):
            if owner.name == "builtins.type":  # Its instances are classes, with any members.
                return False
            # What the constructor of a library's class assigns is not known.
            if not (owner.name.startswith("builtins.") or owner.name in _ADD_NO_MEMBERS):
                return False
        elif not _body_is_closed(owner, name):
            return False
    return True


def _body_is_closed(cls: PyClass, name: str) -> bool:
    scope, module = cls.body(), cls.place.scope.module
    if scope.open or not module.ledger or module.ledger.unread or has_unknown_decorator(cls):
        return False
    if ancestry.lineage(cls).markers and (
        name[0] == "_" or ancestry.TYPED_DICT in ancestry.lineage(cls).markers
    ):
        return False
    if any(each in scope.history for each in (name, *_CATCH_ALLS)):
        return False
    return not (sets_any_attribute(cls) or "__class__" in assigned_attributes(cls))
