"""Write one output file, whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from extractor.model.errors import SystemModelError


def may_replace(path: Path, signature: bytes) -> bool:
    """Whether nothing is there, or a plain file that starts with `signature`."""
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def write_file(path: Path, data: bytes) -> None:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".system-model-{os.urandom(6).hex()}.tmp")
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must stay what it is.
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise SystemModelError(
            f"{path}: cannot be written ({error.strerror}). Mend that, or name another file."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
