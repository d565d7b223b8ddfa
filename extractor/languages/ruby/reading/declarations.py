"""Sites: class and module statements, class-making calls, and assignments to constants."""

from tree_sitter import Node

from extractor.languages.ruby.ledger import CONSTANT, OBJECT, REOPENING, Site
from extractor.languages.ruby.matchers import MATCHERS
from extractor.languages.ruby.matchers.base import Matcher, Shape
from extractor.languages.ruby.reading.context import Context, Reader, Section, Step, lose, within
from extractor.languages.ruby.syntax import (
    as_call,
    constant_path,
    excerpt,
    literals,
    parts,
    unwrapped,
)

STATEMENTS = {matcher.keyword: matcher for matcher in MATCHERS.values() if matcher.keyword}
_CALLS = {(matcher.callee, matcher.method): matcher for matcher in MATCHERS.values()}


def call_matcher(node: Node) -> Matcher | None:
    """The matcher of a call that looks as if it made a class."""
    if node.type != "call":
        return None
    call = as_call(node)
    callee = constant_path(call.receiver)
    return _CALLS.get((callee.removeprefix("::"), call.name)) if callee else None


def statement(reader: Reader, node: Node, context: Context) -> list[Step]:
    matcher, written = STATEMENTS[node.type], node.child_by_field_name("name")
    name = None if context.singleton else constant_path(written)
    body = reader.open(matcher.form, name, node, context)
    body.site.doc = reader.comment(node)
    if name is None:
        reason = f"`{node.type} {excerpt(written)}` is declared in a scope that has no name"
        lose(reason, "no-card", node, context)
    steps = _take_shape(matcher.shape(node), context, body)
    return steps + within(body, node.child_by_field_name("body"))


def class_making_call(
    reader: Reader, matcher: Matcher, name: str | None, node: Node, context: Context
) -> list[Step]:
    body = reader.open(matcher.form, name, node, context)
    body.site.value = excerpt(node)
    return _take_call(matcher, node, context, body)


def _take_call(matcher: Matcher, node: Node, outside: Context, body: Context) -> list[Step]:
    call = as_call(node)
    body.site.maker, body.site.callee = matcher.form, constant_path(call.receiver)
    steps = _take_shape(matcher.shape(node), outside, body)
    return steps + within(body.but(section=Section()), *parts(call.block))


def _take_shape(shape: Shape, outside: Context, body: Context) -> list[Step]:
    site = body.site
    names, others = literals(shape.fields)
    site.fields = tuple(names)
    for other in others:
        lose(f"the fields `{excerpt(other)}` cannot be read", "members", other, body)
    if shape.base is None:
        return within(outside, *others)
    base = unwrapped(shape.base)
    if matcher := call_matcher(base):
        site.value = excerpt(base)
        return _take_call(matcher, base, outside, body)
    site.base = "self" if base.type == "self" and outside.in_body else constant_path(base)
    if site.base is None:
        site.unknown_base = excerpt(base)
        return within(outside, base)
    return []


def constant(reader: Reader, name: str, node: Node, value: Node, context: Context) -> list[Step]:
    """`name = value`. In `A = B = Class.new`, Ruby names the class B, and A is its alias."""
    doc = reader.comment(node)
    names = [name]
    value = unwrapped(value)
    while value.type == "assignment" and (right := value.child_by_field_name("right")):
        names += filter(None, [constant_path(value.child_by_field_name("left"))])
        value = unwrapped(right)
    *aliases, name = names
    if matcher := call_matcher(value):
        reachable = None if context.singleton else name
        steps = class_making_call(reader, matcher, reachable, value, context)
    else:
        site = reader.open(CONSTANT, name, value, context).site
        site.value, site.target = excerpt(value), constant_path(value)
        steps = within(context, value)
    _document(reader.sites[-1], node, doc)
    for alias in aliases:
        site = reader.open(CONSTANT, alias, value, context).site
        site.value = site.target = name
        site.position = value.end_byte
    return steps


def _document(site: Site, assignment: Node, doc: str) -> None:
    site.line = assignment.start_point[0] + 1
    site.doc = doc


def body_of(reader: Reader, receiver: Node | None, node: Node, context: Context) -> Context:
    """The context for what `def receiver.name`, `class << receiver` and the like declare."""
    path = constant_path(receiver)
    if context.in_body and (receiver is None or receiver.type == "self"):
        return context
    if context.in_body and path:
        if path == context.site.name and not context.singleton:
            return context
        return reader.open(REOPENING, path, node, context)
    return reader.open(OBJECT, None, node, context).but(method=context.method)


def singleton_class(reader: Reader, node: Node, context: Context) -> list[Step]:
    receiver = node.child_by_field_name("value")
    body = body_of(reader, receiver, node, context).but(singleton=True, section=Section())
    return within(body, node.child_by_field_name("body"))
