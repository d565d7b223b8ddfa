"""SQLAlchemy's mapped classes, with those of SQLModel and Flask-SQLAlchemy."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, HasRole, IsTable, Relates, placeholder
from extractor.frameworks.builtin.sqlalchemy_columns import (
    Declared,
    Mapped,
    column_of,
    columns_of_table,
    constrained,
    declared_type,
    default_schema,
    is_table,
    schema_of,
    table_name,
)
from extractor.frameworks.facts import Target
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    Dynamic,
    Member,
    Name,
    Pairs,
    Value,
    Variable,
    last_word,
    parts_of,
)
from extractor.model.tables import RelationKind

_SQLMODEL = "sqlmodel.SQLModel"
_BASES = ("sqlalchemy.DeclarativeBase*", "advanced_alchemy.*Base")
_MADE_BASES = (
    "sqlalchemy.declarative_base",
    "sqlalchemy.registry.generate_base",
    "flask_sqlalchemy*.SQLAlchemy.Model",
)
_NAMES_ITSELF = ("flask_sqlalchemy*.SQLAlchemy.Model", "advanced_alchemy.*Base")
_DECORATORS = ("sqlalchemy.registry.mapped*", "sqlalchemy.mapped_as_dataclass")


def read(code: Code) -> Iterator[Fact]:
    mappers = _Mappers(code)
    for card in mappers.cards.values():
        yield from mappers.facts(card)


class _Mappers:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._imperative = {
            card.id: call
            for call in code.calls_ending("map_imperatively", "mapper")
            if (card := code.card(call.argument(0)))
            and is_table(code, call.argument(1, "local_table"))
        }
        self._decorated = {card.id for card, _ in code.decorated_classes(*_DECORATORS)}
        # An Alembic migration declares its own copies of tables, as they were then.
        history = set(code.paths_with("down_revision"))
        self.cards = {
            card.id: card
            for card in code.model.cards
            if card.language == "python"
            and not card.local
            and card.path not in history
            and self._is_mapped(card)
        }

    def _has_base(self, card: Card, *patterns: str) -> bool:
        code = self._code
        if code.descends(card, *patterns):
            return True
        owners = () if card.mro_complete else code.lineage(card)
        return any(code.matches(b, *patterns) for c in owners for b in code.declaration(c).bases)

    def _own(self, card: Card, name: str) -> Value:
        found = self._code.declaration(card).attributes.get(name)
        return found.value if found else None

    def _is_mapped(self, card: Card) -> bool:
        code = self._code
        if card.id in self._imperative or card.id in self._decorated:
            return True
        if code.descends(card, _SQLMODEL):
            return code.declaration(card).keywords.get("table") is True
        is_named = any(each.name in ("__tablename__", "__table__") for each in card.attributes)
        if not (
            self._has_base(card, *_BASES, *_MADE_BASES) or (is_named and not card.mro_complete)
        ):
            return False
        is_base = any(code.matches(Name(base), _BASES[0]) for base in card.bases)
        return not is_base and self._own(card, "__abstract__") is not True

    def _parent(self, card: Card) -> Card | None:
        return next((c for c in self._code.lineage(card)[1:] if c.id in self.cards), None)

    def _attributes(self, card: Card) -> dict[str, Variable]:
        """Its own, and those that it copies from mixins and abstract bases."""
        code, parent, lineage = self._code, self._parent(card), self._code.lineage(card)
        # As in `Base = declarative_base(cls=Common)`.
        made = (code.origin(b) for c in lineage for b in code.declaration(c).bases)
        given = (code.card(call.argument(None, "cls", "model_class")) for call in made if call)
        lineage += [each for common in given if common for each in code.lineage(common)]
        found: dict[str, Variable] = {}
        for owner in reversed(lineage):
            is_copied = not (
                parent and (owner.id in parent.mro_ids or owner.id not in card.mro_ids)
            )
            own = code.declaration(owner).attributes
            found = found | own if is_copied else {n: v for n, v in found.items() if n not in own}
            for name in (
                m.name for m in owner.methods if is_copied or m.name.startswith("__table")
            ):
                function = code.method(owner, name)
                if function and any("declared_attr" in each for each in code.wrappers(function)):
                    result = function.result if function.is_read else Dynamic(name)
                    found[name] = Variable(name, owner.path, function.line, result)
                elif name not in own:
                    found.pop(name, None)
        found |= {each.name: each for each in self._assigned_later.get(card.id, ())}
        if call := self._imperative.get(card.id):
            listed = code.entries(call.keywords.get("properties"))
            found = {name: Variable(name, call.path, call.line, v) for name, v in listed.items()}
        return found

    @cached_property
    def _assigned_later(self) -> dict[str, list[Variable]]:
        """As by `User.orders = relationship(...)`, after the class."""
        code = self._code
        paths = code.paths_with("Column", "mapped_column", "relationship")
        setters = [c for path in paths for c in code.file(path).calls if c.word.endswith("=")]
        return grouped(
            (card.id, Variable(call.word[:-1], call.path, call.line, call.argument(0)))
            for call in setters
            if isinstance(call.argument(0), Call) and (card := code.card(call.receiver))
        )

    def _table_call(self, card: Card) -> Call | None:
        call = self._imperative.get(card.id)
        table = call.argument(1, "local_table") if call else self._own(card, "__table__")
        return self._code.origin(table) if is_table(self._code, table) else None

    def _name(self, card: Card) -> str:
        code, parent = self._code, self._parent(card)
        if table := self._table_call(card):
            return code.text(table.argument(0))
        unknown = placeholder(f"table of {card.short_name}")
        declared = self._attributes(card).get("__tablename__")
        if declared and declared.value is not None:
            # A base may derive it from the name of each class.
            name = code.text(
                declared.value, lambda v: card.short_name * (last_word(v) == "__name__")
            )
            return unknown if "${" in name else name
        if code.descends(card, _SQLMODEL):
            return card.short_name.lower()
        if parent and not any(each.column.primary_key for each in self._own_columns(card)):
            return self._name(parent)
        if self._has_base(card, *_NAMES_ITSELF):
            return re.sub(
                r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", card.short_name
            ).lower()
        return unknown

    def _arguments(self, card: Card) -> list[Value]:
        """Those in `__table_args__`."""
        declared = self._attributes(card).get("__table_args__")
        return self._code.items(declared.value if declared else None)

    def _schema(self, card: Card) -> str:
        code, parent = self._code, self._parent(card)
        if table := self._table_call(card):
            return schema_of(code, table)
        options = code.entries((None, *self._arguments(card))[-1]).get("schema")
        if parent and not options and self._name(parent) == self._name(card):
            return self._schema(parent)
        return code.text(options) or default_schema(code, Name(card.name, card.id, card.path))

    @cached_property
    def _full_names(self) -> dict[str, str]:
        cards = self.cards.values()
        return {c.id: f"{self._schema(c)}.{self._name(c)}".removeprefix(".") for c in cards}

    def _own_columns(self, card: Card) -> list[Mapped]:
        if table := self._table_call(card):
            return columns_of_table(self._code, table)
        code, is_model = self._code, self._code.descends(card, _SQLMODEL)
        found = (column_of(code, v, is_field=is_model) for v in self._attributes(card).values())
        return constrained(code, [each for each in found if each], self._arguments(card))

    def _with_full_name(self, mapped: Mapped, card: Card) -> Mapped:
        """A foreign key that names no schema means that of the `MetaData`."""
        name = mapped.column.references or ""
        schema = name and default_schema(self._code, Name(card.name, card.id, card.path))
        full = self._full_names.get(name) or (
            f"{schema}.{name}" if schema and "." not in name else name
        )
        return mapped._replace(column=replace(mapped.column, references=full or None))

    @cached_property
    def _columns(self) -> dict[str, list[Mapped]]:
        cards = self.cards.values()
        return {c.id: [self._with_full_name(m, c) for m in self._own_columns(c)] for c in cards}

    def _family(self, card: Card) -> list[Card]:
        return [each for each in self._code.lineage(card) if each.id in self.cards]

    def facts(self, card: Card) -> Iterator[Fact]:
        name = self._name(card)
        has_columns = any(self._columns[each.id] for each in self._family(card))
        if not (has_columns or self._own(card, "__tablename__") or self._table_call(card)):
            yield HasRole(card, "abstract model", "It is a base of mapped classes.")
            return
        if "${" in name:
            naming = self._attributes(card).get("__tablename__") or card
            yield CannotKnow(naming, "the name of a table is worked out at run time")
        if any(not isinstance(self._code.follow(e), (Call, Pairs)) for e in self._arguments(card)):
            yield CannotKnow(card, f"`{card.short_name}` has table arguments that are not known")
        if (table := self._table_call(card)) and "autoload_with" in table.keywords:
            yield CannotKnow(table, f"`{card.short_name}` has its columns from the database")
        # Subclasses that share its table add their columns to it.
        root, full = self._family(card)[-1], self._full_names[card.id]
        kin = [root, *self._code.index.subclasses(root.id)]
        sharers = [c for c in kin if self._full_names.get(c.id) == full]
        sharers = [c for c in sharers if c.unit == card.unit or c.id in card.mro_ids]
        columns = {m.column.name: m.column for c in sharers for m in self._columns[c.id]}
        yield IsTable(card, name, list(columns.values()), self._schema(card) or None)
        for attribute in self._attributes(card).values():
            call = self._code.origin(attribute.value)
            if call and call.word in ("relationship", "Relationship"):
                yield from self._relation(card, attribute, call)

    def _relation(self, card: Card, attribute: Variable, call: Call) -> Iterator[Fact]:
        code = self._code
        inner = code.follow(call.keywords.get("sa_relationship"))
        call = inner if isinstance(inner, Call) else call
        options = call.keywords | code.entries(call.keywords.get("sa_relationship_kwargs"))
        declared = declared_type(code, attribute.annotation)
        target, is_missing = self._target(card, call.argument(0, "argument") or declared.item)
        if isinstance(target, str) and "${" in target:
            reason = f"the target of `{card.short_name}.{attribute.name}` is set at run time"
            yield CannotKnow(call, reason)
        link = options.get("secondary") or options.get("link_model") or call.argument(1)
        back = code.follow(options.get("back_populates") or options.get("backref"))
        reverse = code.text(back.argument(0) if isinstance(back, Call) else back) or None
        keys = self._keys(card, target, options)
        kind = self._kind(card, target, options, declared, keys) if not link else "many-to-many"
        is_optional = any(each.column.nullable for each in keys) if keys else declared.is_optional
        through = self._link_name(link) if link else None
        yield Relates(
            card, attribute.name, kind, target, call, is_optional, reverse, through, is_missing
        )

    def _link_name(self, link: Value) -> str:
        if (card := self._code.card(link)) and card.id in self.cards:
            return self._full_names[card.id]
        table = self._code.origin(link)
        return table_name(self._code, table) if table else self._code.text(link)

    def _keys(self, card: Card, target: Target, options: dict[str, Value]) -> list[Mapped]:
        """The foreign keys by which the class points at the target."""
        if not isinstance(target, Card):
            return []
        tables = {self._full_names[each.id] for each in self._family(target)}
        columns = [
            m for c in self._family(card) for m in self._columns[c.id] if m.column.references
        ]
        keys = [each for each in columns if each.column.references in tables]
        if any("${" in each for each in tables):
            plain = target.short_name.lower()
            keys = [
                each for each in columns if str(each.column.references).replace("_", "") == plain
            ]
        # A subclass's key to the table of its parent is for inheritance.
        keys = [
            k for k in keys if not (k.column.primary_key and target.id in card.mro_ids[1:])
        ] or keys
        if chosen := options.get("foreign_keys") or options.get("primaryjoin"):
            # As written, since following a column's name would lose it.
            parts = (p for p in parts_of(chosen) if isinstance(p, (Name, Member)))
            text = chosen if isinstance(chosen, str) else " ".join(map(last_word, parts))
            words = re.findall(r"\w+", f"{text} {' '.join(self._code.strings(chosen))}")
            return [each for each in keys if each.attribute in words or each.column.name in words]
        return keys

    def _kind(
        self,
        card: Card,
        target: Target,
        options: dict[str, Value],
        declared: Declared,
        keys: list[Mapped],
    ) -> RelationKind:
        if declared.is_collection or options.get("uselist") is True:
            return "one-to-many"
        is_scalar = options.get("uselist") is False or declared.item is not None
        if target is card:
            points_out = "remote_side" in options or (is_scalar and "primaryjoin" in options)
        else:
            is_pointed_at = isinstance(target, Card) and self._keys(target, card, options)
            points_out = bool(keys) or (is_scalar and not is_pointed_at)
        if not points_out:
            return "one-to-one" if is_scalar else "one-to-many"
        return "one-to-one" if keys and all(each.column.unique for each in keys) else "many-to-one"

    def _target(self, card: Card, written: Value) -> tuple[Target, bool]:
        """The class that is meant, and whether it is certain not to exist."""
        code, held = self._code, self._code.follow(written)
        if found := code.card(held):
            return found, False
        if isinstance(held, Name):
            return held.name, False
        text = held.text if isinstance(held, Dynamic) else code.text(written)
        if not re.fullmatch(r"[\w.]*\w", text):
            return text if "${" in text else placeholder(text or "..."), False
        named = code.classes_named(text.rpartition(".")[2])
        choices = [c for c in named if c.id in self.cards and f".{c.name}".endswith(f".{text}")]
        choices = [c for c in choices if set(c.mro_ids[1:-1]) & set(card.mro_ids)] or choices
        for near in ("module", "package", "unit"):
            if len(choices) > 1:
                choices = [c for c in choices if getattr(c, near) == getattr(card, near)] or choices
        if len(choices) == 1:
            return choices[0], False
        is_sure = not any(gap.kind in ("unreadable", "no-card") for gap in code.model.gaps)
        is_ours = all(  # A library's base may have classes of its own.
            name == "builtins.object" or name.startswith(("sql", "typing", "abc", "pydantic"))
            for name, known_as in zip(card.mro, card.mro_ids, strict=True)
            if name == known_as
        )
        is_unmapped = all(each.mro_complete or code.descends(each, _SQLMODEL) for each in named)
        return text, not choices and is_sure and is_ours and is_unmapped
