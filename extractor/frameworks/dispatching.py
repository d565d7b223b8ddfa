"""The model's records of what frameworks say about hooks, events and fixtures."""

from extractor.frameworks.facts import Listens, Sends, Specifies
from extractor.graph.index import Index
from extractor.model.declarations import FunctionDeclaration
from extractor.model.dispatch import Listener, Send, hook_arguments


def send_of(fact: Specifies | Sends, index: Index) -> Send:
    if isinstance(fact, Sends):
        return Send(
            kind=fact.kind,
            channel=fact.channel,
            key=fact.key,
            user=index.modules[fact.at.path].name,
            user_id=None,
            path=fact.at.path,
            line=fact.at.line,
            positional=fact.positional,
            keywords=tuple(fact.keywords),
            unpacks=("**",) if fact.is_open else (),
        )
    function = fact.function
    found = index.routine(function.id) if fact.kind == "hook" else None
    return Send(
        kind=fact.kind,
        channel=fact.channel,
        key=fact.key,
        user=function.name,
        user_id=function.id,
        path=function.path,
        line=function.line,
        keywords=hook_arguments(found.parameters if found else ()),
    )


def listener_of(fact: Listens, name: str, known_as: str | None, index: Index) -> Listener:
    found = index.routine(known_as or "") if fact.kind != "fixture" else None
    # The decorator that registers a listener leaves it as it is, and pluggy sees through wrappers.
    is_only_registered = (
        isinstance(fact.target, FunctionDeclaration) and len(fact.target.decorators) < 2
    )
    is_known = found and (fact.kind == "hook" or is_only_registered or not found.wrapped)
    return Listener(
        kind=fact.kind,
        channel=fact.channel,
        key=fact.key,
        target=name,
        target_id=known_as,
        path=fact.at.path,
        line=fact.at.line,
        parameters=tuple(found.parameters) if found and is_known else None,
        required=fact.required,
        optional=fact.optional,
    )
