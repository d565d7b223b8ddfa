"""The ways to declare a class. A new one is a file here and a line below."""

from extractor.languages.python.matchers.attrs import Attrs
from extractor.languages.python.matchers.base import Matcher
from extractor.languages.python.matchers.configured import Configured
from extractor.languages.python.matchers.dataclass import Dataclass
from extractor.languages.python.matchers.enums import Enums
from extractor.languages.python.matchers.named_tuple import NamedTuples
from extractor.languages.python.matchers.new_class import NewClass
from extractor.languages.python.matchers.protocol import Protocols
from extractor.languages.python.matchers.pydantic import Pydantic
from extractor.languages.python.matchers.six import Six
from extractor.languages.python.matchers.type_call import TypeCall
from extractor.languages.python.matchers.typed_dict import TypedDicts
from extractor.languages.python.resolving.objects import PyClass, Shape, name_of
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.values import Value

# The first that knows a callee or a class has it.
MATCHERS: tuple[Matcher, ...] = (
    Configured(),
    Six(),
    Enums(),
    NamedTuples(),
    TypedDicts(),
    Protocols(),
    Attrs(),
    Pydantic(),
    Dataclass(),
    NewClass(),
    TypeCall(),
)

MAKER_WORDS = frozenset(name.rpartition(".")[2] for each in MATCHERS for name in each.makers)
"""What a call must be named for the reader to look closely at the function around it."""


def maker_for(callee: Value, count: int, place: Place) -> Matcher | None:
    """The matcher of a call with `count` arguments."""
    key, memo = (callee, min(count, 3)), place.interpreter.makers
    if key not in memo:
        name, memo[key] = name_of(callee), None
        for matcher in MATCHERS:
            if count >= matcher.least_arguments and matcher.makes(callee, name, place):
                memo[key] = matcher
                break
    found: Matcher | None = memo[key]
    return found


def decorator_for(callee: Value) -> Matcher | None:
    if isinstance(callee, PyClass):
        return None
    name = name_of(callee)
    for matcher in MATCHERS:
        if matcher.decorates(callee, name):
            return matcher
    return None


def shape_of(cls: PyClass) -> Shape:
    if cls.shape is None:
        cls.shape = Shape()
        for matcher in MATCHERS:
            if shape := matcher.shape(cls, shape_of):
                cls.shape = shape
                break
    return cls.shape
