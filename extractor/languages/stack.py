"""Room for work whose depth follows the input, such as a long chain of operators or of bases."""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

A = TypeVar("A")
R = TypeVar("R")

_STACK_BYTES = 250 * 2**20  # Address space only: pages count once they are touched.
_FRAMES = 100_000


def with_deep_stack(work: Callable[[A], R], argument: A) -> R:
    """Run `work` on a thread with a large stack, and wait for it."""
    results: list[R] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work(argument))
        except BaseException as error:
            errors.append(error)

    frames, size = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(frames, _FRAMES))
    try:
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
    finally:
        threading.stack_size(size)
    while thread.is_alive():
        thread.join(0.1)  # A signal may not interrupt a wait.
    # Not on an interrupt: lowering the limit under a thread that is still deep would abort it.
    sys.setrecursionlimit(frames)
    if errors:
        raise errors[0]
    return results[0]
