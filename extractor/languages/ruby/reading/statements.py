"""The calls in a class body or at the top of a file, as value trees for frameworks.

A symbol becomes a string, and a constant a `Name` as it is written.
"""

from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from extractor.languages.ruby import syntax
from extractor.languages.ruby.reading.context import Context
from extractor.languages.ruby.syntax import as_call, constant_path, excerpt, line_of, parts, text
from extractor.model.declarations import Call, Dynamic, Items, Member, Name, Pairs, Sum, Value

MAX_DEPTH = 100
MAX_UNROLLED = 500
_WORDS: dict[str, Value] = {"true": True, "false": False, "nil": None}
_HOLD_STATEMENTS = frozenset(
    [
        "body_statement",
        "block_body",
        "then",
        "else",
        "begin",
        "case",
        "when",
        "parenthesized_statements",
    ]
)
_CONDITIONALS = frozenset(["if", "unless", "elsif", "if_modifier", "unless_modifier"])


def note_statement(found: syntax.Call, context: Context) -> None:
    """Within `class << self`, it stands in the block of a call of `singleton_class`."""
    parent = found.node.parent
    if context.in_body and not (parent and parent.type in ("argument_list", "call", "pair")):
        calls = _unrolled(found, 0)
        if context.singleton:
            calls = [Call(Name("singleton_class"), line=line_of(found.node), block=tuple(calls))]
        context.site.statements += calls


def note_constant_method(name: str, body: Node | None, context: Context) -> None:
    """`def self.table_name_prefix = "shop_"` says what `self.table_name_prefix = "shop_"` does."""
    statements = parts(body) if body and body.type == "body_statement" else [body] if body else []
    if len(statements) == 1 and (value := syntax.literal(statements[0])):
        context.site.statements.append(
            Call(Name(f"{name}="), (value,), line=line_of(statements[0]))
        )


def _unrolled(found: syntax.Call, depth: int) -> list[Call]:
    """`%w[a b].each do |name|` gives the calls of its block once for each word."""
    call = _call(found, depth)
    names = parts(found.block.child_by_field_name("parameters")) if found.block else []
    words = call.receiver.items if isinstance(call.receiver, Items) else ()
    is_plain = call.word == "each" and len(names) == 1 and all(type(w) is str for w in words)
    if not (is_plain and 0 < len(words) * _size(call.block) <= MAX_UNROLLED):
        return [call]
    return [_filled(each, text(names[0]), str(word)) for word in words for each in call.block]


def _size(calls: tuple[Call, ...]) -> int:
    return sum([1 + _size(call.block) for call in calls])


def _filled(call: Call, variable: str, word: str) -> Call:
    def fill(value: Value) -> Value:
        if isinstance(value, Sum):
            pieces = [fill(each) for each in value.parts]
            is_text = all(isinstance(each, str) for each in pieces)
            return "".join(map(str, pieces)) if is_text else Sum(tuple(pieces))
        return word if isinstance(value, Dynamic) and value.text == variable else value

    return replace(
        call,
        arguments=tuple(map(fill, call.arguments)),
        keywords={k.replace(f"${{{variable}}}", word): fill(v) for k, v in call.keywords.items()},
        block=tuple([_filled(each, variable, word) for each in call.block]),
    )


def _call(found: syntax.Call, depth: int) -> Call:
    is_own = found.receiver is None or found.receiver.type == "self"
    callee = Name(found.name) if is_own else Member(_value(found.receiver, depth), found.name)
    arguments, keywords = [], {}
    for node in found.arguments:
        if node.type == "pair":
            key, value = _pair(node, depth)
            keywords[key] = value
        elif node.type == "hash_splat_argument":
            keywords["**"] = Dynamic(excerpt(node))
        elif node.type != "block_argument":
            arguments.append(_value(node, depth))
    block = tuple(_block(found.block, depth + 1))
    return Call(callee, tuple(arguments), keywords, "", line_of(found.node), block)


def _block(node: Node | None, depth: int) -> Iterator[Call]:
    if node and depth > MAX_DEPTH:
        yield Call(Dynamic("..."), line=line_of(node))
        return
    condition = node.child_by_field_name("condition") if node else None
    for part in parts(node):
        if part == condition:
            continue
        if part.type in ("call", "identifier"):
            yield from _unrolled(as_call(part), depth)
        elif part.type in _HOLD_STATEMENTS or part.type in _CONDITIONALS:
            yield from _block(part, depth + 1)
        elif part.type == "assignment" and (left := part.child_by_field_name("left")):
            right = part.child_by_field_name("right")
            if left.type == "call" and right:
                setter = as_call(left)
                yield _call(setter._replace(name=f"{setter.name}=", arguments=[right]), depth)


def _pair(node: Node, depth: int) -> tuple[str, Value]:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    name = text(key) if key and key.type == "hash_key_symbol" else _value(key, depth)
    pieces = name.parts if isinstance(name, Sum) else (name,)
    written = (p if isinstance(p, str) else f"${{{getattr(p, 'text', '...')}}}" for p in pieces)
    return "".join(written), _value(value, depth)


def _value(node: Node | None, depth: int) -> Value:
    if node is None or depth > MAX_DEPTH:
        return Dynamic("...")
    node, depth = syntax.unwrapped(node), depth + 1
    if (literal := syntax.literal(node)) is not None:
        return literal
    if path := constant_path(node):
        return Name(path)
    match node.type:
        case "true" | "false" | "nil":
            return _WORDS[node.type]
        case "string" | "delimited_symbol":
            pieces = [
                Dynamic(excerpt(each)[2:-1]) if each.type == "interpolation" else text(each)
                for each in parts(node)
            ]
            return Sum(tuple(pieces)) if pieces else ""
        case "array" | "symbol_array" | "string_array":
            return Items(tuple([_value(each, depth) for each in parts(node)]))
        case "hash":
            return Pairs(tuple([_pair(each, depth) for each in parts(node) if each.type == "pair"]))
        case "call":
            return _call(as_call(node)._replace(block=None), depth)
        case "lambda":
            return Dynamic("lambda")
    return Dynamic(excerpt(node))
