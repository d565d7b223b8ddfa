"""Workflow commands, which GitHub Actions shows beside the lines that they name."""

import posixpath

from extractor.render.terminal import printable


def annotation(level: str, path: str, line: int, title: str, message: str) -> str:
    """GitHub shows ten of each level, and its log has only the messages. So give each its place."""
    place = f"file={_property(path)},line={max(line, 1)}," * bool(path)
    return f"::{level} {place}title={_property(title)}::{_data(message)}"


def from_top(folder: str, path: str) -> str:
    """CI services take paths from the top of the repository. `folder` is the workspace's."""
    return printable(posixpath.normpath(f"{folder}/{path}"))


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
