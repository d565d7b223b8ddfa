"""The constraints on the fields of pydantic's models."""

from collections.abc import Iterator

from extractor.frameworks import Code, Constrains, Fact
from extractor.frameworks.spelling import spelled
from extractor.model.declarations import Call, Either, Subscript, Value, Variable, last_word

_BASES = ("pydantic.BaseModel", "pydantic*.BaseSettings", "sqlmodel.SQLModel")
_KEYWORDS = (
    *("gt", "ge", "lt", "le", "multiple_of", "max_digits", "decimal_places", "strict"),
    *("min_length", "max_length", "min_items", "max_items", "pattern", "regex"),
)
_NOTES = {
    "Gt": "gt",
    "Ge": "ge",
    "Lt": "lt",
    "Le": "le",
    "MinLen": "min_length",
    "MaxLen": "max_length",
    "MultipleOf": "multiple_of",
}


def read(code: Code) -> Iterator[Fact]:
    for card in code.classes(*_BASES):
        for field in card.fields:
            if (declared := code.attribute(card, field.name)) and (found := _of(code, declared)):
                yield Constrains(card, field.name, [f"{k}={v}" for k, v in found.items()])


def _of(code: Code, field: Variable) -> dict[str, str]:
    found: dict[str, Value] = {}
    outer, notes = code.notes(field.annotation)
    for option in _options(outer):
        inner, more = code.notes(option)
        notes += [inner, *more]
    for each in map(code.follow, (*notes, field.value)):
        if not isinstance(each, Call):
            continue
        if each.word in _NOTES:
            found[_NOTES[each.word]] = each.argument(0)
        elif code.matches(each, "pydantic.*", "sqlmodel.Field", "annotated_types.*"):
            found |= {key: value for key, value in each.keywords.items() if key in _KEYWORDS}
    return {key: spelled(code.follow(found[key])) for key in _KEYWORDS if key in found}


def _options(annotation: Value) -> tuple[Value, ...]:
    if isinstance(annotation, Subscript) and last_word(annotation.owner) == "Optional":
        return annotation.arguments
    return annotation.options if isinstance(annotation, Either) else (annotation,)
