"""`include`, `prepend` and `extend`: which class they change, and whether they surely run."""

from collections.abc import Iterator
from typing import cast

from extractor.languages.ruby.ledger import FILE, REOPENING, How, Macro, Mixing
from extractor.languages.ruby.reading.context import Context, Reader, Step, within
from extractor.languages.ruby.syntax import Call, constant_path, excerpt, line_of, text


def mix(reader: Reader, call: Call, context: Context) -> list[Step] | None:
    """None if the call changes no class as the files load, such as `list.prepend(x)`."""
    how, receiver, site = cast(How, call.name), text(call.receiver) or None, context.site
    if context.hook and receiver == context.hook_receiver:
        site.mixins += _mixings(how, call, context, context.hook)
    elif context.method is not None:
        if receiver is None:
            name, singleton = context.method, context.singleton
            site.macros += [Macro(name, singleton, m) for m in _mixings(how, call, context)]
        return None
    elif context.in_block and site.form == FILE:
        return None
    elif path := constant_path(call.receiver):
        reader.open(REOPENING, path, call.node, context).site.mixins += _mixings(how, call, context)
    elif receiver == "singleton_class" or (receiver is None and context.singleton):
        site.mixins += _mixings("extend", call, context)
    elif receiver is not None:
        return None
    else:
        if site.form == FILE and how == "include":
            site = reader.open(REOPENING, "::Object", call.node, context).site
        site.mixins += _mixings(how, call, context)
    return within(context, *(a for a in call.arguments if not constant_path(a)))


def _mixings(how: How, call: Call, context: Context, hook: str | None = None) -> Iterator[Mixing]:
    """Of the branches of a condition, only the first is taken. Either way it is in doubt."""
    doubt, taken = None, True
    if context.in_block:
        doubt, taken = "may not run", False
    elif context.guard and context.guard != context.site.guard:
        doubt, taken = f"depends on `{context.guard.text}`", not context.guard.fallback
    for argument in reversed(call.arguments):  # `include A, B` puts A first, so B goes in first.
        path = "self" if argument.type == "self" else constant_path(argument)
        why = doubt if path else "names no constant"
        reason = why and f"`{call.name} {excerpt(argument)}` {why}"
        position = call.node.start_byte
        yield Mixing(how, path if taken else None, line_of(argument), position, hook, reason)
