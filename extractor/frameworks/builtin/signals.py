"""The signals of Django and of blinker, which Flask uses: what they send, and to whom."""

from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Listens, Sends
from extractor.model.declarations import Call, Member, Name, Value

_DJANGO = ("django.*Signal",)
_BLINKER = (
    "blinker.*Signal",
    "blinker.signal",
    "blinker.Namespace.signal",
    "flask.Namespace.signal",
)
_SENDS = ("send", "send_robust", "asend", "asend_robust", "send_async")


def read(code: Code) -> Iterator[Fact]:
    for call in code.calls_ending(*_SENDS):
        if key := _key(code, call.receiver):
            keywords = [word for word in call.keywords if word not in ("**", "sender")]
            is_django = code.matches(call.receiver, *_DJANGO)
            always = ("signal", "sender") if is_django else ()
            is_open = "**" in call.keywords
            yield Sends("event", "", key, call, int(not is_django), (*always, *keywords), is_open)
    for call in code.calls_ending("connect"):
        if (key := _key(code, call.receiver)) and isinstance(
            to := call.argument(0, "receiver"), Name
        ):
            yield Listens("event", "", key, to, call)
    for function, call in code.decorated_ending("receiver", "connect", "connect_via"):
        signals = (
            code.items(call.argument(0, "signal")) if call.word == "receiver" else [call.receiver]
        )
        for key in filter(None, [_key(code, signal) for signal in signals]):
            yield Listens("event", "", key, function, call)


def _key(code: Code, signal: Value) -> str:
    """The name of the variable that first holds it."""
    if not (isinstance(signal, (Name, Member)) and code.matches(signal, *_DJANGO, *_BLINKER)):
        return ""
    variable = code.variable(signal)
    if variable and isinstance(variable.value, Name):
        return _key(code, variable.value) if variable.value != signal else ""
    return code.name(signal) if variable and isinstance(variable.value, Call) else ""
