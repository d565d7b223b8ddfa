"""The one walk along the MRO, for the classes that have a member."""

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.methods import assigned_attributes, slot_names
from extractor.languages.python.semantics.objects import Class, PyClass


def owners_of(cls: Class, name: str, *, skip: int = 0, on_import: bool = False) -> list[Class]:
    """Each ancestor that has it, the nearest first, and each of which nothing is known.

    `skip` is 1 to start after the class itself, as `super()` does. `on_import` counts only what
    class bodies bind, and not what they merely annotate or what methods assign to `self`.
    """
    found: list[Class] = []
    for owner in ancestry.mro(cls)[skip:]:
        if type(owner) is not PyClass:
            has_it = not owner.mro or name in owner.members
            has_it = has_it or (not on_import and name in owner.attributes)
        else:
            has_it = name in owner.body().current or (not on_import and name in _declared(owner))
        if has_it:
            found.append(owner)
    return found


def _declared(cls: PyClass) -> set[str]:
    if cls.declared_names is None:
        scope, assigned = cls.body(), assigned_attributes(cls)
        cls.declared_names = {*scope.annotations, *scope.typed, *assigned, *slot_names(scope)}
    return cls.declared_names


def is_unknown(cls: Class) -> bool:
    """Whether it is a third-party class that is not pinned."""
    return type(cls) is not PyClass and not cls.mro
