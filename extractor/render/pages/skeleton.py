"""A plugin to copy, in Python: its project file and its one module."""

import json
from collections.abc import Iterator, Sequence
from textwrap import wrap

from extractor.graph.extending.declared import Declared
from extractor.graph.extending.discovery import Registrar, mentions
from extractor.graph.extending.habits import Habit
from extractor.graph.extending.recipes import Recipe
from extractor.model.binding import without_receiver
from extractor.model.cards import Card, Method
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter
from extractor.model.tree import Module
from extractor.render.markdown import without_roles
from extractor.render.pages.spelling import (
    INDENT,
    STARS,
    WIDTH,
    Spelling,
    arguments,
    bracketed,
    is_needed,
)
from extractor.render.terminal import one_line

_DECORATORS = {"class": "@classmethod", "static": "@staticmethod", "property": "@property"}
# Left to guess, setuptools would ship any folder beside the module in its place.
_BUILD = """[build-system]
requires = ["setuptools>=61"]
build-backend = "setuptools.build_meta"

[tool.setuptools]
py-modules = ["my_plugin"]"""
_OWN_VALUES = "# TODO: give your own values."

Routine = Method | Function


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
    return f'my-plugin = "my_plugin{colon * bool(name)}{name}"'


class Skeleton:
    """With the classes that its own must make or be registered with."""

    def __init__(self, recipe: Recipe) -> None:
        self._graph, self._recipes = recipe.family.graph, recipe.with_companions
        hosts = {unit for each in self._recipes for unit in each.family.hosts}
        plugins = {unit for each in self._recipes for unit in each.family.units}
        self._spelling = Spelling(self._graph, plugins - hosts)
        self._names: dict[Recipe, str] = {}
        for each in self._recipes:
            name = own_name(each)
            self._names[each] = name and name + "_" * [*map(own_name, self._names)].count(name)
        blocks = [block for each in self._recipes for block in self._blocks(each)]
        blocks.insert(0, self._spelling.head())
        self.source = "\n\n\n".join("\n".join(block).strip() for block in blocks if block)
        self.project_file = self._project_file(recipe)

    def _project_file(self, recipe: Recipe) -> str:
        needed = dict.fromkeys([*recipe.discovery.dependencies, *self._spelling.distributions()])
        lines = ["[project]", 'name = "my-plugin"', 'version = "0.1.0"']
        lines.append(f"dependencies = [{', '.join(map(toml_string, needed))}]")
        entries = {g: entry_line(r) for r in self._recipes[::-1] for g in r.discovery.groups[:1]}
        for group, entry in sorted(entries.items()):
            lines += ["", f"[project.entry-points.{toml_string(group)}]", entry]
        return "\n".join([*lines, "", _BUILD])

    def _blocks(self, recipe: Recipe) -> Iterator[list[str]]:
        name, registrars = self._names[recipe], recipe.discovery.registrars
        decorators = [f"@{self._registration(r, recipe)}" for r in registrars if r.is_decorator]
        duties = sorted(recipe.to_write, key=lambda each: isinstance(each.part, Routine))
        members = [self._member(each, recipe) for each in duties]
        if recipe.family.form is Card:
            bases = ", ".join(map(self._spelling.name, recipe.family.bases))
            body = [INDENT * bool(line) + line for m in members for line in ("", *m)][1:]
            head = f"class {name}({bases}):" if bases else f"class {name}:"
            yield [*decorators, head, *(body or [f"{INDENT}pass"])]
        elif name:
            yield [*decorators, *(members[0] if members else [f"{name} = ...  # TODO"])]
        else:
            yield from members
        yield [self._registration(each, recipe) for each in registrars if not each.is_decorator]

    def _member(self, duty: Declared, recipe: Recipe) -> list[str]:
        part, name = duty.part, duty.word or self._names[recipe]
        if not isinstance(part, Routine):
            return [f"{name} = {self._spelling.placeholder(part)}  # TODO"]
        sorts = part.sorts if recipe.family.form is Card else ()
        is_constructor = duty is recipe.duties.constructor
        receiver = [Parameter("cls" if "class" in sorts else "self")]
        receiver *= recipe.family.form is Card and "static" not in sorts
        given = recipe.duties.accepted if is_constructor else _given(part)
        written = [each.name for each in receiver]
        written += self._spelling.parameters(given, self._home(duty))
        result = part.returns_value and self._spelling.annotation(part.returns_value)
        start = f"{'async ' * ('async' in part.sorts)}def {name}"
        notes = [] if is_constructor else _comment(without_roles(part.summary))
        if is_constructor:
            body = self._constructor(duty, part, recipe)
        else:
            body = self._body(duty, part, recipe)
        return [
            *self._marks(duty, recipe),
            *(_DECORATORS[each] for each in sorts if each in _DECORATORS),
            *bracketed(start, written, f" -> {result}:" if result else ":"),
            *(INDENT + line for line in (*notes, *body)),
        ]

    def _marks(self, duty: Declared, recipe: Recipe) -> Iterator[str]:
        """The decorators by which the host knows a hook."""
        module, texts = recipe.duties.marks(duty)
        for text in texts:
            if written := self._spelling.value(text, module):
                yield f"@{written}"
        if not texts and recipe.point.kind == "events":
            signal = self._graph.constants.get(duty.id)
            yield (
                f"@{self._spelling.name(signal.id)}.connect"
                if signal
                else f"# TODO: subscribe this to {one_line(duty.name)!r}, as the real plugins do."
            )

    def _constructor(self, duty: Declared, part: Routine, recipe: Recipe) -> list[str]:
        hints, accepted = self._hints(duty, recipe), recipe.duties.accepted
        if duty.name not in recipe.family.inherited:
            return [*hints, "pass  # TODO"]
        values = {
            each: each.name if each in accepted else self._spelling.placeholder(each)
            for each in _given(part)
            if each in accepted or is_needed(each)
        }
        todo = [_OWN_VALUES] * (len(values) > len(accepted))
        by_name = bool(todo) or list(values) != list(_given(part)[: len(values)])
        return [*todo, *bracketed("super().__init__", arguments(values, by_name=by_name)), *hints]

    def _body(self, duty: Declared, part: Routine, recipe: Recipe) -> list[str]:
        """What has a default keeps it, so that only what is required needs filling in."""
        hints, is_required = self._hints(duty, recipe), duty in recipe.duties.required
        if made := recipe.products.get(duty.name):
            spare = [f"# Optional: delete this and {self._names[made]} if you do not offer it."]
            return [*spare * (not is_required), *hints, *self._making(made, _given(part), recipe)]
        if is_required or duty.name not in recipe.family.inherited or "static" in part.sorts:
            is_hook = not is_required and duty.name in recipe.family.sent
            return [*hints, f"{'pass' if is_hook else 'raise NotImplementedError'}  # TODO"]
        start = f"{'await ' * ('async' in part.sorts)}super().{duty.name}"
        if "property" in part.sorts:
            return [*hints, f"return {start}  # TODO"]
        passed = arguments({each: each.name for each in _given(part)})
        if part.resolved_returns == "None":
            return [*bracketed(start, passed), *hints, "# TODO"]
        return [*hints, *bracketed(f"return {start}", passed, "  # TODO")]

    def _making(self, made: Recipe, at_hand: Sequence[Parameter], maker: Recipe) -> list[str]:
        """Each argument is the parameter of its name or type, or else the maker itself."""
        values, base = {}, maker.family.base
        for each in made.duties.accepted:
            fitting = [p.name for p in at_hand if p.name == each.name]
            fitting += ["self"] * bool(base and mentions(each.type_value, base))
            if is_needed(each) and not fitting:
                fitting = [p.name for p in at_hand if p.type_value == each.type_value]
                fitting = fitting or [self._spelling.placeholder(each)]
            if fitting and each.kind not in STARS:
                values[each] = fitting[0]
        return bracketed(f"return {self._names[made]}", arguments(values, by_name=True))

    def _registration(self, registrar: Registrar, recipe: Recipe) -> str:
        spelling, own = self._spelling, self._names[recipe]
        word = registrar.callee.rpartition(".")[2]
        callee = spelling.name(registrar.receiver or registrar.callee)
        callee += f".{word}" * bool(registrar.receiver)
        parameters = self._parameters(registrar.callee) or ()
        if registrar.is_decorator:
            return spelling.call(callee, parameters) if registrar.is_called else callee
        own = spelling.call(own, recipe.duties.accepted) if registrar.is_called else own
        needed = [each for each in parameters if is_needed(each)] or list(parameters[:1])
        values = {each: spelling.placeholder(each) for each in needed}
        lineage = [self._graph.cards[i] for i in recipe.family.lineage if i in self._graph.cards]
        typed = [p for p in needed if any(mentions(p.type_value, card) for card in lineage)]
        untyped = [each for each in needed if values[each] == "..."]
        values |= dict.fromkeys((typed or untyped or needed)[-1:], own)
        todo = f"  {_OWN_VALUES}" * (len(needed) > 1)
        return f"{callee}({', '.join(arguments(values) or [own])}){todo}"

    def _hints(self, duty: Declared, recipe: Recipe) -> list[str]:
        habits = (each for each in recipe.habits if duty.name in each.within)
        lines = [f"#   {self._usage(each)}" for each in habits if each.target != duty.id]
        return ["# Most plugins use these here:", *lines] if lines else []

    def _usage(self, habit: Habit) -> str:
        owner, _, word = habit.target.rpartition(".")
        found, routine = self._graph.member_at(habit.target), self._graph.routine(habit.target)
        sorts = routine.sorts if routine else ()
        if habit.receiver:
            text = f"{habit.receiver}.{word}"
        elif found and found.owner.kind != "enum" and not {"class", "static"} & {*sorts}:
            text = f"<{self._spelling.name(owner)}>.{word}"
        else:
            text = self._spelling.name(habit.target)
        if habit.verb in ("read", "set"):
            return text + " = ..." * (habit.verb == "set")
        parameters = self._parameters(habit.target)
        shown = [
            each.name + "=..." * (each.kind == "keyword-only" or each.name in habit.keywords)
            for each in parameters or ()
            if is_needed(each) or each.name in habit.keywords
        ]
        shown += ["..."] * (parameters is None or len(shown) < len(parameters))
        start = "raise " if habit.verb == "raise" else "await " * ("async" in sorts)
        return f"{start}{text}({', '.join(shown)})"

    def _parameters(self, callee_id: str) -> Sequence[Parameter] | None:
        routine, card = self._graph.routine(callee_id), self._graph.cards.get(callee_id)
        return routine.parameters if routine else card.constructor if card else None

    def _home(self, duty: Declared) -> Module | None:
        return self._graph.modules[duty.owner.path] if duty.owner else None


def _given(part: Routine) -> Sequence[Parameter]:
    is_bound = isinstance(part, Method) and "static" not in part.sorts
    return without_receiver(part.parameters) if is_bound else part.parameters


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in wrap(one_line(text), WIDTH - 2)]
