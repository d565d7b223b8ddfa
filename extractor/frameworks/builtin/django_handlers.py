"""Django's management commands and signal receivers."""

from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Handles
from extractor.model.declarations import Call, Member, Name, Value, last_word


def read(code: Code) -> Iterator[Fact]:
    for card in code.classes_named("Command"):
        folder, _, name = card.module.rpartition(".")
        if folder.endswith("management.commands") and not name.startswith("_"):
            text = code.attribute(card, "help")
            summary = (
                " ".join(code.text(text.value).strip().split("\n\n")[0].split()) if text else ""
            )
            yield Handles("command", name, card, card, summary=summary)
    for function, call in code.decorated("django.dispatch.receiver"):
        for signal in code.items(call.argument(0, "signal")):
            guards = code.wrappers(function, call)
            guards = [name for name in guards if not name.endswith(".receiver")]
            yield Handles("signal", _key(code, signal, call), function, call, guards=guards)
    for call in code.calls_ending("connect"):
        if (signal := _signal(code, call.callee)) and (receiver := call.argument(0, "receiver")):
            yield Handles("signal", _key(code, signal, call), receiver, call)


def _signal(code: Code, connect: Value) -> Value:
    if isinstance(connect, Member):
        return connect.owner if code.matches(connect.owner, "django.*Signal") else None
    if isinstance(connect, Name) and connect.name.startswith("django."):
        owner = connect.name.removesuffix(".connect")
        return Name(owner) if ".signals." in owner or ".auth." in owner else None
    return None


def _key(code: Code, signal: Value, call: Call) -> str:
    sender = call.keywords.get("sender") or (call.argument(1) if call.word == "connect" else None)
    held = code.follow(sender)
    name = last_word(held) if isinstance(held, Name) else code.text(sender)
    return f"{last_word(signal) or code.text(signal)} from {name}".removesuffix(" from ")
