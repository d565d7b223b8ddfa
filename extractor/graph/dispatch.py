"""Which listeners a send reaches, and which sends reach a listener. See `model/dispatch.py`."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from extractor.graph.grouping import grouped
from extractor.graph.index import Index
from extractor.graph.members import is_callable
from extractor.model.dispatch import DispatchKind, Listener, Send

Address = tuple[DispatchKind, str, str]


def address_of(each: Send | Listener) -> Address:
    return each.kind, each.channel, each.key


class Dispatch:
    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def sends(self) -> dict[Address, list[Send]]:
        return grouped((address_of(send), send) for send in self._index.model.sends)

    @cached_property
    def listeners(self) -> dict[Address, list[Listener]]:
        """With the methods that are fetched by their name."""
        found = (*self._index.model.listeners, *self._methods())
        return grouped((address_of(listener), listener) for listener in found)

    def sends_to(self, listener: Listener) -> Sequence[Send]:
        return self.sends.get(address_of(listener), ())

    def listeners_of(self, send: Send) -> Sequence[Listener]:
        return self.listeners.get(address_of(send), ())

    def keys_sent(self, kind: DispatchKind, channel: str) -> Sequence[str]:
        return self._keys.get((kind, channel), ())

    @cached_property
    def _keys(self) -> dict[tuple[DispatchKind, str], list[str]]:
        return grouped(((kind, channel), key) for kind, channel, key in self.sends)

    def _methods(self) -> Iterator[Listener]:
        for kind, channel, key in self.sends:
            for card, method in self._index.methods_named(key) if kind == "method" else ():
                if is_callable(method) and (not channel or channel in card.mro_ids):
                    parameters = tuple(self._index.bound_parameters(card, method))
                    yield Listener(
                        kind=kind,
                        channel=channel,
                        key=key,
                        target=f"{card.name}.{key}",
                        target_id=f"{card.id}.{key}",
                        path=card.path,
                        line=method.line,
                        parameters=None if method.wrapped else parameters,
                    )
