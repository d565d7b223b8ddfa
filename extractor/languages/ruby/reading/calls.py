"""Calls: those that load files, mix modules in or reopen a class, and those that use one."""

import re
from typing import cast, get_args

from tree_sitter import Node

from extractor.languages.ruby.ledger import FILE, REOPENING, How, Mixing, Require
from extractor.languages.ruby.reading import declarations
from extractor.languages.ruby.reading.context import (
    Context,
    Reader,
    Section,
    Step,
    lose,
    refer,
    within,
)
from extractor.languages.ruby.reading.methods import member_call
from extractor.languages.ruby.syntax import (
    Call,
    as_call,
    constant_path,
    excerpt,
    line_of,
    literal,
    parts,
    text,
)

_SENDS = ("send", "__send__", "public_send")
_EVALS = ("class_eval", "module_eval", "class_exec", "module_exec")
_CONSTANT_NAME = re.compile(r"[A-Z]\w*")


def call(reader: Reader, node: Node, context: Context) -> list[Step]:
    if matcher := declarations.call_matcher(node):
        return declarations.class_making_call(reader, matcher, None, node, context)
    found = as_call(node)
    if found.name in _SENDS and found.arguments and (name := literal(found.arguments[0])):
        found = found._replace(name=name, arguments=found.arguments[1:])
    if found.receiver is not None and found.receiver.type == "self":
        found = found._replace(receiver=None)
    steps = None
    if handler := _HANDLERS.get(found.name):
        steps = handler(reader, found, context)
    elif found.receiver is None:
        steps = member_call(reader, found, context)
    return _operands(found, context) if steps is None else steps


def bare_word(reader: Reader, node: Node, context: Context) -> list[Step]:
    """`private` without arguments is an identifier to the parser."""
    if context.in_body:
        member_call(reader, as_call(node), context)
    return []


def _operands(found: Call, context: Context) -> list[Step]:
    return within(context, found.receiver, *found.arguments, found.block)


def _require(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    is_kernels = found.receiver is None or constant_path(found.receiver) in ("Kernel", "::Kernel")
    if is_kernels and found.arguments and (feature := literal(found.arguments[-1])):
        lazy = context.method is not None or found.name == "autoload"
        relative, node = found.name == "require_relative", found.node
        reader.requires.append(Require(feature, relative, lazy, line_of(node), node.start_byte))
        return []
    return None


def _mix(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    how, receiver, doubt = cast(How, found.name), found.receiver, None
    on_singleton = receiver is not None and text(receiver) == "singleton_class"
    if context.hook and (text(receiver) or None) == context.hook_receiver:
        site = context.site
    elif context.method is not None or (context.in_block and context.site.form == FILE):
        return None
    elif path := constant_path(receiver):
        site = reader.open(REOPENING, path, found.node, context).site
    elif receiver is not None and not on_singleton:
        return None
    elif context.site.form == FILE and how == "include" and not context.singleton:
        site = reader.open(REOPENING, "::Object", found.node, context).site
    else:
        site = context.site
        how = "extend" if context.singleton or on_singleton else how
    if context.in_block and not context.hook:
        doubt = "is in a block, which may not run"
    elif context.guard and context.guard != context.site.guard:
        doubt = f"depends on `{context.guard.text}`"
    only_doubt = doubt and (context.in_block or (context.guard and context.guard.fallback))
    hook = context.hook if site is context.site else None
    for argument in reversed(found.arguments):  # `include A, B` puts A first, so B goes in first.
        module = "self" if argument.type == "self" else constant_path(argument)
        why = doubt if module else "names no constant"
        reason = why and f"`{found.name} {excerpt(argument)}` {why}"
        module = None if only_doubt else module
        site.mixins.append(
            Mixing(how, module, line_of(argument), argument.start_byte, hook, reason)
        )
    return within(context, *(a for a in found.arguments if not constant_path(a)))


def _evaluate(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    """`class_eval` and the like, whose block is a body of the receiver."""
    if found.block is None:
        if context.method is None and found.receiver is None and context.site.form != FILE:
            lose(f"`{found.name}` of a string may define methods", "members", found.node, context)
        return None
    if context.hook and text(found.receiver) == context.hook_receiver:
        return within(context.but(hook_receiver=None), *parts(found.block))
    body = declarations.body_of(reader, found.receiver, found.node, context)
    return within(body.but(section=Section()), *parts(found.block))


def _hook_block(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    """ActiveSupport::Concern's `included do`, whose block runs in the class that includes it."""
    if found.receiver is not None or found.block is None or not context.in_body:
        return None
    return within(context.but(hook=found.name, hook_receiver=None), found.block)


def _set_constant(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    owner = "self" if found.receiver is None else constant_path(found.receiver)
    name = literal(found.arguments[0]) if len(found.arguments) == 2 else None
    if not (context.in_body and owner and name and _CONSTANT_NAME.fullmatch(name)):
        return None
    return declarations.constant(
        reader, f"{owner}::{name}", found.node, found.arguments[1], context
    )


def _construct(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    if (path := constant_path(found.receiver)) is None:
        return None
    refer("constructs", path, found.node, context)
    return within(context, *found.arguments, found.block)


def _raise(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    if found.receiver is not None or not found.arguments:
        return None
    error, *rest = found.arguments
    if error.type == "call" and (making := as_call(error)).name in ("new", "exception"):
        error, rest = making.receiver or error, [*making.arguments, *rest]
    if error.type == "string":
        refer("raises", "::RuntimeError", found.node, context)
    elif path := constant_path(error):
        refer("raises", path, found.node, context)
        return within(context, *rest)
    return None


_HANDLERS = {
    **dict.fromkeys(("require", "require_relative", "autoload"), _require),
    **dict.fromkeys(get_args(How), _mix),
    **dict.fromkeys(_EVALS, _evaluate),
    **dict.fromkeys(("included", "prepended"), _hook_block),
    **dict.fromkeys(("raise", "fail"), _raise),
    "const_set": _set_constant,
    "new": _construct,
}
