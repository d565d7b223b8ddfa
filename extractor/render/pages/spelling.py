"""Names, types and defaults as a new Python file must write them, and the imports for that."""

import re
from keyword import iskeyword

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.model.signatures import Parameter
from extractor.model.tree import Module
from extractor.model.types import Type

_STRING_OR_NAME = re.compile(
    r"""\w*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<![\w.])([^\W\d]\w*)(?![\w=])"""
)
_PLAIN_LITERAL = re.compile(r"""b?["'\d-].*|True|False|None""")
_BUILT_IN = {
    "True",
    "False",
    "None",
    "bool",
    "dict",
    "float",
    "frozenset",
    "int",
    "list",
    "object",
    "set",
    "str",
    "tuple",
}
STARS = {"var-positional": "*", "var-keyword": "**"}


class Spelling:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._words: dict[tuple[str, str], str] = {}
        """What the file calls each name of each module."""
        self._at_run_time: set[tuple[str, str]] = set()

    def imports(self) -> list[str]:
        """What only annotations need is not loaded, so it need not be installed."""
        for_types = self._words.keys() - self._at_run_time
        if for_types:
            self._import("typing", "TYPE_CHECKING", is_run=True)
        lines = ["from __future__ import annotations", "", *self._lines(self._at_run_time)]
        guarded = [f"    {line}" for line in self._lines(for_types)]
        return [*lines, *["", "if TYPE_CHECKING:"] * bool(guarded), *guarded]

    def name(self, any_id: str, *, is_run: bool = True) -> str:
        """By its public path, if it has one."""
        if found := self._graph.definition(any_id):
            return self._defined(found, is_run)
        owner, _, word = any_id.rpartition(".")
        if self._graph.definition(owner):
            return f"{self.name(owner, is_run=is_run)}.{word}"
        if owner in ("", "builtins"):
            return word
        if owner.rpartition(".")[2][:1].isupper():
            return f"{self.name(owner, is_run=is_run)}.{word}"
        known = self._graph.outside.get(any_id)
        module, _, word = min(
            known.public_names or [any_id] if known else [any_id], key=len
        ).rpartition(".")
        return self._import(module, word, is_run=is_run)

    def annotation(self, kind: Type) -> str:
        inner = [self.annotation(each) for each in kind.arguments]
        if kind.kind == "union":
            return (
                " | ".join(dict.fromkeys(inner)).replace("] | Literal[", ", ")
                if all(each.kind == "literal" for each in kind.arguments)
                else " | ".join(dict.fromkeys(inner))
            )
        if kind.kind == "list":
            return f"[{', '.join(inner)}]"
        if kind.name == "...":
            return "..."
        if kind.kind == "literal" and _PLAIN_LITERAL.fullmatch(kind.name):
            return f"{self._import('typing', 'Literal', is_run=False)}[{kind.name}]"
        if kind.kind != "named" or not kind.name.replace(".", "_").isidentifier():
            return self._import("typing", "Any", is_run=False)
        card = self._graph.cards_by_name.get(kind.name)
        name = self.name(card.id if card else kind.name, is_run=False)
        return f"{name}[{', '.join(inner)}]" if inner else name

    def parameters(self, parameters: list[Parameter], module: Module | None) -> list[str]:
        """`module` is where their defaults are written."""
        written, last = [], ""
        for each in parameters:
            if last == "positional-only" != each.kind:
                written.append("/")
            if each.kind == "keyword-only" and last not in ("keyword-only", "var-positional"):
                written.append("*")
            text = STARS.get(each.kind, "") + each.name
            if each.type_value:
                text += f": {self.annotation(each.type_value)}"
            if each.default:
                text += (" = " if each.type_value else "=") + self._value(each.default, module)
            written.append(text)
            last = each.kind
        return [*written, *["/"] * (last == "positional-only")]

    def _value(self, text: str, module: Module | None) -> str:
        """`...` stands for one that cannot be written in another file."""
        names = {found[2] for found in _STRING_OR_NAME.finditer(text) if found[2]} - _BUILT_IN
        if "…" in text or (names and not (module and names.issubset(module.names))):
            return "..."

        def imported(found: re.Match[str]) -> str:
            if not module or found[2] not in names:
                return found[0]
            if defined := self._graph.definition(self._graph.id_in(module, found[2])):
                return self._defined(defined, True)
            sources = (each.name for each in module.imports if found[2] in each.names)
            return self._import(next(sources, module.name), found[2], is_run=True)

        return _STRING_OR_NAME.sub(imported, text)

    def _defined(self, found: Defined, is_run: bool) -> str:
        module, *words = found.public_name.rsplit(".", 1)
        while "." in module and module not in self._graph.modules_by_name:
            module, outer = module.rsplit(".", 1)
            words.insert(0, outer)
        return ".".join([self._import(module, words[0], is_run=is_run), *words[1:]])

    def _import(self, module: str, name: str, *, is_run: bool) -> str:
        if (module, name) not in self._words:
            is_taken = name in self._words.values() or iskeyword(name)
            self._words[module, name] = f"{module.replace('.', '_')}_{name}" if is_taken else name
        if is_run:
            self._at_run_time.add((module, name))
        return self._words[module, name]

    def _lines(self, wanted: set[tuple[str, str]]) -> list[str]:
        names = grouped(
            (module, name if (word := self._words[module, name]) == name else f"{name} as {word}")
            for module, name in sorted(wanted)
        )
        return [f"from {module} import {', '.join(each)}" for module, each in names.items()]
