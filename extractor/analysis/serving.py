"""The life of a worker process: it is sent a task, and then answers for one item after another."""

import gc
import pickle
from collections.abc import Callable
from contextlib import suppress
from inspect import isroutine
from typing import IO, Any

from extractor.languages.stack import with_deep_stack


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """It returns when the requests end. An error ends the process, which is its answer."""

    def answer(_: None) -> None:
        task: Callable[[Any], object] = repr
        while True:
            new_task, item = pickle.load(requests)
            if new_task:
                had_state, task = not isroutine(task), new_task
                if had_state:
                    gc.collect()  # What it worked out may form cycles.
            pickle.dump(task(item), answers)
            answers.flush()

    # Once it has freed so large a block, glibc stops handing memory back after each parse.
    bytes(16 << 20)
    gc.disable()
    with suppress(EOFError):
        with_deep_stack(answer, None)
