"""A project's files as plain tables, and the gaps in them."""

import io
import json
import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeAlias

from extractor.languages.projects import Memo, no_memo
from extractor.model.tree import Gap

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
COMPUTED = "\0"
"""Stands for a value of setup.py, or for further items, that only running it would tell."""
_MAX_BYTES = 2**20
_CHARACTERS_WORTH_RECALLING = 200  # Shorter TOML is parsed sooner than the cache answers.

Table: TypeAlias = dict[str, Any]


def table(parent: Table, *keys: str) -> Table:
    """The table below these keys; empty if there is none."""
    for key in keys:
        child = parent.get(key)
        parent = child if isinstance(child, dict) else {}
    return parent


def strings(value: object) -> list[str]:
    """The strings of a list. One string stands for a list of it."""
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]


def lines(value: object) -> list[str]:
    """As `strings`, but split into lines, without comments and empty ones."""
    if not value:
        return []
    rows = (re.sub(r"(^|\s)#.*", "", row) for text in strings(value) for row in text.splitlines())
    return [row.strip() for row in rows if row.strip()]


class ProjectFiles:
    def __init__(self, folder: Path, names: Collection[str], memo: Memo = no_memo) -> None:
        self.folder, self.names, self._prefix = folder, names, os.path.join(folder, "")
        self.gaps: set[Gap] = set()
        self.unread: set[Gap] = set()
        self.are_whole = True
        """False if one of the files could not be read."""
        self._texts: dict[str, str] = {}
        self._memo = memo
        self.pyproject = self.toml("pyproject.toml")
        self.project = table(self.pyproject, "project")
        self.tools = table(self.pyproject, "tool")
        self.setup_cfg = (
            self.ini("setup.cfg", self.text("setup.cfg")) if "setup.cfg" in names else {}
        )
        self.setup_py = self._setup_arguments() if "setup.py" in names else {}
        declares = {
            "pyproject.toml": self.project or table(self.tools, "poetry"),
            "setup.py": self.setup_py,
            "setup.cfg": table(self.setup_cfg, "metadata"),
        }
        present = [name for name in PROJECT_FILES if name in names]
        self.main = next((name for name in present if declares[name]), present[0])

    def place(self, path: str) -> str:
        """With hundreds of projects, `Path` objects cost more than the disk does."""
        return self._prefix + path

    def content(self, name: str) -> bytes:
        path = self.place(name)
        try:
            if not os.path.isfile(path):
                self._unknown(name, "it is missing, or no regular file")
            elif os.path.getsize(path) > _MAX_BYTES:
                self._unreadable(name, "it is larger than the limit of 1 MiB", "shorten it")
            else:
                with open(path, "rb", buffering=0) as file:
                    return file.readall()
        except OSError as error:
            self._unreadable(name, str(error.strerror), "make it readable")
        return b""

    def text(self, name: str) -> str:
        if name not in self._texts:
            try:
                self._texts[name] = io.TextIOWrapper(
                    io.BytesIO(self.content(name)), "utf-8-sig"
                ).read()
            except UnicodeDecodeError:
                self._texts[name] = ""
                self._unreadable(name, "it is not UTF-8", "save it as UTF-8")
        return self._texts[name]

    def toml(self, name: str) -> Table:
        try:
            text = self.text(name) if name in self.names else ""
            is_long = len(text) >= _CHARACTERS_WORTH_RECALLING
            recalled = is_long and self._memo(_toml_as_json, text.encode())
            return json.loads(recalled) if recalled else tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            line = re.search(r"at line (\d+)", str(error))
            self._unreadable(name, "it is not valid TOML", "mend it", int(line[1]) if line else 1)
            return {}

    def ini(self, name: str, text: str) -> Table:
        import configparser  # Few projects have such a file.

        parser = configparser.ConfigParser(interpolation=None, delimiters="=", strict=False)
        parser.optionxform = str  # type: ignore[assignment,method-assign]
        try:
            parser.read_string(re.sub(r"(?m)^([\w.-]+)[ \t]*:(?=\s)", r"\1 =", text))
        except configparser.Error:
            self._unreadable(name, "it has no valid INI sections", "mend it")
            return {}
        return {section: dict(parser[section]) for section in parser.sections()}

    def setup_option(self, section: str, key: str) -> tuple[Any, str]:
        """An option of setuptools from setup.py, else from setup.cfg, and that file."""
        if self.setup_py.get(key) is not None:
            return self.setup_py[key], "setup.py"
        if not self.setup_cfg:
            return None, "setup.cfg"
        written = table(self.setup_cfg, section)
        options = {name.lower().replace("-", "_"): value for name, value in written.items()}
        return self.setup_cfg.get(f"{section}.{key}", options.get(key)), "setup.cfg"

    def line_of(self, name: str, *patterns: str) -> int:
        """The line where the first pattern that matches does, since parsed tables have none."""
        text = self._texts.get(name, "")
        found = next(filter(None, (re.search(pattern, text) for pattern in patterns)), None)
        return text.count("\n", 0, found.start()) + 1 if found else 1

    def add_gap(self, name: str, key: str, reason: str) -> None:
        self.gaps.add(Gap(name, self.line_of(name, re.escape(key)), reason, "packaging"))

    def _unreadable(self, name: str, cause: str, remedy: str, line: int = 1) -> None:
        self._unknown(name, cause)
        self.unread.add(Gap(name, line, f"cannot be read: {cause}; {remedy}", "unreadable"))

    def _unknown(self, name: str, cause: str) -> None:
        self.are_whole = False
        self.add_gap(name, "", f"what this file declares is unknown: {cause}")

    def _setup_arguments(self) -> Table:
        content = self.content("setup.py")
        if b"setup" not in content:
            return {}
        self._texts["setup.py"] = content.decode(errors="replace")  # For line numbers only.
        arguments: Table | None = json.loads(self._memo(_evaluate, content))
        if arguments is None:
            self._unknown("setup.py", "no call of `setup` could be followed")
        elif COMPUTED in arguments:
            self.are_whole = False
            self.add_gap("setup.py", "**", "`setup` may get further arguments, which are computed")
        return arguments or {}


def _toml_as_json(content: bytes) -> bytes:
    """Empty if it holds what JSON cannot, such as a date."""
    tables = tomllib.loads(content.decode())
    try:
        return json.dumps(tables).encode()
    except (TypeError, ValueError):
        return b""


def _evaluate(content: bytes) -> bytes:
    from extractor.languages.python.packaging.setup_script import setup_arguments
    from extractor.languages.stack import with_deep_stack

    return json.dumps(with_deep_stack(setup_arguments, content)).encode()
