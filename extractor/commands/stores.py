"""Which store a run uses. The `store` extra is imported late, so the core works without it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from extractor.model.config import Config
from extractor.model.errors import SystemModelError, install_hint

if TYPE_CHECKING:
    from extractor.store.address import Address

STORE_VARIABLE = "SYSTEM_MODEL_STORE"


@contextmanager
def store_extra() -> Iterator[None]:
    """Turn a failed import into the command that mends it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SystemModelError(
            f"recorded evaluations need {error.name}. To get it, {install_hint('store')}"
        ) from error


def given_address(option: str | None) -> Address | None:
    """The store that the command line or the environment names."""
    from extractor.store.address import parse_address

    if option is not None:
        return parse_address(option, "--store", Path())
    if variable := os.environ.get(STORE_VARIABLE):
        return parse_address(variable, STORE_VARIABLE, Path())
    return None


def workspace_address(root: Path, config: Config) -> Address:
    from extractor.store.address import default_address, parse_address

    if config.store is None:
        return default_address(root)
    return parse_address(config.store, f"`store` in the config of {root}", root)
