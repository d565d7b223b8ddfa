"""The one walk over a file's tree.

A handler records what its node says and returns the nodes to visit next, each with its context.
So the walk needs no recursion, however deep the expression.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

from extractor.languages.ruby.ledger import Guard, Ledger
from extractor.languages.ruby.reading import calls, concerns, declarations, methods
from extractor.languages.ruby.reading.context import Context, Reader, Step, refer, within
from extractor.languages.ruby.reading.parameters import bound_names
from extractor.languages.ruby.reading.secrets import parse_without_secrets
from extractor.languages.ruby.reading.source import source_lines
from extractor.languages.ruby.reading.statements import note_statement
from extractor.languages.ruby.syntax import as_call, constant_path, excerpt, parts, text
from extractor.model.cards import Attribute
from extractor.model.secrets import Secret

_GUARD_LENGTH = 200


def read_ledger(data: bytes, secrets: list[Secret] | None = None) -> Ledger:
    lines = source_lines(data)
    root, losses = parse_without_secrets(lines, [] if secrets is None else secrets)
    reader = Reader(lines)
    pending = [(root, Context(reader.sites[0]))]
    while pending:
        node, context = pending.pop()
        if handler := _HANDLERS.get(node.type):
            pending += reversed(handler(reader, node, context))
        elif node.named_child_count:
            pending += [(child, context) for child in reversed(node.named_children)]
    concerns.extend_with_class_methods(reader.sites)
    return Ledger(reader.sites, reader.requires, losses, sorted(reader.probed))


def _constant(reader: Reader, node: Node, context: Context) -> list[Step]:
    if path := constant_path(node):
        refer("refers", path, node, context)
        return []
    while node.type == "scope_resolution" and (scope := node.child_by_field_name("scope")):
        node = scope
    return within(context, node)


def _assignment(reader: Reader, node: Node, context: Context) -> list[Step]:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return []
    context.variables.update(bound_names(left))
    if left.type != "left_assignment_list":
        return _assign(reader, left, right, node, context)
    targets, values = parts(left), parts(right)
    if right.type == "right_assignment_list" and len(targets) == len(values):
        pairs = zip(targets, values, strict=True)
        return [step for t, value in pairs for step in _assign(reader, t, value, node, context)]
    for target in targets:
        _take_variable(target, None, context)
    return within(context, right)


def _assign(reader: Reader, target: Node, value: Node, node: Node, context: Context) -> list[Step]:
    if name := constant_path(target):
        return declarations.constant(reader, name, node, value, context)
    _take_variable(target, value, context)
    if target.type == "call":
        setter = as_call(target)
        setter = setter._replace(name=f"{setter.name}=", arguments=[value])
        note_statement(setter, context)
        return calls.send(setter, context)
    return within(context, target, value)


def _take_variable(target: Node, value: Node | None, context: Context) -> None:
    if target.type not in ("instance_variable", "class_variable"):
        return
    if context.in_block and context.method is None:
        return
    held = None
    if value and value.type == "call" and not declarations.call_matcher(value):
        call = as_call(value)
        held = constant_path(call.receiver) if call.name == "new" else None
    name = text(target)
    if held:
        refer("holds", held, target, context.but(method=name))
    on_class = context.singleton or context.method is None or target.type == "class_variable"
    context.site.attributes.append(
        Attribute(name, "class" if on_class else "instance", "private", held)
    )


def _block(reader: Reader, node: Node, context: Context) -> list[Step]:
    return within(context.but(in_block=True, in_closure=True, forced=None), *node.named_children)


def _binding(reader: Reader, node: Node, context: Context) -> list[Step]:
    """Parameters, or a node with a pattern."""
    is_list = node.type.endswith("_parameters")
    context.variables.update(bound_names(node if is_list else node.child_by_field_name("pattern")))
    return within(context, *node.named_children)


def _unary(reader: Reader, node: Node, context: Context) -> list[Step]:
    """What `defined?` asks about need not exist, here or elsewhere in the file."""
    if text(node.child(0)) == "defined?":
        reader.probed.update(re.findall(r"\b[A-Z]\w*", text(node)))
    return within(context, *node.named_children)


def _under(context: Context, condition: str, *, fallback: bool) -> Context:
    if context.method is not None:
        return context.but(in_block=True)
    if outer := context.guard:
        condition, fallback = f"{outer.text} && {condition}", fallback or outer.fallback
    if len(condition) > _GUARD_LENGTH:
        condition = f"...{condition[-_GUARD_LENGTH:]}"
    return context.but(guard=Guard(condition, fallback))


def _conditional(reader: Reader, node: Node, context: Context) -> list[Step]:
    field = node.child_by_field_name
    condition, first, other = field("condition"), field("consequence"), field("alternative")
    if context.method is not None:
        return within(context.but(in_block=True), *node.named_children)
    holds, fails = excerpt(condition), f"!({excerpt(condition)})"
    if node.type.startswith("unless"):
        holds, fails = fails, holds
    return [
        *within(context, condition),
        *within(_under(context, holds, fallback=False), first or field("body")),
        *within(_under(context, fails, fallback=True), other),
    ]


def _case(reader: Reader, node: Node, context: Context) -> list[Step]:
    subject = node.child_by_field_name("value")
    steps = within(context, subject)
    for number, branch in enumerate(part for part in parts(node) if part != subject):
        patterns = ", ".join(map(excerpt, branch.children_by_field_name("pattern")))
        words = ("case", excerpt(subject), text(branch.child(0)), patterns)
        steps += within(_under(context, " ".join(filter(None, words)), fallback=number > 0), branch)
    return steps


def _rescue(reader: Reader, node: Node, context: Context) -> list[Step]:
    """A `rescue` clause, or the modifier. Without a class it catches StandardError."""
    field = node.child_by_field_name
    errors = parts(field("exceptions"))
    context.variables.update(bound_names(field("variable")))
    steps = within(context, field("body")) if node.type == "rescue_modifier" else []
    if not errors:
        refer("catches", "::StandardError", node, context)
    for error in errors:
        if path := constant_path(error):
            refer("catches", path, error, context)
        else:
            steps += within(context, error)
    handling = _under(context, f"rescue {', '.join(map(excerpt, errors))}".strip(), fallback=True)
    return steps + within(handling, field("handler") or field("body"))


_HANDLERS: dict[str, Callable[[Reader, Node, Context], list[Step]]] = {
    **dict.fromkeys(declarations.STATEMENTS, declarations.statement),
    **dict.fromkeys(("method", "singleton_method"), methods.definition),
    **dict.fromkeys(("constant", "scope_resolution"), _constant),
    **dict.fromkeys(("assignment", "operator_assignment"), _assignment),
    **dict.fromkeys(("block", "do_block"), _block),
    **dict.fromkeys(("if", "elsif", "unless", "if_modifier", "unless_modifier"), _conditional),
    **dict.fromkeys(("case", "case_match"), _case),
    **dict.fromkeys(("rescue", "rescue_modifier"), _rescue),
    "singleton_class": declarations.singleton_class,
    "alias": methods.alias,
    "undef": methods.undef,
    "call": calls.call,
    "unary": _unary,
    **dict.fromkeys(("identifier", "super"), calls.bare_word),
    **dict.fromkeys(("method_parameters", "block_parameters", "lambda_parameters"), _binding),
    **dict.fromkeys(("for", "in_clause", "match_pattern", "test_pattern"), _binding),
}
