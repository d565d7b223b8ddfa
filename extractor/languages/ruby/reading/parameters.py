"""Parameters, and the other places that bind local variables."""

from collections.abc import Iterator

from tree_sitter import Node

from extractor.languages.ruby.ledger import ANY_ARGUMENTS
from extractor.languages.ruby.syntax import flattened, parts, text
from extractor.model.signatures import Parameter, ParameterKind

_KINDS: dict[str, ParameterKind] = {
    "identifier": "positional-only",
    "optional_parameter": "positional-only",
    "destructured_parameter": "positional-only",
    "splat_parameter": "var-positional",
    "keyword_parameter": "keyword-only",
    "hash_splat_parameter": "var-keyword",
}


def parameters_of(node: Node | None) -> tuple[Parameter, ...]:
    """A block parameter is left out: any method may be given a block."""
    found: list[Parameter] = []
    for part in parts(node):
        if part.type == "forward_parameter":
            found += ANY_ARGUMENTS
        elif kind := _KINDS.get(part.type):
            name, default = part.child_by_field_name("name"), part.child_by_field_name("value")
            found.append(Parameter(flattened(name or part), kind, flattened(default) or None))
    return tuple(found)


def bound_names(node: Node | None) -> Iterator[str]:
    """The variables of a list of parameters or targets, or of a pattern."""
    pending = [node] if node else []
    while pending:
        each = pending.pop()
        if each.type in ("identifier", "hash_key_symbol"):
            yield text(each)
        elif each.type.endswith("_parameter") and (name := each.child_by_field_name("name")):
            yield text(name)
        elif each.type not in ("call", "element_reference"):
            pending += each.named_children
