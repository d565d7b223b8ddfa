"""Share work among copies of this process, which see all that it has worked out so far."""

import signal
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
_ITEMS_PER_DRAW = 8  # Neighbours need much of the same, which each process works out anew.


def in_forks(work: Callable[[Iterator[T]], bytes], items: Sequence[T], count: int) -> list[bytes]:
    """Call `work` in `count` processes. Each draws items until none is left.

    Where processes cannot be forked, or one fails, this process does all the work itself.
    """
    if count > 1:
        with suppress(ValueError, OSError, EOFError, ImportError):
            return _in_forks(work, items, count)
    return [work(iter(items))]


def _in_forks(work: Callable[[Iterator[T]], bytes], items: Sequence[T], count: int) -> list[bytes]:
    import multiprocessing

    context = multiprocessing.get_context("fork")
    taken: Any = context.Value("i", 0)

    def draw() -> Iterator[T]:
        while True:
            with taken.get_lock():
                position, taken.value = taken.value, taken.value + _ITEMS_PER_DRAW
            if position >= len(items):
                return
            yield from items[position : position + _ITEMS_PER_DRAW]

    def serve(sender: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        with suppress(Exception):  # The parent will meet it too, and report it.
            sender.send_bytes(work(draw()))

    started = []
    try:
        for _ in range(count):
            receiver, sender = context.Pipe(duplex=False)
            process = context.Process(target=serve, args=(sender,), daemon=True)
            with sender, warnings.catch_warnings(action="ignore"):  # Our other thread only waits.
                process.start()
            started.append((process, receiver))
        return [receiver.recv_bytes() for _, receiver in started]
    finally:
        for process, receiver in started:
            receiver.close()
            process.kill()
            process.join()
