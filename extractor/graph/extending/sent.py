"""What a host calls by name: hooks with a specification, events, and methods that it fetches."""

from collections import Counter
from collections.abc import Iterator, Sequence

from extractor.graph.extending.declared import Declared
from extractor.graph.graph import Graph
from extractor.model.cards import Card, Method
from extractor.model.dispatch import Listener, Send
from extractor.model.signatures import Parameter
from extractor.model.tree import Module


def code_of(graph: Graph, listener: Listener) -> Card | Module:
    """The class of a method, or else the module that has the listener or registers it."""
    found = graph.member_at(listener.target_id or "")
    return found.owner if found and listener.kind != "event" else graph.modules[listener.path]


def as_declared(graph: Graph, listener: Listener) -> Iterator[Declared]:
    """Under the name of what it listens to."""
    target = listener.target_id or ""
    if found := graph.member_at(target):
        yield Declared(listener.key, found.owner, found.member, target)
    elif function := graph.functions.get(target):
        yield Declared(listener.key, graph.modules[function.path], function, target)


def offered(graph: Graph, send: Send) -> Declared:
    """A specification says what a listener gets. Else the arguments that are sent do."""
    key = send.key
    if send.kind == "hook" and (found := graph.member_at(send.user_id or "")):
        return Declared(key, found.owner, found.member, found.id)
    if send.kind == "hook" and (function := graph.functions.get(send.user_id or "")):
        return Declared(key, graph.modules[function.path], function, function.id)
    word = key.rpartition(".")[2].lower() if send.kind == "event" else key
    word = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in word)
    word = f"on_{word}" if send.kind == "event" else word
    parameters = _parameters(send, graph.dispatch.listeners_of(send))
    stars = {"var-positional": "*", "var-keyword": "**"}
    names = ", ".join(stars.get(each.kind, "") + each.name for each in parameters)
    signature = f"({names})" if send.kind == "event" else f"(self{', ' * bool(names)}{names})"
    method = Method(word, signature=signature, parameters=(Parameter("self"), *parameters))
    signal = f"{graph.unit_of[send.path]}:{key}"
    return Declared(key, None, method, signal * (signal in graph.constants), word)


def _parameters(send: Send, listeners: Sequence[Listener]) -> list[Parameter]:
    """Positions have no names, so they get those that the listeners give them."""
    found = []
    for at in range(send.positional):
        known = (each.parameters[at:] for each in listeners if each.parameters)
        names = Counter(rest[0].name for rest in known if rest and "var" not in rest[0].kind)
        found.append(Parameter(max(sorted(names), key=names.__getitem__, default=f"value{at + 1}")))
    found += [Parameter(name) for name in send.keywords if Parameter(name) not in found]
    found += [Parameter("args", "var-positional")] * ("*" in send.unpacks)
    is_open = "**" in send.unpacks or (send.kind == "event" and bool(send.keywords))
    return found + [Parameter("kwargs", "var-keyword")] * is_open
