"""SQLAlchemy's mapped classes, with those of SQLModel and Flask-SQLAlchemy."""

import re
from collections.abc import Iterator
from functools import cached_property

from extractor.frameworks import CannotKnow, Code, Fact, HasRole, IsTable, Relates, placeholder
from extractor.frameworks.builtin.sqlalchemy_columns import (
    Declared,
    Mapped,
    column_of,
    columns_of_table,
    declared_type,
    is_table,
)
from extractor.frameworks.facts import Target
from extractor.model.cards import Card
from extractor.model.declarations import Call, Dynamic, Items, Name, Value, Variable, last_word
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

    def _owners(self, card: Card) -> list[Card]:
        """Itself, and the mixins and abstract bases whose attributes it copies."""
        parent = self._parent(card)
        lineage = self._code.lineage(card)
        # As in `Base = declarative_base(cls=Common)`.
        made = (self._code.origin(b) for c in lineage for b in self._code.declaration(c).bases)
        given = (
            self._code.card(call.argument(None, "cls", "model_class")) for call in made if call
        )
        lineage += [each for common in given if common for each in self._code.lineage(common)]
        return [c for c in lineage if not (parent and c.id in parent.mro_ids)]

    def _attributes(self, card: Card) -> dict[str, Variable]:
        found: dict[str, Variable] = {}
        for owner in reversed(self._owners(card)):
            found |= self._code.declaration(owner).attributes
            for method in owner.methods:  # Those with `@declared_attr`.
                function = self._code.method(owner, method.name)
                if function and any(
                    "declared_attr" in self._code.name(d) for d in function.decorators
                ):
                    made = function.result or Dynamic(method.name)
                    found[method.name] = Variable(method.name, owner.path, function.line, made)
        if call := self._imperative.get(card.id):
            given = self._code.entries(call.keywords.get("properties"))
            found = {name: Variable(name, call.path, call.line, v) for name, v in given.items()}
        return found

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

    def _own_columns(self, card: Card) -> list[Mapped]:
        if table := self._table_call(card):
            return columns_of_table(self._code, table)
        is_model = self._code.descends(card, _SQLMODEL)
        found = (
            column_of(self._code, v, is_field=is_model) for v in self._attributes(card).values()
        )
        return [each for each in found if each]

    @cached_property
    def _columns(self) -> dict[str, list[Mapped]]:
        return {known_as: self._own_columns(card) for known_as, card in self.cards.items()}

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
        sharers = [each for each in self._family(card) if self._name(each) == name or each is card]
        yield IsTable(card, name, [m.column for c in sharers[::-1] for m in self._columns[c.id]])
        for attribute in self._attributes(card).values():
            call = self._code.follow(attribute.value)
            if isinstance(call, Call) and call.word in ("relationship", "Relationship"):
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
            return self._name(card)
        table = self._code.origin(link)
        return self._code.text(table.argument(0) if table else link)

    def _keys(self, card: Card, target: Target, options: dict[str, Value]) -> list[Mapped]:
        """The foreign keys by which the class points at the target."""
        if not isinstance(target, Card):
            return []
        tables = {self._name(each) for each in self._family(target)}
        columns = [
            m for c in self._family(card) for m in self._columns[c.id] if m.column.references
        ]
        keys = [each for each in columns if each.column.references in tables]
        if any("${" in each for each in tables):
            plain = target.short_name.lower()
            keys = [
                each for each in columns if str(each.column.references).replace("_", "") == plain
            ]
        if chosen := options.get("foreign_keys"):
            items = _listed(chosen)
            words = re.findall(
                r"\w+", " ".join(i if isinstance(i, str) else last_word(i) for i in items)
            )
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
            points_out = "remote_side" in options or (is_scalar and "uselist" not in options)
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


def _listed(value: Value) -> tuple[Value, ...]:
    """As written, since following a column's name would lose it."""
    return value.items if isinstance(value, Items) else (value,)
