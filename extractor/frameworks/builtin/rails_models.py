"""Active Record's tables and associations, and the methods that Rails' macros define."""

from collections.abc import Iterator

from inflection import underscore

from extractor.frameworks import (
    CannotKnow,
    Code,
    Column,
    Fact,
    HasMember,
    HasRole,
    IsTable,
    Relates,
    placeholder,
)
from extractor.frameworks.builtin.rails_names import Names, camelized, flattened, statements
from extractor.model.cards import Card
from extractor.model.declarations import Call, Member, Pairs, Value
from extractor.model.tables import RelationKind

_KINDS: dict[str, RelationKind] = {
    "belongs_to": "many-to-one",
    "delegated_type": "many-to-one",
    "has_one": "one-to-one",
    "has_many": "one-to-many",
    "has_and_belongs_to_many": "many-to-many",
}
_NO_COLUMNS = (
    "index",
    "check_constraint",
    "foreign_key",
    "unique_constraint",
    "exclusion_constraint",
)
_ENUM_OPTIONS = ("prefix", "suffix", "scopes", "default", "validate", "instance_methods")
_MAX_THROUGH = 8


def read(code: Code) -> Iterator[Fact]:
    records = _Records(code)
    for card in records.cards.values():
        yield from records.facts(card)
    if records.cards and not records.has_schema:
        first = next(iter(records.cards.values()))
        yield CannotKnow(first, "there is no db/schema.rb, so the columns of tables are not known")
    for path in code.paths_with("delegate"):
        for card in code.index.cards_in(path):
            yield from _delegations(code, card)


def _delegations(code: Code, card: Card) -> Iterator[Fact]:
    for outer in flattened(code.declaration(card).calls):
        is_on_class = outer.word == "singleton_class"
        for call in outer.block if is_on_class else (outer,):
            if call.word != "delegate" or "to" not in call.keywords:
                continue
            prefix = call.keywords.get("prefix") or None
            start = code.text(call.keywords["to"] if prefix is True else prefix)
            for name in (each for argument in call.arguments for each in code.strings(argument)):
                name = f"{start}_{name}" if start else name
                yield _member(card, name, call, is_on_class=is_on_class)


def _member(card: Card, name: str, call: Call, *, is_on_class: bool = False) -> Fact:
    if "${" in name:
        return CannotKnow(call, f"the names that `{call.word}` defines cannot be read")
    line = call.line if call.path == card.path else 0
    return HasMember(card, name, "class method" if is_on_class else "method", line)


def _columns(code: Code, table: Call, foreign_keys: set[tuple[str, str]]) -> list[Column]:
    name, keys = code.text(table.argument(0)), code.strings(table.keywords.get("primary_key"))
    columns = []
    for call in table.block:
        if call.receiver and call.word not in _NO_COLUMNS and isinstance(call.argument(0), str):
            own, kind = code.text(call.argument(0)), call.word
            kind = code.text(call.argument(1)) if kind == "column" else kind
            is_nullable = call.keywords.get("null") is not False
            columns.append(Column(own, own in keys, kind, (name, own) in foreign_keys, is_nullable))
    if table.keywords.get("id") is not False and not any(each.primary_key for each in columns):
        written = table.keywords.get("id")
        kind = written if isinstance(written, str) else "bigint"
        columns.insert(0, Column(keys[0] if keys else "id", True, kind))
    return columns


class _Records:
    def __init__(self, code: Code) -> None:
        self._code, self._names = code, Names(code)
        found = code.classes("ActiveRecord::Base", "ApplicationRecord")
        self.cards = {card.id: card for card in found}
        self._engines = {card.unit for card in code.classes("Rails::Engine")}
        schema = [call for each in code.calls_ending("define") for call in each.block]
        foreign_keys = {
            (code.text(call.argument(0)), code.text(call.keywords.get("column")) or f"{other}_id")
            for call in schema
            if call.word == "add_foreign_key"
            for other in [self._names.singular(code.text(call.argument(1)))]
        }
        self._schema = {
            code.text(call.argument(0)): _columns(code, call, foreign_keys)
            for call in schema
            if call.word == "create_table"
        }
        self.has_schema = bool(self._schema)
        self._associations: dict[str, dict[str, Call]] = {}

    def _said(self, card: Card, word: str) -> Call | None:
        own = flattened(self._code.declaration(card).calls)
        return next((call for call in own if call.word == word), None)

    def _is_abstract(self, card: Card) -> bool:
        said = self._said(card, "abstract_class=")
        return bool((said and said.argument(0)) or self._said(card, "primary_abstract_class"))

    def _parent(self, card: Card) -> Card | None:
        """The class whose table it shares."""
        above = (each for each in self._code.lineage(card) if each.id in self.cards)
        return next((c for c in above if c is not card and not self._is_abstract(c)), None)

    def _owners(self, card: Card) -> list[Card]:
        """Itself, its concerns and its abstract ancestors, the furthest first."""
        parent = self._parent(card)
        lineage = reversed(self._code.lineage(card))
        return [each for each in lineage if not (parent and each.id in parent.mro_ids)]

    def _table_name(self, card: Card) -> str:
        code, names = self._code, self._names
        named = [c for c in statements(code, self._owners(card)) if c.word == "table_name="]
        if named:
            return code.text(named[-1].argument(0))
        if parent := self._parent(card):
            return self._table_name(parent)
        own, scope = names.plural(underscore(card.short_name)), card.name.rpartition("::")[0]
        outer = names.find(scope, card.unit)
        if outer and outer.id in self.cards and not self._is_abstract(outer):
            if outer not in code.lineage(card) and card not in code.lineage(outer):
                return f"{names.singular(self._table_name(outer))}_{own}"
            return own
        while scope:
            module = names.find(scope, card.unit)
            if module and (prefix := self._said(module, "table_name_prefix=")):
                return code.text(prefix.argument(0)) + own
            engine = names.find(f"{scope}::Engine", card.unit)
            if engine and self._said(engine, "isolate_namespace"):
                return f"{underscore(scope.replace('::', '_'))}_{own}"
            scope = scope.rpartition("::")[0]
        return own

    def facts(self, card: Card) -> Iterator[Fact]:
        keys = set()
        for call in statements(self._code, self._owners(card)):
            name = self._code.text(call.argument(0))
            if call.word in _KINDS and not name.isidentifier():
                yield CannotKnow(
                    call, f"an association of `{card.short_name}` is named at run time"
                )
            elif call.word in _KINDS:
                yield self._relation(card, name, call)
                yield from (_member(card, each, call) for each in (name, f"{name}="))
                if _KINDS[call.word] == "many-to-one":
                    keys.add(self._code.text(call.keywords.get("foreign_key")) or f"{name}_id")
            elif call.word == "scope":
                yield _member(card, name, call, is_on_class=True)
            elif call.word == "enum":
                yield from self._enum(card, call)
        if self._is_abstract(card):
            yield HasRole(card, "abstract model", "It says that it is an abstract class.")
            return
        table = self._table_name(card)
        if self._schema and table not in self._schema:
            yield CannotKnow(card, f"the columns of `{table}` are not in db/schema.rb")
        columns = [
            Column(c.name, c.primary_key, c.type, c.foreign_key or c.name in keys, c.nullable)
            for c in self._schema.get(table, ())
        ]
        yield IsTable(card, table, columns)
        yield from (HasMember(card, column.name) for column in columns)

    def _enum(self, card: Card, call: Call) -> Iterator[Fact]:
        """`enum :status, [...]`, `enum :status, open: 0`, and the older `enum status: [...]`."""
        code = self._code
        options = {
            k.lstrip("_"): v for k, v in call.keywords.items() if k.lstrip("_") in _ENUM_OPTIONS
        }
        others = {k: v for k, v in call.keywords.items() if k.lstrip("_") not in _ENUM_OPTIONS}
        enums: dict[str, Value] = others
        if call.arguments:
            enums = {code.text(call.argument(0)): call.argument(1) or Pairs(tuple(others.items()))}
        for name, values in enums.items():
            yield _member(card, self._names.plural(name), call, is_on_class=True)
            prefix, suffix = (
                name if options.get(key) is True else code.text(options.get(key) or None)
                for key in ("prefix", "suffix")
            )
            for label in (
                code.entries(values) if isinstance(values, Pairs) else code.strings(values)
            ):
                stem = "_".join(filter(None, (prefix, label, suffix)))
                if options.get("instance_methods") is not False:
                    yield from (_member(card, stem + mark, call) for mark in "?!")
                if options.get("scopes") is not False:
                    yield from (
                        _member(card, s, call, is_on_class=True) for s in (stem, f"not_{stem}")
                    )

    def _association(self, card: Card | str, name: str) -> Call | None:
        if isinstance(card, str):
            return None
        if card.id not in self._associations:
            calls = statements(self._code, reversed(self._code.lineage(card)))
            self._associations[card.id] = {
                self._code.text(call.argument(0)): call for call in calls if call.word in _KINDS
            }
        return self._associations[card.id].get(name)

    def _relation(self, card: Card, name: str, call: Call) -> Relates:
        says, text = call.keywords.get, self._code.text
        target, kind = self._target(card, name, call)
        through = text(says("through") or says("join_table")) or None
        if call.word == "has_and_belongs_to_many" and not through and isinstance(target, Card):
            through = "_".join(sorted(map(self._table_name, (card, target))))
        # A gem's class has a namespace, and an engine may name a class of its host.
        is_ours = isinstance(target, str) and (
            "::" not in target or self._names.find(target.partition("::")[0], card.unit) is not None
        )
        is_missing = is_ours and "${" not in str(target) and card.unit not in self._engines
        is_optional = says("optional") is True or says("required") is False
        reverse = text(says("inverse_of") or None) or None
        return Relates(card, name, kind, target, call, is_optional, reverse, through, is_missing)

    def _target(
        self, card: Card, name: str, call: Call, depth: int = 0
    ) -> tuple[Card | str, RelationKind]:
        code, kind, says = self._code, _KINDS[call.word], call.keywords.get
        if says("polymorphic") or call.word == "delegated_type":
            return placeholder(f"{name}_type"), kind
        written = says("class_name") or says("source_type")
        if isinstance(written, Call) and isinstance(written.callee, Member):
            written = written.receiver  # `Account.name`
        if found := code.card(written):
            return found, kind
        class_name = code.text(written)
        if through := code.text(says("through")):
            target, kind = self._through(card, name, call, through, depth)
            if not class_name:
                return target, kind
        is_plural = call.word in ("has_many", "has_and_belongs_to_many")
        class_name = class_name or camelized(self._names.singular(name) if is_plural else name)
        return self._names.find_from(card, class_name) or class_name.lstrip(":"), kind

    def _through(
        self, card: Card, name: str, call: Call, through: str, depth: int
    ) -> tuple[Card | str, RelationKind]:
        kind: RelationKind = "many-to-many" if call.word == "has_many" else "one-to-one"
        first = self._association(card, through)
        if first and depth < _MAX_THROUGH:
            middle, first_kind = self._target(card, through, first, depth + 1)
            source = self._code.text(call.keywords.get("source"))
            for each in [source] if source else [self._names.singular(name), name]:
                if (second := self._association(middle, each)) and isinstance(middle, Card):
                    target, second_kind = self._target(middle, each, second, depth + 1)
                    is_shared = first_kind.startswith("many") or second_kind.startswith("many")
                    if call.word == "has_many":
                        return target, "many-to-many" if is_shared else "one-to-many"
                    return target, "many-to-one" if is_shared else "one-to-one"
        return placeholder(f"{through}.{name}"), kind
