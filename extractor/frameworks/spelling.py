"""How a value is written in a key, a name or a message."""

from extractor.model.declarations import (
    Call,
    Dynamic,
    Instance,
    Member,
    Name,
    Operation,
    Value,
    last_word,
)


def placeholder(what: str) -> str:
    """What stands in a key or a name for a part that only a run could tell."""
    return f"${{{what}}}"


def spelled(value: Value) -> str:
    """A short form for a message."""
    match value:
        case Name():
            return last_word(value)
        case Member():
            return f"{spelled(value.owner)}.{value.name}"
        case Call():
            return f"{spelled(value.callee)}()"
        case Dynamic() | Operation():
            return value.text
        case Instance():
            return "super()" if value.after else "self"
        case str() | int() | None:
            return repr(value)
    return "..."
