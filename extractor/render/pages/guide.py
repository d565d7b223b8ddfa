"""The values of the guide to writing a plugin. It is the root's, as it names every unit's."""

import re
from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from extractor.graph.extending.declared import Declared, Part, is_left_open
from extractor.graph.extending.duties import CONSTRUCTORS
from extractor.graph.extending.habits import Habit
from extractor.graph.extending.points import Code
from extractor.graph.extending.recipes import Recipe, Recipes
from extractor.graph.public import is_private
from extractor.model.cards import Card, Method
from extractor.model.definitions import Constant, Function
from extractor.model.tree import Module
from extractor.render.markdown import code, fence, paragraphs
from extractor.render.pages.links import Links, short_name
from extractor.render.pages.members import MemberView, definition_view, member_view
from extractor.render.pages.names import slugs
from extractor.render.pages.site import GUIDE, Site
from extractor.render.pages.skeleton import Skeleton, entry_line, own_name, toml_string
from extractor.render.pages.spelling import written_parameters
from extractor.render.pages.values import summary

_MAX_WHOLE = 4
"""With more extension points, each gets a page."""
_FEW = 2


class Guides:
    """Which pages the guide has, and where each extension point is told."""

    def __init__(self, site: Site, recipes: Recipes) -> None:
        self.site, self.links = site, Links(site, None, GUIDE)
        self.is_whole = len(recipes.ranked) <= _MAX_WHOLE
        self.recipes = recipes
        bases = [each for each in recipes.ranked if each.point.kind == "base"]
        namesakes = Counter(each.family.name for each in bases)
        names = {r: r.family.name if namesakes[r.family.name] == 1 else r.point.key for r in bases}
        words = slugs(names.values())
        anchors = {each: anchor_of(each.point.kind, each.point.key) for each in recipes.ranked}
        anchors |= {each: f"base-{words[name]}" for each, name in names.items()}
        self.points = {each: PointView(self, each, anchors[each]) for each in recipes.ranked}

    @property
    def pages(self) -> dict[str, "PointView"]:
        return {each.page: each for each in self.points.values() if each.page}


class GuideView:
    def __init__(self, guides: Guides) -> None:
        self.points = list(guides.points.values())
        self.is_whole = guides.is_whole
        self.groups = [each for each in self.points if each.kind == "group"]
        self.hooks = [each for each in self.points if each.kind in ("hooks", "events")]
        self.bases = [each for each in self.points if each.kind == "base"]
        self.main = [guides.points[each] for each in guides.recipes.main]
        """Those whose essentials are on this page, beside the groups."""


class Item(MemberView, frozen=True):
    details: str = ""
    """The rest of its docstring, in a fence."""
    target: str = ""

    @property
    def code(self) -> str:
        text = code(self.declaration)
        return f"[{text}]({self.target})" if self.target else text


class PointView:
    """One extension point."""

    def __init__(self, guides: Guides, recipe: Recipe, anchor: str) -> None:
        self._guides, self._recipe, self._links = guides, recipe, guides.links
        self._graph, self._base = recipe.family.graph, recipe.family.base
        self.kind, self.anchor = recipe.point.kind, anchor
        self.name = code(recipe.family.name)
        self._is_told = recipe in guides.recipes.all
        self.page = f"how-to-extend-{anchor}.md" * (self._is_told and not guides.is_whole)

    @property
    def reference(self) -> str:
        """A link to its guide, or else to its card."""
        if not self._is_told:
            return self._links.to(self._recipe.point.key)
        return f"[{self.name}]({self.page or '#' + self.anchor})"

    # What it is.

    @property
    def summary(self) -> str:
        return summary(self._base.summary) if self._base else ""

    @property
    def purpose(self) -> str:
        """Its summary, or else where it fits in."""
        recipe, found = self._recipe, self._recipe.discovery
        if self.summary or not self._is_told:
            return self.summary
        if recipe.choices:
            return f"Its plugins extend {_some([each.family.name for each in recipe.choices], 1)}."
        if recipe.makers:
            maker, name = recipe.makers[0]
            return f"What {code(name)} of {code(maker.family.name)} returns."
        names = [each.name for each in recipe.duties.required or recipe.to_write if each.name]
        names = [each for each in names if each not in CONSTRUCTORS]
        if found.registrars:
            return f"Registered with {code(found.registrars[0].callee.rpartition('.')[2])}."
        return f"Its plugins define {_some(names, _FEW + 1)}." * bool(names)

    @property
    def doc(self) -> str:
        return paragraphs(self._base.doc or self._base.summary) if self._base else ""

    @property
    def link(self) -> str:
        """Empty for a class outside the workspace."""
        return self._links.to(self._base.id, self._base.short_name) if self._base else ""

    @property
    def unit(self) -> str:
        return ", ".join(map(self._links.to_unit, sorted(self._recipe.point.hosts)))

    @property
    def distribution(self) -> str:
        return code(self._graph.units[self._base.unit].distribution or "") if self._base else ""

    @property
    def ancestors(self) -> list[str]:
        lineage = self._graph.lineage(self._base)[1:] if self._base else ()
        return [self._links.to(each.id) for each in lineage]

    @property
    def has_one_plugin(self) -> bool:
        return len(self._recipe.family.plugins) == 1

    @property
    def is_protocol(self) -> bool:
        return bool(self._base and self._base.kind == "protocol")

    @property
    def beside(self) -> list[str]:
        """The bases that most plugins list with it."""
        recipe = self._recipe
        return [self._links.to(each) for each in recipe.family.bases if each != recipe.point.key]

    @property
    def bases(self) -> list[str]:
        """Of a group, the points that it leads to, each with its summary."""
        views = (self._guides.points[each] for each in self._recipe.choices)
        return [" — ".join(filter(None, (each.reference, each.purpose))) for each in views]

    # How the host finds a plugin.

    @property
    def dependencies(self) -> list[str]:
        return [*map(code, self._recipe.discovery.dependencies)]

    @property
    def groups(self) -> list[str]:
        return [*map(code, self._recipe.discovery.groups)]

    @property
    def toml_key(self) -> str:
        return toml_string(self._recipe.discovery.groups[0]) if self.groups else ""

    @property
    def entry_line(self) -> str:
        return entry_line(self._recipe)

    @property
    def names_modules(self) -> bool:
        return self._recipe.family.form is Module

    @property
    def registrars(self) -> list[Item]:
        found = []
        for each in self._recipe.discovery.registrars:
            item = self._used(
                each.callee, self._links.label(each.receiver) if each.receiver else ""
            )
            given = "an object of it" if each.is_called else "it"
            noun = (
                "Decorate it with"
                if each.is_decorator
                else f"As your module loads, pass {given} to"
            )
            found.append(replace(item, noun=noun))
        return found

    @property
    def announcers(self) -> list["PointView"]:
        return [self._guides.points[each] for each in self._recipe.announcers]

    @property
    def makers(self) -> list[str]:
        points = self._guides.points
        return [f"{code(name)} of {points[each].reference}" for each, name in self._recipe.makers]

    @property
    def takers(self) -> list[str]:
        takers = self._recipe.discovery.takers[: _FEW + 1]
        return [f"{self._links.to(each.id)} as {code(name)}" for each, name in takers]

    # What to write.

    @cached_property
    def constructor(self) -> list[Item]:
        found = self._recipe.duties.constructor
        return [self._duty(found)] if found and found not in self._recipe.duties.required else []

    @cached_property
    def required(self) -> list[Item]:
        return [self._duty(each, is_timed=True) for each in self._recipe.duties.required]

    @cached_property
    def usual(self) -> list[Item]:
        return [self._duty(each, is_timed=True) for each in self._recipe.duties.usual]

    @cached_property
    def habits(self) -> list[Item]:
        own = {each.id for each in self._recipe.to_write}
        return [self._habit(each) for each in self._recipe.habits if each.target not in own]

    @cached_property
    def optional(self) -> list[Item]:
        sent, optional = self._recipe.family.sent, self._recipe.duties.optional
        return [
            self._duty(each, is_timed=True)
            if each.name in sent
            else replace(self._duty(each), details="")
            for each in optional
        ]

    @cached_property
    def spare(self) -> list[Item]:
        """The documented helpers that are not among the habits."""
        used = {each.target for each in self._recipe.habits}
        spare = (each for each in self._recipe.duties.helpers if each.id not in used)
        return [replace(self._duty(each), details="") for each in spare]

    @property
    def helpers(self) -> list[Item]:
        """All that may be called or overridden, and is not required."""
        documented = map(self._duty, self._recipe.duties.helpers)
        return [*self.constructor, *self.usual, *self.optional, *documented]

    # What to copy.

    @property
    def examples(self) -> list[tuple[str, str]]:
        chosen = self._recipe.family.examples.items()
        return [(label, self._source_of(each)) for label, each in chosen]

    @property
    def manual(self) -> tuple[str, str] | None:
        """The name of a real plugin, and what it tells its users."""
        found = self._recipe.discovery.manual
        return (code(found.name), fence(found.doc)) if found else None

    @property
    def companions(self) -> list[str]:
        return [self._guides.points[each].reference for each in self._recipe.with_companions[1:]]

    @property
    def has_skeleton(self) -> bool:
        return self._recipe.family.language == "python" and self._recipe.family.form is not None

    @property
    def skeleton(self) -> tuple[str, str]:
        """Its project file and its module."""
        found = Skeleton(self._recipe)
        return fence(found.project_file, "toml"), fence(found.source, "python")

    @property
    def implementations(self) -> list[tuple[str, str]]:
        """Each, and its unit if that is not the host."""
        point, links = self._recipe.point, self._links
        found = sorted(point.implementations, key=lambda each: (self._label(each), each.unit))
        return [
            (self._link(each), "" if each.unit in point.hosts else links.to_unit(each.unit))
            for each in found
        ]

    @property
    def entries(self) -> list[tuple[str, str, str]]:
        """The name, the target and the unit of each."""
        entries = sorted(self._recipe.point.entries, key=lambda e: (e.point.name, e.unit))
        return [
            (
                code(point.name),
                self._link(target, point.target) if target else code(point.target),
                self._links.to_unit(unit),
            )
            for unit, point, target in entries
        ]

    def _label(self, each: Code) -> str:
        return each.name if isinstance(each, Module) else each.public_name

    def _link(self, each: Code, label: str = "") -> str:
        if isinstance(each, Module):
            return self._links.to_file(each.path, label or each.name)
        return self._links.to(each.id, label)

    def _source_of(self, each: Code) -> str:
        return self._links.to_file(each.path, self._label(each))

    def _duty(self, duty: Declared, *, is_timed: bool = False) -> Item:
        recipe, part = self._recipe, duty.part
        if isinstance(part, Function | Constant):  # Not by the name that one plugin gives it.
            part = replace(part, short_name=duty.word or own_name(recipe))
        item = _item(part)
        notes = [each for each in item.notes if each != "left to subclasses"]
        if duty.name in recipe.family.sent and duty.name not in recipe.family.inherited:
            item, notes = replace(item, noun="Hook"), [n for n in notes if "@" not in n]
            if self.kind == "events":
                item = replace(item, noun=f"Event {code(duty.name)}, with")
            is_timed = self.kind != "events"
        elif is_left_open(duty.part) and duty not in recipe.duties.required:
            notes.append("not implemented unless you define it")
        if made := recipe.products.get(duty.name):
            notes.append(f"returns your {self._guides.points[made].reference}")
        if is_timed and item.noun.lower().endswith(("method", "hook")):
            callers = [self._caller(each) for each in recipe.duties.callers(duty)[:_FEW]]
            notes += [f"called by {' and '.join(callers)}"] * bool(callers)
        return replace(item, notes=notes)

    def _caller(self, caller_id: str) -> str:
        if found := self._graph.member_at(caller_id):
            return self._links.to(found.owner.id, f"{short_name(found.owner)}.{found.member.name}")
        return self._links.to(caller_id)

    def _habit(self, habit: Habit) -> Item:
        item = self._used(habit.target, habit.receiver)
        within = [f"in {', '.join(map(code, habit.within))}"] * any(habit.within)
        is_made = habit.verb == "call" and habit.target in self._graph.cards
        return replace(
            item, noun="Make" if is_made else habit.verb.capitalize(), notes=[*within, *item.notes]
        )

    def _used(self, target: str, receiver: str) -> Item:
        """As its user writes it."""
        graph, links = self._graph, self._links
        if found := graph.member_at(target):
            part, owner = found.member, found.owner
            item = _item(part)
            if isinstance(part, Method):
                is_read = "property" in part.sorts
                result = f": {part.returns}" * bool(part.returns)
                bound = re.sub(r"^\((self|cls)\b(, )?", "(", part.signature)
                item = replace(item, declaration=part.name + (result if is_read else bound))
            notes = [each for each in item.notes if each == "private" or "deprecated" in each]
            notes += ["async"] * ("async" in getattr(part, "sorts", ()))
            notes += [f"of {links.to(owner.id)}"] * (receiver != "self" and owner is not self._base)
            declaration = f"{receiver or owner.short_name}.{item.declaration}"
            return replace(item, declaration=declaration, notes=notes)
        defined = graph.definition(target)
        if isinstance(defined, Card):
            given = defined.constructor
            takes = "" if given is None else f"({', '.join(written_parameters(given))})"
            about = summary(defined.summary)
            return Item("", defined.public_name + takes, [], about, "", links.target(defined))
        if isinstance(defined, Function):
            item = _item(defined)
            notes = ["private"] * is_private(defined.public_name) + [*defined.sorts]
            return replace(item, declaration=defined.public_name + defined.signature, notes=notes)
        word = target.rpartition(".")[2]
        name = f"{receiver}.{word}" if receiver else target.removeprefix("builtins.")
        return Item("", name, ["a parameter"] * (target == word))


def _item(part: Part) -> Item:
    if isinstance(part, Function | Constant):
        view = definition_view(replace(part, public_name=part.name), is_full=False)
        name = part.short_name
    else:
        view, name = member_view(part, is_full=True), part.name
    doc = part.doc if isinstance(part, Method | Function) else ""
    first, _, rest = doc.partition("\n\n")
    is_summary = isinstance(part, Method | Function) and " ".join(first.split()) == part.summary
    details = (rest if is_summary else doc).strip("\n")
    notes = ["private"] * is_private(name) + view.notes
    return Item(view.noun, view.declaration, notes, view.summary, details and fence(details))


def _some(names: list[str], most: int) -> str:
    return ", ".join(map(code, names[:most])) + " and more" * (len(names) > most)


def anchor_of(kind: str, name: str) -> str:
    return f"{kind}-{slugs([name])[name]}"
