"""Write one file, whole or not at all."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from extractor.model.errors import SystemModelError

DRAFT = re.compile(r"\.system-model-[0-9a-f]{16}\.tmp")
"""The name of what a run that was killed may leave behind."""


def replace_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Raises OSError. Unless `durable`, a loss of power may leave the file damaged."""
    while True:
        draft = path.with_name(f".system-model-{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            # Another run at the same time may have swept the draft away as a leftover.
            with suppress(FileNotFoundError):
                os.replace(draft, path)
                return
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


def may_replace(path: Path, signature: bytes) -> bool:
    """Whether nothing is there, or a plain file that starts with `signature`."""
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def write_file(path: Path, data: bytes) -> None:
    """Write a file that the user named, through any link."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must stay what it is.
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        replace_file(target, data)
    except OSError as error:
        raise SystemModelError(
            f"{path}: cannot be written ({error.strerror}). Mend that, or name another file."
        ) from error


def write_inside(root: Path, name: str, data: bytes | None) -> None:
    """Write one of the workspace's own files, or remove it if there is no data."""
    path = root / name
    if not path.resolve().is_relative_to(root.resolve()):
        raise SystemModelError(f"{path}: a link leads out of the workspace. Remove the link.")
    try:
        if data is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(exist_ok=True)
            replace_file(path, data)
    except OSError as error:
        raise SystemModelError(
            f"{path}: cannot be written ({error.strerror}). Mend that and run again."
        ) from error
