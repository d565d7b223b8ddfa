"""The abstract methods that a class has left to implement."""

from extractor.languages.python.ledger import Function
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.methods import definitions, methods_of, slot_names
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction
from extractor.languages.python.semantics.values import Outside

# Each option of a dataclass, its default, and the methods that it writes.
_GENERATED = (
    ("init", True, ("__init__",)),
    ("repr", True, ("__repr__",)),
    ("eq", True, ("__eq__",)),
    ("order", False, ("__lt__", "__le__", "__gt__", "__ge__")),
    ("unsafe_hash", False, ("__hash__",)),
)


class AbstractMethods:
    def __init__(self) -> None:
        self._left: dict[PyClass, tuple[str, ...]] = {}
        self._defined: dict[PyClass, set[str]] = {}

    def of(self, cls: Class) -> tuple[str, ...]:
        """As `__abstractmethods__` would have them. Without ABCMeta, as if all had it."""
        if isinstance(cls, Outside):
            return cls.abstract
        if cls not in self._left:
            names = {
                name
                for name, each in methods_of(cls).items()
                if "abstract" in each.sorts
                or ("accessor" in each.sorts and _abstract_parts(cls, name))
            }
            passed_on = {
                name
                for base in ancestry.bases(cls)
                if (left := self.of(base)) and (are_enforced(base) or not are_enforced(cls))
                for name in left
            }
            names.update([name for name in passed_on if self._stays_abstract(cls, name)])
            self._left[cls] = tuple(sorted(names))
        return self._left[cls]

    def _stays_abstract(self, cls: PyClass, name: str) -> bool:
        for owner in ancestry.mro(cls):
            if isinstance(owner, PyClass) and owner not in self._defined:
                self._defined[owner] = _defined_names(owner)
            if name in (self._defined[owner] if isinstance(owner, PyClass) else owner.members):
                return owner is not cls and name in self.of(owner)
        return False


def are_enforced(cls: Class) -> bool:
    """`abstractmethod` does nothing without ABCMeta, which an unknown ancestor may bring."""
    metaclass = ancestry.metaclass(cls)
    if not ancestry.is_complete(cls) or (metaclass and not ancestry.is_complete(metaclass)):
        return True
    return ancestry.descends_from(metaclass, ("abc.ABCMeta",))


def _defined_names(cls: PyClass) -> set[str]:
    """Those of its `__dict__`: what its body binds, its slots, and what is generated for it."""
    scope, shape = cls.body(), shape_of(cls)
    names = {*scope.current, *map(scope.key, slot_names(scope))}
    if shape.kind == "namedtuple" or "slots" in shape.flags:
        names.update([slot.name for slot in shape.slots.values() if slot.real])
    if shape.kind == "dataclass":
        options = next((mark.arguments.named for mark in cls.decorations.values()), cls.keywords)
        for option, default, methods in _GENERATED:
            if options[option].get() is True if option in options else default:
                names.update(methods)
    if "__eq__" in names:
        names.add("__hash__")  # It is None, unless it is written.
    return names


def _abstract_parts(cls: PyClass, name: str) -> set[str]:
    """Of a property's getter, setter and deleter. `@Base.size.setter` replaces only one."""
    parts: set[str] = set()
    for function in definitions(cls.body(), name):
        source, _, part = _accessor(function).rpartition(".")
        written, _, original = source.rpartition(".")
        base = function.place.evaluate(written) if written else None
        if isinstance(base, PyClass) and base in ancestry.mro(cls)[1:]:
            owner = base if base.body().at(original) else ancestry.inherited(base).get(original)
            parts = _abstract_parts(owner, original) if isinstance(owner, PyClass) else set()
        parts = parts | {part} if "abstract" in function.sorts else parts - {part}
    return parts


def _accessor(function: PyFunction) -> str:
    for each in function.node.decorators if isinstance(function.node, Function) else ():
        if isinstance(each, str) and each.endswith((".getter", ".setter", ".deleter")):
            return each
    return "getter"
