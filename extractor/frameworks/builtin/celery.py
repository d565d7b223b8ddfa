"""Celery's tasks, each under the name by which it is sent."""

from collections.abc import Iterator

from extractor.frameworks import CannotKnow, Code, Fact, Handles, placeholder
from extractor.frameworks.spelling import spelled
from extractor.model.declarations import Call, Dynamic, FunctionDeclaration, Member, Name, Value

_MAKERS = ("celery.shared_task", "celery.task", "celery.Celery.task", "celery.current_app.task")
_WORDS = ("task", "shared_task")


def read(code: Code) -> Iterator[Fact]:
    for function, call in code.decorating(*_WORDS, of_any=True):
        yield from _task(code, call, function, call)
    registered = set()
    calls = code.calls_anywhere(*_WORDS, "register_task", "register")
    for call in (each for written in calls for each in code.occurrences(written)):
        if call.word in _WORDS and call.arguments:
            yield from _task(code, call, call.arguments[0], call)
        elif call.word == "register_task" or code.matches(call, "celery.Celery.tasks.register"):
            made = code.origin(call.argument(0, "task"))
            if card := code.card(made.callee if made else call.argument(0, "task")):
                registered.add(card.id)
            else:
                yield CannotKnow(call, "the task that is registered is not in the source")
    for card in code.model.cards:
        if card.id in registered or (
            code.descends(card, "celery.Task") and "name" in code.declaration(card).attributes
        ):
            name = code.attribute(card, "name")
            key = code.text(name.value if name else None) or f"{card.module}.{card.short_name}"
            yield Handles("task", key, card, card)


def _task(code: Code, maker: Call, target: FunctionDeclaration | Value, at: Call) -> Iterator[Fact]:
    is_known = code.matches(maker, *_MAKERS)
    if not (is_known or isinstance(code.follow(maker.receiver), (Dynamic, Member))):
        return
    function = target if isinstance(target, FunctionDeclaration) else code.function(target)
    held = target if isinstance(target, FunctionDeclaration) else code.follow(target)
    if isinstance(held, (Name, FunctionDeclaration)) and held.path and held.id:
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
