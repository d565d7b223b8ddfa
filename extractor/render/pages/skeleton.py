"""A plugin to copy, in Python: its project file and its one module."""

import json
from collections.abc import Iterator, Sequence
from textwrap import wrap

from extractor.graph.extending.discovery import Registrar, mentions
from extractor.graph.extending.duties import is_left_open
from extractor.graph.extending.family import Declared
from extractor.graph.extending.habits import Habit
from extractor.graph.extending.recipes import Recipe
from extractor.graph.graph import Graph
from extractor.model.binding import without_receiver
from extractor.model.cards import Card, Method
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter
from extractor.model.tree import Module
from extractor.model.types import Type
from extractor.render.markdown import without_roles
from extractor.render.pages.spelling import STARS, Spelling
from extractor.render.terminal import one_line

MODULE = "my_plugin"
_WIDTH = 92
_INDENT = "    "
_DECORATORS = {"class": "@classmethod", "static": "@staticmethod", "property": "@property"}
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


def toml_string(text: str) -> str:
    return json.dumps(one_line(text), ensure_ascii=False).replace("`", "\\u0060")


def own_name(recipe: Recipe) -> str:
    """What the skeleton calls its class or function. Empty if the module is the plugin."""
    if recipe.point.kind == "base":
        return "My" + recipe.family.name.rpartition(".")[2].lstrip("_")
    form = recipe.family.form
    return "" if form is Module else "MyPlugin" if form is Card else "my_plugin"


def entry_line(recipe: Recipe) -> str:
    name = own_name(recipe)
    colon = ":" if any(":" in each.point.target for each in recipe.point.entries) else "."
    return f'my-plugin = "{MODULE}{colon * bool(name)}{name}"'


def project_file(recipe: Recipe) -> str:
    needed = ", ".join(map(toml_string, recipe.discovery.dependencies))
    lines = ["[project]", 'name = "my-plugin"', 'version = "0.1.0"', f"dependencies = [{needed}]"]
    for group in recipe.discovery.groups[:1]:
        lines += ["", f"[project.entry-points.{toml_string(group)}]", entry_line(recipe)]
    return "\n".join(lines)


def call_parameters(graph: Graph, callee_id: str) -> Sequence[Parameter]:
    """Those that a caller fills."""
    found = graph.definition(callee_id)
    if isinstance(found, Card):
        return found.constructor or ()
    member = graph.member_at(callee_id)
    method = member.member if member else found
    return _given(method) if isinstance(method, Method | Function) else ()


class Skeleton:
    def __init__(self, recipe: Recipe) -> None:
        self._graph = recipe.family.graph
        self._spelling = Spelling(self._graph)
        self._recipes = [recipe]
        for each in self._recipes:
            more = dict.fromkeys([*each.products.values(), *recipe.announcers])
            self._recipes += [other for other in more if other not in self._recipes]
        self._names: dict[Recipe, str] = {}
        for each in self._recipes:
            name = own_name(each)
            self._names[each] = name + "2" * [*map(own_name, self._names)].count(name)

    def source(self) -> str:
        blocks = [block for recipe in self._recipes for block in self._blocks(recipe)]
        blocks.insert(0, self._spelling.imports())
        return "\n\n\n".join("\n".join(block).strip() for block in blocks if block)

    def _blocks(self, recipe: Recipe) -> Iterator[list[str]]:
        name, registrars = self._names[recipe], recipe.discovery.registrars
        decorators = [f"@{self._registration(r, recipe)}" for r in registrars if r.is_decorator]
        members = [self._member(each, recipe) for each in recipe.to_write]
        if recipe.family.form is Card:
            bases = ", ".join(map(self._spelling.name, recipe.family.bases))
            body = [_INDENT * bool(line) + line for m in members for line in ("", *m)][1:]
            head = f"class {name}({bases}):" if bases else f"class {name}:"
            yield [*decorators, head, *(body or [f"{_INDENT}pass"])]
        elif name:
            yield [*decorators, *(members[0] if members else [f"{name} = ...  # TODO"])]
        else:
            yield from members
        calls = [self._registration(each, recipe) for each in registrars if not each.is_decorator]
        yield calls

    def _member(self, duty: Declared, recipe: Recipe) -> list[str]:
        part, name = duty.part, duty.name or self._names[recipe]
        if not isinstance(part, Method | Function):
            return [f"{name} = {self._placeholder(part.type_value)}  # TODO"]
        is_constructor = duty is recipe.duties.constructor
        given = recipe.duties.accepted if is_constructor else _given(part)
        receiver = part.parameters[: len(part.parameters) - len(_given(part))]
        receiver = tuple(Parameter(each.name, each.kind) for each in receiver)
        written = self._spelling.parameters([*receiver, *given], self._home(duty))
        returns = (
            f" -> {self._spelling.annotation(part.returns_value)}" if part.returns_value else ""
        )
        head = _bracketed(f"{'async ' * ('async' in part.sorts)}def {name}", written, f"{returns}:")
        notes = [] if is_constructor else _comment(without_roles(part.summary))
        body = [*notes, *self._body(duty, part, recipe)]
        decorators = [_DECORATORS[each] for each in part.sorts if each in _DECORATORS]
        return [*decorators, *head, *(_INDENT + line for line in body)]

    def _body(self, duty: Declared, part: Method | Function, recipe: Recipe) -> list[str]:
        own = [each for each in recipe.habits if duty.name in each.within]
        calls_up = [each for each in own if each.target == duty.id]
        hints = [f"#   {self._usage(each)}" for each in own if each not in calls_up]
        hints = ["# Most plugins use these here:", *hints] if hints else []
        is_inherited = duty.name in recipe.family.inherited
        if duty is recipe.duties.constructor and is_inherited:
            accepted = recipe.duties.accepted
            needed = [each for each in _given(part) if each in accepted or _is_needed(each)]
            by_name = needed != list(_given(part)[: len(needed)])
            values = [e.name if e in accepted else self._placeholder(e.type_value) for e in needed]
            todo = ["# TODO: give your own values."] * (needed != accepted)
            arguments = _arguments(needed, values, by_name or bool(todo))
            return [*todo, *_bracketed("super().__init__", arguments), *hints]
        if made := recipe.products.get(duty.name):
            return [*hints, *self._construction(made, _given(part), recipe)]
        if (
            not is_inherited
            or is_left_open(part)
            or duty in recipe.duties.required
            or "static" in part.sorts
        ):
            return [
                *hints,
                "pass  # TODO"
                if duty is recipe.duties.constructor
                else "raise NotImplementedError  # TODO",
            ]
        start = f"{'await ' * ('async' in part.sorts)}super().{duty.name}"
        if "property" in part.sorts:
            return [*hints, f"return {start}  # TODO"]
        arguments = _arguments(_given(part), [each.name for each in _given(part)])
        if part.resolved_returns == "None":
            return [*_bracketed(start, arguments), *(hints or ["# TODO"])]
        return [*hints, *_bracketed(f"return {start}", arguments, "  # TODO")]

    def _construction(self, made: Recipe, at_hand: Sequence[Parameter], maker: Recipe) -> list[str]:
        """Each argument is the parameter of its name or type, or else the maker itself."""
        wanted, values, base = [], [], maker.family.base
        for each in made.duties.accepted:
            fitting = [p.name for p in at_hand if p.name == each.name]
            fitting += ["self"] * bool(base and mentions(each.type_value, base))
            if _is_needed(each):
                fitting += [p.name for p in at_hand if p.type_value == each.type_value]
                fitting.append(self._placeholder(each.type_value))
            if fitting and each.kind not in STARS:
                wanted.append(each)
                values.append(fitting[0])
        return _bracketed(f"return {self._names[made]}", _arguments(wanted, values, True))

    def _registration(self, registrar: Registrar, recipe: Recipe) -> str:
        word = registrar.callee.rpartition(".")[2]
        name = self._spelling.name
        callee = (
            f"{name(registrar.receiver)}.{word}" if registrar.receiver else name(registrar.callee)
        )
        parameters = call_parameters(self._graph, registrar.callee)
        if registrar.is_decorator:
            return self._call(callee, parameters) if registrar.is_called else callee
        own = self._names[recipe]
        own = self._call(own, recipe.duties.accepted) if registrar.is_called else own
        needed = [each for each in parameters if _is_needed(each)] or list(parameters[:1])
        lineage = [self._graph.cards[i] for i in recipe.family.lineage if i in self._graph.cards]
        typed = [p for p in needed if any(mentions(p.type_value, card) for card in lineage)]
        untyped = [p for p in needed if self._placeholder(p.type_value) == "..."]
        place = (typed or untyped or needed)[-1:]
        values = [own if each in place else self._placeholder(each.type_value) for each in needed]
        todo = "  # TODO: give your own values." * (len(needed) > 1)
        return f"{callee}({', '.join(_arguments(needed, values) or [own])}){todo}"

    def _usage(self, habit: Habit) -> str:
        word = habit.target.rpartition(".")[2]
        text = f"{habit.receiver}.{word}" if habit.receiver else self._spelling.name(habit.target)
        if habit.verb in ("read", "set"):
            return text + " = ..." * (habit.verb == "set")
        parameters = call_parameters(self._graph, habit.target)
        shown = [p for p in parameters if _is_needed(p) or p.name in habit.keywords]
        arguments = [
            p.name + "=..." * (p.kind == "keyword-only" or p.name in habit.keywords) for p in shown
        ]
        arguments += ["..."] * (
            not shown and (bool(parameters) or not self._graph.holder(habit.target))
        )
        found = self._graph.member_at(habit.target)
        sorts = getattr(
            found.member if found else self._graph.definition(habit.target), "sorts", ()
        )
        start = "raise " if habit.verb == "raise" else "await " * ("async" in sorts)
        return f"{start}{text}({', '.join(arguments)})"

    def _call(self, callee: str, parameters: Sequence[Parameter], depth: int = 2) -> str:
        needed = [each for each in parameters if _is_needed(each)]
        values = [self._placeholder(each.type_value, depth - 1) for each in needed]
        return f"{callee}({', '.join(_arguments(needed, values, True))})"

    def _placeholder(self, kind: Type | None, depth: int = 2) -> str:
        """A value of the type, so that the skeleton loads. `...` if none is at hand."""
        for option in reversed(kind.options if kind else ()):
            if option.name in _PLACEHOLDERS:
                return _PLACEHOLDERS[option.name]
            card = self._graph.cards_by_name.get(option.name)
            if card and card.kind == "enum" and card.fields:
                return f"{self._spelling.name(card.id)}.{card.fields[0].name}"
            if card and card.value and card.constructor is not None and depth:
                return self._call(self._spelling.name(card.id), card.constructor, depth)
        return "..."

    def _home(self, duty: Declared) -> Module | None:
        """Only the host's names can be imported."""
        return self._graph.modules[duty.owner.path] if duty.owner and duty.is_hosts else None


def _given(part: Method | Function) -> Sequence[Parameter]:
    is_bound = isinstance(part, Method) and "static" not in part.sorts
    return without_receiver(part.parameters) if is_bound else part.parameters


def _is_needed(parameter: Parameter) -> bool:
    return parameter.default is None and parameter.kind not in STARS


def _arguments(
    parameters: Sequence[Parameter], values: list[str], by_name: bool = False
) -> list[str]:
    by_name &= not any(each.kind == "var-positional" for each in parameters)
    named = ("keyword-only", *["positional-or-keyword"] * by_name)
    return [
        f"{each.name}={value}" if each.kind in named else STARS.get(each.kind, "") + value
        for each, value in zip(parameters, values, strict=True)
    ]


def _bracketed(start: str, items: list[str], end: str = "") -> list[str]:
    line = f"{start}({', '.join(items)}){end}"
    if len(line) <= _WIDTH or not items:
        return [line]
    return [f"{start}(", *(f"{_INDENT}{each}," for each in items), f"){end}"]


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in wrap(one_line(text), _WIDTH - 2)]
