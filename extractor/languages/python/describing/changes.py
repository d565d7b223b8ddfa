"""Which other files an edit to a file can concern."""

from collections.abc import Iterator
from posixpath import dirname
from typing import Any
from zlib import crc32

from msgspec import Struct

from extractor.languages.python.ledger import Function, Ledger, functions_in
from extractor.languages.python.matchers import MATCHERS
from extractor.languages.python.semantics.bodies import Bodies, given_name, steps_of, topic_of
from extractor.languages.python.semantics.matching import maker_words
from extractor.languages.python.semantics.program import EVERYWHERE
from extractor.languages.resolver import Edit


def topic_number(topic: str) -> int:
    """Two topics with one number only cost some needless work."""
    return crc32(topic.encode(errors="replace"))


def edit_between(path: str, before: Ledger | None, now: Ledger | None) -> Edit:
    """Declarations are as they were if only line numbers differ, and bodies that are never run."""
    old, new = (Bodies(each or Ledger(), maker_words(MATCHERS)) for each in (before, now))
    if not (before and now and _is_alike(_declared(before, old), _declared(now, new))):
        marks = [
            given_name(d) or f.name for f in old.functions + new.functions for d in f.decorators
        ]
        return Edit(True, _numbers(path, old.words.union(new.words, marks), set()))
    words, names = set[str](), set[str]()
    for was, function in zip(old.functions, new.functions, strict=True):
        if not _is_alike(tuple(_with_bodies(was, old)), tuple(_with_bodies(function, new))):
            words.update(old.of(was).words, new.of(function).words)
            names.add(function.name)
    return Edit(False, _numbers(path, words, names))


def _numbers(path: str, words: set[str], functions: set[str]) -> set[int]:
    topics = [
        topic_of(sight, word) for sight in (EVERYWHERE, dirname(path), path) for word in words
    ]
    return {topic_number(each) for each in (*topics, *[topic_of(path, name) for name in functions])}


def _declared(ledger: Ledger, bodies: Bodies) -> object:
    followed = [each for each in bodies.functions if bodies.steps_to_follow(each) is not None]
    return (
        (ledger.changed, ledger.global_names, ledger.has_dynamic_names, bool(ledger.unread)),
        tuple(sorted(bodies.importers)),
        tuple(sorted(bodies.installers)),
        ledger.body,
        tuple([(each.name, *_with_bodies(each, bodies)) for each in followed]),
    )


def _with_bodies(function: Function, bodies: Bodies) -> Iterator[object]:
    """Its statements, and those of each function within it."""
    yield (steps := steps_of(bodies.of(function)))
    for inner in functions_in(steps):
        yield from _with_bodies(inner, bodies)


def _is_alike(before: object, now: object) -> bool:
    """Apart from line numbers, and from where bodies are kept."""
    pending: list[tuple[Any, Any]] = [(before, now)]
    while pending:
        old, new = pending.pop()
        if type(old) is not type(new):
            return False
        if type(old) is tuple and len(old) == len(new):
            pending += zip(old, new, strict=True)
        elif isinstance(old, Struct):
            ignored = ("line", "body") if type(old) is Function else ("line",)
            names = [name for name in old.__struct_fields__ if name not in ignored]
            pending += [(getattr(old, name), getattr(new, name)) for name in names]
        elif old != new:
            return False
    return True
