"""What a project's own files declare, in the same terms for every language."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from extractor.model.tree import EntryPoint, Gap, Requirement

PLUGIN_FOLDERS = ("plugins", "packages")
SOURCE_FOLDERS = ("src", "lib")

Memo: TypeAlias = Callable[[Callable[[bytes], bytes], bytes], bytes]
"""Applies a costly pure function to a file's content, or recalls the result."""


def no_memo(compute: Callable[[bytes], bytes], content: bytes) -> bytes:
    return compute(content)


class Root(Struct, frozen=True):
    """Where installing puts a folder or a file.

    `Root("src", "")` installs what `src` holds, and `Root("code", "books")` installs `code` as the
    package `books`.
    """

    path: str
    installed_as: str


class Project(Struct, frozen=True, kw_only=True):
    """Paths are relative to the project's folder."""

    file: str
    """The main one of its project files."""
    name: str | None = None
    """The default of the config key `project`."""
    distribution: str | None = None
    summary: str = ""
    version: str | None = None
    requires_python: str = ""
    is_built: bool | None = None
    """True if it says how it is built. False for an application that runs where it lies."""
    roots: tuple[Root, ...] = ()
    entry_points: tuple[EntryPoint, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    requirements_complete: bool = False
    gaps: tuple[Gap, ...] = ()
    unread: tuple[Gap, ...] = ()
    """Its files that could not be read at all, each with the remedy."""
