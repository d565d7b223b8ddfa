"""What the values in a body are, as far as declarations and other bodies tell.

    def pay(cart):            `parameters` says what `cart` is
        till = open_till()    `results` says what a call gives
        till.drawer.ring()    `holdings` says what an attribute or a constant holds

Nothing is worked out until a member is read from it, or it is called.
"""

from functools import partial

from msgspec.structs import replace

from extractor.languages.python.ledger import Lambda
from extractor.languages.python.semantics import ancestry, containers
from extractor.languages.python.semantics.frames import Frame, Protocols
from extractor.languages.python.semantics.inferring import holdings, results
from extractor.languages.python.semantics.inferring.knowledge import Knowledge, globals_of
from extractor.languages.python.semantics.inferring.parameters import Parameters
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.registry import Registry
from extractor.languages.python.semantics.scopes import PyModule, Scope
from extractor.languages.python.semantics.types import (
    LOADED,
    UNSEEN,
    Callee,
    Instance,
    Super,
    Symbol,
    TypeVariable,
    Untyped,
    class_of,
    instance_of,
    joined,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Either,
    Lazy,
    Outside,
    Seq,
    Slice,
    Unknown,
    Value,
    forced,
    outcomes,
)
from extractor.model.hints import Holds

_AWAITABLES = (".Awaitable", ".Coroutine", ".Task", ".Future")
_NO_ARGUMENTS = Arguments()
_RECEIVERS = frozenset([Instance, PyModule, PyClass, Outside, Super, str, Unknown, Untyped])


class Inference(Knowledge):
    def __init__(self, registry: Registry) -> None:
        super().__init__(registry)
        self._parameters = Parameters(self)

    def global_name(self, name: str, scope: Scope) -> Symbol:
        return self.symbols.global_name(name, scope)

    def member(self, owner: Value, name: str, asker: PyModule) -> Symbol:
        return self.symbols.attribute(containers.as_instance(owner, self.library), name, asker)

    def parameter(self, function: PyFunction, name: str, around: Frame | None) -> Value:
        return Lazy(partial(self._parameters.value, function, name, around))

    def passed_to(self, function: Lambda, name: str, frame: Frame) -> Value:
        """What a parameter of a lambda holds."""
        if not frame.calling or frame.calling[0] is UNKNOWN:
            return UNKNOWN
        written = PyFunction(function, globals_of(frame.scope).end())
        return Lazy(partial(self._parameters.of_lambda, *frame.calling, written, name))

    def declared_as(self, declared: Value, assigned: Lazy, frame: Frame) -> Value:
        return holdings.declared_as(self, declared, assigned, frame)

    def as_receiver(self, owner: Value) -> Value:
        """In the form in which its members are looked up."""
        if type(owner := forced(owner)) in _RECEIVERS:
            return owner
        if type(owner) is Either:
            options = [self.as_receiver(each) for each in outcomes(owner)]
            return joined([containers.as_instance(each, self.library) for each in options])
        if type(owner) is TypeVariable:
            return possibly(owner.bound)
        if type(owner) is Alias:
            return owner.origin
        if owner is None or isinstance(owner, int):
            return UNKNOWN
        return containers.as_instance(owner, self.library)

    def value_of(self, symbol: Symbol, receiver: Value = None, name: str = "") -> Value:
        """What reading the symbol gives. A member has the `name` on its `receiver`."""
        kind, value = symbol.kind, symbol.value
        if type(value) is Callee and receiver is not None and type(receiver) is not PyModule:
            value = _bound(value, receiver) if symbol.certain else possibly(_bound(value, receiver))
        if kind == "attribute":
            value = Lazy(partial(holdings.attribute, self, receiver, name))
        elif kind == "constant":
            value = Lazy(partial(holdings.constant, self, symbol))
        elif kind == "property":
            is_on_instance = type(receiver) is Instance or type(receiver) is Super
            assert symbol.owner
            value = Lazy(partial(self._got, value, symbol.owner)) if is_on_instance else UNKNOWN
        if name in self.hints.by_name and type(receiver) is not PyModule:
            value = self._as_hinted(value, receiver, name, symbol)
        if not symbol.others:
            return value
        return joined([value, *[self.value_of(each, receiver, name) for each in symbol.others]])

    def _got(self, getter: Value, owner: PyClass | PyModule) -> Value:
        scope = owner.scope if isinstance(owner, PyModule) else owner.place.scope
        return self.result_of(getter, _NO_ARGUMENTS, self.frame(scope))

    def _as_hinted(self, value: Value, receiver: Value, name: str, symbol: Symbol) -> Value:
        cls = class_of(receiver)
        if not (hint := self.hints.for_member(cls, name)):
            return value
        if type(hint) is not Holds:
            is_defined = symbol.kind in ("method", "attribute", "property") or type(value) is Callee
            return (
                value if is_defined else Callee(f"{hint.owner}.{name}", None, None, receiver, True)
            )
        if type(cls) is not PyClass:
            return value

        def held() -> Value:
            with self.program.reading_bodies_of(None):
                hinted = self.hints.value(hint.type, cls.place.scope.module, receiver)
            own = outcomes(forced(value))[0] if symbol.kind == "attribute" else None
            if type(own) is Instance and type(hinted) is Instance:  # Such as a manager of its own.
                return replace(own, arguments=hinted.arguments)
            return hinted

        return Lazy(held)

    def result_of(self, callee: Value, arguments: Arguments, frame: Frame) -> Value:
        result = forced(results.result_of(self, forced(callee), arguments, frame))
        return UNKNOWN if result is None else result

    def unwrapped(self, wrapper: Value, how: Protocols, scope: Scope) -> Value:
        """What `for name in wrapper`, `with wrapper as name` or `await wrapper` gives."""
        wrapper = containers.as_instance(self.as_receiver(wrapper), self.library)
        if type(wrapper) is Either:
            return joined([self.unwrapped(each, how, scope) for each in outcomes(wrapper)])
        if type(wrapper) is PyClass and how == "for" and shape_of(wrapper).kind == "enum":
            return Instance(wrapper)
        if type(wrapper) is not Instance:
            return UNSEEN if wrapper is UNSEEN else UNKNOWN
        if how == "await":
            is_awaitable = wrapper.arguments and name_of(wrapper.cls).endswith(_AWAITABLES)
            return wrapper.arguments[-1] if is_awaitable else UNKNOWN
        if how == "with":
            if wrapper.arguments and name_of(wrapper.cls).endswith("ContextManager"):
                return wrapper.arguments[0] if type(wrapper.cls) is Outside else UNKNOWN
            entered = self._special(wrapper, "__enter__", scope)
            return entered or self.unwrapped(
                self._special(wrapper, "__aenter__", scope), "await", scope
            )
        source = self._special(wrapper, "__iter__", scope) or self._standard_view(wrapper)
        found = [containers.as_instance(each, self.library) for each in outcomes(source)]
        return joined([containers.element_of(v) if type(v) is Instance else UNKNOWN for v in found])

    def item_of(self, owner: Value, key: Lazy, scope: Scope) -> Value:
        """`owner[key]`."""
        if type(owner) is PyClass:
            if shape_of(owner).kind == "enum":
                return Instance(owner)
            given = key.get()
            items = given.items if type(given) is Seq else (given,)
            arguments = [containers.settled(instance_of(each), self.library) for each in items]
            return Alias(owner, arguments=tuple(arguments))
        if type(owner := containers.as_instance(self.as_receiver(owner), self.library)) is Either:
            return joined([self.item_of(each, key, scope) for each in outcomes(owner)])
        if type(owner) is not Instance:
            return owner if owner is UNSEEN or owner is LOADED else UNKNOWN
        if type(key.get()) is Slice:
            is_alike = type(owner.cls) is Outside and not containers.has_fixed_length(owner)
            return owner if is_alike else UNKNOWN
        item = self._special(owner, "__getitem__", scope, Arguments((key,)))
        return item or containers.item_of(self._standard_view(owner), key.get())

    def part_of(self, whole: Value, at: int, count: int, scope: Scope) -> Value:
        """One of so many targets of an assignment. `count` is -1 if one of them is starred."""
        if type(whole := self.as_receiver(whole)) is Either:
            return joined([self.part_of(each, at, count, scope) for each in outcomes(whole)])
        if type(whole) is Instance and containers.has_fixed_length(whole):
            return whole.arguments[at] if len(whole.arguments) == count else UNKNOWN
        if type(whole) is Instance and type(whole.cls) is PyClass:
            shape = shape_of(whole.cls)
            if shape.kind == "namedtuple" and len(shape.slots) == count:
                return self.frame(scope).member(whole, [*shape.slots][at])
        return whole if whole is LOADED else self.unwrapped(whole, "for", scope)

    def _special(
        self, receiver: Instance, name: str, scope: Scope, arguments: Arguments = _NO_ARGUMENTS
    ) -> Value:
        return results.result_of_method(self, receiver, name, self.frame(scope), arguments)

    def _standard_view(self, instance: Instance) -> Instance:
        """An instance of `class Orders(list[Order])` as a `list[Order]`."""
        if type(instance.cls) is PyClass:
            for ancestor in ancestry.mro(instance.cls):
                if (
                    type(ancestor) is Outside
                    and (seen := self.generics.seen_as(instance, ancestor)).arguments
                ):
                    return seen
        return instance


def _bound(callee: Callee, receiver: Value) -> Callee:
    receiver = receiver.receiver if type(receiver) is Super else receiver
    sorts = callee.function.sorts if callee.function else None
    is_bound = sorts is None or "class" in sorts
    is_bound |= type(receiver) is Instance and sorts is not None and "static" not in sorts
    return Callee(callee.name, callee.id, callee.function, receiver, is_bound)
