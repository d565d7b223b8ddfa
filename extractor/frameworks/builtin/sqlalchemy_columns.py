"""SQLAlchemy's columns, from `Column`, `mapped_column`, SQLModel's `Field` or an annotation."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from extractor.frameworks import Code, Column
from extractor.frameworks.values import MAX_STEPS
from extractor.model.declarations import (
    Call,
    Either,
    Member,
    Pairs,
    Subscript,
    Sum,
    Value,
    Variable,
    last_word,
)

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
        if isinstance(alias := code.follow(annotation), (Subscript, Either)):
            annotation = alias
        notes += more
        # A list is there even if its items may be None.
        is_outermost = _COLLECTIONS.isdisjoint(wrappers)
        if isinstance(annotation, Subscript) and last_word(annotation.owner) != "Union":
            wrappers.append(last_word(annotation.owner))
            is_optional |= is_outermost and wrappers[-1] == "Optional"
            annotation = (None, *annotation.arguments)[-1]
        elif isinstance(annotation, (Either, Subscript)):
            options = annotation.options if isinstance(annotation, Either) else annotation.arguments
            is_optional |= is_outermost and None in options
            annotation = next((each for each in options if each is not None), None)
        else:
            break
    return Declared(annotation, wrappers, notes, is_optional)


def is_table(code: Code, value: Value) -> bool:
    made = code.origin(value)
    return made is not None and made.word == "Table"


def columns_of_table(code: Code, table: Call) -> list[Mapped]:
    given = code.items(Sum(table.arguments[1:]))
    found = (column_of(code, Variable("", table.path, 0, each)) for each in given)
    return constrained(code, [each for each in found if each], given)


def constrained(code: Code, columns: list[Mapped], arguments: list[Value]) -> list[Mapped]:
    """With what the constraints among the arguments of their table say."""
    changes: dict[str, dict[str, Any]] = {each.column.name: {} for each in columns}
    for call in (each for each in map(code.follow, arguments) if isinstance(each, Call)):
        is_foreign = call.word == "ForeignKeyConstraint"
        listed = code.items(call.argument(0, "columns")) if is_foreign else call.arguments
        is_index = call.word == "Index" and call.keywords.get("unique") is True
        words = [code.text(e) if isinstance(e, str) else last_word(e) for e in listed[is_index:]]
        targets = code.items(call.argument(1, "refcolumns"))
        for at, word in enumerate(words):
            named = [m.column.name for m in columns if word in (m.attribute, m.column.name)]
            change = changes[named[0]] if named else {}
            if call.word == "PrimaryKeyConstraint":
                change |= {"primary_key": True, "nullable": False}
            elif is_foreign and at < len(targets):
                change |= {"foreign_key": True, "references": _table_of(code, targets[at])}
            elif (is_index or call.word == "UniqueConstraint") and len(words) == 1:
                change["unique"] = True
    return [Mapped(name, replace(column, **changes[column.name])) for name, column in columns]


def column_of(code: Code, attribute: Variable, *, is_field: bool = False) -> Mapped | None:
    """With `is_field`, a plain annotation is enough, as in SQLModel."""
    declared, value = declared_type(code, attribute.annotation), code.follow(attribute.value)
    if isinstance(value, Call) and value.word in ("deferred", "column_property"):
        value = value.argument(0)
    calls = [made for each in (*declared.notes, value) if (made := code.origin(each))]
    calls += [made for each in calls if (made := code.origin(each.keywords.get("sa_column")))]
    calls = [c for c in calls if c.word in ("mapped_column", "Field") or _is_column(code, c)]
    is_plain_field = is_field and attribute.name[:1] != "_" and attribute.annotation is not None
    is_bare = (declared.wrappers[:1] == ["Mapped"] and value is None) or (
        is_plain_field
        and "ClassVar" not in declared.wrappers
        and not (isinstance(value, Call) and value.word == "Relationship")
    )
    if not (calls or is_bare):
        return None
    given = [
        each
        for call in calls
        for each in (call.keywords.get("sa_column_kwargs"), Pairs(tuple(call.keywords.items())))
    ]
    options = {k: code.follow(v) for k, v in code.entries(Sum(tuple(given))).items()}
    name, key = attribute.name, options.get("foreign_key")
    written_type = options.get("sa_type") or options.get("type_")
    for argument in (each for call in calls if call.word != "Field" for each in call.arguments):
        held = code.follow(argument)
        if isinstance(held, str):
            name = held
        elif (made := code.origin(held)) and made.word == "ForeignKey":
            key = made.argument(0, "column")
        else:
            written_type = written_type or argument
    is_key = options.get("primary_key") is True
    # `Column` does not look at the annotation.
    is_typed = attribute.annotation is not None and not any(_is_column(code, c) for c in calls)
    is_nullable = not is_key and (declared.is_optional or not is_typed)
    collection = next((each for each in declared.wrappers if each in _COLLECTIONS), None)
    type_name = written_type.word if isinstance(written_type, Call) else last_word(written_type)
    column = Column(
        code.text(options.get("name")) or name,
        is_key,
        type_name or collection or last_word(declared.item) or None,
        foreign_key=key is not None,
        nullable=is_nullable
        if options.get("nullable") is None
        else options["nullable"] is not False,
        unique=options.get("unique") is True,
        references=_table_of(code, key),
    )
    return Mapped(attribute.name, column)


def _is_column(code: Code, call: Call) -> bool:
    return call.word == "Column" or code.matches(call, "sqlalchemy.Column")


def _table_of(code: Code, key: Value) -> str | None:
    """`user` for `"user.id"` and `user.c.id`. For `User.id`, the id of that class."""
    owner = key.owner if isinstance(key, Member) else None
    while isinstance(owner, Member) and owner.name in ("c", "columns", "__table__"):
        owner = owner.owner
    if card := code.card(owner):
        return card.id
    if table := code.origin(owner):
        return table_name(code, table)
    return code.text(key).rpartition(".")[0] or None


def table_name(code: Code, table: Call) -> str:
    """With its schema."""
    return f"{schema_of(code, table)}.{code.text(table.argument(0))}".removeprefix(".")


def schema_of(code: Code, table: Call) -> str:
    return code.text(code.keyword(table, "schema")) or default_schema(code, table.argument(1))


def default_schema(code: Code, holder: Value) -> str:
    """That of a `MetaData`, given it or the base, registry or extension that has it."""
    for _ in range(MAX_STEPS):
        held = code.follow(holder)
        if card := code.card(held):
            own = code.attribute(card, "metadata") or code.attribute(card, "registry")
            bases = [b for c in code.lineage(card) for b in code.declaration(c).bases]
            holder = own.value if own else next((b for b in bases if not code.card(b)), None)
        elif isinstance(held, Member):
            holder = held.owner
        elif isinstance(held, Call) and held.word != "MetaData":
            holder = held.keywords.get("metadata") or held.receiver
        else:
            return code.text(held.argument(0, "schema")) if isinstance(held, Call) else ""
    return ""
