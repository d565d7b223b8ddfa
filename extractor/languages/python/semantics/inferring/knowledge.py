"""What the parts of the inference share. They call each other in circles, through this class."""

from abc import ABC, abstractmethod

from extractor.languages.python.ledger import Function
from extractor.languages.python.semantics.annotations import Annotations
from extractor.languages.python.semantics.frames import Frame, Inferrer
from extractor.languages.python.semantics.inferring.generics import Generics
from extractor.languages.python.semantics.inferring.hints import Hints
from extractor.languages.python.semantics.inferring.queries import Queries
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.registry import Registry
from extractor.languages.python.semantics.scopes import END, Scope
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.semantics.types import Instance, Subclass
from extractor.languages.python.semantics.values import UNKNOWN, Lazy, Value


class Knowledge(Inferrer, ABC):
    def __init__(self, registry: Registry) -> None:
        self.program, self.library = registry.program, registry.library
        self.symbols = Symbols(registry)
        self.annotations = Annotations(self.symbols)
        self.generics = Generics(self.annotations)
        self.hints = Hints(self.symbols)
        self.queries = Queries()

    @abstractmethod
    def parameter(self, function: PyFunction, name: str, around: Frame | None) -> Value:
        """What a parameter without annotation holds. `around` is a function that encloses it."""

    @abstractmethod
    def declared_as(self, declared: Value, assigned: Lazy, frame: Frame) -> Value:
        """What a value is that is annotated so, or cast so."""

    def frame(self, scope: Scope) -> Frame:
        """For the code of a scope, or of a function in it."""
        return Frame(scope, END, 0, inference=self)

    def declared_by(self, function: PyFunction, name: str | None) -> Value:
        """What the annotation of a parameter says. None stands for the result."""
        node = function.node
        if type(node) is not Function:
            return UNKNOWN
        written = [each.annotation for each in node.parameters if each.name == name]
        if (annotation := written[0] if written else None if name else node.returns) is None:
            return UNKNOWN
        own = frozenset([each.name for each in node.type_parameters])
        return self.annotations.meaning(annotation, function.place.scope, own).value


def own_value(function: PyFunction, cls: PyClass) -> Instance | Subclass | None:
    """What the first parameter of a method holds."""
    node = function.node
    if not node.parameters or node.parameters[0].kind not in ("", "/"):
        return None
    if "class" in function.sorts or getattr(node, "name", "") == "__new__":
        return Subclass(cls, is_self=True)
    return None if "static" in function.sorts else Instance(cls, is_self=True)


def globals_of(scope: Scope) -> Scope:
    """Where the functions of a scope look for names that are not their own."""
    return scope.outer.scope if scope.kind == "class" and scope.outer else scope
