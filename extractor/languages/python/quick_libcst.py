"""Load libcst in half the time, in a process that does nothing but read.

Its nodes are some two hundred frozen dataclasses. Most of the import goes on generating methods
that compare, print and freeze them, and the reader needs none of those.
"""

import dataclasses
from importlib import import_module
from typing import Any


def load_libcst() -> None:
    dataclass = dataclasses.dataclass

    def plain_dataclass(cls: Any = None, /, **options: Any) -> Any:
        return dataclass(cls, **options | {"eq": False, "repr": False, "frozen": False})

    dataclasses.dataclass = plain_dataclass
    try:
        import_module("libcst")
    finally:
        dataclasses.dataclass = dataclass
