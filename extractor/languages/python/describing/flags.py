"""The flags of a class."""

from extractor.languages.python.describing.abstract import are_enforced
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.modifiers import decorator_names
from extractor.languages.python.semantics.objects import PyClass
from extractor.model.cards import Flag


def flags_of(cls: PyClass, to_implement: tuple[str, ...]) -> tuple[Flag, ...]:
    given = shape_of(cls).flags
    decorators = decorator_names(cls.statement.decorators, cls.place) if cls.statement else ()
    flags: dict[Flag, object] = {
        "abstract": to_implement and are_enforced(cls),
        "final": "typing.final" in decorators,
        "frozen": "frozen" in given,
        "order": "order" in given,
        "slots": "slots" in given or cls.body().at("__slots__"),
    }
    return tuple([flag for flag, holds in flags.items() if holds])
