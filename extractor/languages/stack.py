"""Room for work whose depth follows the input, such as a long chain of operators or of bases."""

import sys
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

A = TypeVar("A")
R = TypeVar("R")

_STACK_BYTES = 250 * 2**20  # Address space only: pages count once they are touched.
_FRAMES = 100_000


def with_deep_stack(work: Callable[[A], R], argument: A) -> R:
    """Run `work` on a thread with a large stack, and wait for it."""
    return with_deep_stacks(work, [argument])[0]


def with_deep_stacks(work: Callable[[A], R], arguments: Sequence[A]) -> list[R]:
    """Likewise for several arguments at once."""
    results: dict[int, R] = {}
    errors: list[BaseException] = []

    def run(at: int) -> None:
        try:
            results[at] = work(arguments[at])
        except BaseException as error:
            errors.append(error)

    # CPython keeps frames in blocks of 16 kB, and asks the system for one each time that a call
    # crosses an edge. A large first frame gets a large block, which has room for the others.
    run.__code__ = run.__code__.replace(co_stacksize=2**16)
    frames, size = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(frames, _FRAMES))
    threads = [threading.Thread(target=run, args=[n], daemon=True) for n in range(len(arguments))]
    try:
        for thread in threads:
            thread.start()
    finally:
        threading.stack_size(size)
    for thread in threads:
        while thread.is_alive():
            thread.join(0.1)  # A signal may not interrupt a wait.
    # Not on an interrupt: lowering the limit under a thread that is still deep would abort it.
    sys.setrecursionlimit(frames)
    if errors:
        raise errors[0]
    return [results[at] for at in range(len(arguments))]
