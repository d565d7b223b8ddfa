"""Hidden values that have changed. No model has them, so the edited files are asked."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import json
from msgspec.structs import replace

from extractor.checks.diff.drafts import Draft, subject_of
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.index import Defined
from extractor.model.cards import Card
from extractor.model.definitions import Function
from extractor.model.secrets import HIDDEN


def secret_changes(sides: Sides) -> Iterator[Draft]:
    """One that comes or goes shows in the model, and is told by the other kinds."""
    for old, new in () if sides.audience else sides.pairs:  # No site depends on one.
        if not (_has_secret(new) and _has_secret(old)):
            continue
        if sides.before.lines(old.path) == sides.now.lines(new.path):
            continue
        before, now = _secrets_of(old, sides.before), _secrets_of(new, sides.now)
        for name in sorted(now):
            if len(before[name]) == len(now[name]) and before[name] != now[name]:
                message = Message(
                    "hidden value changed" + ": {}" * bool(name), (name,) * bool(name)
                )
                paths = sides.paths_of(old, new)
                yield Draft(_kind(new), subject_of(new), message, HIDDEN, HIDDEN, paths=paths)


def _has_secret(defined: Defined) -> bool:
    return HIDDEN.encode() in json.encode(replace(defined, used_by=()))


def _secrets_of(defined: Defined, side: Side) -> defaultdict[str, list[str]]:
    """By name, the sorted values from its line up to that of the next definition."""
    graph, path = side.graph, defined.path
    others: list[Defined] = [*graph.cards_in(path), *graph.definitions_in(path)]
    inside = (f"{defined.name}.", f"{defined.name}::")
    others = [each for each in others if each is not defined]
    later = [e.line for e in others if e.line > defined.line and not e.name.startswith(inside)]
    taken = {each.line for each in others if each.name.startswith(inside)}
    found = defaultdict(list)
    for line, name, value in sorted(side.secrets(path), key=lambda each: each.value):
        if defined.line <= line < min(later, default=line + 1) and line not in taken:
            found[name].append(value)
    return found


def _kind(defined: Defined) -> ChangeKind:
    if isinstance(defined, Card):
        return "attribute"
    return "function" if isinstance(defined, Function) else "constant"
