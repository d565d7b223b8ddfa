"""The type arguments of a class, as its ancestors get them.

class Shelf(Generic[T]): ...
class Rack(Shelf[list[U]]): ...      to Shelf's methods, a `Rack[Order]` has `T = list[Order]`
"""

from itertools import takewhile

from extractor.languages.python.ledger import Operation
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.annotations import Annotations, Meaning
from extractor.languages.python.semantics.objects import Class, PyClass
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.types import (
    SELF,
    UNSEEN,
    Instance,
    Super,
    instance_of,
    possibly,
)
from extractor.languages.python.semantics.values import Value

_LIST_THE_PARAMETERS = (ancestry.GENERIC, ancestry.PROTOCOL)


class Generics:
    def __init__(self, annotations: Annotations) -> None:
        self._annotations = annotations
        self._bases: dict[PyClass, list[Meaning]] = {}

    def bases_of(self, cls: PyClass) -> list[Meaning]:
        """Those that are written with type arguments."""
        if cls not in self._bases:
            own = frozenset(cls.body().type_parameters)
            self._bases[cls] = [
                self._annotations.meaning(base, cls.place.scope, own)
                for base in (cls.statement.bases if cls.statement else ())
                if type(base) is Operation and base.operator == "[]"
            ]
        return self._bases[cls]

    def parameters_of(self, cls: PyClass) -> tuple[str, ...]:
        """The names of its type variables, in the order in which it takes arguments."""
        bases = [base.type for base in self.bases_of(cls)]
        listed = [base for base in bases if base.name in _LIST_THE_PARAMETERS] or bases
        found = dict.fromkeys([name for base in listed for name in base.variables()])
        return cls.body().type_parameters or tuple(found)

    def meanings(self, receiver: Value, owner: Class) -> dict[str, Value]:
        """What `Self` and the type variables of the owner of a member mean to this receiver."""
        receiver = receiver.receiver if type(receiver) is Super else receiver
        own = receiver if type(receiver) is Instance else instance_of(receiver)
        if type(own) is not Instance:
            return {}
        arguments = self._arguments_of(self.seen_as(own, owner))
        if arguments and not own.arguments and self._may_hold_others(own.cls, owner):
            arguments = {name: possibly(value, UNSEEN) for name, value in arguments.items()}
        return {SELF.name: own, **arguments}

    def _may_hold_others(self, cls: Class, owner: Class) -> bool:
        """A subclass with a constructor of its own may store what its base does not declare."""
        below = takewhile(lambda each: each is not owner, ancestry.mro(cls))
        return any(
            type(each) is PyClass and not self.bases_of(each) and "__init__" in each.body().current
            for each in below
        )

    def seen_as(self, instance: Instance, ancestor: Class) -> Instance:
        """The instance as one of that class, with the type arguments that this then has."""
        while (cls := instance.cls) is not ancestor:
            leading = [each for each in ancestry.bases(cls) if ancestor in ancestry.mro(each)]
            if type(cls) is not PyClass or not leading:
                return Instance(ancestor)
            written = [base.value for base in self.bases_of(cls)]
            generic = [v for v in written if type(v) is Instance and v.cls is leading[0]]
            base = substituted(generic[0], self._arguments_of(instance)) if generic else None
            instance = base if type(base) is Instance else Instance(leading[0])
        return instance

    def _arguments_of(self, instance: Instance) -> dict[str, Value]:
        if not instance.arguments or type(instance.cls) is not PyClass:
            return {}
        return dict(zip(self.parameters_of(instance.cls), instance.arguments, strict=False))
