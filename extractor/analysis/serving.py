"""The life of a worker process: it is sent batches of files, and answers file by file."""

import gc
from contextlib import suppress
from typing import IO

from msgspec import msgpack

from extractor.analysis.payloads import read_to_payload
from extractor.languages import LANGUAGES
from extractor.languages.stack import with_deep_stack


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """It returns when the requests end."""

    def answer(_: None) -> None:
        while True:
            for name, data in msgpack.decode(receive(requests)):
                send(answers, read_to_payload(LANGUAGES[name], data))

    # Once it has freed so large a block, glibc stops handing memory back after each parse.
    bytes(16 << 20)
    gc.set_threshold(1_000_000)  # Reading leaves next to no cycles.
    gc.enable()
    with suppress(EOFError):
        with_deep_stack(answer, None)


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(4) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    header = pipe.read(4)
    message = pipe.read(size := int.from_bytes(header))
    if len(header) < 4 or len(message) < size:
        raise EOFError
    return message
