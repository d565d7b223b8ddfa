"""A list of records that is decoded only if a command reads it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")

# The type of a field that may be deferred. Decoded from JSON, it is a tuple like any other.
if TYPE_CHECKING:
    Deferrable = Sequence[T]
else:
    Deferrable = tuple[T, ...]


class Deferred(Sequence[T]):
    def __init__(self, load: Callable[[], Sequence[T]]) -> None:
        self.load = load
        """Gives the records without keeping them."""

    @cached_property
    def _items(self) -> tuple[T, ...]:
        return tuple(self.load())

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __reversed__(self) -> Iterator[T]:
        return reversed(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == tuple(other)


def loaded(records: Sequence[T]) -> Sequence[T]:
    """For one pass over them, after which their memory is free again."""
    return records.load() if isinstance(records, Deferred) else records
