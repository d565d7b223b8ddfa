"""Following a value through variables, lists, strings and factories, across files."""

from collections.abc import Callable, Iterable, Iterator

from extractor.graph.index import Index
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    ClassDeclaration,
    Declarations,
    Dynamic,
    Either,
    FunctionDeclaration,
    ItemOf,
    Items,
    Member,
    Name,
    PackedDeclarations,
    Pairs,
    Subscript,
    Sum,
    Value,
    Variable,
    last_word,
)
from extractor.model.tree import Model

MAX_STEPS = 50
"""From a name to its value."""
MAX_TEXT_STEPS = 500
_NOTHING, _EMPTY_CLASS = Declarations(), ClassDeclaration()
_TRANSLATORS = ("_", "gettext", "gettext_lazy", "ugettext_lazy", "str", "dedent")
_STRIPPERS = ("strip", "lstrip", "rstrip", "removeprefix", "removesuffix", "lower", "upper")


def placeholder(what: str) -> str:
    """What stands in a key or a name for a part that only a run could tell."""
    return f"${{{what}}}"


def spelled(value: Value) -> str:
    """A short form for a message."""
    match value:
        case Name():
            return last_word(value)
        case Member():
            return f"{spelled(value.owner)}.{value.name}"
        case Call():
            return f"{spelled(value.callee)}()"
        case Dynamic():
            return value.text
        case str() | int() | None:
            return repr(value)
    return "..."


class Values:
    def __init__(self, model: Model, packed: Iterable[PackedDeclarations]) -> None:
        self.model, self.index = model, Index(model)
        self.lineage, self.modules = self.index.lineage, self.index.modules
        self._packed = {each.path: each for each in sorted(packed, key=lambda each: each.path)}
        self._unpacked: dict[str, Declarations] = {}
        self._paths: dict[tuple[str, ...], list[str]] = {}
        self.assumed: dict[Variable, None] = {}
        """The variables that `text` took at their defaults."""

    def file(self, path: str | None) -> Declarations:
        if path is None or path not in self._packed:
            return _NOTHING
        if path not in self._unpacked:
            self._unpacked[path] = self._packed[path].unpacked()
        return self._unpacked[path]

    def paths_with(self, *words: str) -> list[str]:
        """The files with a call, a decorator or a global variable that ends in such a word."""
        if any("*" in word for word in words):
            return list(self._packed)
        if words not in self._paths:
            spaced, packed = [f" {word} " for word in words], self._packed.values()
            found = {each.path for word in spaced for each in packed if word in each.words}
            self._paths[words] = sorted(found)
        return self._paths[words]

    def declaration(self, card: Card) -> ClassDeclaration:
        return self.file(card.path).classes.get(card.name, _EMPTY_CLASS)

    def attribute(self, card: Card, name: str) -> Variable | None:
        """A class attribute, its own or inherited."""
        found = (self.declaration(each).attributes.get(name) for each in self.lineage(card))
        return next(filter(None, found), None)

    def card(self, value: Value) -> Card | None:
        """The class of the workspace that a value stands for."""
        value = self.follow(value)
        return self.index.cards.get(value.id or "") if isinstance(value, Name) else None

    def function(self, value: Value) -> FunctionDeclaration | None:
        value = self.follow(value)
        return self.file(value.path).functions.get(value.name) if isinstance(value, Name) else None

    def variable(self, value: Value) -> Variable | None:
        """The assignment that a name stands for."""
        if isinstance(value, Name) and (found := self.file(value.path).variables.get(value.name)):
            return found[min(value.version, len(found)) - 1]
        return None

    def follow(self, value: Value, steps: int = MAX_STEPS) -> Value:
        """What a variable holds. `settings.PREFIX` gives the default in the class of `settings`."""
        for left in range(steps, 0, -1):
            if isinstance(value, Name) and (variable := self.variable(value)):
                value = variable.value
            elif isinstance(value, Member) and (member := self._member(value, left // 2)):
                value = member
            else:
                break
        return value

    def _member(self, member: Member, steps: int) -> Value:
        owner = self.follow(member.owner, steps)
        if isinstance(owner, Call):
            owner = self.follow((self.origin(owner, steps) or owner).callee, steps)
        card = self.index.cards.get(owner.id or "") if isinstance(owner, Name) else None
        for each in self.index.declarers(card, member.name) if card else ():
            name = Name(f"{each.name}.{member.name}", f"{each.id}.{member.name}", each.path)
            if name.id in self.index.cards or any(m.name == member.name for m in each.methods):
                return name
            if member.name in self.declaration(each).attributes:
                return name
        return None

    def origin(self, value: Value, steps: int = MAX_STEPS) -> Call | None:
        """The call that made an object, be it within a factory. It is the object's identity."""
        made = None
        for left in range(steps, 0, -1):
            value = self.follow(value, left // 2)
            if isinstance(value, Either):
                value = next((each for each in reversed(value.options) if each is not None), None)
                continue
            if not isinstance(value, Call):
                break
            made, callee = value, self.follow(value.callee, left // 4)
            factory = self.function(callee) if isinstance(callee, Name) else None
            if not (factory and factory.returned):
                break
            value = factory.returned[-1]
        return made

    def items(self, value: Value) -> list[Value]:
        """The items of a list, on any branch. A part that is no list stands for itself."""
        found: list[Value] = []
        pending, seen = [value], set[int]()
        while pending:
            value = pending.pop()
            held = self.follow(value)
            if isinstance(held, (Items, Sum, Either)):
                if id(held) not in seen:
                    seen.add(id(held))
                    if isinstance(held, Items):
                        found += held.items
                    else:
                        pending += reversed(held.parts if isinstance(held, Sum) else held.options)
            elif isinstance(held, Call) and held.word in ("list", "tuple") and held.arguments:
                if id(held) not in seen:
                    seen.add(id(held))
                    pending.append(held.arguments[0])
            elif held is not None:
                found.append(value)
        return found

    def options(self, value: Value) -> list[Value]:
        """All that it may be, as on each branch or in each round of a loop."""
        held = self.follow(value)
        if isinstance(held, ItemOf):
            return self.items(held.source)
        return self.items(held) if isinstance(held, Either) else [value]

    def entries(self, value: Value) -> dict[str, Value]:
        """Those of a dictionary, or the keywords of `dict(...)`."""
        value = self.follow(value)
        if isinstance(value, Pairs):
            return {key: item for key, item in value.pairs if isinstance(key, str)}
        return value.keywords if isinstance(value, Call) else {}

    def strings(self, value: Value) -> list[str]:
        return [self.text(each) for each in self.items(value)]

    def text(self, value: Value, known: Callable[[Value], Value] | None = None) -> str:
        """A string, with a placeholder for each dynamic part. None gives "".

        `known` may give a value to a name that has none in the code, such as a setting.
        """
        return self._text(value, known, iter(range(MAX_TEXT_STEPS)))

    def _text(
        self, value: Value, known: Callable[[Value], Value] | None, steps: Iterator[int]
    ) -> str:
        held = self.follow((known and known(value)) or value)
        if held is None or isinstance(held, (str, int)):
            return "" if held is None else str(held)
        if next(steps, None) is None:
            return placeholder("...")
        match held:
            case Sum():
                return "".join([self._text(each, known, steps) for each in held.parts])
            case Either():
                first, *others = [self._text(each, known, steps) for each in held.options]
                if all(each == first for each in others):
                    return first
                variable = self.variable(value)
                is_default = isinstance(held.options[0], Name) and "${" not in first
                if variable and is_default and all("${" in each for each in others):
                    self.assumed[_place_of(variable)] = None
                    return first
            case Member(name="value") if isinstance(self.follow(held.owner), str):
                return self._text(held.owner, known, steps)
            case Call(arguments=(first_argument,)) if held.word in _TRANSLATORS:
                return self._text(first_argument, known, steps)
            case Call(keywords={"default": str() as default}) if held.word == "Field":
                return default
            case Call(callee=Member(owner=owner, name=name)) if name in _STRIPPERS:
                texts = [self._text(each, known, steps) for each in (owner, *held.arguments[:1])]
                if "${" not in "".join(texts) and len(texts) == 2 - (name in _STRIPPERS[-2:]):
                    return str(getattr(str, name)(*texts))
        return placeholder(spelled(value))

    def notes(self, annotation: Value) -> tuple[Value, list[Value]]:
        """The type within `Annotated[...]` or an alias of that, and the notes beside it."""
        notes: list[Value] = []
        for _ in range(MAX_STEPS):
            held = self.follow(annotation)
            if not (isinstance(held, Subscript) and last_word(held.owner) == "Annotated"):
                break
            annotation, *more = held.arguments or (None,)
            notes = more + notes
        return annotation, notes


def _place_of(variable: Variable) -> Variable:
    return Variable(variable.name, variable.path, variable.line)
