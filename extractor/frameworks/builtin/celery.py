"""Celery's tasks, each under the name by which it is sent."""

from collections.abc import Iterator

from extractor.frameworks import CannotKnow, Code, Fact, Handles, placeholder
from extractor.frameworks.values import spelled
from extractor.model.declarations import Call, Dynamic, FunctionDeclaration, Member, Name, Value

_MAKERS = ("celery.shared_task", "celery.task", "celery.Celery.task", "celery.current_app.task")
_WORDS = ("task", "shared_task")


def read(code: Code) -> Iterator[Fact]:
    for written in code.decorated_ending(*_WORDS):
        for function, call in code.occurrences(written):
            yield from _task(code, call, function, call)
    registered = set()
    for path in code.paths_with(*_WORDS, "register_task", "register"):
        # `decorated_ending` has found `app.task()(run)` if that stands as a statement.
        statements = set(code.file(path).calls)
        for call in (each for c in code.calls_in(path) for each in _if_registering(code, c)):
            maker = call.callee if isinstance(call.callee, Call) else call
            if call.word.startswith("register"):
                made = code.origin(call.argument(0, "task"))
                card = code.card(made.callee if made else call.argument(0, "task"))
                registered.add(card and card.id)
                if not card:
                    yield CannotKnow(call, "the task that is registered is not in the source")
            elif call.arguments and (maker is call or call not in statements):
                yield from _task(code, maker, call.arguments[0], call)
    for card in code.model.cards:
        name = code.declaration(card).attributes.get("name") if card.id not in registered else None
        if card.id in registered or (name and code.descends(card, "celery.Task")):
            name = code.attribute(card, "name")
            key = code.text(name.value if name else None) or f"{card.module}.{card.short_name}"
            yield Handles("task", key, card, card)


def _if_registering(code: Code, call: Call) -> list[Call]:
    word = call.callee.word if isinstance(call.callee, Call) else call.word
    is_in_registry = word == "register" and code.matches(call.receiver, "celery.Celery.tasks")
    return code.occurrences(call) if word in (*_WORDS, "register_task") or is_in_registry else []


def _task(code: Code, maker: Call, target: FunctionDeclaration | Value, at: Call) -> Iterator[Fact]:
    is_known = code.matches(maker, *_MAKERS)
    if not (is_known or isinstance(code.follow(maker.receiver), (Dynamic, Member))):
        return
    function = target if isinstance(target, FunctionDeclaration) else code.function(target)
    held = target if isinstance(target, FunctionDeclaration) else code.follow(target)
    if isinstance(held, (Name, FunctionDeclaration)) and held.path:
        default = f"{code.modules[held.path].name}.{held.name.rpartition('.')[2]}"
    else:
        default = placeholder(spelled(at.argument(0)))
    app = code.origin(maker.receiver)
    if app and (card := code.card(app.callee)) and code.index.member(card, "gen_task_name"):
        default = placeholder(f"name of {default}")
    name = code.text(code.keyword(maker, "name")) or default
    if "${" in name or not is_known:
        yield CannotKnow(at, "the name of a task, or its application, is known only at run time")
    yield Handles("task", name, target, at, guards=code.guards(function, maker))
