"""What a matcher is, and how the interpreter asks the matchers that it was given."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from extractor.languages.python.semantics.objects import PyClass, Shape, name_of
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import UNKNOWN, Arguments, Partial, Unknown, Value

ShapeOf: TypeAlias = Callable[[PyClass], Shape]


class Matcher:
    """One family of declarations: its calls, its decorators, and the fields of its classes.

    It is asked once names are resolved, so `dataclass` may be aliased and `type` shadowed.
    """

    makers: tuple[str, ...] = ()
    """Qualified names of what makes a class when it is called."""
    least_arguments = 1
    decorators: tuple[str, ...] = ()
    form = ""
    """The form of a class statement that it decorates."""

    def makes(self, callee: Value, name: str, place: Place) -> bool:
        return name in self.makers

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        return UNKNOWN

    def decorates(self, callee: Value, name: str) -> bool:
        return name in self.decorators

    def decorate(self, callee: Value, arguments: Arguments) -> Value:
        """Mark the class, or wait for it if these are only the options."""
        cls = arguments.positional[-1].get() if arguments.positional else None
        if not isinstance(cls, PyClass):
            return Partial(callee, arguments) if cls is None or isinstance(cls, str) else UNKNOWN
        cls.decorations[type(self)] = Partial(callee, arguments)
        if cls.statement:
            cls.form = self.form
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        """The kind and fields of a class, if it is of this family."""
        return None


def maker_words(matchers: Iterable[Matcher]) -> frozenset[str]:
    return frozenset(name.rpartition(".")[2] for each in matchers for name in each.makers)


def decorator_words(matchers: Iterable[Matcher]) -> frozenset[str]:
    return frozenset(name.rpartition(".")[2] for each in matchers for name in each.decorators)


def maker_for(callee: Value, count: int, place: Place) -> Matcher | None:
    """The matcher of a call with `count` arguments."""
    key, memo = (callee, min(count, 3)), place.interpreter.makers
    if key not in memo:
        name, memo[key] = name_of(callee), None
        for matcher in place.interpreter.matchers:
            if count >= matcher.least_arguments and matcher.makes(callee, name, place):
                memo[key] = matcher
                break
    found: Matcher | None = memo[key]
    return found


def decorator_for(callee: Value, place: Place) -> Matcher | None:
    if isinstance(callee, (PyClass, Unknown)):
        return None
    memo: dict[Value, Matcher | None] = place.interpreter.decorators
    if callee not in memo:
        name, matchers = name_of(callee), place.interpreter.matchers
        memo[callee] = next((each for each in matchers if each.decorates(callee, name)), None)
    return memo[callee]


def shape_of(cls: PyClass) -> Shape:
    if cls.shape is None:
        cls.shape = Shape()
        for matcher in cls.place.interpreter.matchers:
            if shape := matcher.shape(cls, shape_of):
                cls.shape = shape
                break
    return cls.shape
