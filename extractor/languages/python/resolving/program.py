"""All modules of a workspace, and the interpreter that works on them."""

from typing import Any

from extractor.languages.base import Sources
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.resolving.expressions import evaluate
from extractor.languages.python.resolving.finder import Finder
from extractor.languages.python.resolving.scopes import Binding, Choices, Place, PyModule, Scope
from extractor.languages.python.resolving.standard import Library
from extractor.languages.python.resolving.stars import Stars
from extractor.languages.python.resolving.statements import execute
from extractor.languages.python.resolving.values import Value


class Program:
    evaluate = staticmethod(evaluate)
    execute = staticmethod(execute)

    def __init__(self, sources: Sources[Ledger]) -> None:
        self.config = sources.config
        self.library = Library(sources.config)
        self.makers: dict[tuple[Value, int], Any] = {}
        self.runs_with_unknown_arguments: dict[Place, Scope | None] = {}
        self.stars = Stars()
        self.finder = Finder(self, sources)
        self.modules = [module for module in self.finder.modules if module.ledger is not None]
        for module in self.modules:
            module.run()
        self.stars.index(self.modules)

    def find(self, name: str, importer: PyModule) -> Value:
        return self.finder.find(name, importer)

    def starred(self, star: Binding, name: str) -> Choices:
        return self.stars.brought(star, name)
