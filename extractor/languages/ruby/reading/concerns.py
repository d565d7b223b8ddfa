"""ActiveSupport's concerns: `included do`, `class_methods do`, `ClassMethods` and `concerning`.

What `included do` defines is entered as the concern's own, where its includers then find it.
"""

from tree_sitter import Node

from extractor.languages.ruby.ledger import CONCERN, Mixing, Site
from extractor.languages.ruby.reading.context import Context, Reader, Section, Step, within
from extractor.languages.ruby.reading.declarations import STATEMENTS
from extractor.languages.ruby.syntax import Call, as_call, line_of, literal, parts

_CLASS_METHODS = "ClassMethods"
_DEFINERS = ("attr_reader", "attr_writer", "attr_accessor", "alias_method", "define_method")
_SECTIONS = ("private", "protected", "public")


def hook_block(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    """`included do`, whose block runs in the class that includes the concern."""
    if found.receiver is not None or found.block is None or not context.in_body:
        return None
    hooked, own = context.but(hook=found.name, method=found.name), context.but(section=Section())
    steps: list[Step] = []
    for node in parts(found.block.child_by_field_name("body")):
        if node.type == "singleton_class":
            steps += within(_module(reader, _CLASS_METHODS, node, context), *parts(node)[1:])
        elif node.type == "singleton_method":
            inside = _module(reader, _CLASS_METHODS, node, context)
            steps += within(inside.but(on_includer=True), node)
        else:
            steps += within(own if _defines(node) else hooked, node)
    return steps


def _defines(node: Node) -> bool:
    is_call = node.type in ("call", "identifier")
    return node.type in ("method", "alias") or (
        is_call and as_call(node).name in (*_DEFINERS, *_SECTIONS)
    )


def class_methods(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    if found.receiver is not None or found.block is None or not context.in_body:
        return None
    if not context.site.is_concern:
        return None
    return within(_module(reader, _CLASS_METHODS, found.node, context), *parts(found.block))


def concerning(reader: Reader, found: Call, context: Context) -> list[Step] | None:
    """It declares a concern within the class, and includes it."""
    name = literal(found.arguments[0]) if found.arguments else None
    if found.receiver is not None or found.block is None or not (context.in_body and name):
        return None
    node, inside = found.node, _module(reader, name, found.node, context)
    inside.site.mixins.append(Mixing("extend", CONCERN, line_of(node), node.start_byte + 1))
    context.site.mixins.append(Mixing("include", name, line_of(node), node.end_byte))
    return within(inside, *parts(found.block))


def _module(reader: Reader, name: str, node: Node, context: Context) -> Context:
    return reader.open(STATEMENTS["module"].form, name, node, context)


def extend_with_class_methods(sites: list[Site]) -> None:
    """A concern's `ClassMethods` extends whatever includes it."""
    inner = {site.parent: site for site in sites if site.name == _CLASS_METHODS}
    for index, site in inner.items():
        if sites[index].is_concern:
            sites[index].mixins += [
                Mixing("extend", _CLASS_METHODS, site.line, site.position, hook)
                for hook in ("included", "prepended")
            ]
