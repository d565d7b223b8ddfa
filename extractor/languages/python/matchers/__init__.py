"""The ways to declare a class. A new one is a file here and a line below."""

from extractor.languages.python.matchers.attrs import Attrs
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
from extractor.languages.python.semantics.matching import Matcher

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
