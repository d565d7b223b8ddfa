"""Python: `reading` makes a ledger, `semantics` resolves it, and `describing` records it."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from extractor.languages.base import (
    Language,
    Pinning,
    PinRequest,
    Resolution,
    Sources,
    UnitOutline,
    VerificationRequest,
)
from extractor.languages.projects import Memo, Project
from extractor.languages.python import packaging
from extractor.languages.python.conventions import CONVENTIONS
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.packaging.imports import imported_names
from extractor.languages.resolver import Edit, FileResolver, Part
from extractor.model.config import Config
from extractor.model.secrets import Secret
from extractor.model.verification import Verification

_IS_LAZY = re.compile(rb"attach_stub\(|^(def +)?__getattr__ *[(=]", re.MULTILINE)


def _is_standard_module(name: str) -> bool:
    from extractor.languages.python.semantics.standard import is_standard_module

    return is_standard_module(name)


def _is_standard_member(name: str) -> bool:
    from extractor.languages.python.semantics.standard import is_standard_member

    return is_standard_member(name)


class Python(Language[Ledger]):
    name = "python"
    suffixes = (".py", ".pyi")
    ledger_type = Ledger
    conventions = CONVENTIONS._replace(
        is_standard_module=_is_standard_module, is_standard_member=_is_standard_member
    )
    parser_distributions = ("libcst",)
    project_files = ("pyproject.toml", "setup.py", "setup.cfg", "hatch.toml", "*requirements*")
    package_marks = ("__init__.py",)
    records_every_mention = True
    resolves_by_file = True
    build_scripts = r"(setup|noxfile|fabfile|hatch_build)\.py|docs?/(.*/)?conf\.py"
    program_names = ("main", "__main__", "app", "server", "manage", "wsgi", "asgi")
    test_folders = ("tests", "test")
    test_files = ("test_*.py", "*_test.py", "tests.py", "conftest.py")

    def is_project(self, folder: str, names: Collection[str]) -> bool:
        return packaging.is_project(folder, names)

    def read_project(self, folder: Path, names: Collection[str], memo: Memo) -> Project:
        return packaging.read_project(folder, names, memo)

    def with_defaults(self, config: Config, root: Path) -> Config:
        return config if config.python else replace(config, python=packaging.default_version(root))

    def imported_names(self, data: bytes, *, containing: str, strings: bool) -> set[str]:
        return imported_names(data, containing=containing, strings=strings)

    def is_superseded(self, folder: str, name: str, siblings: Collection[str]) -> bool:
        """A stub is by its module, unless that is a package which loads its names lazily."""
        if not (name.endswith(".pyi") and name[:-1] in siblings):
            return False
        module = Path(folder, name[:-1])
        with suppress(OSError):
            if name == "__init__.pyi" and module.is_file():
                with module.open("rb") as file:
                    return not _IS_LAZY.search(file.read(2**20))
        return True

    def claims(self, path_in_unit: str, unit: UnitOutline) -> bool:
        """A file such as `rates.old.py` cannot be imported."""
        return path_in_unit.rpartition("/")[2].count(".") == 1

    def read(self, data: bytes, secrets: list[Secret] | None = None) -> Ledger:
        from extractor.languages.python.reading import read

        return read(data, secrets)

    def resolve(self, sources: Sources[Ledger]) -> Resolution:
        resolver = self.resolver(sources)
        paths = [file.path for file in sources.files if sources.ledger(file.path)]
        resolver.load(set(paths))
        return self.combine([self.open_part(resolver.part(path)) for path in paths])

    def resolver(self, sources: Sources[Ledger]) -> FileResolver:
        from extractor.languages.python.describing.resolver import PythonResolver

        return PythonResolver(sources)

    def open_part(self, part: Part) -> Any:
        from extractor.languages.python.combining import open_part

        return open_part(part)

    def combine(self, opened: Sequence[Any]) -> Resolution:
        from extractor.languages.python.combining import combine

        return combine(opened)

    def edit_between(self, path: str, before: Ledger | None, now: Ledger | None) -> Edit:
        from extractor.languages.python.describing.changes import edit_between

        return edit_between(path, before, now)

    def pin(self, request: PinRequest[Ledger]) -> Pinning:
        from extractor.languages.python.pinning import pin

        return pin(self, request)

    def verify(self, request: VerificationRequest) -> Verification:
        from extractor.languages.python.verifying import verify

        return verify(request)
