"""Methods in every spelling, and the statements that change their visibility."""

from tree_sitter import Node

from extractor.languages.ruby.ledger import ANY_ARGUMENTS, FILE, Alias, Definition, Exposure
from extractor.languages.ruby.prose import summary
from extractor.languages.ruby.reading.context import (
    Context,
    Mode,
    Reader,
    Section,
    Step,
    lose,
    within,
)
from extractor.languages.ruby.reading.declarations import body_of
from extractor.languages.ruby.reading.parameters import parameters_of
from extractor.languages.ruby.reading.statements import note_constant_method
from extractor.languages.ruby.syntax import (
    Call,
    as_call,
    constant_path,
    excerpt,
    flattened,
    line_of,
    literal,
    literals,
    parts,
    text,
)
from extractor.model.cards import Method, Modifier, Visibility
from extractor.model.signatures import Parameter

_ALWAYS_PRIVATE = (
    "initialize",
    "initialize_clone",
    "initialize_copy",
    "initialize_dup",
    "respond_to_missing?",
)
_HOOKS = {
    **{hook: hook for hook in ("included", "prepended", "extended", "inherited")},
    "append_features": "included",
    "prepend_features": "prepended",
    "extend_object": "extended",
}
_MODES: dict[str, Mode] = {
    "public": "public",
    "protected": "protected",
    "private": "private",
    "module_function": "module_function",
    "public_class_method": "public",
    "private_class_method": "private",
}
_ATTRIBUTE_SUFFIXES = {
    "attr": ("",),
    "attr_reader": ("",),
    "attr_writer": ("=",),
    "attr_accessor": ("", "="),
}
_DEFINERS = ("define_method", "define_singleton_method", "alias_method", *_ATTRIBUTE_SUFFIXES)


def definition(reader: Reader, node: Node, context: Context) -> list[Step]:
    """`def name` and `def receiver.name`."""
    field = node.child_by_field_name
    name, parameters, body = text(field("name")), field("parameters"), field("body")
    if (receiver := field("object")) is not None and not context.on_includer:
        context = body_of(reader, receiver, node, context).but(singleton=True, section=Section())
    inside = context.but(method=name, forced=None, hook=None, variables=set(), in_closure=False)
    if context.in_body:
        sorts: tuple[Modifier, ...] = ("abstract",) if _only_refuses(body) else ()
        doc = summary(reader.comment(node))
        _define(name, _signature(parameters), doc, node, context, sorts, parameters_of(parameters))
        if context.singleton and name.startswith("table_name"):
            note_constant_method(name, body, context)
        if context.singleton and name in _HOOKS and (first := parts(parameters)[:1]):
            inside = inside.but(hook=_HOOKS[name], hook_receiver=text(first[0]))
    elif context.method is None:
        _lose_block_member(name, node, context)
    return within(inside, parameters, body)


def _signature(parameters: Node | None) -> str:
    return f"({', '.join(map(flattened, parts(parameters)))})"


def _only_refuses(body: Node | None) -> bool:
    """Ruby's way to mark a method that subclasses must define."""
    statements = parts(body) if body is None or body.type == "body_statement" else [body]
    if len(statements) != 1 or statements[0].type != "call":
        return False
    call = as_call(statements[0])
    if call.name not in ("raise", "fail") or not call.arguments:
        return False
    error = call.arguments[0]
    path = constant_path(as_call(error).receiver if error.type == "call" else error)
    return path in ("NotImplementedError", "::NotImplementedError")


def _define(
    name: str,
    signature: str,
    doc: str,
    node: Node,
    context: Context,
    sorts: tuple[Modifier, ...] = (),
    parameters: tuple[Parameter, ...] = ANY_ARGUMENTS,
) -> None:
    mode = context.forced or context.section.mode
    if name in _ALWAYS_PRIVATE and not context.singleton and not context.forced:
        mode = "private"
    visibility: Visibility = "private" if mode == "module_function" else mode
    method = Method(
        name,
        visibility,
        signature,
        sorts,
        doc,
        line_of(node),
        parameters=parameters,
        not_implemented="abstract" in sorts,
    )
    fallback = (
        bool(context.guard and context.guard.fallback) and context.guard != context.site.guard
    )
    is_guarded = context.guard != context.site.guard and not fallback
    guard = context.guard.text if context.guard and is_guarded else ""
    context.site.members.append(Definition(method, context.singleton, fallback, guard))
    if mode == "module_function":
        context.site.members.append(Exposure(name, False, mode))


def _lose_block_member(what: str, node: Node, context: Context) -> None:
    if context.site.form != FILE:
        lose(f"`{what}` is defined in a block, so its owner is unknown", "members", node, context)


def _lose_names(call: Call, context: Context) -> None:
    lose(f"the names in `{excerpt(call.node)}` cannot be read", "members", call.node, context)


def _names(call: Call, arguments: list[Node], context: Context) -> list[str]:
    names, others = literals(arguments)
    if any(other.type not in ("true", "false") for other in others):
        _lose_names(call, context)
    return names


def _method_name(node: Node | None) -> str:
    return (literal(node) if node else None) or text(node)


def alias(reader: Reader, node: Node, context: Context) -> list[Step]:
    name, original = (_method_name(node.child_by_field_name(key)) for key in ("name", "alias"))
    if context.in_body and not name.startswith("$"):
        _alias(name, original, node, context)
    return []


def _alias(name: str, original: str, node: Node, context: Context) -> None:
    context.site.members.append(Alias(name, context.singleton, original, line_of(node)))
    if context.forced:
        context.site.members.append(Exposure(name, context.singleton, context.forced))


def undef(reader: Reader, node: Node, context: Context) -> list[Step]:
    if context.in_body:
        for name in parts(node):
            context.site.members.append(Exposure(_method_name(name), context.singleton, "undefine"))
    return []


def member_call(reader: Reader, call: Call, context: Context) -> list[Step] | None:
    """Read a call on the class being defined. None if it says nothing of its members."""
    if context.in_body:
        if handler := _HANDLERS.get(call.name):
            return handler(reader, call, context)
        if not context.singleton:
            context.site.calls.setdefault(call.name, call.node.start_byte)
    elif context.method is None and call.name in _DEFINERS:
        _lose_block_member(excerpt(call.node), call.node, context)
    return None


def _visibility(reader: Reader, call: Call, context: Context) -> list[Step]:
    mode, on_class = _MODES[call.name], call.name.endswith("_class_method")
    if not call.arguments and not on_class:
        context.section.mode = mode
    names, others = literals(call.arguments)
    context.site.members += [Exposure(name, context.singleton or on_class, mode) for name in names]
    if any(other.type not in ("method", "singleton_method", "call") for other in others):
        _lose_names(call, context)
    return within(context.but(forced=mode), *others)


def _constant_visibility(reader: Reader, call: Call, context: Context) -> list[Step]:
    visibility: Visibility = "private" if call.name == "private_constant" else "public"
    for name in _names(call, call.arguments, context):
        context.site.constant_visibility[name] = visibility
    return []


def _attribute(reader: Reader, call: Call, context: Context) -> list[Step]:
    doc = summary(reader.comment(call.node))
    writable = call.name == "attr" and any(argument.type == "true" for argument in call.arguments)
    for name in _names(call, call.arguments, context):
        for suffix in _ATTRIBUTE_SUFFIXES["attr_accessor" if writable else call.name]:
            signature = "(value)" if suffix else ""
            takes = (Parameter("value", "positional-only"),) if suffix else ()
            _define(name + suffix, signature, doc, call.node, context, ("property",), takes)
    return []


def _define_method(reader: Reader, call: Call, context: Context) -> list[Step]:
    if call.name == "define_singleton_method":
        context = context.but(singleton=True, section=Section())
    names = _names(call, call.arguments[:1], context)
    written = call.block.child_by_field_name("parameters") if call.block else None
    signature = _signature(written) if call.block else ""
    takes = parameters_of(written) if call.block else ANY_ARGUMENTS
    for name in names:
        _define(name, signature, summary(reader.comment(call.node)), call.node, context, (), takes)
    inside = context.but(method=names[0] if names else "", forced=None)
    return within(inside, *call.arguments[1:], call.block)


def _alias_method(reader: Reader, call: Call, context: Context) -> list[Step]:
    if len(names := _names(call, call.arguments, context)) == 2:
        _alias(names[0], names[1], call.node, context)
    return []


def _removal(reader: Reader, call: Call, context: Context) -> list[Step]:
    names = _names(call, call.arguments, context)
    context.site.members += [Exposure(name, context.singleton, "remove") for name in names]
    return []


def _undefinition(reader: Reader, call: Call, context: Context) -> list[Step]:
    names = _names(call, call.arguments, context)
    context.site.members += [Exposure(name, context.singleton, "undefine") for name in names]
    return []


def _delegation(reader: Reader, call: Call, context: Context) -> list[Step]:
    """Forwardable's methods, which are public in any section."""
    names = _names(call, call.arguments[1:], context)
    for name in names if call.name.endswith("s") else names[-1:]:
        _define(name, "(...)", "", call.node, context.but(section=Section()))
    return []


_HANDLERS = {
    **dict.fromkeys(_MODES, _visibility),
    **dict.fromkeys(_ATTRIBUTE_SUFFIXES, _attribute),
    **dict.fromkeys(("private_constant", "public_constant"), _constant_visibility),
    **dict.fromkeys(("define_method", "define_singleton_method"), _define_method),
    "remove_method": _removal,
    "undef_method": _undefinition,
    **dict.fromkeys(("def_delegator", "def_delegators"), _delegation),
    "alias_method": _alias_method,
}
