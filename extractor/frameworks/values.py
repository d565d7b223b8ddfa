"""Following a value through variables, members, lists and calls, across files."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from extractor.frameworks.conditions import truth
from extractor.frameworks.files import Files, is_partial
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
        self._direct: dict[Call, Call] = {}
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
        return self._last_defined(value.path, value.name) if isinstance(value, Name) else None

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
            case Call():
                return self.direct(value, steps)
        return value

    def direct(self, call: Call, steps: int = MAX_STEPS) -> Call:
        """The same call, with what an alias, a `partial` or a known `**` stands for written out."""
        alias = self.variable(call.callee)
        if not (steps and (alias or "**" in call.keywords)):
            return call
        if call not in self._direct:
            self._direct[call] = call  # It may be among its own keywords.
            found = self._spread(call, steps)
            if alias and (through := self._through(alias.value, found)) is not found:
                found = replace(
                    self.direct(through.of(through.callee), steps // 2), number=call.number
                )
            self._direct[call] = found
        return self._direct[call]

    def _spread(self, call: Call, steps: int) -> Call:
        entries = self.entries(call.keywords.get("**"), steps)
        if "**" in entries or not entries:
            return call
        return replace(
            call, keywords=entries | {k: v for k, v in call.keywords.items() if k != "**"}
        )

    def _through(self, alias: Value, call: Call) -> Call:
        made = alias if is_partial(alias) else Call(None, (alias,))
        callee, *first = made.arguments or (None,)
        # A function of the workspace may be known only by its alias, as Django's `path` is.
        is_function = isinstance(callee, Name) and callee.id in self.index.functions
        if is_function or not isinstance(callee, (Name, Member)):
            return call
        arguments, keywords = (*first, *call.arguments), made.keywords | call.keywords
        return replace(call, callee=callee, arguments=arguments, keywords=keywords)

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
        if not (function and function.is_read):
            return call
        result = self.inlined(function, call)(function.result)
        # A method that is defined on one branch only may leave its place to an inherited one.
        is_unsure = function.branch and self.index.member_at(function.id)
        return Either((result, Dynamic(spelled(call)))) if is_unsure else result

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
        if not (routine := self.routine(function)):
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
        """The call that made an object, be it within a factory. Of several, the last."""
        return next(reversed(self.origins(value, steps)), None)

    def origins(self, value: Value, steps: int = MAX_STEPS) -> list[Call]:
        """Each call that may have made an object. Such a call is the object's identity."""
        found: list[Call] = []
        pending: list[tuple[Value, Call | None]] = [(value, None)]
        seen = set[Value]()
        for left in range(steps, 0, -1):
            if not pending:
                break
            written, factory = pending.pop()
            held = self.follow(written, left // 2)
            if not isinstance(held, (Call, Either)):
                found += [factory] if factory else []
            elif held not in seen:
                seen.add(held)
                if isinstance(held, Either):
                    options = [self.follow(each, left // 4) for each in held.options]
                    made = [each for each in options if isinstance(each, (Call, Either))]
                    pending += [(each, factory) for each in made] or [(None, factory)]
                elif (result := self.result(held, left // 4)) is held:
                    found.append(held)
                else:
                    pending.append((result, held))
            elif factory and not found:
                found.append(factory)
        return list(dict.fromkeys(found or [each for _, each in pending if each]))[::-1]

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
        held = self.follow(value, steps) if steps else Dynamic("...")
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
