"""Celery's tasks, each under the name by which it is sent."""

from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Handles

_DECORATORS = ("celery.shared_task", "celery.task", "celery.Celery.task", "celery.current_app.task")


def read(code: Code) -> Iterator[Fact]:
    for function, call in code.decorated(*_DECORATORS):
        module = code.modules[function.path].name
        default = f"{module}.{function.name.rpartition('.')[2]}"
        name = code.text(call.keywords.get("name")) or default
        yield Handles("task", name, function, call, guards=code.wrappers(function, call))
    for card in code.classes("celery.Task"):
        if declared := code.declaration(card).attributes.get("name"):
            yield Handles("task", code.text(declared.value), card, card)
