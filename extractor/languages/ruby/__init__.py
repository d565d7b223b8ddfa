"""Ruby: `reading` turns one file into a ledger, and `resolving` turns all ledgers into cards."""

from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from extractor.languages.base import Language, Resolution, Sources, UnitOutline
from extractor.languages.projects import Memo, Project
from extractor.languages.ruby import packaging
from extractor.languages.ruby.conventions import CONVENTIONS
from extractor.languages.ruby.ledger import Ledger
from extractor.model.errors import install_hint
from extractor.model.secrets import Secret

_NO_LIBRARY_CODE = ("spec/", "vendor/")
_RAILS_FILES = (
    "config/routes.rb",
    "config/routes/",
    "config/initializers/inflections.rb",
    "db/schema.rb",
)


class Ruby(Language[Ledger]):
    name = "ruby"
    suffixes = (".rb",)
    ledger_type = Ledger
    conventions = CONVENTIONS
    extra = "ruby"
    parser_distributions = ("tree-sitter", "tree-sitter-ruby")
    project_files = ("*.gemspec", "config.ru", "package.yml")
    test_folders = ("test", "tests")
    test_files = ()  # Tests are not in lib/, where `gem_spec.rb` is code like any other.
    installed_folders = ("vendor/bundle", "vendor/cache")

    def is_project(self, folder: str, names: Collection[str]) -> bool:
        return packaging.is_project(folder, names)

    def read_project(self, folder: Path, names: Collection[str], memo: Memo) -> Project:
        return packaging.read_project(folder, names)

    def claims(self, path_in_unit: str, unit: UnitOutline) -> bool:
        """`lib/` and Rails' files always; `app/` of a Ruby project; all of a folder of Ruby."""
        if path_in_unit.startswith(("lib/", *_RAILS_FILES)):
            return True
        if self.name in unit.projects:
            return path_in_unit.startswith("app/")
        if unit.projects or unit.languages != {self.name}:
            return False
        if "lib" in unit.folders:
            return path_in_unit.startswith("app/")
        return not path_in_unit.startswith(_NO_LIBRARY_CODE)

    def unavailable(self) -> str | None:
        if find_spec("tree_sitter") and find_spec("tree_sitter_ruby"):
            return None
        return (
            f"to read Ruby, {install_hint('ruby')}; "
            'to leave Ruby out, set `languages = ["python"]` in the config'
        )

    def read(self, data: bytes, secrets: list[Secret] | None = None) -> Ledger:
        from extractor.languages.ruby.reading.walk import read_ledger

        return read_ledger(data, secrets)

    def resolve(self, sources: Sources[Ledger]) -> Resolution:
        from extractor.languages.ruby.resolving.resolution import resolve

        return resolve([(file, sources.ledger(file.path)) for file in sources.files])
