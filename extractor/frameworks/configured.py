"""The framework that a team describes in its config."""

from collections.abc import Iterator
from functools import partial

from extractor.frameworks.code import Code
from extractor.frameworks.facts import (
    CannotKnow,
    Fact,
    Framework,
    Handles,
    IsTable,
    Registers,
    Relates,
    Target,
)
from extractor.model.cards import Card
from extractor.model.config import Config
from extractor.model.declarations import Call, FunctionDeclaration, Value, last_word
from extractor.model.frameworks import Argument, Registering, RelationForm, TableForm
from extractor.model.tables import Column


def configured(config: Config) -> Framework:
    calls = [form.call for form in (*config.handlers, *config.registries) if form.call]
    watched = tuple(call.rpartition(".")[2] for call in calls)
    return Framework("config", partial(_read, config), watched_calls=watched)


def _read(config: Config, code: Code) -> Iterator[Fact]:
    for form in config.handlers:
        for target, key, call in _registered(code, form):
            guards = code.guards(target, call) if isinstance(target, FunctionDeclaration) else ()
            yield Handles(form.kind, key, target, call, form.methods, guards)
    for registry in config.registries:
        for target, key, call in _registered(code, registry):
            yield Registers(registry.name, target, call, key)
    for table in config.tables:
        yield from _tables(code, table)
    for relation in config.relations:
        yield from _relations(code, relation)


def _given(call: Call, argument: Argument | None) -> Value:
    return call.keywords.get(argument) if isinstance(argument, str) else call.argument(argument)


def _registered(code: Code, form: Registering) -> Iterator[tuple[Target, str, Call]]:
    """Without a key, what is registered goes by its own name."""
    if form.decorator:
        found: list[tuple[FunctionDeclaration | Card, Call]] = [*code.decorated(form.decorator)]
        for target, call in [*found, *code.decorated_classes(form.decorator)]:
            yield target, _key(code, _given(call, form.key), target.name), call
    for call in code.calls(form.call) if form.call else ():
        for each in code.options(_given(call, form.target)):
            yield each, _key(code, _given(call, form.key), last_word(each)), call


def _key(code: Code, given: Value, name: str) -> str:
    card = code.card(given)
    return card.short_name if card else code.text(given) or name.rpartition(".")[2]


def _calls_in(code: Code, card: Card, pattern: str) -> Iterator[tuple[str, Call]]:
    """The calls that its attributes are assigned, and those that stand in its body."""
    for owner in reversed(code.lineage(card)):
        declared = code.declaration(owner)
        assigned = [(name, each.value) for name, each in declared.attributes.items()]
        for name, call in (*assigned, *[(each.word, each) for each in declared.calls]):
            if isinstance(call, Call) and code.matches(call, pattern):
                yield name, call


def _tables(code: Code, form: TableForm) -> Iterator[Fact]:
    for card in code.classes(form.base):
        named = code.attribute(card, form.name_from or "")
        columns = [
            Column(name, call.keywords.get("primary_key") is True, call.word)
            for name, call in (_calls_in(code, card, form.column) if form.column else ())
        ]
        yield IsTable(card, (named and code.text(named.value)) or card.short_name.lower(), columns)


def _relations(code: Code, form: RelationForm) -> Iterator[Fact]:
    paths = set(code.paths_with(form.call.rpartition(".")[2]))
    for card in code.model.cards:
        if not any(owner.path in paths for owner in code.lineage(card)):
            continue
        for name, call in _calls_in(code, card, form.call):
            given = _given(call, form.target)
            text = code.text(given)
            named = code.classes_named(text.rpartition(".")[2])
            target = code.card(given) or (named[0] if len(named) == 1 else None)
            if target is None:
                yield CannotKnow(call, f"the target of `{card.short_name}.{name}` cannot be told")
            yield Relates(card, name, form.kind, target or given, call)
