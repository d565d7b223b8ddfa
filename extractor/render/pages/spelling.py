"""Names, types and values as a new Python file must write them, and the imports for that."""

import re
from collections.abc import Collection, Sequence

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.model.cards import Attribute, Field
from extractor.model.definitions import Constant
from extractor.model.signatures import Parameter
from extractor.model.tree import Module
from extractor.model.types import Type

WIDTH = 92
INDENT = "    "
STARS = {"var-positional": "*", "var-keyword": "**"}

_STRING = r"""\w*(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_STRING_OR_NAME = re.compile(rf"{_STRING}|(?<![\w.])([^\W\d]\w*)(?![\w=])")
_PLAIN_LITERAL = re.compile(r"""b?["'\d-].*|True|False|None""")
_BUILT_IN = re.compile("True|False|None|bool|dict|float|(frozen)?set|int|list|object|str|tuple")
_PLACEHOLDERS = {
    "None": "None",
    "bool": "False",
    "int": "1",
    "float": "1.0",
    "str": '"my-plugin"',
    "bytes": 'b""',
    "list": "[]",
    "dict": "{}",
}
_TEXTS = {"version": '"0.1.0"', "package": "__name__", "module": "__name__"}


class Spelling:
    def __init__(self, graph: Graph, plugins: Collection[str]) -> None:
        """Nothing is imported from the units `plugins`."""
        self._graph, self._plugins = graph, plugins
        self._words: dict[tuple[str, str], str] = {}
        """What the file calls each name of each module. A module itself is a name of ""."""
        self._at_run_time: set[tuple[str, str]] = set()
        self._constants: dict[str, str] = {}

    def head(self) -> list[str]:
        """What only annotations need is not loaded, so it need not be installed."""
        if for_types := self._words.keys() - self._at_run_time:
            self._import("typing", "TYPE_CHECKING")
        guarded = [INDENT + line for line in self._imports(for_types)]
        parts = (
            ["from __future__ import annotations"],
            self._imports(self._at_run_time),
            ["if TYPE_CHECKING:", *guarded] if guarded else [],
            [f"{name} = {value}" for name, value in self._constants.items()],
        )
        return [line for part in parts if part for line in (*part, "")]

    def distributions(self) -> list[str]:
        """Those that the file loads, as far as they are units or are pinned."""
        graph, found = self._graph, set()
        for loaded in {module or name for module, name in self._at_run_time}:
            if module := graph.module_named(loaded, ""):
                found.add(graph.units[module.unit].distribution or "")
            else:
                found |= {
                    each.name
                    for each in graph.model.distributions
                    if any(f"{loaded}.".startswith(f"{name}.") for name in each.modules)
                }
        return sorted(found - {""})

    def name(self, any_id: str, *, is_run: bool = True) -> str:
        """By its public path, if it has one."""
        if found := self._graph.definition(any_id):
            return self._defined(found, is_run)
        known = self._graph.outside.get(any_id)
        paths = (known.public_names if known else ()) or (any_id,)
        owner, _, word = min(paths, key=len).rpartition(".")
        if owner in ("", "builtins"):
            return word
        if self._graph.definition(owner) or owner.rpartition(".")[2][:1].isupper():
            return f"{self.name(owner, is_run=is_run)}.{word}"
        return self._import(owner, word, is_run)

    def annotation(self, kind: Type) -> str:
        inner = [self.annotation(each) for each in kind.arguments]
        if kind.kind == "union":
            return " | ".join(dict.fromkeys(inner))
        if kind.kind == "list":
            return f"[{', '.join(inner)}]"
        if kind.name == "...":
            return "..."
        if kind.kind == "literal" and _PLAIN_LITERAL.fullmatch(kind.name):
            return f"{self._import('typing', 'Literal', False)}[{kind.name}]"
        card = self._graph.cards_by_name.get(kind.name)
        is_named = kind.kind == "named" and kind.name.replace(".", "_").isidentifier()
        if not is_named or (card and card.unit in self._plugins):
            return self._import("typing", "Any", False)
        name = self.name(card.id if card else kind.name, is_run=False)
        return f"{name}[{', '.join(inner)}]" if inner else name

    def parameters(self, parameters: Sequence[Parameter], module: Module | None) -> list[str]:
        """`module` is where their defaults are written."""
        return written_parameters(
            [
                Parameter(
                    each.name,
                    each.kind,
                    each.default and (self.value(each.default, module) or "..."),
                    self.annotation(each.type_value) if each.type_value else None,
                )
                for each in parameters
            ]
        )

    def value(self, text: str, module: Module | None) -> str:
        """An expression of that module. Empty if another file cannot write it."""
        found = {each[1] for each in _STRING_OR_NAME.finditer(text) if each[1]}
        names = [name for name in sorted(found) if not _BUILT_IN.fullmatch(name)]
        words = {name: self._word_of(name, module) if module else "" for name in names}
        if "…" in text or not all(words.values()):
            return ""
        return _STRING_OR_NAME.sub(lambda each: words.get(each[1], each[0]), text)

    def placeholder(self, taker: Parameter | Field | Attribute | Constant, depth: int = 2) -> str:
        """A value of its type, so that the file loads. `...` if none is at hand."""
        for option in reversed(taker.type_value.options if taker.type_value else ()):
            if option.name == "str" and taker.name in _TEXTS:
                return _TEXTS[taker.name]
            if option.name in _PLACEHOLDERS:
                return _PLACEHOLDERS[option.name]
            card = self._graph.cards_by_name.get(option.name)
            if card and card.kind == "enum" and card.fields:
                return f"{self.name(card.id)}.{card.fields[0].name}"
            if card and card.value and card.constructor is not None and depth:
                return self.call(self.name(card.id), card.constructor, depth - 1)
        return "..."

    def call(self, callee: str, parameters: Sequence[Parameter], depth: int = 1) -> str:
        """With a placeholder for each argument that it needs."""
        values = {p: self.placeholder(p, depth) for p in parameters if is_needed(p)}
        return f"{callee}({', '.join(arguments(values, by_name=True))})"

    def _word_of(self, name: str, module: Module) -> str:
        graph = self._graph
        defined = graph.definition(graph.id_in(module, name))
        if defined and defined.unit not in self._plugins:
            return self._defined(defined, True)
        if isinstance(defined, Constant) and name not in self._constants:
            self._constants[name] = "..."  # Its value may name it again.
            value = self.value(defined.value or "…", graph.modules[defined.path])
            del self._constants[name]
            self._constants |= {name: value} if value else {}
        if defined:
            return name * (name in self._constants)
        for each in module.imports:
            if graph.unit_of.get(each.path or "") not in self._plugins:
                if name in each.names:
                    return self._import(each.name, name)
                if not each.names and each.name.partition(".")[0] == name:
                    return self._import("", each.name).partition(".")[0]
        is_hosts = name in module.names and module.unit not in self._plugins
        return self._import(module.name, name) if is_hosts else ""

    def _defined(self, found: Defined, is_run: bool) -> str:
        module, *words = found.public_name.rsplit(".", 1)
        while "." in module and module not in self._graph.modules_by_name:
            module, outer = module.rsplit(".", 1)
            words.insert(0, outer)
        return ".".join([self._import(module, words[0], is_run), *words[1:]])

    def _import(self, module: str, name: str, is_run: bool = True) -> str:
        if (module, name) not in self._words:
            is_taken = module and name in self._words.values()
            self._words[module, name] = f"{module.replace('.', '_')}_{name}" if is_taken else name
        if is_run:
            self._at_run_time.add((module, name))
        return self._words[module, name]

    def _imports(self, wanted: set[tuple[str, str]]) -> list[str]:
        names = grouped(
            (module, name if (word := self._words[module, name]) == name else f"{name} as {word}")
            for module, name in sorted(wanted)
        )
        lines = [f"import {name}" for name in names.pop("", ())]
        for module, each in names.items():
            line = f"from {module} import {', '.join(each)}"
            lines += [line] if len(line) <= WIDTH else bracketed(f"from {module} import ", each)
        return lines


def is_needed(parameter: Parameter) -> bool:
    return parameter.default is None and parameter.kind not in STARS


def written_parameters(parameters: Sequence[Parameter]) -> list[str]:
    written, last = [], ""
    for each in parameters:
        if last == "positional-only" != each.kind:
            written.append("/")
        if each.kind == "keyword-only" and last not in ("keyword-only", "var-positional"):
            written.append("*")
        text = STARS.get(each.kind, "") + each.name + f": {each.type}" * bool(each.type)
        written.append(text + f"{' = ' if each.type else '='}{each.default}" * bool(each.default))
        last = each.kind
    return [*written, *["/"] * (last == "positional-only")]


def arguments(values: dict[Parameter, str], *, by_name: bool = False) -> list[str]:
    by_name &= not any(each.kind == "var-positional" for each in values)
    named = ("keyword-only", *["positional-or-keyword"] * by_name)
    return [
        f"{each.name}={value}" if each.kind in named else STARS.get(each.kind, "") + value
        for each, value in values.items()
    ]


def bracketed(start: str, items: list[str], end: str = "") -> list[str]:
    line = f"{start}({', '.join(items)}){end}"
    if len(line) <= WIDTH or not items:
        return [line]
    return [f"{start}(", *(f"{INDENT}{each}," for each in items), f"){end}"]
