"""Write down where a file sends events or calls methods by name, and where it adds listeners."""

import re

from msgspec.structs import replace

from extractor.languages.python import ledger
from extractor.languages.python.semantics.calls import shape_of_call, signature_of
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.inferring.relays import (
    Relay,
    emitter_of,
    relay_of,
)
from extractor.languages.python.semantics.modifiers import is_wrapped
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.types import Callee
from extractor.languages.python.semantics.values import Arguments, Lazy, forced, outcomes
from extractor.languages.python.spelling import spell_if_given
from extractor.model.binding import without_receiver
from extractor.model.dispatch import Listener, Send

_User = tuple[str, str | None]
# Another method of a signal may take a function too, such as one that handles errors.
CONNECTS = re.compile(r"connect|subscribe|register|listen|add(_(listener|receiver|callback))?")


class Dispatches:
    def __init__(self, path: str, inference: Inference) -> None:
        self._path, self._inference = path, inference
        self.sends: list[Send] = []
        self.listeners: list[Listener] = []
        self._decorating: tuple[ledger.Expr, Callee] | None = None

    def note_decorator(
        self, decorator: ledger.Expr, function: Callee, line: int, frame: Frame
    ) -> None:
        """For the innermost one, before it is visited."""
        self._decorating = decorator, function
        if type(decorator) is str and CONNECTS.fullmatch(ledger.last_word(decorator)):
            adder = forced(frame.snapshot().evaluate(decorator))
            if type(adder) is Callee and adder.function:
                self._connect(decorator, adder, function, line, frame)

    def note(
        self, call: ledger.Call, callee: Callee, arguments: Arguments, frame: Frame, user: _User
    ) -> None:
        """For a call of the workspace's own code."""
        assert callee.function
        first = call.arguments[0] if arguments.positional else ""
        is_constant = type(first) is ledger.Const or ledger.last_word(first).isupper()
        if is_constant and type(key := arguments.value(0)) is str:
            relay = relay_of(self._inference, callee)
            if relay and relay.kind != "signal":
                self._send(relay, relay.key(key), call, user)
            elif listener := self._listener(call, arguments.get(1, *arguments.named), frame, user):
                emitter = emitter_of(self._inference, callee, "event")
                if emitter:
                    self._listen(listener, self._channel(emitter), key, call.line)
        if not callee.bound or type(call.callee) is not str:
            return
        if CONNECTS.fullmatch(ledger.last_word(call.callee)):
            if listener := self._listener(call, arguments.get(0), frame, user):
                self._connect(call.callee, callee, listener, call.line, frame)
        elif any(each.kind[:1] == "*" for each in callee.function.node.parameters):
            signal = self._holder(call.callee, frame)
            relay = relay_of(self._inference, callee) if signal else None
            if relay and relay.kind == "signal":
                self._send(relay, signal, call, user)

    def _send(self, relay: Relay, key: str, call: ledger.Call, user: _User) -> None:
        positional, keywords, unpacks = relay.passed_on(shape_of_call(call))
        self.sends.append(
            Send(
                kind="method" if relay.kind == "method" else "event",
                channel=self._channel(relay),
                key=key,
                user=user[0],
                user_id=user[1],
                path=self._path,
                line=call.line,
                positional=positional,
                keywords=keywords,
                unpacks=unpacks,
                certain=relay.certain,
            )
        )

    def _connect(
        self, dotted: str, adder: Callee, listener: Callee, line: int, frame: Frame
    ) -> None:
        signal = self._holder(dotted, frame)
        if signal and adder.bound and emitter_of(self._inference, adder, "signal"):
            self._listen(listener, "", signal, line)

    def _holder(self, dotted: str, frame: Frame) -> str:
        """The constant or attribute whose method is named: `shop.paid` of `paid.send`."""
        owner, _, name = dotted.rpartition(".")[0].rpartition(".")
        if owner:
            receiver = self._inference.as_receiver(frame.snapshot().evaluate(owner))
            symbol = self._inference.member(receiver, name, frame.scope.module)
        elif name in frame.imports:
            symbol = frame.imports[name][0]
        elif name and name not in frame.variables:
            symbol = self._inference.global_name(name, frame.scope)
        else:
            return ""
        return symbol.name if symbol.kind in ("constant", "attribute") else ""

    def _channel(self, relay: Relay) -> str:
        entries, home = self._inference.symbols.registry.entries, relay.channel
        if type(home) is PyModule:
            return home.name
        return entries[home].id if type(home) is PyClass and home in entries else ""

    def _listener(
        self, call: ledger.Call, given: Lazy | None, frame: Frame, user: _User
    ) -> Callee | None:
        if self._decorating and self._decorating[0] is call:
            return self._decorating[1]
        if given and type(given.expr) is ledger.Lambda:
            return Callee(f"{user[0]}.<lambda>", user[1], PyFunction(given.expr, frame.scope.end()))
        value = outcomes(given.get())[0] if given and type(given.expr) is str else None
        return value if type(value) is Callee and value.function else None

    def _listen(self, listener: Callee, channel: str, key: str, line: int) -> None:
        function = listener.function
        assert function
        parameters = [
            replace(each, default=spell_if_given(written.default))
            for each, written in zip(signature_of(function), function.node.parameters, strict=True)
        ]
        is_decorated = self._decorating and self._decorating[1] is listener
        is_changed = not is_decorated and is_wrapped(function)
        bound = without_receiver(parameters) if listener.bound else parameters
        self.listeners.append(
            Listener(
                kind="event",
                channel=channel,
                key=key,
                target=listener.name,
                target_id=listener.id,
                path=self._path,
                line=line,
                parameters=None if is_changed else tuple(bound),
            )
        )
