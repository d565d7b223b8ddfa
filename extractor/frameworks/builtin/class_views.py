"""Views that are wrapped in decorators, and those that are classes: what runs before them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extractor.frameworks import Code, Guard, Handles
from extractor.frameworks.builtin.nesting import VERBS
from extractor.frameworks.code import ADDITIONS
from extractor.frameworks.facts import Target
from extractor.frameworks.files import is_partial
from extractor.frameworks.guards import as_unknown, conditional, named, one_of, unknown
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    FunctionDeclaration,
    Instance,
    Items,
    Member,
    Name,
    Operation,
    Sum,
    Value,
    parts_of,
)

_MAX_WRAPPERS = 20
_REFUSALS = ("handle_no_permission", "http_method_not_allowed")
_PLAIN = ("builtins.", "typing.", "abc.")


class View(NamedTuple):
    target: Target
    guards: dict[str, list[Guard]]
    """For each method that it accepts. "" stands for any other."""

    def routes(self, key: str, at: Call) -> Iterator[Handles]:
        """Methods with the same guards are one route."""
        for guards, methods in grouped((tuple(g), m) for m, g in self.guards.items()).items():
            yield Handles("route", key, self.target, at, [] if "" in methods else methods, guards)


def unwrapped(
    code: Code, written: Value, depth: int = _MAX_WRAPPERS
) -> Iterator[tuple[Value, list[Value]]]:
    """Each view that it may be, with the decorators that are called on it, the outermost first."""
    for option in (options := code.options(written)):
        held, left = code.follow(option), (depth - 1) // len(options)
        if isinstance(held, Call) and held.word == "as_view":
            classes = [held.of(Member(each, held.word)) for each in code.options(held.receiver)]
            yield from ((each, []) for each in (classes if classes[1:] else [option]))
            continue
        if not isinstance(held, Call) or depth < 1:
            yield option, []
            continue
        inner = code.options(held.argument(0))
        if inner and all(_may_be_a_view(code, each) for each in inner):
            own = [] if is_partial(held) else [held.callee]
            yield from ((v, own + more) for v, more in unwrapped(code, held.argument(0), left))
        elif (result := code.result(held)) is not held and result:
            yield from unwrapped(code, result, left)
        else:
            yield option, []


def _may_be_a_view(code: Code, value: Value) -> bool:
    return isinstance(code.follow(value), (Name, Member, Call)) and not code.card(value)


class ClassView:
    """The framework's own class ends each chain of `super()`, so what comes after it never runs."""

    def __init__(self, code: Code, cls: Card | str, libraries: tuple[str, ...]) -> None:
        self.code, self.libraries = code, libraries
        self.card = cls if isinstance(cls, Card) else None
        self.mro = list(cls.mro) if isinstance(cls, Card) else [cls]
        self._ids = list(cls.mro_ids) if isinstance(cls, Card) else [cls]
        self.owners = [
            None
            if name.startswith(libraries) and ".contrib." not in name
            else code.index.cards.get(known_as)
            for name, known_as in zip(self.mro, self._ids, strict=True)
        ]
        """None for the classes of libraries."""
        outside = [at for at, owner in enumerate(self.owners) if not owner]
        views = [at for at in outside if self.is_last(self.mro[at])]
        foreign = [
            at for at in outside if self._is_foreign(at) and not self.mro[at].endswith("Mixin")
        ]
        self.end = max(views, default=min(foreign, default=len(self.mro) - 1)) + 1
        self.is_known = bool(views)
        """False if the class that ends the chain is that of another library."""
        self.varies = any(
            variant.bases != owner.bases and not variant.ruled_out
            for owner in filter(None, self.owners)
            for variant in owner.variants
        )
        """Whether its bases depend on which branch runs."""
        self.attributes: dict[str, Value] = {}
        """Those that the framework sets on the object."""
        self._chains: dict[int, list[Guard]] = {}
        """For the method at hand, what `along` gave from each start."""

    def is_last(self, name: str) -> bool:
        return name.startswith(self.libraries) and name.endswith("View")

    def decorators(self, decorators: Sequence[Value]) -> list[Guard]:
        return [guard for each in decorators for guard in named(self.code, each)]

    def added(self, at: int, name: str) -> list[Guard]:
        """What the class at this place in the MRO puts before its method, besides decorators."""
        return []

    def declares(self, name: str) -> bool:
        """Whether a class of the workspace has it, before the framework's own."""
        owners = self.code.index.declarers(self.card, name) if self.card else ()
        return any(owner in self.owners[: self.end] for owner in owners)

    def attribute(self, name: str, default: Value = None) -> Value:
        """What the object has under this name, after all that may have changed it."""
        if name in self.attributes:
            return self.attributes[name]
        options = [self._class_attribute(name, default)]
        for owner, call in self.code.changes(name):
            if any(
                self.code.name(self.code.follow(e)) in self.mro for e in self.code.options(owner)
            ):
                changed = (
                    Sum((options[0], Dynamic(name))) if call.word in ADDITIONS else Dynamic(name)
                )
                options.append(call.argument(0) if call.word.endswith("=") else changed)
        if "**" in self.attributes:
            options.append(Dynamic(name))
        return Either(tuple(options)) if options[1:] else options[0]

    def _may_set(self, decorator: Value, name: str) -> bool:
        """Whether a decorator of the workspace, or a function in it, assigns such an attribute."""
        function = self.code.function(
            decorator.callee if isinstance(decorator, Call) else decorator
        )
        return function is not None and any(
            call.word == f"{name}=" and f"{call.within}.".startswith(f"{function.name}.")
            for call in self.code.file(function.path).calls
        )

    def _class_attribute(self, name: str, default: Value) -> Value:
        """A decorator such as `permission_classes(...)` sets the attribute of its name."""
        for declared in map(self.code.declaration, filter(None, self.owners[: self.end])):
            for decorator in map(self.code.follow, declared.decorators):
                if isinstance(decorator, Call) and decorator.word == name:
                    return decorator.argument(0, name)
                if self._may_set(decorator, name):
                    return Dynamic(name)
            if found := declared.attributes.get(name):
                return found.on_any_branch() if found.branch else found.value
        return default

    def call(self, name: str, verb: str) -> Call:
        """Of one of its methods, for a request with this verb."""
        request = Instance(None, (("method", verb or Dynamic("method")),))
        cls = Name(self.mro[0], self._ids[0], self.card.path if self.card else None)
        own = Instance(cls, (*self.attributes.items(), ("request", request)))
        return Call(Member(own, name), (request,))

    def foreign_bases(self, name: str) -> list[str]:
        """The classes of other libraries that may have such a member."""
        known = self.code.index.outside
        found = [self.mro[at] for at in range(self.end) if self._is_foreign(at)]
        return [e for e in found if e not in known or name in (known[e].members or (name,))]

    def _is_foreign(self, at: int) -> bool:
        return not (self.owners[at] or self.mro[at].startswith((*self.libraries, *_PLAIN)))

    def along(
        self, name: str, verb: str, last: Sequence[Guard] = (), start: int = 0
    ) -> list[Guard]:
        """The guards of a method and of those that it calls by `super()`, then the `last` ones."""
        found: list[Guard] = []
        self._chains = self._chains if start else {}
        for at in range(start, self.end):
            found += self.added(at, name)
            if (owner := self.owners[at]) and name in self.code.index.own_members(owner):
                assigned = self.code.declaration(owner).attributes.get(name)
                function = self.code.method(owner, name)
                if not (function := self.code.function(assigned.value) if assigned else function):
                    is_made = assigned and isinstance(self.code.follow(assigned.value), Call)
                    return found + [unknown(name)] * bool(is_made)
                own = self.decorators(function.decorators) + self._passed_on(
                    function, at, verb, last
                )
                if function.branch:  # Where it is not defined, the next one runs.
                    own = one_of([own, self._from(at + 1, name, verb, last)])
                return found + own
        if self.is_known:
            return [*found, *last]
        later = [g for at in range(self.end, len(self.mro)) for g in self.added(at, name)]
        return found + as_unknown([*later, *last])

    def _from(self, start: int, name: str, verb: str, last: Sequence[Guard]) -> list[Guard]:
        if start not in self._chains:
            self._chains[start] = self.along(name, verb, last, start)
        return self._chains[start]

    def _passed_on(
        self, function: FunctionDeclaration, at: int, verb: str, last: Sequence[Guard]
    ) -> list[Guard]:
        code, name = self.code, function.name.rpartition(".")[2]
        inlined = code.inlined(function, self.call(name, verb))

        def onward(value: Value) -> list[Guard] | None:
            for part in parts_of(value, closed=Either):
                if isinstance(part, (Member, Name)) and (start := self._start(part, name)) > at:
                    return self._from(start, name, verb, last)
                if isinstance(part, Operation) and part.operator == "and":
                    first, *later = part.operands
                    if onward(first) is None and (guards := onward(Items(tuple(later)))):
                        return conditional(guards)
                if isinstance(part, Either):
                    outcomes = [onward(each) for each in part.options]
                    if any(each is not None for each in outcomes):
                        return one_of([each or [] for each in outcomes])
            return None

        if onward(result := inlined(function.result)) is not None:
            # Of `dispatch`, an answer that the view has no part in lets nothing through.
            may_refuse = name.startswith("dispatch")
            results = [code.follow(each) for each in code.options(result)]
            results += [None] * (None in getattr(code.follow(result), "options", ()))
            outcomes = [(onward(each), each) for each in results]
            kept = [g for g, e in outcomes if g is not None or not may_refuse or _uses_self(e)]
            return one_of([guards or [] for guards in kept])
        calls = code.calls_within(function)
        made = [(c.branch, g) for c in calls if (g := onward(inlined(c.callee))) is not None]
        found = (g for branch, each in made for g in (conditional(each) if branch else each))
        return list(dict.fromkeys(found))

    def _start(self, callee: Member | Name, name: str) -> int:
        """Where in the MRO `super().name` or `Base.name` goes on. 0 for anything else."""
        owner, _, last = self.code.name(callee).rpartition(".")
        if isinstance(callee, Member) and isinstance(callee.owner, Instance):
            after = callee.owner.after
            return self._ids.index(after) + 1 if last == name and after in self._ids else 0
        return self.mro.index(owner) if last == name and owner in self.mro else 0


def _uses_self(result: Value) -> bool:
    """Whether it may run a method of the view."""
    for call in (each for each in parts_of(result) if isinstance(each, Call)):
        given = [call.receiver] * (call.word not in _REFUSALS) + list(call.arguments)
        if any(isinstance(each, Instance) and each.of for each in given):
            return True
        if any(isinstance(each, Member) and each.name in VERBS for each in call.arguments):
            return True
    return not isinstance(result, Call)
