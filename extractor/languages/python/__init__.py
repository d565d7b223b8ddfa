"""Python: `reading` turns bytes into a ledger, and `resolving` turns ledgers into cards."""

from importlib import import_module

from extractor.languages.base import Language, Resolution, Sources, UnitOutline, VerificationRequest
from extractor.languages.python.ledger import Ledger
from extractor.model.verification import Verification


class Python(Language[Ledger]):
    name = "python"
    suffixes = (".py", ".pyi")
    ledger_type = Ledger
    parser_distributions = ("libcst",)
    project_files = ("pyproject.toml", "setup.py", "setup.cfg")
    lines_are_movable = True
    test_folders = ("tests", "test")
    test_files = ("test_*.py", "*_test.py", "tests.py", "conftest.py")

    def claims(self, path_in_unit: str, unit: UnitOutline) -> bool:
        """A file such as `rates.old.py` cannot be imported."""
        return path_in_unit.rpartition("/")[2].count(".") == 1

    def read(self, data: bytes) -> Ledger:
        from extractor.languages.python.reading import read

        return read(data)

    def prepare(self) -> None:
        import_module("extractor.languages.python.describing")

    def resolve(self, sources: Sources[Ledger]) -> Resolution:
        from extractor.languages.python.describing import describe

        return describe(sources)

    def verify(self, request: VerificationRequest) -> Verification:
        from extractor.languages.python.verifying import verify

        return verify(request)
