"""Hand work to copies of this process, which see all that it has worked out so far.

Where a process cannot be forked, or a copy fails, this one does the work, and so meets the error.
"""

import os
import signal
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn, TypeVar

T = TypeVar("T")
_MOST_DRAWS = 256  # Each is one byte in a pipe.


def in_forks(work: Callable[[Iterator[T]], bytes], items: Sequence[T], count: int) -> list[bytes]:
    """Call `work` here and in `count - 1` copies. Each draws items until none is left."""
    if count > 1:
        shares = list(_shares(items, count))
        with ExitStack() as stack:
            lots, filling = os.pipe()
            stack.callback(os.close, lots)
            os.write(filling, bytes(range(len(shares))))
            os.close(filling)

            def draw() -> Iterator[T]:
                while lot := os.read(lots, 1):
                    yield from shares[lot[0]]

            forks = [stack.enter_context(_forked(lambda: work(draw()))) for _ in range(count - 1)]
            if all(results := [work(draw()), *[result() for result in forks]]):
                return results
    return [work(iter(items))]


def _shares(items: Sequence[T], count: int) -> Iterator[Sequence[T]]:
    """Long runs first, since neighbours need much of the same, which each process works out anew.

    Short ones come last, so that all processes end together.
    """
    start, least = 0, len(items) // _MOST_DRAWS + 1
    while start < len(items):
        size = max(least, (len(items) - start) // (2 * count))
        yield items[start : start + size]
        start += size


@contextmanager
def _forked(work: Callable[[], bytes]) -> Iterator[Callable[[], bytes]]:
    """The result is empty if there is no copy, or if it failed."""
    reading, writing = os.pipe()
    pid = None
    # Python warns of other threads, but ours only wait.
    with suppress(OSError, AttributeError), warnings.catch_warnings(action="ignore"):
        pid = os.fork()
    if pid == 0:
        _serve(work, reading, writing)
    os.close(writing)

    def result() -> bytes:
        size = int.from_bytes(pipe.read(8))
        return data if len(data := pipe.read(size)) == size else b""

    try:
        with open(reading, "rb") as pipe:
            yield result
    finally:
        if pid:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _serve(work: Callable[[], bytes], reading: int, writing: int) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.close(reading)
        data = work()
        with open(writing, "wb") as pipe:
            pipe.writelines([len(data).to_bytes(8), data])
    finally:
        os._exit(0)
