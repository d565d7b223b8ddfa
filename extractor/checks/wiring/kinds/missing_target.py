"""A relation or a route that names a class, a controller or a URLconf which does not exist."""

from collections.abc import Iterator

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Problem
from extractor.checks.wording import Message

_CODE = "missing-target"


def missing_targets(linker: Linker) -> Iterator[Problem]:
    model = linker.graph.model
    for card in model.cards:
        for relation in card.table.relations if card.table else ():
            if relation.missing:
                name = f"{card.name}.{relation.name}"
                message = Message(
                    "the relation {} leads to {}, which is no table", (name, relation.target)
                )
                yield Problem(_CODE, message, card.path, relation.line, name, relation.target)
    for handler in model.handlers:
        if handler.missing:
            message = Message(
                f"the {handler.kind} {{}} leads to {{}}, which does not exist",
                (handler.label, handler.target),
            )
            yield Problem(_CODE, message, handler.path, handler.line, handler.label, handler.target)
