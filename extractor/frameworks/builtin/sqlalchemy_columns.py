"""SQLAlchemy's columns, from `Column`, `mapped_column`, SQLModel's `Field` or an annotation."""

from typing import NamedTuple

from extractor.frameworks import Code, Column
from extractor.frameworks.values import MAX_STEPS
from extractor.model.declarations import Call, Either, Member, Subscript, Value, Variable, last_word

_COLLECTIONS = frozenset(
    ["list", "List", "set", "Set", "dict", "Dict", "Sequence", "WriteOnlyMapped", "DynamicMapped"]
)


class Mapped(NamedTuple):
    attribute: str
    column: Column


class Declared(NamedTuple):
    """What an annotation such as `Mapped[list[Item]]` says."""

    item: Value
    wrappers: list[str]
    notes: list[Value]
    is_optional: bool

    @property
    def is_collection(self) -> bool:
        return not _COLLECTIONS.isdisjoint(self.wrappers)


def declared_type(code: Code, annotation: Value) -> Declared:
    wrappers: list[str] = []
    notes: list[Value] = []
    is_optional = False
    for _ in range(MAX_STEPS):
        annotation, more = code.notes(annotation)
        notes += more
        if isinstance(annotation, Subscript) and last_word(annotation.owner) != "Union":
            wrappers.append(last_word(annotation.owner))
            annotation = (None, *annotation.arguments)[-1]
        elif isinstance(annotation, (Either, Subscript)):
            options = annotation.options if isinstance(annotation, Either) else annotation.arguments
            is_optional |= None in options
            annotation = next((each for each in options if each is not None), None)
        else:
            break
    return Declared(annotation, wrappers, notes, is_optional or "Optional" in wrappers)


def is_table(code: Code, value: Value) -> bool:
    made = code.origin(value)
    return made is not None and made.word == "Table"


def columns_of_table(code: Code, table: Call) -> list[Mapped]:
    found = (column_of(code, Variable("", table.path, 0, each)) for each in table.arguments[1:])
    return [each for each in found if each]


def column_of(code: Code, attribute: Variable, *, is_field: bool = False) -> Mapped | None:
    """With `is_field`, a plain annotation is enough, as in SQLModel."""
    declared, value = declared_type(code, attribute.annotation), code.follow(attribute.value)
    if isinstance(value, Call) and value.word == "deferred":
        value = value.argument(0)
    calls = [each for each in (*declared.notes, value) if isinstance(each, Call)]
    calls += [c for each in calls if isinstance(c := each.keywords.get("sa_column"), Call)]
    calls = [each for each in calls if each.word in ("Column", "mapped_column", "Field")]
    is_plain_field = is_field and attribute.name[:1] != "_" and attribute.annotation is not None
    is_bare = (declared.wrappers[:1] == ["Mapped"] and value is None) or (
        is_plain_field
        and "ClassVar" not in declared.wrappers
        and not (isinstance(value, Call) and value.word == "Relationship")
    )
    if not (calls or is_bare):
        return None
    options = {key: given for call in calls for key, given in call.keywords.items()}
    name, written_type, key = attribute.name, options.get("sa_type"), options.get("foreign_key")
    for argument in (each for call in calls if call.word != "Field" for each in call.arguments):
        held = code.follow(argument)
        if isinstance(held, str):
            name = held
        elif isinstance(held, Call) and held.word == "ForeignKey":
            key = held.argument(0, "column")
        else:
            written_type = written_type or argument
    is_key = options.get("primary_key") is True
    is_nullable = not is_key and (declared.is_optional or attribute.annotation is None)
    collection = next((each for each in declared.wrappers if each in _COLLECTIONS), None)
    type_name = written_type.word if isinstance(written_type, Call) else last_word(written_type)
    column = Column(
        code.text(options.get("name")) or name,
        is_key,
        type_name or collection or last_word(declared.item) or None,
        foreign_key=key is not None,
        nullable=options.get("nullable", is_nullable) is True,
        unique=options.get("unique") is True,
        references=_table_of(code, key),
    )
    return Mapped(attribute.name, column)


def _table_of(code: Code, key: Value) -> str | None:
    """`user` for `"user.id"`, `"schema.user.id"` and `User.id`."""
    if isinstance(key, Member) and (card := code.card(key.owner)):
        named = code.attribute(card, "__tablename__")
        return code.text(named.value) if named else card.short_name.lower()
    return code.text(key).rpartition(".")[0].rpartition(".")[2] or None
