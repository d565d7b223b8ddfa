"""Python's resolution, one file at a time."""

from collections.abc import Collection

from extractor.languages.base import Sources
from extractor.languages.python.combining import packed
from extractor.languages.python.describing.files import Describer
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.matchers import MATCHERS
from extractor.languages.python.semantics.program import OWN_PLACE, Program
from extractor.languages.resolver import FileResolver, Lookups, Part


class PythonResolver(FileResolver):
    def __init__(self, sources: Sources[Ledger]) -> None:
        self._program = Program(sources, MATCHERS)
        self._watched_calls = sources.watched_calls
        self._modules = {m.file.path: m for m in self._program.finder.modules if m.file}

    def answer(self, path: str, question: str) -> str:
        return self._program.answer(question, self._modules[path])

    def load(self, paths: Collection[str]) -> None:
        self._program.load(paths)
        self._describer = Describer(self._program, self._watched_calls)

    def part(self, path: str) -> Part:
        module = self._modules[path]
        module.lookups.by_declarations[OWN_PLACE] = self._program.answer(OWN_PLACE, module)
        described, positions_in = self._describer.describe(module)
        return Part(packed(described), positions_in)

    def lookups(self) -> dict[str, Lookups]:
        nothing = Lookups()
        return {path: m.lookups for path, m in self._modules.items() if m.lookups != nothing}
