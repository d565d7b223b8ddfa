"""Write down where a file sends events or calls methods by name, and where it adds listeners."""

from msgspec.structs import replace

from extractor.languages.python import ledger
from extractor.languages.python.semantics.calls import signature_of
from extractor.languages.python.semantics.inference import Inference
from extractor.languages.python.semantics.modifiers import is_wrapped
from extractor.languages.python.semantics.objects import PyClass
from extractor.languages.python.semantics.relays import Relay, emitter_of, relay_of, shape_of
from extractor.languages.python.semantics.types import Callee, class_of
from extractor.languages.python.semantics.values import Arguments, Value, outcomes
from extractor.languages.python.spelling import spell_if_given
from extractor.model.binding import without_receiver
from extractor.model.dispatch import Listener, Send


class Dispatches:
    def __init__(self, path: str, inference: Inference) -> None:
        self._path, self._inference = path, inference
        self.sends: list[Send] = []
        self.listeners: list[Listener] = []
        self.decorating: tuple[ledger.Expr, Callee] | None = None
        """The innermost decorator of the function at hand, and that function."""

    def note(
        self, call: ledger.Call, callee: Callee, arguments: Arguments, user: tuple[str, str | None]
    ) -> None:
        """For a call of the workspace's own code, which starts with a name in a string."""
        written = arguments.positional[0].expr
        is_constant = type(written) is ledger.Const or ledger.last_word(written).isupper()
        if not is_constant or type(key := arguments.value(0)) is not str:
            return
        if relay := relay_of(self._inference, callee):
            positional, keywords, unpacks = relay.passed_on(shape_of(call))
            send = Send(
                kind=relay.kind,
                channel=self._channel(relay),
                key=relay.key(key),
                user=user[0],
                user_id=user[1],
                path=self._path,
                line=call.line,
                positional=positional,
                keywords=keywords,
                unpacks=unpacks,
                certain=relay.certain,
            )
            self.sends.append(send)
        elif callee.bound and (listener := self._listener(call, arguments)):
            emitter = emitter_of(self._inference, class_of(callee.receiver))
            if emitter:
                self._listen(listener, self._channel(emitter), key, call)

    def _channel(self, relay: Relay) -> str:
        entries, cls = self._inference.symbols.registry.entries, relay.channel
        return entries[cls].id if type(cls) is PyClass and cls in entries else ""

    def _listener(self, call: ledger.Call, arguments: Arguments) -> Callee | None:
        if self.decorating and self.decorating[0] is call:
            return self.decorating[1]
        given = [*arguments.positional[1:], *arguments.named.values()][:1]
        value: Value = outcomes(given[0].get())[0] if given and type(given[0].expr) is str else None
        return value if type(value) is Callee and value.function else None

    def _listen(self, listener: Callee, channel: str, key: str, call: ledger.Call) -> None:
        function = listener.function
        assert function
        parameters = [
            replace(each, default=spell_if_given(written.default))
            for each, written in zip(signature_of(function), function.node.parameters, strict=True)
        ]
        is_decorated = self.decorating and self.decorating[0] is call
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
                line=call.line,
                parameters=None if is_changed else tuple(bound),
            )
        )
