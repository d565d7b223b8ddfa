"""Whether all names of a module or a class are known, so that a missing one is a fault."""

from extractor.languages.python.ledger import Import
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.methods import assigned_attributes, sets_any_attribute
from extractor.languages.python.semantics.modifiers import has_unknown_decorator
from extractor.languages.python.semantics.objects import PyClass, name_of
from extractor.languages.python.semantics.scopes import PyModule, Scope
from extractor.languages.python.semantics.serving import refuses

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


def module_is_closed(module: PyModule, name: str) -> bool:
    """Whether the module would be known to have this name, if it had it."""
    seen, pending = {module}, [module]
    while pending:
        current = pending.pop()
        ledger, scope = current.ledger, current.run()
        if ledger is None or ledger.unread or ledger.has_dynamic_names or not current.file:
            return False
        if (
            scope.open
            or current.is_stub
            or current.name in current.installs
            or _may_serve(scope, name)
            or is_given_a_catch_all(current)
        ):
            return False
        for star in scope.stars:
            if not isinstance(source := star.value.get(), PyModule) or star.place.branch.guard:
                return False
            if source not in seen:
                seen.add(source)
                pending.append(source)
    return True


def is_given_a_catch_all(module: PyModule) -> bool:
    """Whether a package calls a helper that puts a `__getattr__` into it, for lazy imports."""
    called = module.ledger.words if module.ledger and module.is_package else ()
    steps = (each.step for word in called for each in module.scope.at(word))
    for step in (each for each in steps if type(each) is Import):
        source = module.interpreter.find(step.module, module)
        if type(source) is PyModule and source.file and step.name in source.bodies.installers:
            return True
    return False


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
            # A library may set attributes on its objects from outside their class.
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
    if name in scope.history or "__getattribute__" in scope.history or _may_serve(scope, name):
        return False
    return not (sets_any_attribute(cls) or "__class__" in assigned_attributes(cls))


def _may_serve(scope: Scope, name: str) -> bool:
    return "__getattr__" in scope.history and not refuses(scope, name)
