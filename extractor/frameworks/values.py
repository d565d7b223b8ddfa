"""Following a value through variables, members, lists and calls, across files."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from extractor.frameworks.conditions import truth
from extractor.frameworks.files import Files
from extractor.frameworks.inlining import Substitution
from extractor.frameworks.spelling import spelled
from extractor.model.binding import bind, without_receiver
from extractor.model.cards import Card, Method
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    FunctionDeclaration,
    Instance,
    ItemOf,
    Items,
    Member,
    Name,
    PackedDeclarations,
    Pairs,
    Subscript,
    Sum,
    Value,
    last_word,
)
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter
from extractor.model.tree import Model

MAX_STEPS = 50
"""From a name to its value."""


class Values(Files):
    def __init__(self, model: Model, packed: Iterable[PackedDeclarations]) -> None:
        super().__init__(model, packed)
        self.library_results: dict[str, Callable[[Call], Value]] = {}
        """By its last word, what a call of a library gives. A framework may add to these."""
        self._inlined: dict[Call, Substitution] = {}
        self._getters: dict[Member, Call] = {}

    def name(self, value: Value) -> str:
        """The name to show for a decorator or a dependency. A call goes by its callee."""
        while isinstance(value, Call):
            value = value.callee
        if isinstance(value, Member):
            return f"{self.name(value.owner)}.{value.name}"
        return value.name if isinstance(value, Name) else spelled(value)

    def card(self, value: Value) -> Card | None:
        """The class of the workspace that a value stands for. Of several, the first."""
        value = self.follow(value)
        if isinstance(value, Either) and not value.tests:
            value = self.follow(value.options[0])
        return self.index.cards.get(value.id or "") if isinstance(value, Name) else None

    def function(self, value: Value) -> FunctionDeclaration | None:
        value = self.follow(value)
        return self.file(value.path).functions.get(value.name) if isinstance(value, Name) else None

    def follow(self, value: Value, steps: int = MAX_STEPS) -> Value:
        """What a variable holds. `settings.PREFIX` gives the default in the class of `settings`."""
        for left in range(steps, 0, -1):
            if (held := self._step(value, left // 2)) is value:
                break
            value = held
        return value

    def _step(self, value: Value, steps: int) -> Value:
        match value:
            case Name() if variable := self.variable(value):
                return variable.value
            case Member():
                return self._member(value, steps)
            case Either() if value.tests:
                tested = zip(value.options, value.tests, strict=True)
                left = [
                    option
                    for option, test in tested
                    if truth(test, self.follow, steps) is not False
                ]
                return left[0] if len(left) == 1 else Either(tuple(left or value.options))
            case Subscript(owner=owner, arguments=(key,)):
                return self._item(owner, key, steps, absent=value, untold=value)
            case Call(callee=Member(owner=owner, name="get"), arguments=(key, *_)):
                return self._item(owner, key, steps, absent=value.argument(1), untold=value)
            case Call() if value.word in self.library_results:
                return self.library_results[value.word](value)
        return value

    def _item(self, owner: Value, key: Value, steps: int, absent: Value, untold: Value) -> Value:
        whole = self.follow(owner, steps)
        if not isinstance(whole, (Items, Pairs)):
            return untold
        key = self.follow(key, steps)
        if isinstance(whole, Items):
            return whole.items[key] if type(key) is int and key < len(whole.items) else untold
        if not all(isinstance(each, str) for each in (key, *[k for k, _ in whole.pairs])):
            return untold
        return dict(whole.pairs).get(key, absent)

    def _member(self, member: Member, steps: int) -> Value:
        owner, name, after = self.follow(member.owner, steps), member.name, ""
        for _ in range(steps):
            if not isinstance(owner, Instance):
                break
            if name in (attributes := dict(owner.attributes)):
                return attributes[name]
            after, owner = after or owner.after, self.follow(owner.of, steps)
        if isinstance(owner, Call):
            owner = self.follow((self.origin(owner, steps) or owner).callee, steps)
        card = self.index.cards.get(owner.id or "") if isinstance(owner, Name) else None
        for each in self.index.declarers(card, name, after) if card else ():
            found = Name(f"{each.name}.{name}", f"{each.id}.{name}", each.path)
            own, declared = self.index.own_members(each).get(name), self.variable(found)
            function = self.method(each, name)
            if (
                isinstance(own, Method)
                and "property" in own.sorts
                and function
                and function.is_read
            ):
                getter = self._getters.setdefault(member, Call(member))
                return self.inlined(function, getter)(function.result)
            if found.id in self.index.cards or isinstance(own, Method):
                return found
            if stores := [] if declared and declared.value is not None else self.stores(each, name):
                return Either(tuple(stores)) if stores[1:] else stores[0]
            if declared:
                return found
        return member

    def result(self, call: Call, steps: int = MAX_STEPS) -> Value:
        """What it gives for these arguments, or the call itself if that is not known."""
        callee = self.follow(call.callee, steps)
        function = self.function(callee) if isinstance(callee, Name) else None
        is_read = function and function.is_read
        return self.inlined(function, call)(function.result) if function and is_read else call

    def inlined(self, function: FunctionDeclaration, site: Call) -> Substitution:
        """Gives each part of the function as it is in this call."""
        if site not in self._inlined:
            prefix = f"{function.name}.<locals>."
            given: dict[Value, Value] = {
                Name(prefix + name, f"{function.id}.<locals>.{name}", function.path, 1): value
                for name, value in self._arguments(function, site).items()
            }
            self._inlined[site] = Substitution(
                lambda name: self.variable(name) if name.name.startswith(prefix) else None,
                given,
                function.name,
                site if function.id in self.index.functions else None,
            )
        return self._inlined[site]

    def _arguments(self, function: FunctionDeclaration, site: Call) -> dict[str, Value]:
        member = self.index.member_at(function.id)
        routine = member.member if member else self.index.functions.get(function.id)
        if not isinstance(routine, (Function, Method)):
            return {}
        found: dict[str, Value] = {}
        parameters: Sequence[Parameter] = routine.parameters
        if isinstance(routine, Method) and "static" not in routine.sorts and parameters:
            own, is_on_class = site.receiver, isinstance(self.follow(site.receiver), Name)
            if not is_on_class or "class" in routine.sorts or self.variable(own):
                own = replace(own, after="") if isinstance(own, Instance) else own
                found[parameters[0].name], parameters = own, without_receiver(parameters)
        known = next((at for at, a in enumerate(site.arguments) if _is_starred(a)), None)
        keywords = site.keywords
        if "**" in keywords:
            keywords = self.entries(keywords["**"]) | {
                k: v for k, v in keywords.items() if k != "**"
            }
        bound = bind(parameters, len(site.arguments[:known]), keywords)
        for name, source in bound.sources.items():
            found[name] = keywords[source] if isinstance(source, str) else site.argument(source)
        for each in routine.parameters:
            if each.kind == "var-keyword":
                found[each.name] = Pairs(tuple([(k, keywords[k]) for k in bound.spare_keywords]))
        if known is None and "**" not in keywords:
            optional = {each.name for each in routine.parameters if each.default is not None}
            return {p.name: p.value for p in function.parameters if p.name in optional} | found
        return found

    def origin(self, value: Value, steps: int = MAX_STEPS) -> Call | None:
        """The call that made an object, be it within a factory. It is the object's identity."""
        made = None
        for left in range(steps, 0, -1):
            value = self.follow(value, left // 2)
            if isinstance(value, Either):
                held = (self.follow(each, left // 4) for each in reversed(value.options))
                value = next((each for each in held if isinstance(each, (Call, Either))), None)
            elif isinstance(value, Call) and value is not made:
                made, value = value, self.result(value, left // 4)
            else:
                break
        return made

    def items(self, value: Value) -> list[Value]:
        """The items of a list, on any branch. A part that is no list stands for itself."""
        found: list[Value] = []
        pending, seen = [value], set[Value]()
        while pending:
            value = pending.pop()
            held = self.follow(value)
            if (parts := _parts_of_a_list(held)) is not None:
                if held not in seen:  # A list may be built from itself.
                    seen.add(held)
                    if isinstance(held, Items):
                        found += parts
                    else:
                        pending += reversed(parts)
            elif isinstance(held, Call) and held.word == "items" and self.entries(held.receiver):
                found += [Items(pair) for pair in self.entries(held.receiver).items()]
            elif held is not None:
                found.append(value)
        return found

    def options(self, value: Value) -> list[Value]:
        """All that it may be, as on each branch or in each round of a loop."""
        held = self.follow(value)
        if isinstance(held, ItemOf):
            return self.items(held.source)
        found, pending, seen = [], [value], set[Value]()
        while pending:
            if not isinstance(held := self.follow(value := pending.pop()), Either):
                found += [value] * (held is not None)
            elif held not in seen:
                seen.add(held)
                pending += reversed(held.options)
        return found

    def entries(self, value: Value, steps: int = MAX_STEPS) -> dict[str, Value]:
        """Those of a dictionary, or the keywords of `dict(...)`. "**" has what may add to them."""
        held = self.follow(value) if steps else Dynamic("...")
        if isinstance(held, Either):
            each = [self.entries(option, steps // 2) for option in held.options]
            keys = dict.fromkeys(key for entries in each for key in entries)
            return {key: _either([entries.get(key) for entries in each]) for key in keys}
        if isinstance(held, Sum):
            pairs: Iterable[tuple[Value, Value]] = [("**", part) for part in held.parts]
        elif isinstance(held, (Pairs, Call)):
            pairs = held.pairs if isinstance(held, Pairs) else [*held.keywords.items()]
            if isinstance(held, Call):
                is_display = held.word.lower().endswith("dict")
                pairs = [("**", held.argument(0) if is_display else Dynamic("...")), *pairs]
        else:
            return {} if held is None else {"**": value}
        found: dict[str, Value] = {}
        for key, item in pairs:
            if key in ("**", Dynamic("**")):
                found |= self.entries(item, steps - 1)
            elif isinstance(key, str):
                found[key] = item
        return found

    def keyword(self, call: Call, name: str) -> Value:
        """Also from a dictionary that the call unpacks. If that is unknown, so is the keyword."""
        given = self.entries(call.keywords.get("**")) | call.keywords
        is_open = "**" in self.entries(call.keywords.get("**"))
        return given.get(name, Dynamic(name) if is_open else None)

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


def _parts_of_a_list(value: Value) -> Sequence[Value] | None:
    match value:
        case Items(items=parts) | Sum(parts=parts) | Either(options=parts):
            return parts
        case Call(arguments=(source, *_)) if value.word in ("list", "tuple"):
            return (source,)
    return None


def _either(options: list[Value]) -> Value:
    return options[0] if all(each is options[0] for each in options) else Either(tuple(options))


def _is_starred(argument: Value) -> bool:
    return isinstance(argument, Sum) and len(argument.parts) == 1
