"""Whether an edit to a file can change what other files resolve to."""

from typing import Any

from msgspec import Struct

from extractor.languages.python.ledger import Function, Ledger
from extractor.languages.python.matchers import MATCHERS
from extractor.languages.python.resolving.bodies import Bodies
from extractor.languages.python.resolving.matching import maker_words


def is_same_to_others(before: Ledger, now: Ledger) -> bool:
    """True if they differ only in line numbers, and in bodies that the interpreter never runs."""
    if _summary(before) != _summary(now):
        return False
    both = [Bodies(ledger, maker_words(MATCHERS)) for ledger in (before, now)]
    pending: list[tuple[Any, Any]] = [(before.body, now.body)]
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
            if type(old) is Function:
                pending.append((both[0].steps_to_follow(old), both[1].steps_to_follow(new)))
        elif old != new:
            return False
    return True


def _summary(ledger: Ledger) -> object:
    return ledger.changed, ledger.global_names, ledger.has_dynamic_names, bool(ledger.unread)
