"""Calls: those that load files or reopen a class, and those that use one."""

import re
from typing import Literal, get_args

from tree_sitter import Node

from extractor.languages.ruby.ledger import FILE, SELF, How, Message, Require
from extractor.languages.ruby.reading import concerns, declarations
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
from extractor.languages.ruby.reading.mixins import mix
from extractor.languages.ruby.reading.statements import note_statement
from extractor.languages.ruby.syntax import (
    Call,
    as_call,
    constant_path,
    flattened,
    line_of,
    literal,
    parts,
    text,
)

_SENDS = ("send", "__send__", "public_send")
_EVALS = ("class_eval", "module_eval", "class_exec", "module_exec")
_BESIDE_THIS_FILE = re.compile(
    r""" "\#\{__dir__\}/([\w./-]+)"
       | File\.expand_path\(["']([\w./-]+)["'],\ ?__dir__\)
       | File\.join\(__dir__,\ ?["']([\w./-]+)["']\) """,
    re.VERBOSE,
)
_DECLARATION = re.compile(r"""(?:^|[;"'{(])[ \t]*(?:class|module) +[A-Z#:]""", re.MULTILINE)
_UNPACKS: dict[str, tuple[Literal["*", "**"], ...]] = {
    "splat_argument": ("*",),
    "hash_splat_argument": ("**",),
    "forward_argument": ("*", "**"),
}
_CONSTANT_NAME = re.compile(r"[A-Z]\w*")


def call(reader: Reader, node: Node, context: Context) -> list[Step]:
    if matcher := declarations.call_matcher(node):
        return declarations.class_making_call(reader, matcher, None, node, context)
    found = as_call(node)
    if found.name in _SENDS and found.arguments and (name := literal(found.arguments[0])):
        found = found._replace(name=name, arguments=found.arguments[1:])
    if found.receiver is not None and found.receiver.type == "self":
        found = found._replace(receiver=None)
    note_statement(found, context)
    steps = None
    if handler := _HANDLERS.get(found.name):
        steps = handler(reader, found, context)
    elif found.receiver is None:
        steps = member_call(reader, found, context)
    return send(found, context) if steps is None else steps


def bare_word(reader: Reader, node: Node, context: Context) -> list[Step]:
    """A call without arguments, such as `private`, is an identifier to the parser."""
    found = Call(node, None, text(node), [], None)
    if found.name not in context.variables:
        note_statement(found, context)
    if found.name not in context.variables and (
        not context.in_body or member_call(reader, found, context) is None
    ):
        _note(found, context)
    return []


def send(found: Call, context: Context) -> list[Step]:
    """An ordinary call, which declares nothing."""
    _note(found, context)
    return within(context, found.receiver, *found.arguments, found.block)


def _note(found: Call, context: Context) -> None:
    is_own = found.receiver is None or found.receiver.type == "self"
    positional, keywords = 0, []
    unpacks: set[Literal["*", "**"]] = set()
    for argument in found.arguments:
        if argument.type == "pair":
            keywords.append(text(argument.child_by_field_name("key")).strip(":\"'"))
        elif argument.type in _UNPACKS:
            unpacks.update(_UNPACKS[argument.type])
        elif argument.type != "block_argument":
            positional += 1
    if found.name == "super" and not found.node.child_by_field_name("arguments"):
        unpacks.update(_UNPACKS["forward_argument"])
    context.site.messages.append(
        Message(
            SELF if is_own else constant_path(found.receiver),
            found.name or "call",
            line_of(found.node),
            context.method or "",
            context.singleton,
            context.in_closure,
            positional,
            tuple(keywords),
            tuple(sorted(unpacks)),
        )
    )


def _require(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    is_kernels = found.receiver is None or constant_path(found.receiver) in ("Kernel", "::Kernel")
    if not is_kernels or not found.arguments:
        return None
    node, argument = found.node, found.arguments[-1]
    beside = _BESIDE_THIS_FILE.fullmatch(flattened(argument))
    feature = next(filter(None, beside.groups())) if beside else literal(argument)
    if feature is None:
        return None
    relative = bool(beside) or found.name == "require_relative"
    autoloads = literal(found.arguments[0]) if found.name == "autoload" else None
    lazy = context.method is not None or found.name == "autoload"
    reader.requires.append(
        Require(feature, relative, lazy, line_of(node), node.start_byte, autoloads)
    )
    return []


def _evaluate(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    """`class_eval` and the like, whose block is a body of the receiver."""
    if found.block is None:
        if context.method is None and found.receiver is None and context.site.form != FILE:
            lose(f"`{found.name}` of a string may define methods", "members", found.node, context)
        if found.arguments and _DECLARATION.search(reader.string(found.arguments[0])):
            lose(f"`{found.name}` of a string declares a class", "no-card", found.node, context)
        return None
    if context.hook and text(found.receiver) == context.hook_receiver:
        return within(context.but(hook_receiver=None), *parts(found.block))
    body = declarations.body_of(reader, found.receiver, found.node, context)
    return within(body.but(section=Section()), *parts(found.block))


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
    _note(found, context)
    return within(context, *found.arguments, found.block)


def _raise(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    if found.receiver is not None or not found.arguments:
        return None
    error, *rest = found.arguments
    if error.type == "call" and (making := as_call(error)).name in ("new", "exception"):
        if constant_path(making.receiver):
            _note(making, context)
        error, rest = making.receiver or error, [*making.arguments, *rest]
    if error.type == "string":
        refer("raises", "::RuntimeError", found.node, context)
    elif path := constant_path(error):
        refer("raises", path, found.node, context)
        return within(context, *rest)
    return None


_HANDLERS = {
    **dict.fromkeys(("require", "require_relative", "autoload"), _require),
    **dict.fromkeys(get_args(How), mix),
    **dict.fromkeys(_EVALS, _evaluate),
    **dict.fromkeys(("included", "prepended"), concerns.hook_block),
    "class_methods": concerns.class_methods,
    "concerning": concerns.concerning,
    **dict.fromkeys(("raise", "fail"), _raise),
    "const_set": _set_constant,
    "new": _construct,
}
